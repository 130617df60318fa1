"""The towns and regions around a place: when one of them is the place, and when it is only near."""

from mapmaker.places.naming.clues import TOWN_SCALE_M, Clues
from mapmaker.places.naming.judging import FULLER_SHARE, Candidate, Form, form_of
from mapmaker.places.naming.towns import distance_m
from mapmaker.sources import gazetteer
from mapmaker.sources.folding import fold
from mapmaker.sources.gazetteer import Town

CITY_PEOPLE = 100_000  # a wide place inside a town this large is that town, whatever its photos' tags
VILLAGE_PEOPLE = 20_000  # a smaller town gives way to a national park that its photos name
MOSTLY_HERE = 0.6  # with this share of its users, a place may take a name that is also its surroundings'


class Surroundings:
    def __init__(self, place: Clues, radius_m: float, parents: tuple[str, ...]) -> None:
        self.place, self.radius_m = place, radius_m
        self.wide, self.vast = radius_m >= TOWN_SCALE_M, radius_m >= 10 * TOWN_SCALE_M
        self.parents = "".join(f"|{fold(parent)}|" for parent in parents)
        self.towns = [gazetteer.town(index) for index in place.towns]  # the one that pulls hardest first
        self.gaps_m = [distance_m(town, place) for town in self.towns]

    def is_parent(self, name: str) -> bool:
        return f"|{fold(name)}|" in self.parents

    def is_wider(self, folded: str) -> bool:
        """Whether this is the name of a region, or of a town that is too large or too far to be the place."""
        return folded in gazetteer.region_names() or any(
            town.is_called(folded) and (town.reach_m > 5 * self.radius_m or gap_m > town.reach_m + self.radius_m)
            for town, gap_m in zip(self.towns, self.gaps_m, strict=True)
        )

    def is_other_place(self, fuller: Form, added: str) -> bool:
        """Whether words added to a name give its address, or name a mere part of a wide place."""
        return self.is_wider(added) or (self.wide and fuller.worth <= 1) or (self.vast and fuller.is_sight)

    def is_district(self, town: Town) -> bool:
        return any(
            other.population > town.population and distance_m(other, town) < other.reach_m for other in self.towns
        )

    def is_namesake(self, candidate: Candidate) -> bool:
        """Whether many voters call the place as its district is called: then the district is named after it."""
        if candidate.term.voters < 10 or min(candidate.support, candidate.term.precision) < MOSTLY_HERE / 2:
            return False
        called = (town for town in self.towns if town.is_called(candidate.form.folded))
        return any(not self.is_parent(town.name) and self.is_district(town) for town in called)

    def covers(self, candidate: Candidate) -> bool:
        """Whether a term names the surroundings rather than the place."""
        folded = candidate.form.folded
        if candidate.term.precision < MOSTLY_HERE and (
            folded.removesuffix("np") in self.parents
            or self.is_wider(folded)
            or (candidate.form.is_reserve and not self.wide)
        ):
            return True
        if candidate.form.is_reserve and any(parent and parent in folded for parent in self.parents.split("|")):
            return True
        if (self.wide or candidate.term.voters < 5) and folded in gazetteer.region_names():
            return True
        return self.is_parent(folded) or any(
            folded in town.region.aliases
            or ((town.is_called(folded) or folded in self.parents) and self.is_parent(town.name))
            for town in self.towns
        )

    def towns_within(self) -> list[Town]:
        return [town for town, gap_m in zip(self.towns, self.gaps_m, strict=True) if gap_m < self.radius_m]

    def reserves(self, candidates: list[Candidate]) -> list[Candidate]:
        """The national parks that many voters name, unless more of them name an island or the like."""
        own = [each for each in candidates if not self.covers(each)]
        if not own or (own[0].form.worth > 1 and not own[0].form.is_sight):
            return []
        least = max(2, self.place.voters / 8, FULLER_SHARE * own[0].term.voters)
        return [each for each in own if each.form.is_reserve and each.term.voters >= least]

    def town_itself(self, candidates: list[Candidate]) -> Town | None:
        """The town that a wide place is: the one its voters name, unless they agree on something else, like a park."""
        if not (within := self.towns_within()):
            return None
        # A village called Volcano gets no votes from photos of one.
        forms = [(form_of(term.text), term.voters) for term in self.place.terms]
        votes = [
            (form.folded, voters) for form, voters in forms if form.worth >= 1 or within[0].population > CITY_PEOPLE
        ]
        voted = [(town, max((n for text, n in votes if town.is_called(text)), default=0)) for town in within]
        town, voters = max(voted, key=lambda each: each[1] * each[0].weight ** 0.25)
        if voters <= max(2, voted[0][1]):
            town, voters = voted[0]

        others = (each for each in candidates if not town.is_called(each.form.folded))
        rival = next((each for each in others if each.form.folded not in gazetteer.region_names()), None)
        if not rival or rival.support < 0.15 or rival.term.voters < 3:
            return town
        if distance_m(town, self.place) < 2 * town.reach_m + self.radius_m / 10:
            return town if town.population >= CITY_PEOPLE or 2 * voters >= rival.term.voters else None
        return town if voters >= rival.term.voters and fold(town.name) not in rival.form.folded else None
