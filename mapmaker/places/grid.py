"""A grid of cubes around the sphere, one radius wide, for finding the points near a point.

Points are unit vectors in fixed point (steps of 6 mm). Cubes know no seam at 180° and no poles, and
integer sums come out the same in any order, on any number of threads.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from mapmaker import geo
from mapmaker.workers import in_ranges

UNIT = 1 << 30
AXIS_BITS = 21  # holds the 1.3 million cells across the Earth at a radius of 10 m


class Grid(NamedTuple):
    """Points sorted by cell: the cell `keys[i]` holds `points[starts[i]:starts[i + 1]]`."""

    points: np.ndarray  # (n, 4) int32: x, y, z, weight
    keys: np.ndarray
    starts: np.ndarray
    reach: int  # the radius as a chord, and the width of a cell


def reach_of(radius_m: float) -> int:
    return round(geo.chord(radius_m) * UNIT)


def to_points(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Fixed-point unit vectors of weight one."""
    lat, lon = read_only(lat, np.float64), read_only(lon, np.float64)
    points = np.empty((len(lat), 4), np.int32)
    in_ranges(lambda start, stop: _project(lat[start:stop], lon[start:stop], points[start:stop]), len(lat))
    return points


def to_degrees(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return geo.lat_lon(points[:, :3].astype(float))


def read_only(values: np.ndarray, kind: type) -> np.ndarray:
    """Arrow's arrays are read-only. Making all inputs so spares Numba a second compilation."""
    view: np.ndarray = np.ascontiguousarray(values, kind).view()
    view.flags.writeable = False
    return view


def sort_into_grid(points: np.ndarray, reach: int) -> tuple[Grid, np.ndarray]:
    """The grid of the points, and the row of `points` that each of its points came from."""
    keys = np.empty(len(points), np.int64)
    in_ranges(lambda start, stop: _fill_keys(points[start:stop], reach, keys[start:stop]), len(points))
    order = np.argsort(keys)
    keys = gather(keys, order)
    starts = np.flatnonzero(np.concatenate([[len(keys) > 0], keys[1:] != keys[:-1]]))
    return Grid(gather(points, order), keys[starts], np.append(starts, len(keys)), reach), order


def gather(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    """`values[order]`, on all cores."""
    result = np.empty((len(order), *values.shape[1:]), values.dtype)
    in_ranges(lambda start, stop: values.take(order[start:stop], 0, result[start:stop], "clip"), len(order))
    return result


def nearest_within(targets: np.ndarray, points: np.ndarray, reach: int) -> np.ndarray:
    """For each point, the row of the nearest target within reach (the first of equals), or -1.

    Fastest when points that lie close together come together.
    """
    grid, order = sort_into_grid(targets, reach)
    found = np.empty(len(points), np.int32)
    in_ranges(lambda start, stop: _nearest(*grid, order, points[start:stop], found[start:stop]), len(points))
    return found


@njit(nogil=True, cache=True)
def cell_key(x: np.int64, y: np.int64, z: np.int64, reach: int) -> int:
    # Counted from one, so that the cells before the first have keys too.
    column = (int((x + UNIT) / reach) + 1) << AXIS_BITS | (int((y + UNIT) / reach) + 1)
    return column << AXIS_BITS | (int((z + UNIT) / reach) + 1)


@njit(nogil=True, cache=True)
def find_spans(keys: np.ndarray, starts: np.ndarray, key: int, spans: np.ndarray) -> None:
    """Fill the nine rows of `spans` with the (start, stop, first cell) of the points in and around a cell.

    Each search gallops from the previous answer, which is near when the queries are.
    """
    for column in range(9):
        lowest = key + ((column // 3 - 1) << 2 * AXIS_BITS) + ((column % 3 - 1) << AXIS_BITS) - 1
        low = high = spans[column, 2]
        stride = 1
        while low > 0 and keys[low - 1] >= lowest:
            high, low, stride = low, max(low - stride, 0), 2 * stride
        while high < len(keys) and keys[high] < lowest:
            low, high, stride = high, min(high + stride, len(keys)), 2 * stride
        while low < high:
            middle = (low + high) // 2
            if keys[middle] < lowest:
                low = middle + 1
            else:
                high = middle
        while high < len(keys) and keys[high] <= lowest + 2:
            high += 1
        spans[column, 0], spans[column, 1], spans[column, 2] = starts[low], starts[high], low


@njit(nogil=True, cache=True)
def _project(lat: np.ndarray, lon: np.ndarray, points: np.ndarray) -> None:
    for row in range(len(lat)):
        phi, lam = lat[row] * (math.pi / 180), lon[row] * (math.pi / 180)
        ring = math.cos(phi) * UNIT
        points[row, 0], points[row, 1] = round(ring * math.cos(lam)), round(ring * math.sin(lam))
        points[row, 2], points[row, 3] = round(math.sin(phi) * UNIT), 1


@njit(nogil=True, cache=True)
def _fill_keys(points: np.ndarray, reach: int, keys: np.ndarray) -> None:
    for row in range(len(points)):
        keys[row] = cell_key(np.int64(points[row, 0]), np.int64(points[row, 1]), np.int64(points[row, 2]), reach)


@njit(nogil=True, cache=True)
def _nearest(
    targets: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    reach: int,
    rows: np.ndarray,
    points: np.ndarray,
    found: np.ndarray,
) -> None:
    spans, last_key = np.zeros((9, 3), np.int64), -1
    for point in range(len(points)):
        x, y, z = np.int64(points[point, 0]), np.int64(points[point, 1]), np.int64(points[point, 2])
        key = cell_key(x, y, z, reach)
        if key != last_key:
            find_spans(keys, starts, key, spans)
            last_key = key
        best, least = -1, reach * reach + 1
        for column in range(9):
            for target in range(spans[column, 0], spans[column, 1]):
                dx, dy, dz = targets[target, 0] - x, targets[target, 1] - y, targets[target, 2] - z
                squared = dx * dx + dy * dy + dz * dz
                if squared < least or (squared == least and rows[target] < best):
                    best, least = rows[target], squared
        found[point] = best
