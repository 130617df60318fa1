"""The one layout: where each name and picture stands, and between which zooms it shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mapmaker.maps import marks, placement, text
from mapmaker.maps.view import MAX_ZOOM, View

ZOOM_STEP = 0.5
MARGIN = 6
WORD_GAP_EM = 0.45  # or two names in a row would read as one
Rectangle = tuple[float, float, float, float]  # left, top, right and bottom, in pixels from the place


class Picture(NamedTuple):
    jpeg: bytes
    credit: str = ""
    page: str = ""


@dataclass(frozen=True)
class Spot:
    """A place that asks for a label."""

    id: str
    name: str
    lat: float
    lon: float
    radius_m: float = 100
    rank: int = 1
    kind: str = "place"  # or "landmark" within a place, or "pin"
    votes: int = 0
    note: str = ""
    tags: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
    prominence: float = 1.0  # 0 to 1: how large it is drawn
    earliest: float = -math.inf
    until: float = math.inf


class Label(NamedTuple):
    """Shown while `zoom <= the map's zoom < until`. A spot has two if its name has room before its picture has."""

    spot: Spot
    zoom: float
    until: float
    lines: tuple[str, ...]
    font_px: float
    dot_px: float
    name: Rectangle
    picture: Rectangle | None

    @property
    def leader(self) -> tuple[float, float] | None:
        """Where the line from the dot ends, if the label stands apart."""
        left, top, right, bottom = self.picture or self.name
        end = min(max(0, left), right), min(max(0, top), bottom)
        return end if math.hypot(*end) > self.dot_px + 5 else None

    @property
    def align(self) -> str:
        """The side of the name that is nearest to what it names."""
        left, _, right, _ = self.picture or (0, 0, 0, 0)
        return "left" if self.name[0] >= right else "right" if self.name[2] <= left else "center"


def lay_out(
    spots: Sequence[Spot],
    home: View,
    *,
    last_zoom: float = MAX_ZOOM,
    top_margin: float = MARGIN,
    flows: np.ndarray | None = None,
) -> list[Label]:
    """Place the spots, given best first, so that the view `home` looks its best and nothing overlaps at any zoom.

    With `flows`, as `marks.arrows` takes them, the places that they join go first, and names keep off the arrows.
    """
    if not spots:
        return []
    inked, stops = np.empty((0, 2)), 0
    if flows is not None and len(flows):
        (spots, stops), inked = _stops_first(spots, flows), marks.inked(flows, home)
    shrink = float(np.interp(min(home.width, 1.6 * home.height), [360, 900, 1400], [0.7, 1, 1.15]))
    lines = [text.break_lines(spot.name) for spot in spots]
    prominence = np.array([spot.prominence for spot in spots])
    fonts = np.round(11.5 + 8.5 * prominence * shrink, 1)
    sizes = np.column_stack(
        [
            np.round(2.4 + 1.8 * prominence, 1),
            np.ceil(fonts * [max(map(text.width_em, name)) + WORD_GAP_EM for name in lines]),
            np.ceil(fonts * [len(name) * text.LINE_HEIGHT for name in lines]),
            np.round((42 + 32 * prominence) * shrink ** (2 if shrink > 1 else 1))
            * [bool(spot.pictures) for spot in spots],
        ]
    )
    x, y = home.pixels([spot.lat for spot in spots], [spot.lon for spot in spots])
    earliest, until = (np.exp2(np.array([(spot.earliest, spot.until) for spot in spots]) - home.zoom)).T.copy()
    boxes, shown = np.zeros((2 * len(spots), 3, 4)), np.full(2 * len(spots), np.inf)
    best_label = 2 * np.arange(len(spots)) + (sizes[:, 3] == 0)
    cell = 2 * (placement.LONGEST_GAP + sizes.sum(axis=1).max())
    frame = np.array([MARGIN, top_margin, home.width - MARGIN, home.height - placement.FOOT_PX], float)
    since = earliest.copy()
    for level, scale in enumerate(np.exp2(np.arange(0, last_zoom - home.zoom + 1e-9, ZOOM_STEP))):
        waiting = np.flatnonzero(np.isinf(shown[best_label]) & (since <= scale) & (scale < until))
        if len(waiting):
            avoided = inked[:0] if level else inked
            placement.place_level(x, y, sizes, since, until, waiting, scale, frame, avoided, stops, cell, boxes, shown)

    ends = np.repeat(until, 2)
    ends[1::2] = np.minimum(ends[1::2], shown[::2])
    _extend_outwards(x, y, boxes, shown, earliest)
    with np.errstate(divide="ignore"):
        zooms, untils = (home.zoom + np.log2(shown)).tolist(), (home.zoom + np.log2(ends)).tolist()
    labels = []
    for label in np.flatnonzero(np.isfinite(shown)).tolist():
        i, (_, name, picture) = label // 2, map(tuple, boxes[label].tolist())
        size = float(fonts[i]), float(sizes[i, 0])
        labels.append(
            Label(spots[i], zooms[label], untils[label], lines[i], *size, name, None if label % 2 else picture)
        )
    return labels


def _stops_first(spots: Sequence[Spot], flows: np.ndarray) -> tuple[list[Spot], int]:
    """So that no arrow ends at a place without a name. Also gives the number of stops."""
    stops = set(map(tuple, flows[:, :4].reshape(-1, 2).tolist()))
    first = [replace(spot, earliest=-math.inf) for spot in spots if (spot.lat, spot.lon) in stops]
    return first + [spot for spot in spots if (spot.lat, spot.lon) not in stops], len(first)


def _extend_outwards(x: np.ndarray, y: np.ndarray, boxes: np.ndarray, shown: np.ndarray, earliest: np.ndarray) -> None:
    """Keep each label of the home view while zooming out, until a better one needs its room."""
    at_home = np.flatnonzero(shown == 1).tolist()
    for count, label in enumerate(at_home):
        i, since = label // 2, earliest[label // 2]
        for other in at_home[:count]:
            dx, dy = x[other // 2] - x[i], y[other // 2] - y[i]
            since = max(since, placement.overlap_ends(boxes[label], 3, boxes[other], 3, dx, dy, shown[other], 1.0))
        shown[label] = since
