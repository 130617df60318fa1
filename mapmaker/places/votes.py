"""Votes: a voter's photos in one cell become one point, and votes are summed into coarser points."""

import numpy as np
from numba import njit

from mapmaker.places.grid import UNIT, Grid

SUBCELLS = 4  # along each side of a cell


def bucket_votes(photos: Grid, voters: np.ndarray) -> Grid:
    """One vote for each voter in each cell, at the mean of their photos there, with their mean weight."""
    return _merged(photos, voters, add_weights=False)


def sum_by_subcell(votes: Grid) -> Grid:
    """The votes of each quarter-radius cube as one heavy point: a disc's step then costs the same however dense."""
    subcells = np.empty(len(votes.points), np.int32)
    _fill_subcells(votes.points, votes.reach, subcells)
    return _merged(votes, subcells, add_weights=True)


def sum_by_cell(votes: Grid) -> np.ndarray:
    """The weighted mean of each cell."""
    return _merged(votes, np.zeros(len(votes.points), np.int32), add_weights=True).points


def _merged(grid: Grid, groups: np.ndarray, *, add_weights: bool) -> Grid:
    group_count = int(groups.max(initial=0)) + 1
    points, starts = np.empty_like(grid.points), np.zeros_like(grid.starts)
    most_in_a_cell = min(group_count, int(np.diff(grid.starts).max(initial=0)))
    slots, sums = np.full(group_count, -1, np.int64), np.zeros((most_in_a_cell, 5), np.int64)
    _merge(grid.points, grid.starts, groups, add_weights, slots, sums, points, starts)
    return Grid(points[: starts[-1]], grid.keys, starts, grid.reach)


@njit(nogil=True, cache=True)
def _fill_subcells(points: np.ndarray, reach: int, subcells: np.ndarray) -> None:
    for row in range(len(points)):
        subcell = 0
        for axis in range(3):
            subcell = subcell * SUBCELLS + int((points[row, axis] + UNIT) / reach * SUBCELLS) % SUBCELLS
        subcells[row] = subcell


@njit(nogil=True, cache=True)
def _merge(
    points: np.ndarray,
    starts: np.ndarray,
    groups: np.ndarray,
    add_weights: bool,
    slots: np.ndarray,
    sums: np.ndarray,
    merged: np.ndarray,
    merged_starts: np.ndarray,
) -> None:
    count = 0
    for cell in range(len(starts) - 1):
        first = count
        for row in range(starts[cell], starts[cell + 1]):
            if slots[groups[row]] < first:
                slots[groups[row]] = count
                count += 1
            slot, weight = slots[groups[row]] - first, np.int64(points[row, 3])
            for axis in range(3):
                # Offsets from one point of the cell keep the sums far from overflow.
                sums[slot, axis] += weight * (points[row, axis] - points[starts[cell], axis])
            sums[slot, 3] += weight
            sums[slot, 4] += 1
        for slot in range(count - first):
            total = sums[slot, 3]
            for axis in range(3):
                merged[first + slot, axis] = points[starts[cell], axis] + sums[slot, axis] // total
            merged[first + slot, 3] = min(total, 2**31 - 1) if add_weights else total // sums[slot, 4]
            for field in range(5):
                sums[slot, field] = 0
        merged_starts[cell + 1] = count
