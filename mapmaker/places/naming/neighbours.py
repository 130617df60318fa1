"""What better-ranked places have taken: their names, and the terms that are more theirs than anyone's."""

import math
from array import array
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from mapmaker.geo import METRES_PER_DEGREE
from mapmaker.places.naming.judging import Candidate, form_of
from mapmaker.places.naming.towns import Located, distance_m

STRONGER = 1.6  # times the support that a term needs here, to be taken from a better-ranked place
MUCH_HERE = 0.35  # a term with this share of its users here needs less


class Landmark(NamedTuple):
    name: str
    lat: float
    lon: float


class Neighbours:
    """The names in use, each kept to one place within `apart_m`."""

    def __init__(self, apart_m: float) -> None:
        self._apart_m = apart_m
        self._apart_degrees = apart_m / METRES_PER_DEGREE
        self._holders: dict[tuple[str, int], list[Landmark]] = defaultdict(list)

    def claim(self, name: str, place: Located) -> bool:
        """Take a name for a place, unless a neighbour has it or one much like it."""
        key = name if any(map(str.isdigit, name)) else form_of(name).key or name
        band = int(place.lat // self._apart_degrees)
        for near in (band, band - 1, band + 1):
            for holder in self._holders.get((key, near), ()):
                if distance_m(holder, place) <= self._apart_m:
                    return False
        self._holders[key, band].append(Landmark(name, place.lat, place.lon))
        return True


class Family:
    """The places of one city so far."""

    def __init__(self) -> None:
        self._supports: dict[str, float] = {}
        self._landmarks: list[Landmark] = []
        self._lat, self._lon = array("d"), array("d")

    def owns(self, candidate: Candidate) -> bool:
        """Whether a better-ranked place uses the term about as much: then it names that place, or the whole area."""
        needed = STRONGER if candidate.term.precision < MUCH_HERE else 1 / STRONGER
        return candidate.support < needed * self._supports.get(candidate.form.key, 0)

    def add_terms(self, candidates: list[Candidate]) -> None:
        supports = self._supports
        for _, support, form, term in candidates:
            if term.voters > 1 and support > supports.get(form.key, 0):
                supports[form.key] = support

    def add_landmark(self, name: str, place: Located) -> None:
        self._landmarks.append(Landmark(name, place.lat, place.lon))
        self._lat.append(place.lat)
        self._lon.append(place.lon)

    def nearest_landmark(self, place: Located) -> Landmark | None:
        if not self._landmarks:
            return None
        east = ((np.frombuffer(self._lon) - place.lon + 180) % 360 - 180) * math.cos(math.radians(place.lat))
        return self._landmarks[int(np.argmin(east**2 + (np.frombuffer(self._lat) - place.lat) ** 2))]
