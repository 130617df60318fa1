"""Natural Earth's land, lakes and borders, cut to a view and no finer than it can show."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from mapmaker import settings
from mapmaker.maps.view import View

LAYERS = ("land", "lakes", "borders")
UNITS = 2**17  # stored steps round the Earth
FINEST_ZOOM = 8
# The coasts are right to about a kilometre. Closer in they would put squares in the sea, so they fade out.
FADE_FROM_ZOOM, GONE_AT_ZOOM = 9.5, 11.0


class _Layer(NamedTuple):
    points: np.ndarray
    zooms: np.ndarray
    shape: np.ndarray
    low: np.ndarray
    high: np.ndarray


def strength(zoom: float) -> float:
    return float(np.interp(zoom, [FADE_FROM_ZOOM, GONE_AT_ZOOM], [1, 0]))


def outlines(view: View) -> dict[str, list[np.ndarray]]:
    """Each layer's rings or lines as (n, 2) pixels of the view. Land and lakes fill by the even-odd rule."""
    left, _, right, _ = view.edges
    turns = range(math.floor(left) - 1, math.floor(right) + 2)  # a ring may itself reach past 180°
    return {name: [shape for turn in turns for shape in _cut(_layer(name), view, turn)] for name in LAYERS}


@cache
def _layer(name: str) -> _Layer:
    with np.load(settings.bundled("data", "outlines", "outlines.npz")) as stored:
        steps, zooms, sizes = (stored[f"{name}_{part}"] for part in ("steps", "zooms", "sizes"))
    points, starts = np.cumsum(steps.T, axis=0) / UNITS, np.cumsum(sizes) - sizes
    shape = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return _Layer(points, zooms, shape, np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts))


def _cut(layer: _Layer, view: View, turn: int) -> list[np.ndarray]:
    left, top, right, bottom = view.edges
    low, high = np.array([left - turn, top]), np.array([right - turn, bottom])
    touching = np.asarray(((layer.high >= low) & (layer.low <= high)).all(axis=1))
    if not touching.any():
        return []
    rows = np.flatnonzero(layer.zooms <= max(math.ceil(view.zoom - 0.3), 0))
    rows = rows[touching[layer.shape[rows]]]
    points, shape = layer.points[rows], layer.shape[rows]
    # A point beyond the same edge as both its neighbours changes nothing that the view shows.
    sides = np.packbits(np.hstack([points < low, points > high]), axis=1).ravel()
    needed = np.ones(len(rows), bool)
    needed[1:-1] = (sides[1:-1] == 0) | (sides[1:-1] != sides[:-2]) | (sides[1:-1] != sides[2:])
    needed[1:-1] |= shape[:-2] != shape[2:]
    shapes = np.split((points[needed] - low) * view.scale, np.flatnonzero(np.diff(shape[needed])) + 1)
    return [points for points in shapes if len(points) > 1]
