"""What the photos of each place say: its best terms, spelled as most voters spell them."""

from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from mapmaker.photos import Photos
from mapmaker.places.naming import lexicon
from mapmaker.places.naming.background import TermCounts, year_phase
from mapmaker.places.naming.tally import Sample, best_of_groups, tally
from mapmaker.places.naming.terms import MACHINE, TermReader, Uses, term_keys

CANDIDATES = 20
TAGS = 10
LEAST_SHARE = 0.02  # of a place's voters
TALK_SHARE = 0.05

Item = TypeVar("Item")


class Term(NamedTuple):
    text: str
    voters: int  # who use it here
    support: float  # their share of the place's voters
    precision: float  # their share of all who use it
    all_year: float  # how its dates spread round the year, against the collection's: near 0 for an event
    titled: bool  # `text` is from a title


class Usage:
    """The terms of a sample of some places' photos, counted in voters."""

    def __init__(self, reader: TermReader, sample: Sample, background: TermCounts, *, titles: bool, least: int) -> None:
        self.reader, self.sample, self.background = reader, sample, background
        self.uses: Uses = reader.read(sample.rows, titles)
        self.voter = sample.voter[self.uses.photos]
        terms = tally(self.uses.offsets[sample.offsets], self.uses.keys, self.voter, self.uses.spans < 0)
        floor = np.maximum(np.minimum(least, sample.voters), LEAST_SHARE * sample.voters)
        common = np.flatnonzero(terms.owners >= floor[terms.group])
        self._entries, self._common, self._size = terms.entries, common, len(terms.group)
        self.place, self.keys = terms.group[common], self.uses.keys[terms.first[common]]
        self.here, self.taggers_here = terms.owners[common], terms.marked[common]
        self.floor, self.voters = floor[self.place], sample.voters[self.place]
        scale = sample.scale[self.place]
        anywhere, taggers = background.lookup(self.keys)
        self.precision = self.here * scale / np.maximum(anywhere, self.here * scale)
        self.taggers_anywhere = np.maximum(np.maximum(taggers, self.taggers_here * scale), 1)
        self.wordlike = (self.keys & MACHINE == 0) & ~np.isin(self.keys, term_keys(lexicon.NOISE))

    @property
    def ratio(self) -> np.ndarray:
        """The talk's score: how much likelier a voter is to use the tag here than anywhere."""
        return self.taggers_here / self.voters / (self.taggers_anywhere / self.background.all_voters)

    @property
    def tag_score(self) -> np.ndarray:
        return (self.taggers_here * self.sample.scale[self.place]) ** 2 / self.taggers_anywhere

    def best_tags(self, labels: str, most: int = TAGS) -> np.ndarray:
        if labels == "ratio":
            # Among equal ratios the more used tag leads.
            score, allowed = self.ratio, np.flatnonzero(self.taggers_here >= TALK_SHARE * self.voters)
            tie = (~self.taggers_here.astype(np.uint64) << np.uint64(32)) | (self.keys >> np.uint64(32))
        else:
            score, allowed = self.tag_score, np.flatnonzero(self.wordlike & (self.taggers_here >= self.floor))
            tie = self.keys
        return allowed[best_of_groups(self.place[allowed], score[allowed], tie[allowed], most)]

    def tags(self, chosen: np.ndarray) -> list[str]:
        uses, term = self._uses_of(chosen)
        tagged = self.uses.spans[uses] < 0
        return self.reader.texts(self._spell(uses[tagged], term[tagged]))

    def candidates(self, photos: Photos) -> list[list[Term]]:
        """Each place's likeliest names, by the share of its voters who use a term times their share of its users."""
        allowed = np.flatnonzero(self.wordlike)
        score = (self.here * self.precision)[allowed]
        chosen = allowed[best_of_groups(self.place[allowed], score, self.keys[allowed], CANDIDATES)]
        uses, term = self._uses_of(chosen)
        spans, here = self._spell(uses, term), self.here[chosen]
        columns = here, here / self.voters[chosen], self.precision[chosen], self._all_year(photos, uses, term, here)
        terms = map(Term, self.reader.texts(spans), *(column.tolist() for column in (*columns, spans >= 0)))
        return self.by_place(chosen, list(terms))

    def by_place(self, chosen: np.ndarray, values: list[Item]) -> list[list[Item]]:
        cuts = np.searchsorted(self.place[chosen], np.arange(len(self.sample.voters) + 1)).tolist()
        return [values[start:stop] for start, stop in pairwise(cuts)]

    def _uses_of(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The uses of the chosen terms, and which of them each is."""
        index = np.full(self._size, -1, np.int32)
        index[self._common[chosen]] = np.arange(len(chosen))
        term = index[self._entries]
        uses = np.flatnonzero(term >= 0)
        return uses, term[uses]

    def _spell(self, uses: np.ndarray, term: np.ndarray) -> np.ndarray:
        """For each term, the span of its best spelling: the most used, where careful spellings count for more."""
        spans = self.uses.spans[uses]
        hashes, care = self.reader.spellings(spans)
        forms = tally(np.array([0, len(uses)]), hashes + term.astype(np.uint64), self.voter[uses], spans >= 0)
        first = forms.first
        best = best_of_groups(term[first], forms.owners * care[first], hashes[first], 1)
        return spans[first[best]]

    def _all_year(self, photos: Photos, uses: np.ndarray, term: np.ndarray, here: np.ndarray) -> np.ndarray:
        if self.background.all_year < 0.05 or not photos.has("taken"):
            return np.ones(len(here))
        phase = year_phase(photos.taken[self.sample.rows]) / np.bincount(self.sample.voter)[self.sample.voter]
        phase = phase[self.uses.photos[uses]]
        east, north, total = (np.bincount(term, part, len(here)) for part in (phase.real, phase.imag, abs(phase)))
        return np.round(1 - np.hypot(east, north) / np.maximum(total, 1e-9), 6) / self.background.all_year
