"""The map on the poster, drawn in the layout's pixels from its top left corner."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import ArrowStyle, Circle, FancyArrowPatch, PathPatch, Rectangle
from matplotlib.path import Path

from mapmaker.geo import format_length, wrap_lon
from mapmaker.maps import density, outlines, text, web
from mapmaker.maps.layout import Label
from mapmaker.maps.lettering import Lettering
from mapmaker.maps.sheet import Sheet
from mapmaker.maps.view import View, project, unproject, zoom_showing

_GRATICULE_MINUTES = (1 / 6, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1200, 1800)
_PICTURE_BORDER = "#fffdf7"
_CORNER_PX = 22  # a latitude written closer to a corner would stick out of the frame


def draw(
    axes: Axes, letters: Lettering, sheet: Sheet, labels: Sequence[Label], *, points: float, sharpness: float
) -> None:
    """`points` is the typographic points in one pixel, and `sharpness` the backdrop's pixels in one."""
    theme, view = sheet.theme, sheet.home
    frame = Rectangle((0, 0), view.width, view.height, facecolor=theme.land, linewidth=0, zorder=0)
    axes.add_artist(frame)
    if strength := outlines.strength(view.zoom):
        _outlines(axes, sheet, frame, strength, points)
    _graticule(axes, letters, sheet, points)
    backdrop = density.backdrop(sheet.points, view, theme.ember, sharpness).convert("RGBA")
    _image(axes, np.asarray(backdrop), (0, 0, view.width, view.height), 3)
    _flows(axes, sheet, frame, points)
    for gap, weight in ((0, 0.6), (3.5, 1.5)):
        size = view.width + 2 * gap, view.height + 2 * gap
        axes.add_artist(
            Rectangle((-gap, -gap), *size, fill=False, color=theme.ink, linewidth=weight * points, zorder=4)
        )
    _scale_bar(axes, letters, sheet, points)
    for label in labels:
        _label(axes, letters, sheet, label, points)


def _image(axes: Axes, pixels: np.ndarray, box: Sequence[float], zorder: float) -> None:
    left, top, right, bottom = box
    axes.imshow(pixels, extent=(left, right, bottom, top), aspect="auto", interpolation="none", zorder=zorder)


def _outlines(axes: Axes, sheet: Sheet, frame: Rectangle, strength: float, points: float) -> None:
    theme, view = sheet.theme, sheet.home
    axes.add_artist(Rectangle((0, 0), view.width, view.height, color=theme.sea, lw=0, alpha=strength, zorder=1))
    finer = View(view.x, view.y, view.zoom + 1, 2 * view.width + 40, 2 * view.height + 40)
    layers = {name: [(shape - 20) / 2 for shape in shapes] for name, shapes in outlines.outlines(finer).items()}
    for name, fill, edge, weight, opacity in (
        ("land", "none", theme.coast, 7, 0.1),
        ("land", "none", theme.coast, 3.2, 0.16),
        ("land", theme.land, "none", 0, 1 / strength),
        ("borders", "none", theme.rule, 0.55, 1),
        ("lakes", theme.sea, theme.coast, 0.3, 1),
        ("land", "none", theme.coast, 0.5, 1),
    ):
        shapes = layers[name] if name == "borders" else [np.vstack([ring, ring[0]]) for ring in layers[name]]
        path = Path.make_compound_path(*map(Path, shapes))
        patch = PathPatch(path, fc=fill, ec=edge, lw=weight * points, alpha=min(opacity * strength, 1), zorder=1)
        patch.set_joinstyle("round")
        axes.add_artist(patch).set_clip_path(frame)


