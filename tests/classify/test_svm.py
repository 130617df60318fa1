from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.svm import LinearSVC

from mapmaker.classify.calibration import blend, calibration_error, fit_blend
from mapmaker.classify.encoders import EmbeddingEncoder
from mapmaker.classify.svm import fit_svm


def problem(count, seed, photos=400):
    rng = np.random.default_rng(seed)
    labels = np.arange(photos) % count
    rows = (rng.random((photos, 90)) < 0.05).astype(np.float32)
    rows[np.arange(photos), labels] += rng.random(photos) < 0.7
    return sparse.csr_array(rows), labels


@pytest.mark.parametrize("count", [3, 33, 70])
def test_weights_are_those_of_scikit_learn(count):
    rows, labels = problem(count, seed=count)
    ours = fit_svm(rows, labels, count, 0.5, tolerance=1e-10)
    theirs = LinearSVC(C=0.5, tol=1e-7, max_iter=100_000).fit(rows, labels)
    np.testing.assert_allclose(ours.weights.T, theirs.coef_, atol=2e-3)
    np.testing.assert_allclose(ours.bias, theirs.intercept_, atol=2e-3)


def test_repeated_rows_and_costs_weigh_as_in_scikit_learn():
    rows, labels = problem(4, seed=0)
    again = np.random.default_rng(0).integers(60, size=300)
    rows, labels, cost = rows[again], labels[again], np.linspace(0.1, 1, 300)
    labels[:10] = (labels[:10] + 1) % 4  # the same tags under another landmark are not merged
    theirs = LinearSVC(tol=1e-7, max_iter=100_000).fit(rows, labels, sample_weight=cost)
    np.testing.assert_allclose(fit_svm(rows, labels, 4, cost, tolerance=1e-10).weights.T, theirs.coef_, atol=2e-3)


def test_the_result_does_not_depend_on_the_threads(monkeypatch):
    rows, labels = problem(80, seed=1)
    found = []
    for threads in "1", "3":
        monkeypatch.setenv("MAPMAKER_THREADS", threads)
        found.append(fit_svm(rows, labels, 80).weights)
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize("photos", [40, 1200])
def test_a_landmark_may_be_two_opposite_views(photos):
    rng, labels = np.random.default_rng(0), np.arange(2 * photos) % 2
    vectors = np.eye(8)[labels] * rng.choice([-1, 1], (2 * photos, 1)) + rng.normal(0, 0.1, (2 * photos, 8))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    rows = EmbeddingEncoder(vectors[:photos]).encode(SimpleNamespace(embedding=vectors))
    linear = fit_svm(rows[:photos], labels[:photos], 2)
    np.testing.assert_array_equal(linear.scores(rows[photos:]).argmax(axis=1), labels[photos:])


def planted(slope, photos=6000):
    rng = np.random.default_rng(0)
    scores = rng.normal(-0.6, 0.5, (photos, 8)).astype(np.float32)
    return scores, (softmax(slope * scores, axis=1).cumsum(axis=1) > rng.random((photos, 1))).argmax(axis=1)


@pytest.mark.parametrize("slope", [1.0, 6.0])
def test_calibration_finds_the_planted_probabilities(slope):
    scores, labels = planted(slope)
    p = np.exp(blend([scores], fit_blend([scores], labels)))
    assert np.abs(p - softmax(slope * scores, axis=1)).mean() < 0.01
    assert calibration_error(p.max(axis=1), p.argmax(axis=1) == labels) < 0.03


def test_a_loud_useless_feature_does_not_drown_a_quiet_good_one():
    scores, labels = planted(6.0)
    noise = np.random.default_rng(1).normal(0, 5, scores.shape).astype(np.float32)
    blended = blend([scores, noise], fit_blend([scores, noise], labels)).argmax(axis=1)
    assert np.mean(blended == labels) > np.mean(scores.argmax(axis=1) == labels) - 0.01


def test_a_few_right_answers_do_not_make_it_certain():
    scores = (2 * np.eye(2, dtype=np.float32) - 1)[[0, 0, 1, 1]]
    assert 0.7 < np.exp(blend([scores], fit_blend([scores], np.array([0, 0, 1, 1])))).max() < 0.95
