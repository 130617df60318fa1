"""Giving each place a name of its own, best-ranked first."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from mapmaker.errors import OptionError
from mapmaker.photos import Photos
from mapmaker.places.members import Members
from mapmaker.places.naming import judging, spelling
from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.clues import TOWN_SCALE_M, Clues, gather_clues
from mapmaker.places.naming.towns import bearings, coordinates, offset_m
from mapmaker.sources import gazetteer
from mapmaker.sources.folding import fold

LABELS = ("names", "ratio")


class Names(NamedTuple):
    names: list[str]
    tags: list[list[str]]  # distinctive tags, best first


def name_places(
    photos: Photos,
    voters: np.ndarray,
    members: Members,
    lat: np.ndarray,
    lon: np.ndarray,
    radius_m: float,
    background: TermCounts,
    *,
    parent_names: Sequence[Sequence[str]] | None = None,
    labels: str = "names",
    personal: bool = False,
) -> Names:
    """Name places given best first. A name depends only on better-ranked places, so a longer list starts alike."""
    if labels not in LABELS:
        raise OptionError(f"The labels must be {' or '.join(LABELS)}, not {labels!r}.")
    namer, found = Namer(radius_m, background, labels, personal), Names([], [])
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    for place, clues in enumerate(
        gather_clues(photos, voters, members, lat, lon, radius_m, background, labels, personal)
    ):
        parents = parent_names[place] if parent_names is not None else None
        found.names.append(namer.name(clues, [parents] if isinstance(parents, str) else parents or []))
        found.tags.append(clues.tags)
    return found


class Namer:
    def __init__(self, radius_m: float, background: TermCounts, labels: str, personal: bool) -> None:
        self.radius_m, self.background, self.labels, self.personal = radius_m, background, labels, personal
        self.neighbour_m = max(30 * radius_m, 50_000.0)
        self.taken: dict[str, list[Clues]] = defaultdict(list)

    def name(self, clues: Clues, parents: Sequence[str]) -> str:
        parent = "|".join(map(fold, parents))
        for name in self._proposals(clues, parent):
            holders = self.taken[fold(name)]
            if all(_distance(clues, other) > self.neighbour_m for other in holders):
                holders.append(clues)
                return name
        raise AssertionError

    def _proposals(self, clues: Clues, parent: str) -> Iterator[str]:
        towns = [gazetteer.town(index) for index in clues.towns]
        if self.labels == "ratio":
            yield from clues.tags
        else:
            if self.radius_m < TOWN_SCALE_M:
                yield from (name for name, share in clues.landmarks)
            wider = frozenset().union(*(town.region.aliases | town.region.continents for town in towns[:1]))
            if self.radius_m < TOWN_SCALE_M:
                wider = wider.union(*(town.aliases for town in towns if town.reach_m > 5 * self.radius_m))
            elif towns and _distance(clues, towns[0]) < self.radius_m:
                yield towns[0].name
            judged = judging.judge(clues.terms, wider, parent)
            for entry in judged:
                if entry.score >= judging.LEAST_SCORE and entry.term.voters > 1:
                    term = judging.in_full(entry, judged, wider).term
                    words = (
                        None
                        if term.titled or " " in term.text
                        else spelling.split_words(term.text, {fold(t.text) for t in clues.terms}, self.background.knows)
                    )
                    yield spelling.capitalise(" ".join(words) if words else term.text)
        for town in towns[:1]:
            for bearing in bearings(*offset_m(town.lat, town.lon, clues.lat, clues.lon)):
                yield f"{town.name}, {bearing}"
        for decimals in count(2):
            yield coordinates(clues.lat, clues.lon, decimals)


def _distance(one, other) -> float:
    return math.hypot(*offset_m(one.lat, one.lon, other.lat, other.lon))
