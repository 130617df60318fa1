"""Text on the poster. Matplotlib shapes it; this finds a font for every script in it and keeps it in its box."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from mapmaker import progress, settings
from mapmaker.maps.text import printable, width_em

_FONTS = settings.bundled("data", "fonts")
_REGULAR, _BOLD = _FONTS / "SourceSerif4-Regular.ttf", _FONTS / "SourceSerif4-Semibold.ttf"


class Lettering:
    """Writes on axes whose unit is `points` typographic points. `texts` is everything that will be written."""

    def __init__(self, axes: Axes, points: float, texts: Iterable[str]) -> None:
        self._axes, self._points = axes, points
        self._fallbacks = [_family(path) for path in _fonts_for("".join(map(printable, texts)))]

    def width(self, text: str, size: float, *, bold: bool = False) -> float:
        return text_to_path.get_text_width_height_descent(printable(text), self._font(size, bold), ismath=False)[0]

    def write(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float,
        colour: str,
        *,
        bold: bool = False,
        align: str = "left",
        angle: float = 0,
        room: float | None = None,
        halo: str | None = None,
    ) -> None:
        """Write one line, smaller if it would be wider than `room`."""
        text = printable(text)
        if room and not (text.isascii() and width_em(text) * size <= room):
            size *= min(1, room / max(self.width(text, size, bold=bold), 1))
        style: dict[str, Any] = {"ha": align, "parse_math": False, "usetex": False, "color": colour, "zorder": 9}
        style |= {"fontproperties": self._font(size * self._points, bold), "rotation": angle, "rotation_mode": "anchor"}
        if halo:  # a text of its own, since a stroked text is no longer text in a PDF
            stroke = patheffects.Stroke(linewidth=3.2 * self._points, foreground=halo, alpha=0.88, joinstyle="round")
            self._axes.text(x, baseline, text, **style).set(zorder=8, color=halo, path_effects=[stroke])
        self._axes.text(x, baseline, text, **style)

    def _font(self, size: float, bold: bool) -> FontProperties:
        return FontProperties(family=[_family(_BOLD if bold else _REGULAR), *self._fallbacks], size=size)


def _fonts_for(text: str) -> list[Path]:
    """The bundled fonts, then the computer's, that supply the letters which the serif lacks."""
    missing, fonts = set(map(ord, text)) - _letters(_BOLD), []
    missing = {code for code in missing if chr(code).isprintable()}
    for candidates in (sorted(_FONTS.glob("Noto*.ttf")), None):
        for path in (candidates or _system_fonts()) if missing else ():
            if missing and missing & _letters(path):
                missing -= _letters(path)
                fonts.append(path)
    if missing:
        examples = " ".join(map(chr, sorted(missing)[:8]))
        progress.notice(
            f"No font on this computer has the characters {examples}; install the Noto font for their script."
        )
    return fonts


def _system_fonts() -> list[Path]:
    """Upright fonts: Noto's serifs first, to match, then the other Noto fonts, then the rest."""
    entries = [entry for entry in font_manager.fontManager.ttflist if entry.style == "normal"]
    entries = [entry for entry in entries if "Last Resort" not in entry.name and "LastResort" not in entry.name]
    entries.sort(key=lambda entry: ("Noto Serif" not in entry.name, "Noto" not in entry.name, entry.fname))
    return list(dict.fromkeys(Path(entry.fname) for entry in entries))


@cache
def _letters(path: Path) -> frozenset[int]:
    with suppress(OSError, RuntimeError):  # the computer's list of fonts may be out of date
        return frozenset(FT2Font(str(path)).get_charmap())
    return frozenset()


@cache
def _family(path: Path) -> str:
    """Register one file as a family of its own, since Matplotlib falls back only from family to family."""
    name = f"Mapmaker {path.stem}"
    font_manager.fontManager.ttflist.append(font_manager.FontEntry(fname=str(path), name=name, size="scalable"))
    return name
