"""Answers for a few photos, with what a person needs to judge them: runners-up, the stream's effect, look-alikes."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mapmaker.classify.encoders import holders
from mapmaker.classify.examples import Examples
from mapmaker.classify.streams import neighbour_counts
from mapmaker.classify.training import Lesson

SHOWN = 5


class Guess(NamedTuple):
    top: list[int]  # the likeliest landmarks, best first
    chances: list[float]
    familiar: bool
    features: list[str]  # those that the photo has
    neighbours: int  # in its stream's window
    alone: int  # the answer without them
    alone_chance: float
    similar: list[int]  # rows of the training photos, the most alike first

    @property
    def changed(self) -> bool:
        return self.alone != self.top[0]


class Guesser:
    def __init__(self, lesson: Lesson) -> None:
        self.model, self.taught, self.examples = lesson

    def guess(self, examples: Examples) -> list[Guess]:
        alone = self.model.predict(examples)
        answers = self.model.in_streams(alone, examples.people, examples.seconds)
        neighbours, similar = neighbour_counts(examples.people, examples.seconds), self._similar(examples)
        held = {name: holders(name, examples) for name in self.model.experts}
        return [
            Guess(
                top=top.tolist(),
                chances=np.exp(answers.log_p[row, top]).tolist(),
                familiar=bool(answers.familiar[row]),
                features=[name for name in held if held[name][row]],
                neighbours=int(neighbours[row]),
                alone=int(alone.best[row]),
                alone_chance=float(alone.confidence[row]),
                similar=similar[row],
            )
            for row, top in enumerate(np.argsort(-answers.log_p, axis=1, kind="stable")[:, :SHOWN])
        ]

    @cached_property
    def _known(self) -> dict[str, sparse.csr_array]:
        return {name: expert.encoder.encode(self.examples) for name, expert in self.model.experts.items()}

    def _similar(self, examples: Examples) -> list[list[int]]:
        """By the last feature that each photo has: its looks before its tags."""
        likeness = np.zeros((len(examples), len(self.examples)))
        for name, expert in self.model.experts.items():
            rows = holders(name, examples)
            likeness[rows] = (self._known[name] @ expert.encoder.encode(examples.take(rows)).T).toarray().T
        return [[int(row) for row in np.argsort(-own, kind="stable")[: SHOWN + 1] if own[row] > 0] for own in likeness]
