"""Distances between embeddings, in blocks, without a copy of the whole array."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from mapmaker import workers

Result = TypeVar("Result")
BLOCK = 1024
MEDIAN_SAMPLE = 2000


class Space:
    """The distinct vectors of an array, as points numbered in an order that depends on their values alone.

    `rows[p]` is a row that holds point `p`, and `point_of[row]` the reverse. Each voter shares a `weight` of one
    among their rows, so that a burst of frames bends neither the density nor the medians.
    """

    def __init__(self, vectors: np.ndarray, voters: np.ndarray) -> None:
        self.vectors = vectors
        hashes = np.concatenate(in_blocks(self._hash, len(vectors)))
        _, self.rows, self.point_of = np.unique(hashes, return_index=True, return_inverse=True)
        self.weight = np.bincount(self.point_of, 1 / np.bincount(voters)[voters])
        # Centred and scaled, so that float32 products keep their digits wherever the embedding lies.
        sample = vectors[self.rows[:MEDIAN_SAMPLE]].astype(np.float64)
        self._centre = sample.mean(axis=0).astype(np.result_type(vectors.dtype, np.float32))
        self._unit = float(np.sqrt(sample.var(axis=0).sum())) or 1.0
        self.median = self._median_distance()

    def __len__(self) -> int:
        return len(self.rows)

    def at(self, points: np.ndarray | slice | list[int]) -> np.ndarray:
        """The float32 coordinates of these points."""
        values = self.vectors[self.rows[points]] - self._centre
        values /= self._unit
        return values.astype(np.float32, copy=False)

    def distances(self, point: int, others: np.ndarray | list[int]) -> np.ndarray:
        origin = self.at([point])
        parts = (self.at(others[start : start + BLOCK]) - origin for start in range(0, len(others), BLOCK))
        return np.concatenate([np.linalg.norm(part, axis=1) for part in parts])

    def _hash(self, block: slice) -> np.ndarray:
        values = (self.vectors[block] + np.float64(0)).view(np.uint64)  # adding zero turns -0.0 into 0.0
        mixers = np.random.default_rng(0).integers(0, 1 << 63, values.shape[1], np.uint64) * 2 + 1
        return (values ^ (values >> 31)) @ mixers

    def _median_distance(self) -> float:
        sample, weight = self.at(slice(MEDIAN_SAMPLE)), self.weight[:MEDIAN_SAMPLE]
        pairs = np.triu_indices(len(sample), 1)
        median = quantile(squared(sample, sample)[pairs], weight[pairs[0]] * weight[pairs[1]], 0.5)
        return median**0.5 or 1.0


def squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """All squared distances between the rows of `a` and of `b`."""
    result = (-2 * a) @ b.T
    result += np.einsum("ij,ij->i", a, a)[:, None]
    result += np.einsum("ij,ij->i", b, b)
    return np.maximum(result, 0, out=result)


def quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    """The least value with `share` of the weight at or below it; 0 if there are none."""
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf")) if len(values) else 0.0


def in_blocks(work: Callable[[slice], Result], size: int) -> list[Result]:
    return workers.in_threads(work, (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK)))
