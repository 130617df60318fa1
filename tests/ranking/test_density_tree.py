import math
import statistics

import numpy as np
import pytest

from mapmaker.errors import OptionError
from mapmaker.ranking import density_tree, space, tree
from mapmaker.ranking.arrays import rank_embeddings
from mapmaker.ranking.space import Space


def mixture(seed, sizes, strays, dimensions=24, spread=0.35):
    rng = np.random.default_rng(seed)
    truth = np.r_[np.repeat(np.arange(len(sizes)), sizes), len(sizes) + np.arange(strays)]
    vectors = rng.normal(size=(truth.max() + 1, dimensions))[truth] + rng.normal(0, spread, (len(truth), dimensions))
    return vectors.astype(np.float32), truth


def the_paper(x, quality, bandwidth):
    """Sections 3 to 3.4 of Johnson and Berkiten, word for word; our constants fill what they leave open."""
    n = len(x)
    d = [[math.dist(a, b) for b in x] for a in x]
    typical = statistics.median_low(d[i][j] for i in range(n) for j in range(i))
    sigma = bandwidth * typical
    density = [
        1 / (sigma * n * math.sqrt(2 * math.pi)) * sum(math.exp(-0.5 * d[v][i] ** 2 / sigma**2) for i in range(n))
        for v in range(n)
    ]
    parent = {
        v: min(higher, key=lambda u: d[v][u])
        for v in range(n)
        if (higher := [u for u in range(n) if density[u] > density[v]])
    }
    uncut = dict(parent)
    edges = sorted(d[v][p] for v, p in parent.items())
    low, high = (edges[math.ceil(share * len(edges)) - 1] for share in density_tree.SHORT_EDGES)
    least = min(statistics.median([low, density_tree.RELATED * typical, high]), density_tree.UNRELATED * typical)

    def depth(v):
        return 1 + depth(uncut[v]) if v in uncut else 0

    def descendants(v):
        return [w for u, p in parent.items() if p == v for w in (u, *descendants(u))]

    for v in sorted(uncut, key=depth, reverse=True):
        p, below = parent[v], descendants(v)
        cost = (d[v][p] + sum(d[u][p] for u in below)) - sum(d[u][v] for u in below)
        if d[v][p] > least and cost > least:
            del parent[v]
    picks = []
    for root in set(range(n)) - set(parent):
        cluster = [root, *descendants(root)]
        median = statistics.median_high(d[root][u] for u in cluster)
        picks.append((len(cluster), max((u for u in cluster if d[root][u] <= median), key=lambda u: quality[u])))
    return uncut, sorted(picks, key=lambda pick: (-pick[0], -quality[pick[1]]))


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_a_literal_transcription_of_the_paper(seed, monkeypatch):
    monkeypatch.setattr(space, "BLOCK", 16)
    monkeypatch.setattr(tree, "COLUMNS", 23)
    vectors, _ = mixture(seed, (25, 15, 9), 20, dimensions=(2, 5, 24)[seed % 3])
    quality, bandwidth = np.random.default_rng(seed).random(len(vectors)), (0.3, 0.6)[seed % 2]
    parents, picks = the_paper(vectors.tolist(), quality, bandwidth)

    points = Space(vectors, np.arange(len(vectors)))
    ours = points.rows[tree.grow(points, bandwidth).parent[points.point_of]]
    assert {row: parent for row, parent in enumerate(ours.tolist()) if row != parent} == parents
    ranked = rank_embeddings(vectors, len(picks), quality=quality, bandwidth=bandwidth, published=True)
    assert list(zip(ranked.group_size, ranked.row, strict=True)) == picks


@pytest.mark.parametrize("seed", range(4))
def test_the_top_five_are_one_good_photo_of_each_subject(seed):
    vectors, truth = mixture(seed, (40, 34, 28, 24, 20), 110, dimensions=64)
    spoiled = np.arange(len(truth)) % 5 == 0
    picks = rank_embeddings(vectors, quality=np.where(spoiled, 0.1, 0.9)).row
    assert sorted(truth[picks]) == [0, 1, 2, 3, 4]
    assert not spoiled[picks].any()


def test_one_persons_burst_does_not_lead():
    vectors, truth = mixture(0, (20, 200), 20)
    vectors[truth == 1] = vectors[20] + 0.02 * vectors[truth == 1]
    assert truth[rank_embeddings(vectors, 1).row[0]] == 1
    assert truth[rank_embeddings(vectors, 1, voters=np.where(truth == 1, -1, np.arange(240))).row[0]] == 0


