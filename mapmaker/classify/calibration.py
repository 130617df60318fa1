"""From SVM scores to probabilities. The same fit weighs the features, so none drowns another by its scale."""

from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

# A score has its own slope between each two corners: an SVM only cares for the side of its margins, so a
# step between two hopeless scores means something else than a step near the top.
CORNERS = (-0.75, -0.25)
SEGMENTS = len(CORNERS) + 1
USUAL_SLOPE = 3.0  # believed until the photos say otherwise
LEAST_SLOPE = 0.01  # keeps a feature's order of the landmarks
MAX_SCORES = 1_000_000


def blend(scores: list[np.ndarray], slopes: np.ndarray) -> np.ndarray:
    """Log probabilities (photos, landmarks) from each feature's scores and its row of `slopes`."""
    logits = sum(
        slope * segment
        for feature, own in zip(scores, slopes, strict=True)
        for slope, segment in zip(own, _segments(feature), strict=True)
    )
    return log_softmax(logits, axis=1)


def fit_blend(scores: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """The slopes (features, segments) under which the out-of-fold scores' true landmarks are likeliest."""
    rows = np.random.default_rng(0).permutation(len(labels))[: MAX_SCORES // scores[0].shape[1]]
    terms = np.stack([segment for feature in scores for segment in _segments(feature[rows])])
    slopes = fit_softmax(terms, labels[rows], USUAL_SLOPE / len(scores))
    return slopes.reshape(len(scores), SEGMENTS)


def fit_softmax(terms: np.ndarray, labels: np.ndarray, usual: float) -> np.ndarray:
    """Positive weights for `terms` (weights, photos, landmarks), whose weighted sum is to be the logits."""
    weights, photos, landmarks = terms.shape
    if not photos:
        return np.full(weights, usual)
    # As in Platt's scaling, n photos cannot prove an error rate below about 1/n.
    doubt = 1 / (photos + 2)
    wanted = (1 - doubt) * terms[:, np.arange(photos), labels].sum(axis=1, dtype=float)
    wanted += doubt * terms.sum(axis=(1, 2), dtype=float) / landmarks
    flat = terms.reshape(weights, -1)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        logits = (slopes.astype(np.float32) @ flat).reshape(photos, landmarks)
        top = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - top)
        totals = odds.sum(axis=1, keepdims=True)
        stray = (slopes - usual) / (2 * usual)
        value = (top + np.log(totals)).sum(dtype=float) - slopes @ wanted + stray @ stray / 2
        return value / photos, (flat @ (odds / totals).ravel() - wanted + stray / (2 * usual)) / photos

    bounds = [(LEAST_SLOPE, None)] * weights
    return minimize(loss, np.full(weights, usual), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bands of confidence."""
    bands = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bands, confidence - right)).sum() / len(right))


def _segments(scores: np.ndarray) -> list[np.ndarray]:
    return [np.clip(scores, low, high) for low, high in pairwise((-np.inf, *CORNERS, np.inf))]
