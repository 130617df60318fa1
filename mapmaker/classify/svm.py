"""A multiclass linear SVM: one landmark against the rest, squared hinge, dual coordinate descent (Hsieh and others).

It solves the problem of scikit-learn's `LinearSVC`. That visits every photo once for each landmark; here one visit
serves a block of landmarks whose weights lie side by side, so the arithmetic is vectorised and blocks share the cores.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from mapmaker import workers

BLOCK = 64
MAX_PASSES, TOLERANCE = 300, 1e-4


class Linear(NamedTuple):
    weights: np.ndarray  # (features, landmarks)
    bias: np.ndarray

    def scores(self, features: sparse.csr_array) -> np.ndarray:
        return features @ self.weights + self.bias


def fit_svm(
    features: sparse.csr_array,
    labels: np.ndarray,
    count: int,
    cost: float | np.ndarray = 1.0,
    tolerance: float = TOLERANCE,
) -> Linear:
    """Learn `count` landmarks. `cost` is C, for all photos or for each. The result does not depend on the cores.

    It stops after a pass that raises the dual objective by less than `tolerance` of its value.
    """
    # Photos tagged as a batch are one row of their summed cost: the same problem, with far fewer passes.
    signatures = features @ np.random.default_rng(0).random(features.shape[1]) + 1j * labels
    _, rows, merged = np.unique(signatures, return_index=True, return_inverse=True)
    features, labels = features[rows], labels[rows]
    softness = (0.5 / np.bincount(merged, np.broadcast_to(cost, len(merged)))).astype(np.float32)
    curvature = (features.power(2).sum(axis=1) + 1 + softness).astype(np.float32)
    matrix = features.indptr.astype(np.int64), features.indices.astype(np.uint32), features.data.astype(np.float32)
    weights = np.empty((features.shape[1] + 1, count), np.float32)

    def solve(first: int) -> None:
        width = min(BLOCK, count - first)
        block = np.zeros((len(weights), -(-width // 32) * 32), np.float32)  # whole vectors, with no slow remainder
        _descend(*matrix, labels.astype(np.int64) - first, width, softness, curvature, tolerance, block)
        weights[:, first : first + width] = block[:, :width]

    workers.in_threads(solve, range(0, count, BLOCK))
    return Linear(weights[:-1], weights[-1])


@njit(nogil=True, cache=True, fastmath=True)
def _descend(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    labels: np.ndarray,
    width: int,
    softness: np.ndarray,
    curvature: np.ndarray,
    tolerance: float,
    weights: np.ndarray,
) -> None:
    """Fill `weights`, whose last row is the bias. A dual variable carries its photo's sign for that landmark."""
    lanes, bias, zero = weights.shape[1], weights[-1], np.float32(0)
    duals, order = np.zeros((len(labels), lanes), np.float32), np.arange(len(labels))
    step, sign = np.empty(lanes, np.float32), np.zeros(lanes, np.float32)
    sign[:width] = -1
    state, reached = np.uint64(1), 0.0
    for _ in range(MAX_PASSES):
        for last in range(len(order) - 1, 0, -1):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = (state >> np.uint64(33)) % np.uint64(last + 1)
            order[last], order[other] = order[other], order[last]
        gained = 0.0
        for photo in order:
            for lane in range(lanes):
                step[lane] = bias[lane]
            for entry in range(offsets[photo], offsets[photo + 1]):
                column, value = columns[entry], values[entry]
                for lane in range(lanes):
                    step[lane] += value * weights[column, lane]
            own = 0 <= labels[photo] < width
            if own:
                sign[labels[photo]] = 1
            soft, rate = softness[photo], np.float32(1) / curvature[photo]
            moved = zero
            for lane in range(lanes):
                old, side = duals[photo, lane], sign[lane]
                new = side * max(side * (old + (side - step[lane] - soft * old) * rate), zero)
                duals[photo, lane], step[lane] = new, new - old
                moved += (new - old) ** 2
            if own:
                sign[labels[photo]] = -1
            if moved:
                gained += moved * curvature[photo]
                for lane in range(lanes):
                    bias[lane] += step[lane]
                for entry in range(offsets[photo], offsets[photo + 1]):
                    column, value = columns[entry], values[entry]
                    for lane in range(lanes):
                        weights[column, lane] += value * step[lane]
        reached += gained
        if gained <= tolerance * reached:
            return