def _flows(axes: Axes, sheet: Sheet, frame: Rectangle, points: float) -> None:
    for flow in reversed(sheet.flows):
        curve = np.column_stack(sheet.home.pixels(*flow.curve.T))
        start, end = curve[0], curve[-1]
        control = 2 * curve[len(curve) // 2] - (start + end) / 2  # the curve is a parabola
        head = min(6 + 1.7 * flow.width, math.dist(start, end) / 2.5)
        arrow = FancyArrowPatch(
            path=Path([start, control, end], [Path.MOVETO, Path.CURVE3, Path.CURVE3]),
            arrowstyle=ArrowStyle("simple", head_length=head, head_width=1.1 * head, tail_width=flow.width),
            mutation_scale=points,
            facecolor=sheet.theme.mark,
            edgecolor=sheet.theme.land,
            linewidth=0.4 * points,
            zorder=3.5,
        )
        axes.add_artist(arrow).set_clip_path(frame)


def _graticule(axes: Axes, letters: Lettering, sheet: Sheet, points: float) -> None:
    theme, view = sheet.theme, sheet.home
    left, top, right, bottom = view.edges
    (north, south), (west, east) = unproject([left, right], [max(top, 0), min(bottom, 1)])
    lines = []
    for lon in _round_degrees(west, east, view.width):
        x = (lon / 360 + 0.5 - left) * view.scale
        lines.append([(x, 0), (x, view.height)])
        letters.write(x, view.height + 15, _degrees(float(wrap_lon(lon)), "EW"), 8, theme.muted, align="center")
    for lat in _round_degrees(south, north, view.height):
        y = float(project(lat, 0)[1] - top) * view.scale
        lines.append([(0, y), (view.width, y)])
        if _CORNER_PX < y < view.height - _CORNER_PX:
            letters.write(-9, y, _degrees(lat, "NS"), 8, theme.muted, align="center", angle=90)
    axes.add_artist(LineCollection(lines, colors=theme.muted, linewidths=0.35 * points, alpha=0.3, zorder=2))


def _round_degrees(low: float, high: float, pixels: float) -> list[float]:
    wanted = (high - low) * 60 * 110 / pixels
    step = next((minutes for minutes in _GRATICULE_MINUTES if minutes >= wanted), _GRATICULE_MINUTES[-1]) / 60
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _degrees(value: float, sides: str) -> str:
    minutes, seconds = divmod(round(abs(value) * 3600), 60)
    written = (
        f"{minutes // 60}°" + (f"{minutes % 60:02}′" if minutes % 60 or seconds else "") + f"{seconds}″" * bool(seconds)
    )
    return written if written in ("0°", "180°") else written + sides[value < 0]


def _scale_bar(axes: Axes, letters: Lettering, sheet: Sheet, points: float) -> None:
    theme, view = sheet.theme, sheet.home
    lat = 0 if view.zoom < 3 else view.lat
    metres_a_pixel = 2 ** (zoom_showing(1, 1, lat) - view.zoom)
    power = 10 ** math.floor(math.log10(170 * metres_a_pixel))
    metres = max(step * power for step in (1, 2, 5) if step * power <= 170 * metres_a_pixel)
    length, y = metres / metres_a_pixel, view.height + 28
    for part in range(4):
        corner, fill = (view.width - length + part * length / 4, y + 3), theme.paper if part % 2 else theme.ink
        axes.add_artist(Rectangle(corner, length / 4, 3.5, fc=fill, ec=theme.ink, lw=0.6 * points))
    where = "" if view.zoom > 6 else f" at {_degrees(round(lat), 'NS')}" if round(lat) else " at the equator"
    letters.write(view.width - length - 7, y + 8, format_length(metres) + where, 10, theme.ink, align="right")


def _label(axes: Axes, letters: Lettering, sheet: Sheet, label: Label, points: float) -> None:
    theme = sheet.theme
    x, y = map(float, sheet.home.pixels(label.spot.lat, label.spot.lon))
    if end := label.leader:
        for colour, weight, opacity in ((theme.land, 2.4, 0.7), (theme.ink, 0.8, 1)):
            axes.plot([x, x + end[0]], [y, y + end[1]], color=colour, lw=weight * points, alpha=opacity, zorder=5)
    axes.add_artist(Circle((x, y), label.dot_px, fc=theme.ink, ec=theme.paper, lw=1.1 * points, zorder=6))
    if label.picture:
        left, top, right, bottom = np.add(label.picture, [x, y, x, y])
        side = right - left
        axes.add_artist(Rectangle((left + 1, top + 1.4), side, side, color="black", lw=0, alpha=0.18, zorder=6))
        axes.add_artist(
            Rectangle((left, top), side, side, fc=_PICTURE_BORDER, ec=theme.muted, lw=0.4 * points, zorder=6)
        )
        picture = np.asarray(web.square(label.spot.pictures[0].jpeg, 320))
        _image(axes, picture, (left + 2, top + 2, right - 2, bottom - 2), 7)
        rank = str(label.spot.rank)
        axes.add_artist(
            Rectangle((left + 1, top + 1), 6.5 + 5 * len(rank), 12, color=_PICTURE_BORDER, lw=0, zorder=7.5)
        )
        letters.write(left + 4, top + 10.3, rank, 9.5, "#9c3317", bold=True)
    left, top, right, _ = np.add(label.name, [x, y, x, y])
    start = {"left": left, "center": (left + right) / 2, "right": right}[label.align]
    for row, line in enumerate(label.lines):
        baseline = top + label.font_px * (row * text.LINE_HEIGHT + 0.87)
        style = {"bold": True, "align": label.align, "room": right - left, "halo": theme.land}
        letters.write(start, baseline, line, label.font_px, theme.ink, **style)
