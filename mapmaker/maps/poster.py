"""The poster: an A3 page with the map, its ranked index, a key and the credits, as PNG, SVG or PDF."""

import io
import threading
import warnings
from collections import defaultdict
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from mapmaker.maps import poster_map, text
from mapmaker.maps.layout import Label
from mapmaker.maps.lettering import Lettering
from mapmaker.maps.sheet import Sheet

LONG_SIDE, SHORT_SIDE = 1414, 1000  # in the layout's pixels
PIXELS_AN_INCH = LONG_SIDE / (420 / 25.4)
DPI = 300
MARGIN, HEAD, FOOT = 52, 124, 168
INDEX_ROWS, INDEX_COLUMN = 4, 215
_CREDIT_PX = 7.0
_drawing = threading.Lock()  # Matplotlib's fonts and settings are shared by all threads


class Page(NamedTuple):
    width: int
    height: int

    @property
    def map_size(self) -> tuple[int, int]:
        return self.width - 2 * MARGIN, self.height - HEAD - FOOT


LANDSCAPE, PORTRAIT = Page(LONG_SIDE, SHORT_SIDE), Page(SHORT_SIDE, LONG_SIDE)


def poster(sheet: Sheet, kind: str, dpi: float = DPI) -> bytes:
    """`kind` is "png", "svg" or "pdf". The sheet's home view has the `map_size` of a page."""
    page = Page(round(sheet.home.width) + 2 * MARGIN, round(sheet.home.height) + HEAD + FOOT)
    labels = [label for label in sheet.labels if label.zoom <= sheet.home.zoom < label.until]
    labels = [label for label in labels if sheet.home.holds(label.spot.lat, label.spot.lon)]
    credits = _credits(sheet, labels)
    with _drawing, mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update({"pdf.fonttype": 42, "image.composite_image": False, "svg.hashsalt": "mapmaker"})
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Lettering has said so, once
        figure = Figure(figsize=np.divide(page, PIXELS_AN_INCH).tolist(), facecolor=sheet.theme.paper)
        axes = figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        # The origin is the map's top left corner.
        axes.set(xlim=(-MARGIN, page.width - MARGIN), ylim=(page.height - HEAD, -HEAD))
        axes.set_axis_off()
        texts = [sheet.title, sheet.subtitle, *sheet.notes, *credits, *(spot.name for spot in sheet.ranked)]
        texts += [flow.name for flow in sheet.flows]
        letters = Lettering(axes, 72 / PIXELS_AN_INCH, texts)
        poster_map.draw(
            axes, letters, sheet, labels, points=72 / PIXELS_AN_INCH, sharpness=min(dpi / PIXELS_AN_INCH, 2.5)
        )
        _heading(axes, letters, sheet)
        _index(letters, sheet)
        _small_print(letters, sheet, credits)
        options = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
        metadata = {"Title": text.printable(sheet.title)}
        figure.savefig(buffer := io.BytesIO(), format=kind, dpi=dpi, metadata=metadata, **options)  # type: ignore[arg-type]
    return buffer.getvalue()


def _heading(axes: Axes, letters: Lettering, sheet: Sheet) -> None:
    theme, right = sheet.theme, sheet.home.width
    letters.write(-1, -57, text.shortened(sheet.title, 45), 44, theme.ink, bold=True, room=right - 300)
    letters.write(0, -27, sheet.subtitle, 14, theme.muted, room=right - 200)
    ramp = LinearSegmentedColormap.from_list("ember", (theme.land, *theme.ember))
    axes.imshow(ramp(np.linspace(0, 1, 256))[None], extent=(right - 160, right, -42, -49), aspect="auto")
    letters.write(right - 160, -27, "one photo", 10.5, theme.muted)
    letters.write(right, -27, "many", 10.5, theme.muted, align="right")
    for row, note in enumerate(reversed(sheet.notes)):
        letters.write(right, -62 - 14 * row, note, 11, theme.accent, align="right", room=290)


def _index(letters: Lettering, sheet: Sheet) -> None:
    theme, top = sheet.theme, sheet.home.height + 36
    entries = [(spot.rank, spot.name, spot.votes) for spot in sheet.ranked]
    if sheet.flows:
        entries = [(rank, flow.name, flow.photographers) for rank, flow in enumerate(sheet.flows, 1)]
    span = 2 if sheet.flows else 1  # a flow has two names
    columns = int(sheet.home.width // (span * INDEX_COLUMN))
    step = (sheet.home.width + 24) / columns
    if entries:
        letters.write(0, top, f"BY NUMBER OF {sheet.unit.upper()}", 8.5, theme.muted, bold=True)
    for nth, (rank, name, count) in enumerate(entries[: columns * INDEX_ROWS]):
        x, y = nth // INDEX_ROWS * step, top + 18 + nth % INDEX_ROWS * 16
        letters.write(x + 14, y, str(rank), 11, theme.accent, bold=True, align="right")
        letters.write(x + 21, y, text.shortened(text.printable(name), 15 * span), 11.5, theme.ink, room=step - 82)
        letters.write(x + step - 24, y, f"{count:,}", 10.5, theme.muted, align="right")


def _credits(sheet: Sheet, labels: list[Label]) -> list[str]:
    ranks = defaultdict(list)
    for label in labels:
        if label.picture and (credit := label.spot.pictures[0].credit):
            ranks[text.shortened(credit, 40)].append(str(label.spot.rank))
    pictures = [f"{', '.join(numbers)}: {credit}" for credit, numbers in ranks.items()]
    pictures[:1] = [f"Pictures, cropped. {first}" for first in pictures[:1]]
    return ["Made with Mapmaker", "Mercator projection", *sheet.credits, *pictures]


def _small_print(letters: Lettering, sheet: Sheet, credits: list[str]) -> None:
    """Every credit is printed: in smaller type if there are many."""
    size = _CREDIT_PX
    while len(lines := _wrapped(credits, sheet.home.width / size)) * size > 4 * _CREDIT_PX:
        size *= 0.9
    for row, line in enumerate(lines):
        letters.write(
            0, sheet.home.height + 122 + row * size * 1.25, line, size, sheet.theme.muted, room=sheet.home.width
        )


def _wrapped(items: list[str], line_em: float) -> list[str]:
    lines = items[:1]
    for item in items[1:]:
        if text.width_em(joined := f"{lines[-1]}; {item}") <= line_em:
            lines[-1] = joined
        else:
            lines.append(item)
    return lines
