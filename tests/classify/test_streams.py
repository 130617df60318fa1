from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import log_softmax

from mapmaker.classify import viterbi
from mapmaker.classify.model import Landmarks
from mapmaker.classify.streams import GAP_KNOTS_S, Chain, fit_chain, make_windows, neighbour_counts, whole_streams


def random_streams(seed, photos=9, count=3):
    rng = np.random.default_rng(seed)
    log_p = log_softmax(rng.normal(0, 2, (photos, count)), axis=1).astype(np.float32)
    apart = Landmarks(list("abc"), rng.normal(48, 0.01, count), rng.normal(2, 0.01, count)).apart
    people, seconds = rng.integers(-1, 2, photos), rng.choice(2000, photos, replace=False).astype(float)
    return log_p, people, seconds, apart, rng.uniform(0.1, 2, 12)


def enumerated(photo, log_p, people, seconds, apart, weights):
    """For each landmark, the best of all labellings of the photo's window that give it that one."""
    near = (people == people[photo]) & (people >= 0) & (np.abs(seconds - seconds[photo]) <= 900)
    window = sorted({photo, *np.flatnonzero(near)}, key=lambda row: seconds[row])
    best = np.full(log_p.shape[1], -np.inf)
    for labelling in product(range(len(best)), repeat=len(window)):
        label = dict(zip(window, labelling, strict=True))
        score = sum(weights[0 if row == photo else 1] * log_p[row, label[row]] for row in window)
        for a, b in pairwise(window):
            stay, price = (np.interp(seconds[b] - seconds[a], GAP_KNOTS_S, w) for w in (weights[2:7], weights[7:]))
            score += stay if label[a] == label[b] else -price * apart[label[a], label[b]]
        best[label[photo]] = max(best[label[photo]], score)
    return best


@pytest.mark.parametrize("seed", range(25))
def test_viterbi_agrees_with_enumeration(seed):
    log_p, people, seconds, apart, weights = case = random_streams(seed)
    order, windows = make_windows(log_p, people, seconds, apart)
    found = viterbi.best_scores(windows, weights, np.arange(len(order)))
    np.testing.assert_allclose(found, [enumerated(photo, *case) for photo in order], atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_the_loss_counts_only_the_centre_and_its_gradient_is_right(seed):
    log_p, people, seconds, apart, weights = case = random_streams(seed)
    order, windows = make_windows(log_p, people, seconds, apart)
    photos, truth = np.arange(len(order)), np.random.default_rng(seed).integers(3, size=len(order))
    loss, gradient = viterbi.hinge(windows, weights, photos, truth)
    best = np.array([enumerated(photo, *case) for photo in order])
    assert loss == pytest.approx(np.mean((best + 1 - np.eye(3)[truth]).max(axis=1) - best[photos, truth]), abs=1e-4)
    nudged = [viterbi.hinge(windows, weights + step, photos, truth)[0] for step in 1e-7 * np.eye(len(weights))]
    np.testing.assert_allclose(gradient, (np.array(nudged) - loss) / 1e-7, atol=1e-4)


def test_a_photo_alone_gets_the_plain_answer():
    log_p, _, _, apart, weights = random_streams(0, photos=5)
    people, seconds = np.array([0, 0, 1, -1, 0]), np.array([0, 901, 0, 0, np.nan])
    np.testing.assert_array_equal(Chain(weights, 3.0, 0.3).decode(log_p, people, seconds, apart), log_p)
    assert neighbour_counts(people, np.array([0, 900, 0, 0, np.nan])).tolist() == [1, 1, 0, 0, 0]


def test_row_order_does_not_matter_even_within_one_second():
    log_p, people, seconds, apart, weights = random_streams(3, photos=40)
    seconds, order = seconds // 300 * 300, np.random.default_rng(0).permutation(40)
    decoded = Chain(weights).decode(log_p, people, seconds, apart)
    np.testing.assert_allclose(
        Chain(weights).decode(log_p[order], people[order], seconds[order], apart), decoded[order]
    )


def test_batches_cut_no_window():
    _, people, seconds, _, _ = random_streams(1, photos=60)
    seconds *= 20
    batches, counts = whole_streams(people, seconds, 7), neighbour_counts(people, seconds)
    assert len(batches) > 3 and sorted(np.concatenate(batches)) == list(range(60))
    for rows in batches:
        assert neighbour_counts(people[rows], seconds[rows]).tolist() == counts[rows].tolist()


def noisy_walks(count, seed):
    """People stay put over short gaps, and over long ones may move to the next landmark around a ring."""
    rng = np.random.default_rng(seed)
    luck = rng.random((150, 8))
    moves, pauses = luck < 0.3, luck < 0.6
    labels = (rng.integers(count, size=(150, 1)) + moves.cumsum(axis=1)).ravel() % count
    log_p = log_softmax(1.5 * (rng.normal(size=(len(labels), count)) + 1.5 * np.eye(count)[labels]), axis=1)
    seconds = np.where(pauses, 400.0, 15).cumsum(axis=1).ravel()
    return log_p.astype(np.float32), labels, np.repeat(np.arange(150), 8), seconds


@pytest.mark.parametrize("count", [10, 60])
def test_learning_uses_gaps_and_distances(count):
    around = 0.0005 * count * np.exp(2j * np.pi * np.arange(count) / count)
    ring = Landmarks([""] * count, around.real, around.imag).apart
    log_p, labels, people, seconds = noisy_walks(count, seed=1)

    def accuracy(apart):
        chain = fit_chain(*noisy_walks(count, seed=0), apart)
        assert chain.weights[viterbi.STAY + 1] > 2 * chain.weights[viterbi.STAY + 3]
        return np.mean(chain.decode(log_p, people, seconds, apart).argmax(axis=1) == labels)

    alone, by_time, by_both = np.mean(log_p.argmax(axis=1) == labels), accuracy(0 * ring), accuracy(ring)
    assert by_time > alone + 0.15 and by_both > by_time + 0.01
