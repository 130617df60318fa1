"""Tags and titles as people write them: often missing, often beside the point."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import TEXT
from mapmaker.sources.sample.world import City

GENERIC_TAGS = (
    "travel", "architecture", "city", "street", "holiday", "sky", "people", "urban", "building", "vacation", "trip",
    "blackandwhite", "art", "light", "clouds", "friends", "family", "food", "reflection", "portrait", "graffiti",
)  # fmt: skip
GEAR_TAGS = ("canon", "nikon", "iphone", "sony", "fujifilm", "instagramapp", "squareformat", "uploaded:by=instagram")
SEASON_TAGS = ("winter", "spring", "summer", "autumn")
GENERIC_TITLES = ("Untitled", "On the way", "What a view", "Day two", "Looking up", "Us", "Lunch", "Wish you were here")
TITLE_FORMS = ("{name}", "{name}", "{name}", "{name}, {city}", "At {name}", "{name} again", "View of {name}")
FILE_PREFIXES = ("IMG_", "DSC_", "DSCN", "P101")
EVENTS = ("marathon", "pride", "carnival", "filmfestival", "lightfestival")


class Scenes(NamedTuple):
    """What each photo's caption can draw on. Landmarks and streets are numbered through all the cities; -1 is none."""

    photographer: np.ndarray
    outing: np.ndarray
    city: np.ndarray
    landmark: np.ndarray
    street: np.ndarray
    taken: np.ndarray
    south: np.ndarray  # of the equator


def as_tag(name: str) -> str:
    """A name as Flickr stores it: "St Paul's" is "stpauls"."""
    return re.sub(r"[\s'&.-]", "", name.replace("İ", "I").lower())


def write_tags(rng: np.random.Generator, cities: Sequence[City], scenes: Scenes) -> pa.Array:
    size = len(scenes.city)
    landmarks = [landmark for city in cities for landmark in city.landmarks]
    people, outings = scenes.photographer[-1] + 1, scenes.outing[-1] + 1
    diligence = np.where(rng.random(people) < 0.18, 0, rng.uniform(0.6, 1.2, people))[scenes.photographer]
    months = scenes.taken.astype("datetime64[M]").astype(int)
    hour = scenes.taken.astype(int) // 3600 % 24
    vocabulary: dict[str, int] = {}
    slots = []

    def offer(words: Sequence[str], which: np.ndarray, chance: float, *, whole_outing: bool = False) -> None:
        codes = [vocabulary.setdefault(as_tag(word), len(vocabulary)) if word else -1 for word in words]
        dice = rng.random(outings, np.float32)[scenes.outing] if whole_outing else rng.random(size, np.float32)
        slots.append(np.where(dice < chance * diligence, np.array([*codes, -1], np.int32)[which], -1))

    # Some people tag a whole day's upload with one of its sights.
    days_sight = np.full(outings, -1)
    days_sight[scenes.outing[scenes.landmark >= 0]] = scenes.landmark[scenes.landmark >= 0]
    careless = (rng.random(outings) < 0.04)[scenes.outing]
    offer([mark.name for mark in landmarks], np.where(careless, days_sight[scenes.outing], scenes.landmark), 0.66)
    offer([mark.alias for mark in landmarks], scenes.landmark, 0.17)
    offer([street.name for city in cities for street in city.streets], scenes.street, 0.5)
    offer([city.name for city in cities], scenes.city, 0.78, whole_outing=True)
    offer([city.alias for city in cities], scenes.city, 0.22, whole_outing=True)
    offer([city.country * (city.country != city.name) for city in cities], scenes.city, 0.3, whole_outing=True)
    offer(GENERIC_TAGS, (len(GENERIC_TAGS) * rng.random(size) ** 2).astype(int), 0.55)
    offer(GEAR_TAGS, rng.integers(len(GEAR_TAGS), size=people)[scenes.photographer], 0.3, whole_outing=True)
    offer(SEASON_TAGS, ((months + 1) // 3 + 2 * scenes.south) % 4, 0.1, whole_outing=True)
    offer(("sunset", "night"), np.select([hour >= 20, hour >= 18], [1, 0], -1), 0.3)
    # Each city has an event in one month of the year.
    festive = (scenes.city >= 0) & (months % 12 == (3 + 5 * scenes.city) % 12)
    offer(EVENTS, np.where(festive, scenes.city % len(EVENTS), -1), 0.2)

    table = np.stack(slots, axis=1)
    offsets = np.concatenate([[0], np.cumsum((table >= 0).sum(axis=1))])
    words = pa.DictionaryArray.from_arrays(table[table >= 0], pa.array(list(vocabulary), TEXT))
    return pa.LargeListArray.from_arrays(offsets, words)


def write_titles(rng: np.random.Generator, cities: Sequence[City], scenes: Scenes) -> pa.Array:
    size = len(scenes.city)
    titles: list[str | None] = [None]
    chosen = np.zeros(size, int)

    def offer(texts: Sequence[str], which: np.ndarray, chance: float) -> None:
        np.copyto(chosen, len(titles) + which, where=(which >= 0) & (rng.random(size, np.float32) < chance))
        titles.extend(texts)

    landmarks = [landmark for city in cities for landmark in city.landmarks]
    offer(GENERIC_TITLES, rng.integers(len(GENERIC_TITLES), size=size), 0.14)
    offer([city.name for city in cities], scenes.city, 0.12)
    offer([street.name for city in cities for street in city.streets], scenes.street, 0.3)
    offer([mark.alias or mark.name for mark in landmarks], scenes.landmark, 0.1)
    forms = [form.format(name=mark.name, city=mark.city) for mark in landmarks for form in TITLE_FORMS]
    offer(forms, scenes.landmark * len(TITLE_FORMS) + rng.integers(len(TITLE_FORMS), size=size), 0.45)
    written = pa.array(titles, TEXT).take(chosen)

    # A third of the photographers keep their cameras' file names.
    camera = rng.integers(3 * len(FILE_PREFIXES), size=scenes.photographer[-1] + 1)[scenes.photographer]
    prefix = pa.array(FILE_PREFIXES, TEXT).take(pa.array(camera, mask=camera >= len(FILE_PREFIXES)))
    frame = pa.array(1000 + np.arange(size) % 9000).cast(TEXT)
    return pc.coalesce(pc.binary_join_element_wise(prefix, frame, pa.scalar("", TEXT)), written)
