"""Random draws over many groups at once."""

import numpy as np


def choose(rng: np.random.Generator, weights: np.ndarray, groups: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each group in `wanted`, the index of one of its items, drawn by weight. `groups` is sorted."""
    share = weights / np.bincount(groups, weights)[groups]
    ladder = np.cumsum(share)  # group g covers (g, g + 1]
    return np.searchsorted(ladder, wanted + rng.uniform(1e-9, 1 - 1e-9, len(wanted)))


def expand(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `counts[i]` children of each parent `i`: every child's parent, and its place among its siblings."""
    parent = np.repeat(np.arange(len(counts)), counts)
    return parent, np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]


def running_total(values: np.ndarray, place: np.ndarray) -> np.ndarray:
    """The sum of each child's value and those of its earlier siblings, for the `place` that `expand` gives."""
    total = np.cumsum(values)
    return total - (total - values)[np.arange(len(values)) - place]


def scatter(rng: np.random.Generator, size: int) -> np.ndarray:
    """Standard normal offsets on the plane, as complex numbers."""
    return rng.standard_normal(2 * size).view(complex)
