"""Accuracy under the talk's protocol: visual, textual and combined, single photos and streams, and codebook sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapmaker import progress
from mapmaker.classify import DEFAULT_WORDS, splits, training
from mapmaker.classify.calibration import calibration_error
from mapmaker.classify.classes import Labelled
from mapmaker.classify.examples import Examples
from mapmaker.classify.experts import Trained
from mapmaker.classify.model import Answers
from mapmaker.classify.protocol import Halves, Ranks, divide
from mapmaker.classify.results import VIEWS, Evaluation
from mapmaker.classify.streams import neighbour_counts
from mapmaker.errors import DataError

Z_95 = 1.96
Cell = dict[str, Any]


@dataclass(frozen=True)
class Plan:
    features: tuple[str, ...]
    per_landmark: int
    words: int = DEFAULT_WORDS
    codebooks: tuple[int, ...] = ()
    tag_rule: str = "pieces"
    seed: int = 0
    cache: bool = True
    strays: Examples | None = None  # photos of none of the landmarks

    @property
    def needed(self) -> tuple[str, ...]:
        return self.features + ("words",) * bool(self.codebooks)


def run_evaluation(labelled: Labelled, rows: Sequence[Ranks], plan: Plan) -> Evaluation:
    evaluation = Evaluation()
    for ranks in progress.track(rows, "Evaluating sets of landmarks", len(rows)):
        row: Cell = {"landmarks": str(ranks), "count": ranks.size, "baseline": 100 / ranks.size}
        try:
            if ranks.last > len(labelled.landmarks):
                raise DataError(f"There are only {len(labelled.landmarks):,} landmarks.")
            chosen = labelled.only(np.arange(ranks.first - 1, ranks.last))
            halves = divide(chosen, plan.needed, plan.per_landmark, plan.seed, cache=plan.cache)
            trial = _Trial(halves, chosen, plan)
            cells = list(trial.cells())
        except DataError as error:
            if len(rows) == 1:
                raise
            cells = [
                {"view": view, "streams": streams, "note": str(error)} for view in VIEWS for streams in (False, True)
            ]
        else:
            evaluation.confusions[str(ranks)] = chosen.landmarks.names, trial.confusion
            row |= trial.sizes()
        evaluation.cells += [row | cell for cell in cells]
    return evaluation


def accuracy_interval(right: np.ndarray, groups: np.ndarray) -> tuple[float, float, float]:
    """The accuracy and its 95% Wilson interval, widened by how alike one group's photos fare (the design effect)."""
    share, size = right.mean(), float(len(right))
    residuals = np.bincount(np.unique(groups, return_inverse=True)[1], right - share)
    if len(residuals) > 1 and residuals.any():
        variance = residuals @ residuals / size**2 * len(residuals) / (len(residuals) - 1)
        size = min(size, share * (1 - share) / variance)
    else:
        size = len(residuals)
    centre = (share + Z_95**2 / (2 * size)) / (1 + Z_95**2 / size)
    half = Z_95 * np.sqrt(share * (1 - share) / size + Z_95**2 / (4 * size**2)) / (1 + Z_95**2 / size)
    return float(share), float(max(centre - half, 0)), float(min(centre + half, 1))


class _Trial:
    """One set of landmarks. Every model is fitted to the training half alone; the test half is only predicted."""

    def __init__(self, halves: Halves, labelled: Labelled, plan: Plan) -> None:
        self.train, self.test, self.apart_by = halves
        self.photos, self.landmarks, self.plan = labelled.photos, labelled.landmarks, plan
        self.confusion = np.zeros((len(self.landmarks),) * 2, np.int64)  # of the fullest model, on single photos
        self._trained: dict[tuple[str, int], Trained] = {}

    def sizes(self) -> Cell:
        train, test = (len(half.labels) // len(self.landmarks) for half in (self.train, self.test))
        return {"train_each": train, "test_each": test, "split_by": self.apart_by}

    def cells(self) -> Iterator[Cell]:
        plan = self.plan
        visual = tuple(name for name in plan.features if name != "tags")
        textual = tuple(name for name in plan.features if name == "tags")
        reasons = {"visual": self._shortfall(visual, "visual"), "textual": self._shortfall(textual, "textual")}
        reasons["combined"] = reasons["visual"] or reasons["textual"]
        for view, names in zip(VIEWS, (visual, textual, plan.features), strict=True):
            cell: dict[str, object] = {"view": view, "features": "+".join(names)}
            if reasons[view]:
                yield from (cell | {"streams": streams, "note": reasons[view]} for streams in (False, True))
            else:
                yield from (cell | measured for measured in self._measure(names))
        for size in plan.codebooks:
            cell = {"view": "codebook", "features": "words", "streams": False, "words": size}
            yield cell | self._codebook(size)

    def _shortfall(self, names: tuple[str, ...], view: str) -> str:
        column, what = ("image", "images") if view == "visual" else ("tags", "tags")
        if not self.photos.has(column):
            return f"The photos have no {what}."
        if not names:
            return f"No feature of the {what} is in use."
        reason = training.shortfall(names[0], self.train.examples, self.train.labels)
        return reason and f"In the training half, {reason}."

    def _fit(self, name: str, words: int) -> Trained:
        if (name, words) not in self._trained:
            train, rule = self.train, self.plan.tag_rule
            self._trained[name, words] = training.fit_feature(
                name, train.examples, train.labels, len(self.landmarks), train.copies, words=words, tag_rule=rule
            )
        return self._trained[name, words]

    def _measure(self, names: tuple[str, ...]) -> Iterator[Cell]:
        trained = {name: self._fit(name, self.plan.words) for name in names}
        model = training.assemble(trained, self.train.examples, self.train.labels, self.landmarks)
        test = self.test.examples
        alone = model.predict(test)
        self.confusion[:] = 0
        np.add.at(self.confusion, (self.test.labels, alone.best), 1)
        cell = self._score(alone) | {"streams": False, "kept": 100 * alone.familiar.mean()}
        if self.plan.strays:
            cell["strays_refused"] = 100 * np.mean(~model.predict(self.plan.strays).familiar)
        yield cell
        if reason := _why_no_streams(test):
            yield {"streams": True, "note": reason}
        else:
            yield self._score(model.in_streams(alone, test.people, test.seconds)) | {"streams": True}

    def _codebook(self, size: int) -> Cell:
        if reason := self._shortfall(("words",), "visual"):
            return {"note": reason}
        trained = self._fit("words", size)
        del self._trained["words", size]
        if (learned := trained.expert.encoder.width) < 0.9 * size:
            return {"note": f"The training photos' interest points support only {learned:,} words."}
        model = training.assemble({"words": trained}, self.train.examples, self.train.labels, self.landmarks)
        return self._score(model.predict(self.test.examples))

    def _score(self, answers: Answers) -> Cell:
        test, right = self.test.examples, answers.best == self.test.labels
        groups = splits.own_codes(test.people) if self.apart_by == "photographer" else self.test.copies
        if self.apart_by == "day":
            groups = splits.outings(test.people, test.seconds)
        figures = *accuracy_interval(right, groups), calibration_error(answers.confidence, right)
        return dict(zip(("accuracy", "low", "high", "calibration_error"), 100 * np.array(figures), strict=True))


def _why_no_streams(test: Examples) -> str:
    if np.isnan(test.seconds).all():
        return "The photos have no times of day."
    if (test.people < 0).all():
        return "The photos have no photographers."
    if not neighbour_counts(test.people, test.seconds).any():
        return "No photographer took two test photos within 15 minutes."
    return ""
