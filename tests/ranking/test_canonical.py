import itertools
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import sparse

from mapmaker.ranking import canonical, matching
from mapmaker.ranking.space import Space
from mapmaker.vision.keypoints import detect
from mapmaker.vision.words import root_sift
from support.scenes import wall


@cache
def points(subject, shot=0):
    return detect(wall(subject, shot))


def test_candidates_are_opencvs_ratio_test():
    a, b = points(0), points(0, 1)
    nearest = cv2.BFMatcher().knnMatch(root_sift(a.descriptors), root_sift(b.descriptors), 2)
    expected = [[one.queryIdx, one.trainIdx] for one, two in nearest if one.distance < matching.RATIO * two.distance]
    assert matching.candidates(a, b).tolist() == expected


def test_matches_follow_the_planted_shift():
    a, b = (detect(wall(0).crop((left, 0, left + 240, 200))) for left in (0, 30))
    matches = matching.match(a, b)
    assert len(matches) > 50
    assert np.allclose(240 * (a.frames[matches[:, 0], :2] - b.frames[matches[:, 1], :2]), [30, 0], atol=4)


def test_other_subjects_and_a_shared_watermark_do_not_match():
    def stamped(subject):
        image = Image.new("RGB", (280, 230))
        image.paste(wall(subject))
        ImageDraw.Draw(image).text((8, 210), "(c) 2009 Quick Brown Fox Photography", font_size=13)
        return detect(image)

    assert not any(len(matching.match(points(a), points(b))) for a, b in itertools.combinations(range(6), 2))
    assert not len(matching.match(stamped(1), stamped(2)))


def test_the_shortlist_finds_the_view_that_all_pairs_find_with_few_comparisons(monkeypatch):
    monkeypatch.setattr(canonical, "SHORTLIST", 3)
    monkeypatch.setattr(canonical, "SECOND_LOOKS", 3)
    truth = np.r_[[0] * 10, [1] * 5, 2:22]
    photos, voters = [points(subject, shot) for shot, subject in enumerate(truth)], np.arange(len(truth))
    vectors = np.eye(22)[truth] + np.random.default_rng(0).normal(0, 0.1, (len(truth), 22))
    full = canonical.weigh(photos, np.transpose(np.triu_indices(len(truth), 1)))
    compared = []
    monkeypatch.setattr(canonical, "match", lambda a, b: compared.append(1) or matching.match(a, b))
    for graph in (full, canonical.match_graph(photos, Space(vectors, voters), voters)):
        views = canonical.rank(graph, np.ones(len(truth)), voters)
        assert [sorted(view.members) for view in views] == [list(range(10)), list(range(10, 15))]
    assert len(compared) <= 6 * len(truth)


def cliques(*sizes_and_weights):
    blocks = [weight * (1 - np.eye(size)) for size, weight in sizes_and_weights]
    return sparse.block_diag(blocks).toarray()


@pytest.mark.parametrize("size", [8, 300])
def test_spectral_clustering_parts_two_views_that_a_bridge_joins(size):
    weights = cliques((size, 20), (size, 40))
    weights[0, size] = weights[size, 0] = 10
    weights[size + 3, size + 4 :] = weights[size + 4 :, size + 3] = 55
    views = canonical.rank(sparse.csr_array(weights), np.ones(2 * size), np.arange(2 * size))
    assert [sorted(view.members) for view in views] == [list(range(size, 2 * size)), list(range(size))]
    assert views[0].pick == size + 3


def test_a_view_needs_several_voters():
    graph = sparse.csr_array(cliques((30, 60), (5, 12)))
    views = canonical.rank(graph, np.ones(35), np.r_[np.arange(30) % 2, 2:7])
    assert [(view.size, sorted(view.members)) for view in views] == [(5, [30, 31, 32, 33, 34])]


def test_a_spoiled_photo_is_not_the_pick_unless_the_published_method_is_asked_for():
    weights = cliques((6, 20))
    weights[0, 1:] = weights[1:, 0] = 50
    graph, quality = sparse.csr_array(weights), np.array([0.1, 0.8, 0.9, 0.8, 0.8, 0.8])
    assert canonical.rank(graph, quality, np.arange(6))[0].pick == 2
    assert canonical.rank(graph, quality, np.arange(6), published=True)[0].pick == 0
