"""What the photos of each place say: its best terms, spelled as most voters spell them."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from mapmaker.photos import Photos
from mapmaker.places.naming import lexicon
from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.tally import Sample, best_of_groups, tally
from mapmaker.places.naming.terms import MACHINE, TermReader, Uses, term_keys

CANDIDATES = 20
TAGS = 10
LEAST_SHARE = 0.02  # of a place's voters
TALK_SHARE = 0.05
EVENT_DAYS = 5
SEASONAL = 0.1  # of the spread round the year that the place's photos have
_DAY_TURN = 2 * np.pi / 365.25

Item = TypeVar("Item")


class Term(NamedTuple):
    text: str
    voters: int  # who use it here
    precision: float  # their share of all who use it
    usual: float  # the share of all other voters who use it elsewhere
    event: bool  # its dates huddle
    tagged: bool  # someone uses it as a tag
    titled: bool  # someone writes it so in a title, and not as a tag


class Usage:
    """The terms of a sample of some places' photos, counted in voters."""

    def __init__(
        self, reader: TermReader, sample: Sample, background: TermCounts, *, titles: bool, least: np.ndarray | int
    ) -> None:
        self.reader, self.sample, self.background = reader, sample, background
        self.uses: Uses = reader.read(sample.rows, titles)
        self.voter = sample.voter[self.uses.photos]
        terms = tally(self.uses.offsets[sample.offsets], self.uses.keys, self.voter, self.uses.spans < 0)
        floor = np.maximum(least, LEAST_SHARE * sample.voters)
        common = np.flatnonzero(terms.owners >= floor[terms.group])
        self._entries, self._common, self._size = terms.entries, common, len(terms.group)
        self.place, self.keys = terms.group[common], self.uses.keys[terms.first[common]]
        self.here, self.taggers_here = terms.owners[common], terms.marked[common]
        self.voters = sample.voters[self.place]
        scale = sample.scale[self.place]
        anywhere, taggers = background.lookup(self.keys)
        users = self.here * scale
        elsewhere = np.maximum(anywhere - users, 0)
        self.precision = users / (users + elsewhere)
        self.usual = elsewhere / np.maximum(background.all_voters - users, 1)
        self.taggers_anywhere = np.maximum(np.maximum(taggers, self.taggers_here * scale), 1)
        self.wordlike = (self.keys & MACHINE == 0) & ~np.isin(self.keys, _noise_keys())

    @property
    def ratio(self) -> np.ndarray:
        """The talk's score: how much likelier a voter is to use the tag here than anywhere."""
        return self.taggers_here / self.voters / (self.taggers_anywhere / self.background.all_voters)

    @property
    def tag_score(self) -> np.ndarray:
        return (self.taggers_here * self.sample.scale[self.place]) ** 2 / self.taggers_anywhere

    def best_tags(self, labels: str, most: int = TAGS, *, least: int = 1) -> np.ndarray:
        if labels == "ratio":
            # Among equal ratios the more used tag leads.
            score, allowed = self.ratio, np.flatnonzero(self.taggers_here >= TALK_SHARE * self.voters)
            tie = (~self.taggers_here.astype(np.uint64) << np.uint64(32)) | (self.keys >> np.uint64(32))
        else:
            floor = np.maximum(np.minimum(least, self.voters), LEAST_SHARE * self.voters)
            score, tie = self.tag_score, self.keys
            allowed = np.flatnonzero(self.wordlike & (self.taggers_here >= floor))
        return allowed[best_of_groups(self.place[allowed], score[allowed], tie[allowed], most)]

    def best_terms(self, least_precision: float) -> np.ndarray:
        """Each place's likeliest names, by the voters who use a term here times their share of its users."""
        allowed = np.flatnonzero(self.wordlike & (self.precision >= least_precision))
        score = ((self.here - 0.9) * self.precision)[allowed]
        return allowed[best_of_groups(self.place[allowed], score, self.keys[allowed], CANDIDATES)]

    def write_out(self, photos: Photos, tags: np.ndarray, terms: np.ndarray) -> tuple[list[str], list[Term]]:
        """The chosen tags and terms, each in its most used spelling, where careful spellings count for more."""
        chosen = np.union1d(tags, terms)
        index = np.full(self._size, -1, np.int32)
        index[self._common[chosen]] = np.arange(len(chosen))
        term = index.take(self._entries)
        uses = np.flatnonzero(term >= 0)
        term, spans = term.take(uses), self.uses.spans.take(uses)

        hashes, by_place = self.reader.spellings(spans), np.searchsorted(uses, self.uses.offsets[self.sample.offsets])
        forms = tally(by_place, hashes, self.voter.take(uses), spans < 0)
        example, of_term, hashes = spans[forms.first], term[forms.first], hashes[forms.first]
        best = best_of_groups(of_term, forms.owners * (hashes & np.uint64(255)), hashes, 1)[chosen.searchsorted(terms)]
        best_tags = best_of_groups(of_term, forms.marked, hashes, 1)[chosen.searchsorted(tags)]

        events = self._events(photos, uses, term, chosen)[chosen.searchsorted(terms)]
        here, titled = self.here[terms], forms.owners[best] > forms.marked[best]
        tagged = self.taggers_here[terms] > 0
        columns = here, self.precision[terms], self.usual[terms], events, tagged, titled
        written = map(Term, self.reader.texts(example[best]), *(column.tolist() for column in columns))
        return self.reader.texts(example[best_tags]), list(written)

    def by_place(self, chosen: np.ndarray, values: list[Item]) -> list[list[Item]]:
        cuts = np.searchsorted(self.place[chosen], np.arange(len(self.sample.voters) + 1)).tolist()
        return [values[start:stop] for start, stop in pairwise(cuts)]

    def _events(self, photos: Photos, uses: np.ndarray, term: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Which terms are used on a few days only, or in one season at a place that is visited all year."""
        place, here = self.place[chosen], self.here[chosen]
        if self.background.days < 2 * EVENT_DAYS or not photos.has("taken"):
            return np.zeros(len(place), bool)
        taken, sample = photos.taken[self.sample.rows], self.sample
        weight = ~np.isnat(taken) / np.bincount(sample.voter)[sample.voter]
        day = np.where(np.isnat(taken), 0, taken.astype("datetime64[D]").astype(np.int64))
        moments = np.stack([np.ones(len(day)), day, day**2, np.cos(day * _DAY_TURN), np.sin(day * _DAY_TURN)]) * weight

        def spreads(groups: np.ndarray, moments: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
            """The variance of the dates, and their circular variance round the year; NaN without dates."""
            total, *sums = (np.bincount(groups, moment, size) for moment in moments)
            mean, square, east, north = np.array(sums) / np.where(total > 0, total, np.nan)
            return np.round(square - mean**2, 2), np.round(1 - np.hypot(east, north), 6)

        places = np.repeat(np.arange(len(sample.voters)), np.diff(sample.offsets))
        variance, all_year = spreads(term, moments[:, self.uses.photos[uses]], len(place))
        usual = spreads(places, moments, len(sample.voters))[1][place]
        seasonal = (all_year < SEASONAL * usual) & (usual > 0.3) & (here > 2)  # two share a season by chance
        return ((variance < EVENT_DAYS**2 / 12) & (here > 1)) | seasonal


@cache
def _noise_keys() -> np.ndarray:
    return term_keys(lexicon.NOISE)