def test_near_copies_of_one_subject_do_not_shatter_the_others():
    copies, _ = mixture(0, (20, 15), 0, dimensions=64, spread=0.02)
    views, truth = mixture(1, (12,), 8, dimensions=64, spread=0.3)
    third = rank_embeddings(np.r_[copies, views], 3).iloc[2]
    assert truth[third.row - len(copies)] == 0
    assert not third.guess


def test_a_tight_cluster_beats_a_loose_one_that_is_a_little_larger():
    tight, _ = mixture(0, (20,), 0, dimensions=256, spread=0.3)
    loose, _ = mixture(1, (26,), 40, dimensions=256, spread=1)
    vectors = np.r_[tight, loose]
    assert rank_embeddings(vectors, 1, published=True).row[0] >= len(tight)
    assert rank_embeddings(vectors, 1).row[0] < len(tight)


def test_a_cluster_of_poor_photos_does_not_lead():
    vectors, truth = mixture(0, (40, 25), 30)
    assert truth[rank_embeddings(vectors, 1, quality=np.where(truth == 0, 0.05, 0.8)).row[0]] == 1


@pytest.mark.parametrize("method", ["density-tree", "greedy"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_photos_are_all_ranked_and_identical_ones_only_once(method, count):
    vectors = np.random.default_rng(0).normal(size=(count, 8))
    assert sorted(rank_embeddings(vectors, 9, method=method).row) == list(range(count))
    same = rank_embeddings(vectors[[0] * count], 9, method=method, quality=np.arange(count))
    assert (same.row.tolist(), same.group_size.tolist()) == ([count - 1], [count])


def test_of_two_photos_the_better_is_first():
    for quality in ([0.2, 0.9], [0.9, 0.2]):
        assert rank_embeddings([[0, 1], [1, 0]], quality=quality).row[0] == np.argmax(quality)


@pytest.mark.parametrize("method", ["density-tree", "greedy"])
def test_row_order_scale_and_threads_change_nothing(method, monkeypatch):
    vectors, _ = mixture(1, (30, 20, 10), 30)
    first = rank_embeddings(vectors, 8, method=method).row
    order = np.random.default_rng(0).permutation(len(vectors))
    monkeypatch.setenv("MAPMAKER_THREADS", "1")
    assert order[rank_embeddings(vectors[order], 8, method=method).row].tolist() == first.tolist()
    quality = np.random.default_rng(0).random(len(vectors))
    near, far = (
        rank_embeddings(v, 3, method=method, quality=quality).row for v in (vectors, vectors.astype(float) * 1e6 + 1e12)
    )
    assert near.tolist() == far.tolist()


def test_greedy_follows_its_definition():
    vectors, _ = mixture(2, (10, 10), 10)
    quality = np.random.default_rng(0).random(30)
    distance = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    capped, picks = np.minimum(distance, np.median(distance[np.triu_indices(30, 1)])), [quality.argmax()]
    while len(picks) < 6:
        picks.append((quality * capped[picks].min(axis=0)).argmax())
    assert rank_embeddings(vectors, 6, method="greedy", quality=quality).row.tolist() == picks


def test_the_approximation_builds_a_tree_and_finds_the_same_subjects(monkeypatch):
    monkeypatch.setattr(tree, "ANCHORS", 500)
    monkeypatch.setattr(tree, "CELL_SIZE", 100)
    vectors, truth = mixture(0, (900, 600, 400, 250, 150), 700)
    points = Space(vectors, np.arange(len(vectors)))
    rough = tree.grow(points, 0.3, exact=False)
    place = np.argsort(rough.order)
    assert (place[rough.parent] < place).sum() == len(vectors) - 1
    assert np.mean(rough.parent[rough.order] == rough.order[tree._nearest_above(points, rough.order)]) > 0.85
    exact, approximate = (truth[rank_embeddings(vectors, exact=exact).row] for exact in (True, False))
    assert set(approximate) == set(exact) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize(
    ("vectors", "options", "says"),
    [
        ([], {}, "shape"),
        ([1, 2], {}, "shape"),
        ([["a"]], {}, "shape"),
        ([[1], [1, 2]], {}, "same length"),
        ([[np.nan]], {}, "NaN"),
        ([[1]], {"top": 0}, "at least 1"),
        ([[1]], {"bandwidth": 0}, "bandwidth"),
        ([[1]], {"quality": [1, 2]}, "one value for each"),
        ([[1]], {"quality": [-1]}, "0 or more"),
        ([[1]], {"method": "canonical"}, "images themselves"),
        ([[1]], {"method": "best"}, "one of"),
    ],
)
def test_bad_input_gets_a_sentence(vectors, options, says):
    with pytest.raises(OptionError, match=says):
        rank_embeddings(vectors, **options)
