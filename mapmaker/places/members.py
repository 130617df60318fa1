"""Which photos belong to which place."""

from typing import NamedTuple

import numpy as np
from numba import njit


class Members(NamedTuple):
    """Place `i` holds the photos `rows[offsets[i]:offsets[i + 1]]`, in ascending order."""

    offsets: np.ndarray
    rows: np.ndarray

    @classmethod
    def from_labels(cls, labels: np.ndarray, count: int) -> "Members":
        """Group the rows whose label is one of the first `count`."""
        return cls(*_group(labels, count))

    def of(self, place: int) -> np.ndarray:
        return self.rows[self.offsets[place] : self.offsets[place + 1]]


@njit(nogil=True, cache=True)
def _group(labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(count + 1, np.int64)
    for label in labels:
        if 0 <= label < count:
            offsets[label + 1] += 1
    for place in range(count):
        offsets[place + 1] += offsets[place]
    free, rows = offsets.copy(), np.empty(offsets[-1], np.int64)
    for row, label in enumerate(labels):
        if 0 <= label < count:
            rows[free[label]] = row
            free[label] += 1
    return offsets, rows
