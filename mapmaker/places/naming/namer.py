"""Choosing each place's name, best-ranked first, so that no two neighbours share one."""

from collections import defaultdict
from collections.abc import Iterator

from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.clues import Clues
from mapmaker.places.naming.descriptions import album_name, descriptions
from mapmaker.places.naming.judging import Candidate, in_full, is_convincing, weigh
from mapmaker.places.naming.neighbours import Family, Neighbours
from mapmaker.places.naming.spelling import capitalise, split_words, written_in
from mapmaker.places.naming.surroundings import VILLAGE_PEOPLE, Surroundings
from mapmaker.sources.folding import fold

NEIGHBOUR_RADII, NEIGHBOUR_M = 30, 50_000.0  # places within either are neighbours


class Namer:
    def __init__(self, radius_m: float, background: TermCounts, labels: str, personal: bool) -> None:
        self.radius_m, self.background, self.labels, self.personal = radius_m, background, labels, personal
        self.neighbours = Neighbours(max(NEIGHBOUR_RADII * radius_m, NEIGHBOUR_M))
        self.families: dict[tuple[str, ...], Family] = defaultdict(Family)

    def name(self, place: Clues, parents: tuple[str, ...]) -> str:
        """The first of the place's own names that no neighbour has, else a description of where it is."""
        family, around = self.families[parents], Surroundings(place, self.radius_m, parents)
        candidates = weigh(place.terms, place.voters, personal=self.personal, vast=around.vast)
        for name in place.tags if self.labels == "ratio" else self._own_names(around, candidates, family):
            if name.strip() and self.neighbours.claim(name, place):
                family.add_landmark(name, place)
                break
        else:
            landmark = None if self.personal else family.nearest_landmark(place)
            name = next(
                name for name in descriptions(around, landmark, self.personal) if self.neighbours.claim(name, place)
            )
        family.add_terms(candidates)
        return name

    def _own_names(self, around: Surroundings, candidates: list[Candidate], family: Family) -> Iterator[str]:
        if not around.wide:
            yield from (name for name, _ in around.place.landmarks if any(map(str.isalpha, name)))
        else:
            town = around.town_itself(candidates)
            if around.vast and not (town and town.population >= VILLAGE_PEOPLE):
                yield from (self._spell(each, candidates, around) for each in around.reserves(candidates))
            if town:
                yield f"Central {town.name}" if around.is_parent(town.name) else town.name

        # In one person's library an album says more than a title.
        after_album = []
        for each in candidates:
            convincing = is_convincing(each, personal=self.personal, wide=around.wide)
            if convincing and not family.owns(each) and not around.covers(each):
                if each.term.tagged or not self.personal:
                    yield self._spell(each, candidates, around)
                elif each.form.worth > 1 or each.term.voters > 1:
                    after_album.append(each)
        if album := album_name(around):
            yield album
        yield from (self._spell(each, candidates, around) for each in after_album)
        if around.wide:
            yield from (town.name for town in around.towns_within() if not around.is_parent(town.name))
        else:
            yield from (self._spell(each, candidates, around) for each in candidates if around.is_namesake(each))

    def _spell(self, candidate: Candidate, candidates: list[Candidate], around: Surroundings) -> str:
        longer = [
            each
            for each in candidates
            if candidate.form.key in each.form.key or candidate.form.folded in each.form.folded
        ]
        _, _, form, term = in_full(
            candidate, [each for each in longer if not around.is_parent(each.form.folded)], around.is_other_place
        )
        towns = {fold(town.name): town.name for town in reversed(around.towns)}
        if form.folded in towns:
            return towns[form.folded]
        if not term.text.isalpha() or not (term.text.islower() or term.text.isupper()):
            return capitalise(term.text)
        if written := written_in(around.place.titles(), term.text):
            return written
        if term.text.isupper():
            return capitalise(term.text)
        local = {fold(other.text) for other in around.place.terms}.union(towns)
        words = split_words(term.text, local, self.background.knows).split()
        return capitalise(" ".join(towns.get(fold(word), word) for word in words))
