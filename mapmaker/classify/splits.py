"""Choosing and dividing photos so that nothing is tested on what it was taught: a photographer, or a copy."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mapmaker.classify.examples import Examples

RUN = 5  # consecutive photos that a photographer gives to a landmark in one turn
COPY_CORRELATION = 0.995
SKETCH = 16


def codes_of(*columns: np.ndarray) -> np.ndarray:
    """One code for each distinct combination of values."""
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def own_codes(codes: np.ndarray) -> np.ndarray:
    """Codes in which each unknown (-1) is a group to itself."""
    return np.where(codes < 0, codes.max(initial=0) + 1 + np.arange(len(codes)), codes)


def place_in_group(groups: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """Each row's position within its group, when the group is sorted by the keys, first key first."""
    order = np.lexsort((*keys[::-1], groups))
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places


def turn_order(labels: np.ndarray, people: np.ndarray, seconds: np.ndarray, seed: int = 0) -> np.ndarray:
    """Each photo's position in its landmark's queue; the first n are a sample of n.

    Photographers take turns, so that none dominates, and give timed photos in short runs, so that streams survive.
    """
    rng = np.random.default_rng(seed)
    visits = codes_of(labels, own_codes(people))
    in_visit = place_in_group(visits, seconds)
    length = np.where(np.isnan(seconds), 1, RUN)
    runs = codes_of(visits, in_visit // length, length)
    luck = rng.random(len(labels))[runs]
    return place_in_group(labels, place_in_group(visits, luck, in_visit) // length, luck, in_visit)


def deal(groups: np.ndarray, labels: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """Give each whole group to one of `count` parts, sharing out every landmark as evenly as possible."""
    groups = np.unique(groups, return_inverse=True)[1]
    shares = sparse.csr_array((1 / np.bincount(labels)[labels], (groups, labels)))
    held, parts = np.zeros((count, shares.shape[1])), np.empty(shares.shape[0], np.int64)
    # Large groups first, while small ones remain to even things out; the jitter lets seeds differ.
    size = shares.max(axis=1).toarray() * np.random.default_rng(seed).uniform(0.5, 1, len(parts))
    totals = np.zeros(count)
    for group in np.argsort(-size):
        entries = slice(shares.indptr[group], shares.indptr[group + 1])
        columns, values = shares.indices[entries], shares.data[entries]
        parts[group] = part = np.argmin(held[:, columns] @ values + 1e-9 * totals)
        held[part, columns] += values
        totals[part] += values.sum()
    return parts[groups]


def linked(*groupings: np.ndarray) -> np.ndarray:
    """The groups of rows that share a group, directly or through other rows, in any of the groupings."""
    rows = np.arange(len(groupings[0]))
    firsts = [first[group] for _, first, group in (np.unique(g, True, True) for g in groupings)]
    return _components(np.tile(rows, len(groupings)), np.concatenate(firsts), len(rows))


def find_copies(thumbnails: Sequence[bytes | None]) -> np.ndarray:
    """Codes that copies of one image share, be they resized or saved again."""
    distinct = {thumbnail: code for code, thumbnail in enumerate(dict.fromkeys(filter(None, thumbnails)))}
    if not distinct:
        return np.arange(len(thumbnails))
    sketches = np.array([_sketch(thumbnail) for thumbnail in distinct])
    pairs = [
        start + np.argwhere(sketches[start : start + 512] @ sketches[start:].T > COPY_CORRELATION)
        for start in range(0, len(sketches), 512)
    ]
    first, second = np.concatenate(pairs).T
    image = _components(first, second, len(sketches))
    return own_codes(np.array([image[distinct[thumbnail]] if thumbnail else -1 for thumbnail in thumbnails]))


def _sketch(thumbnail: bytes) -> np.ndarray:
    """The edges of a tiny grey copy: plain brightness would make all skylines alike."""
    image = Image.open(io.BytesIO(thumbnail)).convert("F").resize((SKETCH + 1, SKETCH + 1), Image.Resampling.BILINEAR)
    grey = np.asarray(image)
    edges = np.concatenate([np.diff(grey, axis=0).ravel(), np.diff(grey, axis=1).ravel()])
    return edges / max(np.linalg.norm(edges), 1e-6)


def _components(first: np.ndarray, second: np.ndarray, size: int) -> np.ndarray:
    graph = sparse.coo_array((np.ones(len(first)), (first, second)), (size, size))
    return connected_components(graph, directed=False)[1]


def make_folds(examples: Examples, labels: np.ndarray, copies: np.ndarray, count: int) -> np.ndarray:
    """Folds by the strictest grouping that leaves most photos' landmarks something to be learned from."""
    for groups in _groupings(examples, copies):
        folds = deal(groups, labels, count)
        if np.bincount(folds).max() <= len(folds) * 0.6 and np.mean(learnable(folds, labels)) >= 0.8:
            break
    return folds


def learnable(folds: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Which photos have a landmark that also occurs outside their fold."""
    in_fold = codes_of(folds, labels)
    return np.bincount(in_fold)[in_fold] < np.bincount(labels)[labels]


def outings(people: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Photographer-days, which stand in for photographers in a personal library."""
    days = codes_of(people, np.nan_to_num(seconds // 86_400))
    return own_codes(np.where(np.isnan(seconds), -1, days))


def _groupings(examples: Examples, copies: np.ndarray) -> Iterator[np.ndarray]:
    if (examples.people >= 0).any():
        yield linked(own_codes(examples.people), copies)
    yield linked(outings(examples.people, examples.seconds), copies)
    yield copies
