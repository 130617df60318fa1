"""Choosing each place's name, best-ranked first, so that no two neighbours share one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from mapmaker.places.naming import lexicon
from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.clues import TOWN_SCALE_M, Clues
from mapmaker.places.naming.judging import MAX_LENGTH, Candidate, form_of, in_full, is_convincing, weigh
from mapmaker.places.naming.neighbours import Family, Neighbours
from mapmaker.places.naming.spelling import capitalise, split_words
from mapmaker.places.naming.towns import Located, bearings, coordinates, distance_m
from mapmaker.sources import gazetteer
from mapmaker.sources.folding import fold
from mapmaker.sources.gazetteer import Town

CITY_PEOPLE = 100_000  # a place inside a town this large is that town, whatever its photos' tags
BESIDE_M, DISTRICT_M = 400, 700  # a nameless place in a town is described from a named one or a district this close
_FILING_WORDS = lexicon.NOISE - lexicon.OCCASIONS | lexicon.CAPTION_WORDS | {"roll", "new", "folder", "all"}


class Namer:
    def __init__(self, radius_m: float, background: TermCounts, labels: str, personal: bool) -> None:
        self.radius_m, self.background, self.labels, self.personal = radius_m, background, labels, personal
        self.neighbours = Neighbours(max(30 * radius_m, 50_000.0))
        self.families: dict[tuple[str, ...], Family] = defaultdict(Family)

    def name(self, place: Clues, parents: tuple[str, ...]) -> str:
        """The first of the place's own names that no neighbour has, else a description of where it is."""
        family, above = self.families[parents], [fold(parent) for parent in parents]
        towns = [gazetteer.town(index) for index in place.towns]
        candidates = weigh(place.terms, place.voters, self.personal)
        for name in self._own_names(place, towns, candidates, family, above):
            if fold(name) not in above and self.neighbours.claim(name, place):
                family.add_landmark(name, place)
                break
        else:
            descriptions = self._descriptions(place, towns, family, above)
            name = next(name for name in descriptions if self.neighbours.claim(name, place))
        family.add_terms(candidates)
        return name

    def _own_names(
        self, place: Clues, towns: list[Town], candidates: list[Candidate], family: Family, above: list[str]
    ) -> Iterator[str]:
        if self.labels == "ratio":
            yield from place.tags
            return
        if self.radius_m < TOWN_SCALE_M:
            yield from (name for name, _ in place.landmarks if fold(name) and not fold(name).isdigit())
        elif town := self._town_itself(place, towns, candidates):
            yield f"Central {town.name}" if fold(town.name) in above else town.name

        around = _Around(place, towns, self.radius_m)
        fitting = [each for each in candidates if not around.covers(each, above) and not family.owns(each)]
        convincing = [each for each in fitting if is_convincing(each, self.personal)]
        fuller = [each for each in candidates if each.form.folded not in above]
        by_one_title = [each for each in convincing if self.personal and not each.term.tagged]
        yield from (self._spell(each, fuller, around, place) for each in convincing if each not in by_one_title)
        if self.radius_m < TOWN_SCALE_M and (album := _album(place)):
            yield album
        for each in by_one_title:
            if each.form.proper and each.form.worth > 1:
                yield self._spell(each, fuller, around, place)
        if self.radius_m >= TOWN_SCALE_M:
            yield from (town.name for town in towns if distance_m(town, place) < self.radius_m)

    def _town_itself(self, place: Clues, towns: list[Town], candidates: list[Candidate]) -> Town | None:
        """The town that a wide place is: the one its voters name, unless they agree on something else, like a park."""
        near = [town for town in towns if distance_m(town, place) < self.radius_m]
        if not near:
            return None
        votes = {fold(term.text): term.voters for term in place.terms}
        votes = {
            text: voters
            for text, voters in votes.items()
            if form_of(text).worth >= 1 or near[0].population > CITY_PEOPLE
        }
        voted = [max((votes[name] for name in votes.keys() & town.aliases), default=0) for town in near]
        best = max(range(len(near)), key=lambda index: voted[index] * near[index].weight ** 0.25)
        town, voters = (near[best], voted[best]) if voted[best] > max(2, voted[0]) else (near[0], voted[0])
        rival = next((each for each in candidates if each.form.folded not in town.aliases), None)
        if not rival or rival.support < 0.15 or rival.term.voters < 3:
            return town
        if distance_m(town, place) < 2 * town.reach_m + self.radius_m / 10:
            return town if town.population >= CITY_PEOPLE or 2 * voters >= rival.term.voters else None
        return town if voters >= rival.term.voters and fold(town.name) not in rival.form.folded else None

    def _spell(self, candidate: Candidate, others: list[Candidate], around: "_Around", place: Clues) -> str:
        _, _, form, term = in_full(candidate, others, around)
        for town in around.towns:
            if form.folded == fold(town.name):
                return town.name
        if term.titled or not term.text.isalpha() or not term.text.islower():
            return capitalise(term.text)
        local = {fold(other.text) for other in place.terms}
        return capitalise(split_words(term.text, local, self.background.knows))

    def _descriptions(self, place: Clues, towns: list[Town], family: Family, above: list[str]) -> Iterator[str]:
        """Such as "Venice, 400 m NE, May 2019", each more exact than the last, without end."""
        album = _album(place) if self.radius_m < TOWN_SCALE_M else None
        for where in self._whereabouts(place, towns, family, above):
            name = f"{album} ({where})" if album else f"{where}, {place.dates}" if place.dates else where
            yield name
        yield from (f"{name} ({number})" for number in count(2))

    def _whereabouts(self, place: Clues, towns: list[Town], family: Family, above: list[str]) -> Iterator[str]:
        origin: Located | None = None
        name, in_town, large = "", False, False
        if towns:
            town = min(towns, key=lambda town: distance_m(town, place))
            numbered = any(map(str.isdigit, town.name))  # "Paris 01 Louvre"
            in_town = distance_m(towns[0], place) < 2 * towns[0].reach_m
            if in_town and (self.personal or numbered or distance_m(town, place) > max(DISTRICT_M, self.radius_m)):
                town = towns[0]
            origin, name, large = town, town.name, town.population > CITY_PEOPLE and self.radius_m < TOWN_SCALE_M
        if not self.personal and (landmark := family.nearest_landmark(place)) and len(landmark[0]) <= MAX_LENGTH - 13:
            gap_m = distance_m(landmark[1], place)
            nearer = gap_m < (distance_m(origin, place) if origin else 100_000)
            if nearer and (gap_m < BESIDE_M or not in_town):
                (name, origin), large = landmark, False
        if origin is None:
            yield from (coordinates(place.lat, place.lon, decimals) for decimals in (2, 3, 4))
            return
        if distance_m(origin, place) < self.radius_m:
            yield f"Central {name}" if large or fold(name) in above else name
        yield from (f"{name}, {bearing}" for bearing in bearings(origin, place))


class _Around:
    """The names of the towns that are too large, or too far, to be the place."""

    def __init__(self, place: Clues, towns: list[Town], radius_m: float) -> None:
        self.towns = towns
        self._others = [
            town.aliases
            for town in towns
            if town.reach_m > 5 * radius_m or distance_m(town, place) > town.reach_m + radius_m
        ]

    def __contains__(self, folded: object) -> bool:
        return any(folded in aliases for aliases in self._others)

    def covers(self, candidate: Candidate, above: list[str]) -> bool:
        """Whether a term names the surroundings. A part of the parent's name is for the place that has most of it."""
        folded = candidate.form.folded
        if candidate.term.precision < 0.6 and any(folded.removesuffix("np") in parent for parent in above):
            return True
        return folded in above or folded in self


def _album(place: Clues) -> str | None:
    """The album of most of the place's photos, unless it is mere filing, like "DCIM" or "Photos from 2019"."""
    for album, share in place.albums[:1]:
        words = map(fold, re.findall(r"[^\W\d_]{2,}", album))
        if share >= 0.4 and not _FILING_WORDS.issuperset(words):
            return album
    return None
