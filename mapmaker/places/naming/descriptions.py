"""What to call a place whose photos give it no name of its own: its album, or where it is."""

import re
from collections.abc import Iterator
from itertools import count

from mapmaker.places.naming import lexicon
from mapmaker.places.naming.judging import MAX_LENGTH
from mapmaker.places.naming.neighbours import Landmark
from mapmaker.places.naming.surroundings import CITY_PEOPLE, Surroundings
from mapmaker.places.naming.towns import bearings, coordinates, distance_m
from mapmaker.sources.folders.albums import FILING_WORDS
from mapmaker.sources.folding import fold
from mapmaker.sources.gazetteer import Town

BESIDE_M, DISTRICT_M = 400, 700  # in a town, a place is described from a named place or a district this close
_EMPTY_WORDS = (lexicon.NOISE - lexicon.OCCASIONS).union(
    lexicon.CAPTION_WORDS, lexicon.JOINERS, map(fold, FILING_WORDS)
)


def album_name(around: Surroundings) -> str | None:
    """The album of most of a small place's photos, unless it is mere filing, like "DCIM" or "Photos from 2019"."""
    for album, share in () if around.wide else around.place.albums[:1]:
        if share >= 0.4 and not _EMPTY_WORDS.issuperset(map(fold, re.findall(r"[^\W\d_]{2,}", album))):
            return album
    return None


def descriptions(around: Surroundings, landmark: Landmark | None, personal: bool) -> Iterator[str]:
    """Such as "Venice, 400 m NE, May 2019", each more exact than the last, without end."""
    album, dates = album_name(around), around.place.dates
    for where in _whereabouts(around, landmark, personal):
        name = _in_album(album, where) if album else f"{where}, {dates}" if dates else where
        yield name
    yield from (f"{name} ({number})" for number in count(2))


def _in_album(album: str, where: str) -> str:
    """Such as "Venice with Ada (600 m SE)": the town is not said twice."""
    town, _, bearing = where.rpartition(", ")
    is_said = town and re.search(rf"\b{re.escape(town)}\b", album, re.IGNORECASE)
    return f"{album} ({bearing if is_said else where})"


def _whereabouts(around: Surroundings, landmark: Landmark | None, personal: bool) -> Iterator[str]:
    place, origin = around.place, _origin(around, landmark, personal)
    if origin is None:
        yield from (coordinates(place.lat, place.lon, decimals) for decimals in (2, 3, 4))
        return
    if isinstance(origin, Town) and distance_m(origin, place) < around.radius_m:
        larger = origin.population > CITY_PEOPLE and not around.wide and not around.is_district(origin)
        yield f"Central {origin.name}" if larger or around.is_parent(origin.name) else origin.name
    yield from (f"{origin.name}, {bearing}" for bearing in bearings(origin, place))


def _origin(around: Surroundings, landmark: Landmark | None, personal: bool) -> Town | Landmark | None:
    """In a town: a named place next door, else the district, else the town. Outside: whatever is nearest."""
    town, gap_m, in_town = None, 100_000.0, False
    if around.towns:
        gap_m = min(around.gaps_m)
        town, in_town = around.towns[around.gaps_m.index(gap_m)], around.gaps_m[0] < 2 * around.towns[0].reach_m
        numbered = any(map(str.isdigit, town.name))  # "Paris 01 Louvre"
        if in_town and (personal or numbered or gap_m > max(DISTRICT_M, around.radius_m)):
            town, gap_m = around.towns[0], around.gaps_m[0]
    if landmark and len(landmark.name) <= MAX_LENGTH - len(", 1.2 km NNE"):
        to_landmark_m = distance_m(landmark, around.place)
        nearer = to_landmark_m < gap_m or (town and town.name == landmark.name)
        if nearer and (to_landmark_m < BESIDE_M or not in_town):
            return landmark
    return town
