"""Ranking with a density tree (Johnson and Berkiten, 2020), sections 3.2 to 3.4: cut, order, and pick."""

from typing import NamedTuple

import numpy as np

from mapmaker.ranking import BANDWIDTH, greedy
from mapmaker.ranking.roster import Group, Roster, group_of, soundness
from mapmaker.ranking.space import Space, quantile
from mapmaker.ranking.tree import Tree, grow

RELATED = 0.55  # of the median distance: a shorter edge is too short to cut...
SHORT_EDGES = 0.5, 0.7  # ...but the share of the edges that are too short stays in this range, whatever the embedding
UNRELATED = 0.9  # of the median distance: a longer edge is never too short, as among a few unrelated photos
SAME_SUBJECT = 0.85  # of the median distance: clusters closer than this, on average, show one subject
TIGHT = 0.4  # of the squared median distance: members farther apart than this, on average, share little
LEAST_WORTH = 0.25  # of its size, for a cluster that repeats a subject, and for the loosest
CONSIDERED = 500  # clusters, of the largest
CORE = 256  # members, of those nearest to the root, on which a cluster's shape is measured
QUALITY_TIE = 0.03  # qualities this close are equal, and the photo nearer to the root wins


class Forest(NamedTuple):
    """A density tree after its cuts. `root[p]` is the densest point of the cluster that holds point `p`."""

    space: Space
    tree: Tree
    root: np.ndarray


def plant(space: Space, bandwidth: float = BANDWIDTH, *, exact: bool | None = None) -> Forest:
    tree = grow(space, bandwidth, exact=exact)
    below = tree.order[1:]
    shortest, longest = (quantile(tree.edge[below], space.weight[below], share) for share in SHORT_EDGES)
    least = min(max(RELATED * space.median, shortest), longest, UNRELATED * space.median)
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

    `published` orders by size alone and picks by quality alone. Otherwise a cluster counts for less if it is loose,
    repeats a listed subject or has a poor pick, and of nearly equal photos the one nearest to the root is picked.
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
    space = forest.space
    cores = (space.at(space.point_of[group.members[:CORE]]) / space.median for group in clusters)
    centres, spreads = map(np.array, zip(*((core.mean(axis=0), core.var(axis=0).sum()) for core in cores), strict=True))
    worth, lone = _worth(forest, clusters, quality, spreads), np.array([group.size < 2 for group in clusters])
    repeats, roster = np.zeros(len(clusters), bool), []
    for _ in range(min(top, len(clusters))):
        best = int(np.where(repeats & ~lone, worth * LEAST_WORTH, worth).argmax())
        roster.append(clusters[best]._replace(repeat=bool(repeats[best])))
        worth[best] = -1
        repeats |= ((centres - centres[best]) ** 2).sum(axis=1) + spreads + spreads[best] < SAME_SUBJECT**2
    return roster


def _worth(forest: Forest, clusters: Roster, quality: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """A cluster's voters, less the first, who agrees with nobody; lowered if it is loose or its pick is poor."""
    picks, sizes, photos = np.array([(group.pick, group.size, min(len(group.members), CORE)) for group in clusters]).T
    apart = 2 * spreads * photos / np.maximum(photos - 1, 1)  # the mean squared distance between two members
    tightness = np.clip((1 - apart) / (1 - TIGHT), LEAST_WORTH**0.5, 1) ** 2
    # Lone photos come last, and those from the sparse half, where the strays are, last of all.
    is_dense = forest.tree.density[forest.space.point_of[picks]] >= np.median(forest.tree.density)
    worth = np.where(sizes > 1, (sizes - 1) * tightness, np.where(is_dense, 2e-3, 1e-3))
    return worth * soundness(quality)[picks] ** 2
