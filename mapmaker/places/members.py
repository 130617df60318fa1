"""Which photos belong to which place."""

from typing import NamedTuple

import numpy as np
from numba import njit

from mapmaker.places.grid import read_only


class Members(NamedTuple):
    """Place `i` holds the photos `rows[offsets[i]:offsets[i + 1]]`, in ascending order."""

    offsets: np.ndarray
    rows: np.ndarray

    @classmethod
    def from_labels(cls, labels: np.ndarray, count: int) -> "Members":
        """Group the rows whose label is one of the first `count`."""
        offsets = np.zeros(count + 1, np.int64)
        rows = np.empty(len(labels), np.int64)
        _group(read_only(labels, np.int32), offsets, np.empty(count, np.int64), rows)
        return cls(offsets, rows[: offsets[-1]])

    def of(self, place: int) -> np.ndarray:
        return self.rows[self.offsets[place] : self.offsets[place + 1]]


def count_distinct(
    labels: np.ndarray, count: int, codes: np.ndarray | None, weights: np.ndarray | None = None
) -> np.ndarray:
    """How many different codes (of 0 or more) each of the first `count` labels has; None counts rows.

    With weights, a code counts as the least weight among its rows: a voter with any photo in a fully
    read box was certain to be seen.
    """
    members = Members.from_labels(labels, count)
    if codes is None and weights is None:
        return np.diff(members.offsets)
    codes = read_only(np.arange(len(labels)) if codes is None else codes, np.int32)
    code_count = int(codes.max(initial=0)) + 1
    # Whole thousandths add up to the same total in any order.
    thousandths = np.empty(0, np.int64) if weights is None else np.rint(weights * 1000).astype(np.int64)
    totals = np.zeros(count, np.int64)
    _count(*members, codes, thousandths, np.full(code_count, -1, np.int32), np.empty(code_count, np.int64), totals)
    return -(-totals // 1000)


@njit(nogil=True, cache=True)
def _group(labels: np.ndarray, offsets: np.ndarray, free: np.ndarray, rows: np.ndarray) -> None:
    count = len(free)
    for row in range(len(labels)):
        if 0 <= labels[row] < count:
            offsets[labels[row] + 1] += 1
    for place in range(count):
        free[place] = offsets[place]
        offsets[place + 1] += offsets[place]
    for row in range(len(labels)):
        if 0 <= labels[row] < count:
            rows[free[labels[row]]] = row
            free[labels[row]] += 1


@njit(nogil=True, cache=True)
def _count(
    offsets: np.ndarray,
    rows: np.ndarray,
    codes: np.ndarray,
    thousandths: np.ndarray,
    last_place: np.ndarray,
    least: np.ndarray,
    totals: np.ndarray,
) -> None:
    for place in range(len(totals)):
        for member in range(offsets[place], offsets[place + 1]):
            code = codes[rows[member]]
            if code < 0:
                continue
            weight = thousandths[rows[member]] if len(thousandths) else 1000
            if last_place[code] != place:
                last_place[code], least[code] = place, weight
                totals[place] += weight
            elif weight < least[code]:
                totals[place] -= least[code] - weight
                least[code] = weight
