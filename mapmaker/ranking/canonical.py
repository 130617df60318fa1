"""The canonical view (Crandall, Backstrom, Huttenlocher and Kleinberg, 2009): the best-connected photo of the tightest
cluster in a graph of SIFT matches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from mapmaker import progress, workers
from mapmaker.ranking.matching import match
from mapmaker.ranking.roster import Group, Roster, soundness
from mapmaker.ranking.space import Space, in_blocks, squared
from mapmaker.vision.keypoints import Keypoints

SHORTLIST, SECOND_LOOKS = 8, 8
ENOUGH_MATCHES = 60  # more only say that two frames are nearly the same
MOST_CUT = 0.2  # a cluster is split while its best normalised cut costs less
LEAST_VOTERS = 4


def match_graph(points: Sequence[Keypoints], space: Space, voters: np.ndarray) -> sparse.csr_array:
    """Verified matches between rows, symmetric. At most 16 pairs a photo are compared, however many photos there are.

    A photo is compared with its nearest by embedding, and then with the photos that its matches match. Pairs by one
    voter say nothing of what others see, and are skipped.
    """
    tried = _best_pairs(partial(_likeness, space), voters, SHORTLIST)
    graph = weigh(points, tried)
    compared = symmetric(tried, np.ones(len(tried)), len(points))

    def two_steps(block: slice) -> np.ndarray:
        paths = (graph[block] @ graph).toarray()
        return np.where((paths > 0) & (compared[block].toarray() == 0), paths, -np.inf)

    return graph + weigh(points, _best_pairs(two_steps, voters, SECOND_LOOKS))


def weigh(points: Sequence[Keypoints], pairs: np.ndarray) -> sparse.csr_array:
    """The graph of these pairs' verified matches."""
    counts: list[int] = []
    rounds = np.array_split(pairs, len(pairs) // 256 + 1)
    with threadpool_limits(1, "blas"):
        for part in progress.track(rounds, "Matching photos", len(rounds)):
            counts += workers.in_threads(lambda pair: len(match(points[pair[0]], points[pair[1]])), part)
    return symmetric(pairs, np.array(counts, float), len(points))


def rank(graph: sparse.csr_array, quality: np.ndarray, voters: np.ndarray, *, published: bool = False) -> Roster:
    """Every view that at least four voters share, tightest first; none if the place has no canonical view.

    SIFT matches a dark or blurred frame as well as any, so such a frame's degree is discounted, unless `published`.
    """
    weights, views = graph.minimum(ENOUGH_MATCHES).tocsr(), []
    sound = np.ones(len(quality)) if published else soundness(quality) ** 2
    for members in _clusters(weights, np.arange(len(voters))):
        people, who = np.unique(voters[members], return_inverse=True)
        if len(people) < LEAST_VOTERS:
            continue
        # A voter's photos share one vote, both as neighbours and in the cluster's mean degree.
        share = 1 / np.bincount(who)[who]
        degree = weights[members][:, members] @ share
        ordered = members[np.lexsort((-quality[members], -degree * sound[members]))]
        tightness = degree @ share / len(people)
        views.append((tightness * np.sqrt(len(people)), Group(int(ordered[0]), ordered, len(people))))
    return [group for _, group in sorted(views, key=lambda view: -view[0])]


def _likeness(space: Space, block: slice) -> np.ndarray:
    return -squared(space.at(space.point_of[block]), space.at(space.point_of))


def _best_pairs(score: Callable[[slice], np.ndarray], voters: np.ndarray, count: int) -> np.ndarray:
    """Each row with the `count` rows of other voters that `score(block of rows)` rates highest, each pair once."""

    def of_block(block: slice) -> np.ndarray:
        scores = np.where(voters[block, None] == voters, -np.inf, score(block))
        best = np.argpartition(-scores, min(count, len(voters)) - 1, axis=1)[:, :count]
        rows, places = np.nonzero(np.take_along_axis(scores, best, axis=1) > -np.inf)
        return np.c_[rows + block.start, best[rows, places]]

    return np.unique(np.sort(np.concatenate(in_blocks(of_block, len(voters))), axis=1), axis=0)


def symmetric(pairs: np.ndarray, values: np.ndarray, size: int) -> sparse.csr_array:
    half = sparse.csr_array((values, tuple(pairs.T)), (size, size))
    half.eliminate_zeros()
    return half + half.T


def _clusters(weights: sparse.csr_array, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Recursive two-way normalised cuts (Shi and Malik, 2000), which need no number of clusters."""
    waiting = [rows]
    while waiting:
        rows = waiting.pop()
        part = weights[rows][:, rows]
        count, labels = connected_components(part, directed=False)
        if count > 1:
            waiting += [rows[labels == label] for label in np.flatnonzero(np.bincount(labels) >= LEAST_VOTERS)]
        elif len(rows) >= 2 * LEAST_VOTERS and (side := _cheap_cut(part)) is not None:
            waiting += [rows[side], rows[~side]]
        else:
            yield rows


def _cheap_cut(weights: sparse.csr_array) -> np.ndarray | None:
    """One side of the best cut along the second eigenvector of a connected graph, if it costs under `MOST_CUT`."""
    degree, size = weights.sum(axis=1), weights.shape[0]
    scale = sparse.diags_array(degree**-0.5)
    normal = scale @ weights @ scale
    if size <= 500:
        second = linalg.eigh(normal.toarray(), subset_by_index=[size - 2, size - 2])[1][:, 0]
    else:
        second = eigsh(normal, 2, which="LA", v0=np.linspace(1, 2, size), tol=1e-6)[1][:, 0]
    order = np.argsort(scale @ second, kind="stable")
    volume = degree[order].cumsum()[:-1]
    crossing = volume - 2 * sparse.tril(weights[order][:, order]).sum(axis=1).cumsum()[:-1]
    cost = crossing / volume + crossing / (degree.sum() - volume)
    return np.isin(np.arange(size), order[: cost.argmin() + 1]) if cost.min() < MOST_CUT else None
