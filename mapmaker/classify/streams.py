"""Photo streams: one photographer's photos within 15 minutes inform each other, through a structured SVM."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_softmax

from mapmaker import workers
from mapmaker.classify import viterbi
from mapmaker.classify.calibration import MAX_SCORES, fit_softmax
from mapmaker.classify.viterbi import Windows

WINDOW_S = 15 * 60
MAX_NEIGHBOURS = 20  # on each side
MAX_STATES = 24
GAP_KNOTS_S = np.array([0, 20, 90, 300, WINDOW_S])
MIN_WINDOWS = 20
STEPS, BATCH, RATE = 200, 128, 0.3
PULL = 10.0  # the regulariser, toward the usual weights; it fades as windows grow many

USUAL_WEIGHTS = np.array([1, 1, 3, 3, 2.5, 2, 1, 0.5, 0.5, 0.4, 0.3, 0.2])  # where learning starts
# For a model that met no streams: weak enough to settle only close calls.
CAUTIOUS_WEIGHTS = np.array([1, 1, 1.2, 1.2, 1, 0.8, 0.4, 0.2, 0.2, 0.2, 0.1, 0.1])


@dataclass(frozen=True)
class Chain:
    weights: np.ndarray = field(default_factory=CAUTIOUS_WEIGHTS.copy)
    sharpness: float = 1.0  # turns a window's scores into calibrated logits
    doubt: float = 0.0  # how often a single photo misleads
    windows: int = 0  # how many it was learned from

    def decode(self, log_p: np.ndarray, people: np.ndarray, seconds: np.ndarray, apart: np.ndarray) -> np.ndarray:
        """Each photo's log probabilities in the light of its window. A photo that is alone keeps its own."""
        order, windows = make_windows(_doubted(log_p, self.doubt), people, seconds, apart)
        photos, decoded = np.flatnonzero(windows.stop - windows.start > 1), log_p.copy()

        def label(start: int, stop: int) -> None:
            scores = viterbi.best_scores(windows, self.weights, photos[start:stop])
            decoded[order[photos[start:stop]]] = log_softmax(self.sharpness * scores, axis=1)

        if len(photos):
            workers.in_ranges(label, len(photos), least=1000)
        return decoded


def neighbour_counts(people: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """How many other photos each photo's window holds."""
    order, _, start, stop = _spans(people, seconds, np.zeros(len(people)))
    return (stop - start - 1)[np.argsort(order)]


def whole_streams(people: np.ndarray, seconds: np.ndarray, size: int) -> list[np.ndarray]:
    """All rows, in batches of about `size` that cut no window."""
    order, _, start, _ = _spans(people, seconds, np.zeros(len(people)))
    firsts = np.flatnonzero(start == np.arange(len(start)))
    return np.split(order, firsts[1:][np.diff(firsts // size) > 0])


def make_windows(
    log_p: np.ndarray, people: np.ndarray, seconds: np.ndarray, apart: np.ndarray
) -> tuple[np.ndarray, Windows]:
    """The photos' stream order, and their windows in that order."""
    order, clock, start, stop = _spans(people, seconds, log_p.max(axis=1))
    gaps = np.diff(clock, prepend=0)
    knots = np.column_stack([np.interp(gaps, GAP_KNOTS_S, unit) for unit in np.eye(len(GAP_KNOTS_S))])
    log_p = np.ascontiguousarray(log_p[order], np.float32)
    return order, Windows(log_p, start, stop, knots, _likely_states(log_p, start, stop), apart)


def _doubted(log_p: np.ndarray, doubt: float) -> np.ndarray:
    """A photo may show a neighbouring landmark, or lunch: however sure it is, it must not veto its whole stream."""
    return np.logaddexp(log_p, np.float32(np.log(doubt / log_p.shape[1]))) if doubt else log_p


def _spans(people: np.ndarray, seconds: np.ndarray, ties: np.ndarray) -> tuple[np.ndarray, ...]:
    """Lay all streams on one clock, out of each other's reach. `ties` orders photos of the same second."""
    order = np.lexsort((ties, seconds, people))
    people, gaps = people[order], np.diff(seconds[order], prepend=np.nan)
    follows = (np.diff(people, prepend=-1) == 0) & (people >= 0) & (gaps <= WINDOW_S)
    clock, own = np.cumsum(np.where(follows, gaps, WINDOW_S + 1)), np.arange(len(order))
    start = np.maximum(np.searchsorted(clock, clock - WINDOW_S), own - MAX_NEIGHBOURS)
    stop = np.minimum(np.searchsorted(clock, clock + WINDOW_S, side="right"), own + MAX_NEIGHBOURS + 1)
    return order, clock, start, stop


def _likely_states(log_p: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """All landmarks where they are few; else those likeliest for the photo and, on average, for its window."""
    if log_p.shape[1] <= MAX_STATES:
        return np.tile(np.arange(log_p.shape[1]), (len(log_p), 1))
    p = np.exp(log_p)
    running = np.concatenate([np.zeros_like(p[:1]), np.cumsum(p, axis=0, dtype=float)])
    support = p + (running[stop] - running[start]) / (stop - start)[:, None]
    return np.sort(np.argpartition(-support, MAX_STATES, axis=1)[:, :MAX_STATES], axis=1)


def fit_chain(
    log_p: np.ndarray, labels: np.ndarray, people: np.ndarray, seconds: np.ndarray, apart: np.ndarray
) -> Chain:
    """Learn the weights from out-of-fold log probabilities, by projected subgradient steps (AdaGrad, averaged)."""
    doubt = float(np.mean(log_p.argmax(axis=1) != labels)) if len(labels) else 0.0
    order, windows = make_windows(_doubted(log_p, doubt), people, seconds, apart)
    is_true = windows.states == labels[order, None]
    accompanied = np.flatnonzero(windows.stop - windows.start > 1)
    photos = accompanied[is_true[accompanied].any(axis=1)]
    if len(photos) < MIN_WINDOWS:
        return Chain()
    rng, truth = np.random.default_rng(0), is_true.argmax(axis=1)
    weights, squares, late = USUAL_WEIGHTS.copy(), np.full(len(USUAL_WEIGHTS), 1e-8), []
    least = np.where(np.arange(len(weights)) < viterbi.STAY, 0.02, 0)
    for step in range(STEPS):
        gradient = viterbi.hinge(windows, weights, rng.choice(photos, BATCH), truth)[1]
        gradient += PULL * (weights - USUAL_WEIGHTS) / len(photos)
        squares += gradient**2
        weights = np.maximum(weights - RATE * gradient / np.sqrt(squares), least)
        if step >= STEPS // 2:
            late.append(weights)
    weights = np.mean(late, axis=0)
    sample = rng.permutation(accompanied)[: MAX_SCORES // log_p.shape[1]]
    scores = viterbi.best_scores(windows, weights, sample)
    scores -= scores.max(axis=1, keepdims=True)
    return Chain(weights, float(fit_softmax(scores[None], labels[order[sample]], 1.0)[0]), doubt, len(photos))
