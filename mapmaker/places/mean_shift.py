"""Mean shift with a flat disc on the sphere (Comaniciu and Meer, 2002), over votes limited per voter."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from mapmaker import geo
from mapmaker.errors import OptionError
from mapmaker.places import grid as grids
from mapmaker.places.grid import UNIT, Grid, cell_key, find_spans
from mapmaker.places.members import count_distinct
from mapmaker.places.votes import bucket_votes, sum_by_cell, sum_by_subcell
from mapmaker.workers import in_ranges

MAX_STEPS = 300
WEIGHT_STEPS = 1024  # weights become integers up to this, so that their sums are exact
SETTLED = 1000  # a disc stops when it moves less than this part of the radius


class Peaks(NamedTuple):
    """Peaks, strongest first, and the peak of each input point."""

    lat: np.ndarray
    lon: np.ndarray
    votes: np.ndarray  # distinct voters among the peak's points
    labels: np.ndarray  # for each point, the nearest peak within the radius, or -1


def mean_shift(
    lat: ArrayLike,
    lon: ArrayLike,
    radius_m: float,
    voters: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
) -> Peaks:
    """Find the peaks of the points' density at one scale.

    `lat`, `lon`: degrees, of shape (n,); a point with NaN is ignored and labelled -1.
    `voters`: integer codes. A voter counts once in each cell one radius wide; None counts every point.
    `weights`: how many points each one stands for, in a sampled collection.

    One disc starts in each occupied cell and climbs over quarter-radius summaries of the votes, then over
    the votes themselves. Of two peaks within the radius the stronger stays. The cost is about one sort of
    the points, and the result depends neither on their order nor on the number of threads.
    """
    reach = grids.reach_of(geo.parse_radius(radius_m))
    located, grid, rows = _grid_of(lat, lon, reach, weights)
    who = None if voters is None else grids.gather(_dense_codes(voters, len(located)), rows)
    votes = grid if who is None else bucket_votes(grid, who)
    ends = _climb(sum_by_subcell(votes), sum_by_cell(votes), MAX_STEPS)
    peaks = _strongest_apart(_climb(votes, _distinct(ends), MAX_STEPS), reach)

    nearest = grids.nearest_within(peaks, grid.points, reach)
    stands_for = None if weights is None else np.asarray(weights, float)[rows]
    counts = count_distinct(nearest, len(peaks), who, stands_for)
    ranking = _descending(counts)[: np.count_nonzero(counts)]
    rank_of = np.full(len(peaks) + 1, -1, np.int32)
    rank_of[ranking] = np.arange(len(ranking))
    labels = np.full(len(located), -1, np.int32)
    in_ranges(lambda start, stop: labels.put(rows[start:stop], rank_of.take(nearest[start:stop])), len(rows))
    return Peaks(*grids.to_degrees(peaks.take(ranking, 0)), counts[ranking], labels)


def longest_walk(
    lat: np.ndarray, lon: np.ndarray, radius_m: float, voters: np.ndarray, peak: tuple[float, float]
) -> np.ndarray:
    """The (lat, lon) steps of the disc that comes to `peak` from farthest away, of shape (steps, 2)."""
    reach = grids.reach_of(radius_m)
    _, grid, rows = _grid_of(lat, lon, reach, None)
    votes = bucket_votes(grid, _dense_codes(voters, len(lat))[rows])
    seeds = sum_by_cell(votes)
    start_m, end_m = (
        geo.great_circle_m(*grids.to_degrees(at), *peak) for at in (seeds, _climb(votes, seeds, MAX_STEPS))
    )
    arrives = end_m <= end_m.min() + radius_m / 10
    steps = [seeds[[np.argmax(np.where(arrives, start_m, -1))]]]
    for _ in range(MAX_STEPS):
        step = _climb(votes, steps[-1], 1)
        if np.linalg.norm((step - steps[-1])[0, :3]) <= reach / SETTLED:
            break
        steps.append(step)
    return np.column_stack(grids.to_degrees(np.concatenate(steps)))


def _grid_of(
    lat: ArrayLike, lon: ArrayLike, reach: int, weights: ArrayLike | None
) -> tuple[np.ndarray, Grid, np.ndarray]:
    """Which points have a position, their grid, and the input row of each of its points."""
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    if lat.ndim != 1 or lat.shape != lon.shape:
        raise OptionError("Latitudes and longitudes must be two flat arrays of one length.")
    located = np.isfinite(lat) & np.isfinite(lon)
    kept = slice(None) if located.all() else np.flatnonzero(located)
    lat, lon = lat[kept], lon[kept]
    if len(lat) and max(lat.max(), -lat.min()) > 90:
        raise OptionError("Latitudes must lie between -90 and 90; are latitude and longitude swapped?")
    points = grids.to_points(lat, lon)
    if weights is not None and len(points):
        weights = np.asarray(weights, float)
        if weights.shape != located.shape or not np.all((weights > 0) & np.isfinite(weights)):
            raise OptionError("Weights must be one positive number for each point.")
        points[:, 3] = np.maximum(np.rint(weights[kept] * (WEIGHT_STEPS / weights.max())), 1)
    grid, order = grids.sort_into_grid(points, reach)
    return located, grid, order if isinstance(kept, slice) else kept[order]


def _dense_codes(voters: ArrayLike, size: int) -> np.ndarray:
    """Codes small enough to index an array with."""
    codes = np.asarray(voters)
    if codes.shape != (size,):
        raise OptionError("Voters must be one code for each point.")
    if size and (codes.dtype.kind not in "iu" or codes.min() < 0 or codes.max() > 4 * size + 100_000):
        codes = np.unique(codes, return_inverse=True)[1]
    return codes.astype(np.int32, copy=False)


def _climb(votes: Grid, seeds: np.ndarray, max_steps: int) -> np.ndarray:
    """Where each disc comes to rest, with the weight that it then holds."""
    discs = seeds.copy()
    in_ranges(lambda start, stop: _shift(*votes, discs[start:stop], max_steps), len(discs), least=32)
    return discs


def _distinct(discs: np.ndarray) -> np.ndarray:
    """Discs that hold the same votes rest on exactly the same point: keep one of each, in their order."""
    words = discs.view(np.uint64)
    digest = words[:, 0] * np.uint64(0x9E3779B97F4A7C15) + words[:, 1]
    order = np.argsort(digest)  # several times quicker than the stable sort in `np.unique`
    runs = np.flatnonzero(np.diff(digest[order], prepend=~digest[order[:1]]))
    return discs.take(np.sort(np.minimum.reduceat(order, runs)), 0)


def _descending(counts: np.ndarray) -> np.ndarray:
    """The order from the largest count down, equals as they stand. Sorting packed integers beats a stable argsort."""
    return np.sort(np.arange(len(counts)) - (counts.astype(np.int64) << 32)) & 0xFFFFFFFF


def _strongest_apart(discs: np.ndarray, reach: int) -> np.ndarray:
    """Strongest first, leaving out each disc that lies within reach of a stronger one that stays."""
    discs = discs.take(_descending(discs[:, 3]), 0)  # equals keep the grid's order
    grid, order = grids.sort_into_grid(discs, reach)
    stays, cells = np.ones(len(discs), bool), np.empty(len(discs), np.int64)
    cells[order] = np.repeat(np.arange(len(grid.keys)), np.diff(grid.starts))
    _suppress(*grid, order, discs, cells, stays)
    return discs.compress(stays, 0)


@njit(nogil=True, cache=True)
def _shift(
    votes: np.ndarray, keys: np.ndarray, starts: np.ndarray, reach: int, discs: np.ndarray, max_steps: int
) -> None:
    spans, last_key = np.zeros((9, 3), np.int64), -1
    for disc in range(len(discs)):
        x, y, z = np.int64(discs[disc, 0]), np.int64(discs[disc, 1]), np.int64(discs[disc, 2])
        for _ in range(max_steps):
            key = cell_key(x, y, z, reach)
            if key != last_key:
                find_spans(keys, starts, key, spans)
                last_key = key
            total = sum_x = sum_y = sum_z = 0
            for column in range(9):
                for vote in range(np.uint64(spans[column, 0]), np.uint64(spans[column, 1])):
                    dx, dy, dz = votes[vote, 0] - x, votes[vote, 1] - y, votes[vote, 2] - z
                    weight = votes[vote, 3] * (dx * dx + dy * dy + dz * dz <= reach * reach)
                    total += weight
                    sum_x, sum_y, sum_z = sum_x + weight * dx, sum_y + weight * dy, sum_z + weight * dz
            if total == 0:
                break
            mean_x, mean_y, mean_z = x + sum_x // total, y + sum_y // total, z + sum_z // total
            scale = UNIT / math.sqrt(mean_x * mean_x + mean_y * mean_y + mean_z * mean_z)
            dx, dy, dz = round(mean_x * scale) - x, round(mean_y * scale) - y, round(mean_z * scale) - z
            x, y, z = x + dx, y + dy, z + dz
            discs[disc, 0], discs[disc, 1], discs[disc, 2], discs[disc, 3] = x, y, z, min(total, 2**31 - 1)
            if dx * dx + dy * dy + dz * dz <= reach * reach // (SETTLED * SETTLED):
                break


@njit(nogil=True, cache=True)
def _suppress(
    others: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    reach: int,
    rows: np.ndarray,
    discs: np.ndarray,
    cells: np.ndarray,
    stays: np.ndarray,
) -> None:
    spans = np.zeros((9, 3), np.int64)
    for disc in range(len(discs)):
        if not stays[disc]:
            continue
        x, y, z = np.int64(discs[disc, 0]), np.int64(discs[disc, 1]), np.int64(discs[disc, 2])
        for column in range(9):
            spans[column, 2] = cells[disc]  # the disc before lay anywhere, so search from this one's own cell
        find_spans(keys, starts, keys[cells[disc]], spans)
        for column in range(9):
            for other in range(spans[column, 0], spans[column, 1]):
                dx, dy, dz = others[other, 0] - x, others[other, 1] - y, others[other, 2] - z
                if rows[other] > disc and dx * dx + dy * dy + dz * dz <= reach * reach:
                    stays[rows[other]] = False
