"""Visual words: a codebook of SIFT descriptors, and each photo's bag of them (Csurka and others, 2004).

Flat k-means costs a distance to every word for each descriptor. Here the words are grouped in about sqrt(size) cells
and a descriptor looks only into its nearest few, so 50,000 words cost about as much as a flat codebook of 1,000.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from mapmaker import progress, workers
from mapmaker.errors import DataError, OptionError

MIN_WORDS, MAX_WORDS = 2, 100_000
DESCRIPTORS_PER_WORD = 40  # more hardly move the centres
PROBED_CELLS = 3
ROUNDS = 6
CHUNK = 32_768


class Codebook(NamedTuple):
    """Cell `c`, centred on `cells[c]`, holds the words `words[offsets[c]:offsets[c + 1]]`."""

    cells: np.ndarray
    offsets: np.ndarray
    words: np.ndarray

    @property
    def size(self) -> int:
        return len(self.words)

    def assign(self, descriptors: np.ndarray) -> np.ndarray:
        """For each SIFT descriptor, the nearest word in its nearest cells."""
        chunks = np.array_split(descriptors, -(-len(descriptors) // CHUNK) or 1)
        return np.concatenate(_side_by_side(lambda chunk: self._search(root_sift(chunk)), chunks))

    def _search(self, points: np.ndarray) -> np.ndarray:
        to_cells, every = _closeness(points, self.cells), np.arange(len(points))
        probed = np.zeros(to_cells.shape[::-1], bool)
        for _ in range(min(PROBED_CELLS, len(self.cells))):
            cell = to_cells.argmax(axis=1)
            probed[cell, every], to_cells[every, cell] = True, -np.inf
        best, found = np.full(len(points), -np.inf, np.float32), np.zeros(len(points), np.int32)
        for looks, start, stop in zip(probed, self.offsets, self.offsets[1:], strict=False):
            rows = np.flatnonzero(looks)
            to_words = _closeness(points[rows], self.words[start:stop])
            word = to_words.argmax(axis=1)
            closeness = to_words[every[: len(rows)], word]
            better = closeness > best[rows]
            best[rows[better]], found[rows[better]] = closeness[better], start + word[better]
        return found


def root_sift(descriptors: np.ndarray) -> np.ndarray:
    """Unit vectors whose Euclidean distance is the descriptors' Hellinger distance (Arandjelović and Zisserman)."""
    points = descriptors.astype(np.float32)
    points /= np.maximum(points.sum(axis=1, keepdims=True), 1e-9)
    return np.sqrt(points, out=points)


def learn_codebook(photos: Sequence[np.ndarray], size: int, *, seed: int = 0) -> Codebook:
    """A codebook of about `size` words from each photo's (n, 128) descriptors; fewer if the descriptors are few."""
    if not MIN_WORDS <= size <= MAX_WORDS:
        raise OptionError(f"A codebook holds {MIN_WORDS} to {MAX_WORDS:,} words, not {size:,}.")
    total = sum(map(len, photos))
    if not total:
        raise DataError("The photos have no corners or texture to learn visual words from.")
    rng = np.random.default_rng(seed)
    share = size * DESCRIPTORS_PER_WORD / total
    sample = np.concatenate([photo[rng.random(len(photo)) < share] for photo in photos])
    sample = sample[rng.permutation(len(sample))]
    size = min(size, -(-len(sample) // 4))  # a word of too few descriptors is shared by no two photos
    cell_count = round(size**0.5)
    cells = _k_means(root_sift(sample[: 200 * cell_count]), cell_count)
    chunks = np.array_split(sample, -(-len(sample) // CHUNK))
    cell_of = np.concatenate(_side_by_side(lambda part: _closeness(root_sift(part), cells).argmax(axis=1), chunks))
    progress.advance("Learning visual words", 1, 2)
    quota = np.diff(np.round(np.cumsum(np.bincount(cell_of, minlength=cell_count)) * size / len(sample)), prepend=0)
    filled = np.flatnonzero(quota)
    words = _side_by_side(lambda cell: _k_means(root_sift(sample[cell_of == cell]), int(quota[cell])), filled)
    progress.advance("Learning visual words", 2, 2)
    return Codebook(cells[filled], np.cumsum([0, *map(len, words)]), np.concatenate(words))


def count_words(codebook: Codebook, photos: Sequence[np.ndarray]) -> sparse.csr_array:
    """How often each word occurs in each photo, of shape (photos, words)."""
    batches = [photos[start : start + 512] for start in range(0, len(photos), 512)]
    words = [codebook.assign(np.concatenate(b)) for b in progress.track(batches, "Counting visual words", len(batches))]
    columns = np.concatenate([np.zeros(0, np.int32), *words])
    counts = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, photos)])), (len(photos), codebook.size)
    )
    counts.sum_duplicates()
    return counts


def rarity(counts: sparse.csr_array) -> np.ndarray:
    """Each column's inverse document frequency, smoothed so that it is positive."""
    photos_with = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + 2) / (photos_with + 1)).astype(np.float32)


def weigh(counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Unit rows of count * weight."""
    bags = counts.copy()
    bags.data *= weights[bags.indices]
    lengths = np.sqrt(bags.power(2).sum(axis=1))
    bags.data /= np.repeat(lengths, np.diff(bags.indptr))
    return bags


def _side_by_side(work: Callable[[Any], np.ndarray], items: Iterable[Any]) -> list[np.ndarray]:
    with threadpool_limits(1, "blas"):  # the items take the cores
        return workers.in_threads(work, items)


def _closeness(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Greater where nearer: minus half the squared distance, less the point's own constant."""
    closeness = points @ centres.T
    closeness -= 0.5 * np.einsum("ij,ij->i", centres, centres)
    return closeness


def _k_means(points: np.ndarray, count: int) -> np.ndarray:
    """Lloyd's rounds, from the first of the shuffled points. scikit-learn's set-up would outlast a cell's rounds."""
    centres = points[:count].copy()
    ones, every = np.ones(len(points), np.float32), np.arange(len(points) + 1)
    for _ in range(ROUNDS):
        nearest = _closeness(points, centres).argmax(axis=1)
        members = np.bincount(nearest, minlength=len(centres))
        sums = sparse.csc_array((ones, nearest, every), (len(centres), len(points))) @ points
        centres[members > 0] = sums[members > 0] / members[members > 0, None]
    return centres
