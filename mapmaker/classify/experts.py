"""One feature's SVM, with the out-of-fold scores from which everything after it is learned.

On its own training photos an SVM is almost never wrong, so they say nothing of how far to trust it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mapmaker import progress, workers
from mapmaker.classify import splits
from mapmaker.classify.encoders import EmbeddingEncoder, Encoder, TagEncoder, WordEncoder, holders, nearest_cosine
from mapmaker.classify.examples import Examples
from mapmaker.classify.svm import TOLERANCE, Linear, fit_svm
from mapmaker.classify.tags import learn_terms
from mapmaker.errors import DataError
from mapmaker.vision import words

FOLDS = 5
MANY_LANDMARKS = 150
ENOUGH_SCORES = 4000  # out of fold, to learn a dozen numbers from
TURNED_AWAY = 0.04  # the share of rightly recognised photos that "none of these" may cost


class Opinion(NamedTuple):
    """What one feature says of some photos."""

    scores: np.ndarray  # (photos, landmarks)
    present: np.ndarray  # whether the photo has the feature
    familiar: np.ndarray  # whether it is like the training photos

    def take(self, rows: np.ndarray) -> "Opinion":
        return Opinion(*(column[rows] for column in self))


@dataclass(frozen=True)
class Expert:
    encoder: Encoder
    linear: Linear
    floor: float  # the least familiarity of a photo of these landmarks

    def judge(self, examples: Examples) -> Opinion:
        scores, present = self.linear.scores(self.encoder.encode(examples)), holders(self.encoder.name, examples)
        if isinstance(self.encoder, EmbeddingEncoder):
            familiarity = nearest_cosine(examples.embedding, self.encoder.known)
        else:
            familiarity = _evidence(scores, self.linear)
        return Opinion(scores, present, present & (familiarity > self.floor))


class Trained(NamedTuple):
    expert: Expert
    held_out: Opinion  # of each training photo, by an SVM that saw neither its photographer nor its image
    scored: np.ndarray  # which training photos `held_out` covers


def train_tags(examples: Examples, labels: np.ndarray, count: int, rule: str) -> Trained:
    encoder = TagEncoder(rule, learn_terms(examples.tags.tolist(), rule))
    if not encoder.terms:
        raise DataError("No tag is used more than three times, so the talk's rule leaves nothing to learn from.")
    # A visit's photos tend to carry the same tags: n of them weigh as much as the root of n.
    visits = splits.codes_of(labels, splits.own_codes(examples.people))
    weights = np.bincount(visits)[visits] ** (0.0 if rule == "talk" else -0.5)
    # Untagged photos stay in: they teach the bias, which is the guess for a photo that has nothing.
    folds = splits.make_folds(examples, labels, np.arange(len(labels)), FOLDS)
    last = np.searchsorted(np.cumsum(np.bincount(folds)), ENOUGH_SCORES) if not examples.pictured.any() else FOLDS
    folds = np.where(folds <= last, folds, FOLDS)
    return _train(encoder, encoder.encode(examples), examples, labels, count, weights, folds)


def train_words(examples: Examples, labels: np.ndarray, count: int, copies: np.ndarray, size: int) -> Trained:
    _, distinct, image = np.unique(copies, return_index=True, return_inverse=True)
    descriptors = examples.descriptors[distinct].tolist()
    codebook = words.learn_codebook(descriptors, size)
    counts = words.count_words(codebook, descriptors)
    encoder = WordEncoder(codebook, words.rarity(counts))
    return _train_visual(encoder, words.weigh(counts, encoder.rarity)[image], examples, labels, count, copies)


def train_embedding(examples: Examples, labels: np.ndarray, count: int, copies: np.ndarray) -> Trained:
    distinct = np.unique(copies, return_index=True)[1]
    encoder = EmbeddingEncoder(examples.embedding[distinct[examples.pictured[distinct]]])
    return _train_visual(encoder, encoder.encode(examples), examples, labels, count, copies)


def _train_visual(
    encoder: Encoder, rows: sparse.csr_array, examples: Examples, labels: np.ndarray, count: int, copies: np.ndarray
) -> Trained:
    seen, folds = examples.pictured, np.full(len(labels), FOLDS)
    folds[seen] = splits.make_folds(examples.take(seen), labels[seen], copies[seen], FOLDS)
    return _train(encoder, rows, examples, labels, count, seen / np.bincount(copies)[copies], folds)


def _train(
    encoder: Encoder,
    rows: sparse.csr_array,
    examples: Examples,
    labels: np.ndarray,
    count: int,
    weights: np.ndarray,
    folds: np.ndarray,
) -> Trained:
    """Photos of weight 0 teach nothing, and those of fold `FOLDS` are never held out."""
    taught = weights > 0
    cost = encoder.cost * weights / (weights[taught].mean() if encoder.name == "tags" else 1)
    # Like tags at hundreds of landmarks take a hundred passes to settle, and accuracy stops rising after ten.
    tolerance = 0.015 if encoder.name == "tags" and count > MANY_LANDMARKS else TOLERANCE

    def fit(chosen: np.ndarray) -> Linear:
        return fit_svm(rows[np.flatnonzero(chosen)], labels[chosen], count, cost[chosen], tolerance)

    scores, familiarity = np.zeros((len(labels), count), np.float32), np.zeros(len(labels))

    def hold_out(fold: int) -> None:
        rest, held = taught & (folds != fold), np.flatnonzero(folds == fold)
        linear = fit(rest)
        scores[held] = linear.scores(rows[held])
        if isinstance(encoder, EmbeddingEncoder):
            familiarity[held] = nearest_cosine(examples.embedding[held], examples.embedding[rest])
        else:
            familiarity[held] = _evidence(scores[held], linear)

    scored = folds < FOLDS
    scored[taught] &= splits.learnable(folds[taught], labels[taught])
    task = f"Learning landmarks from {encoder.name}"
    progress.advance(task, 0, 2)
    workers.in_threads(hold_out, np.unique(folds[scored]))
    progress.advance(task, 1, 2)
    linear = fit(taught)
    progress.advance(task, 2, 2)
    present = holders(encoder.name, examples)
    floor = _floor(familiarity[scored & present & (scores.argmax(axis=1) == labels)])
    return Trained(Expert(encoder, linear, floor), Opinion(scores, present, familiarity > floor), scored | ~taught)


def _evidence(scores: np.ndarray, linear: Linear) -> np.ndarray:
    """How far a photo lifts any landmark above the score of an empty photo."""
    return (scores - linear.bias).max(axis=1)


def _floor(recognised: np.ndarray) -> float:
    """A low quantile of the familiarity of true photos, lowered further where they are too few to show their range."""
    if not len(recognised):
        return 0.0
    return max(float(np.quantile(recognised, TURNED_AWAY)) * len(recognised) / (len(recognised) + 3), 0.0)
