"""Ranking with a density tree (Johnson and Berkiten, 2020), sections 3.2 to 3.4: cut, order, and pick."""

from typing import NamedTuple

import numpy as np

from mapmaker.ranking import BANDWIDTH, greedy
from mapmaker.ranking.roster import Group, Roster, group_of
from mapmaker.ranking.space import Space, quantile
from mapmaker.ranking.tree import Tree, grow

SHORT_EDGES = 0.5  # the share of the edges that are too short to cut
UNRELATED = 0.9  # of the median distance: a longer edge is never too short, as among a few unrelated photos
SAME_SUBJECT = 0.8  # of the median distance: clusters closer than this, on average, show one subject
REPEAT_WORTH = 0.25  # of its size
CONSIDERED = 500  # clusters, of the largest
QUALITY_TIE = 0.03  # qualities this close are equal, and the photo nearer to the root wins
POOR_QUALITY = 0.4  # of the upper quartile: a cluster with no better pick, as of screenshots, loses in proportion


class Forest(NamedTuple):
    """A density tree after its cuts. `root[p]` is the densest point of the cluster that holds point `p`."""

    space: Space
    tree: Tree
    root: np.ndarray


def plant(space: Space, bandwidth: float = BANDWIDTH, *, exact: bool | None = None) -> Forest:
    tree = grow(space, bandwidth, exact=exact)
    below = tree.order[1:]
    least = min(quantile(tree.edge[below], space.weight[below], SHORT_EDGES), UNRELATED * space.median)
    return Forest(space, tree, cut(space, tree, least))


def cut(space: Space, tree: Tree, least: float) -> np.ndarray:
    """Each point's root, once every edge is cut whose length and cost both exceed `least`.

    The cost of the edge from v to its parent p is d(v, p) + Σ (d(u, p) - d(u, v)) over the descendants u that v still
    has. Going from the sparsest point to the densest reaches every descendant first, as going by depth does.
    """
    root, parents, long = tree.parent.tolist(), tree.parent.tolist(), (tree.edge > least).tolist()
    descendants: dict[int, list[int]] = {}
    for point in tree.order[:0:-1].tolist():
        parent, below = parents[point], descendants.pop(point, [])
        if long[point] and (
            not below
            or tree.edge[point] + (space.distances(parent, below) - space.distances(point, below)).sum() > least
        ):
            root[point] = point
            continue
        below.append(point)
        fewer, more = sorted((below, descendants.get(parent, [])), key=len)
        more.extend(fewer)
        descendants[parent] = more
    for point in tree.order.tolist():
        root[point] = root[root[point]]
    return np.array(root)


def rank(forest: Forest, quality: np.ndarray, voters: np.ndarray, top: int, *, published: bool = False) -> Roster:
    """One pick from each of the `top` clusters. If the clusters run out, other distinct photos follow, as guesses.

    `published` orders by size alone and picks by quality alone. Otherwise a cluster counts for less if it repeats a
    listed subject or if even its pick is poor, and of nearly equal photos the one nearest to the root is picked.
    """
    clusters = _largest(forest, quality, voters, max(4 * top, CONSIDERED), 0 if published else QUALITY_TIE)
    roster = clusters[:top] if published else _varied(forest, clusters, quality, top)
    for pick in greedy.choose(forest.space, quality, top, [group.pick for group in roster])[len(roster) :]:
        twins = np.flatnonzero(forest.space.point_of == forest.space.point_of[pick])
        roster.append(group_of(pick, twins, voters)._replace(guess=True, repeat=True))
    return roster


def within_median(distances: np.ndarray) -> np.ndarray:
    """Which members may stand for their cluster. The upper median lets either of a pair do so."""
    return distances <= np.quantile(distances, 0.5, method="higher")


def _largest(forest: Forest, quality: np.ndarray, voters: np.ndarray, count: int, tie: float) -> Roster:
    """The `count` clusters with the most voters, largest first. Ties go to the better pick."""
    space = forest.space
    roots = forest.root[space.point_of]
    sizes = np.bincount(np.unique(roots * len(voters) + voters) // len(voters), minlength=len(space))
    best = np.zeros(len(space))
    np.maximum.at(best, roots, quality)
    by_root = np.argsort(roots, kind="stable")
    starts = np.searchsorted(roots[by_root], np.arange(len(space) + 1))
    groups = []
    # Picking costs distances, so of a long run of ties only the most promising get that far.
    for root in np.lexsort((-forest.tree.density, -best, -sizes))[: min(count, np.count_nonzero(sizes))]:
        members = by_root[starts[root] : starts[root + 1]]
        distance = space.distances(root, space.point_of[members])
        members, distance = members[nearest := np.argsort(distance, kind="stable")], distance[nearest]
        near = members[within_median(distance)]
        pick = near[np.argmax(quality[near] >= (1 - tie) * quality[near].max())]
        groups.append(Group(int(pick), members, int(sizes[root]), bool(sizes[root] < 2)))
    return sorted(groups, key=lambda group: (-group.size, -quality[group.pick]))


def _varied(forest: Forest, clusters: Roster, quality: np.ndarray, top: int) -> Roster:
    space, picks = forest.space, [group.pick for group in clusters]
    cores = (space.at(space.point_of[group.members[:256]]) for group in clusters)
    centres, spreads = map(np.array, zip(*((core.mean(axis=0), core.var(axis=0).sum()) for core in cores), strict=True))
    worth = np.array([group.size - 1 for group in clusters], float)  # a view's first voter agrees with nobody
    lone = worth == 0
    # Lone photos come last, and those from the sparse half, where the strays are, last of all.
    worth[lone] = np.where(forest.tree.density[space.point_of[picks]] >= np.median(forest.tree.density), 2e-3, 1e-3)[
        lone
    ]
    if (fair := POOR_QUALITY * np.quantile(quality, 0.75)) > 0:
        worth *= np.minimum(quality[picks] / fair, 1)
    repeats, roster = np.zeros(len(clusters), bool), []
    for _ in range(min(top, len(clusters))):
        best = int(np.where(repeats & ~lone, worth * REPEAT_WORTH, worth).argmax())
        roster.append(clusters[best]._replace(repeat=bool(repeats[best])))
        worth[best] = -1
        mean_square = ((centres - centres[best]) ** 2).sum(axis=1) + spreads + spreads[best]
        repeats |= mean_square < (SAME_SUBJECT * space.median) ** 2
    return roster
