"""The generator: people, their walks, their captions and their pictures, put together as `Photos`."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import OptionError
from mapmaker.geo import wrap_lon
from mapmaker.memory import check_fits
from mapmaker.photos import TEXT, Photos
from mapmaker.report import Report
from mapmaker.sources.sample import world
from mapmaker.sources.sample.captions import Scenes, write_tags, write_titles
from mapmaker.sources.sample.people import plan_outings
from mapmaker.sources.sample.refs import write_refs
from mapmaker.sources.sample.streets import Plan
from mapmaker.sources.sample.walks import Shots, take_shots

MOST_PHOTOS = 50_000_000
BYTES_PER_PHOTO = 450  # at the peak
PHOTOS_PER_CITY = 400  # a small sample keeps to the first cities, so that it still has crowds
PHOTOS_PER_PERSON = 11  # well below what they take: the surplus is cut off


class Truth(NamedTuple):
    """What was planted. The arrays have a value for each photo."""

    cities: list[str]  # the most popular first
    landmarks: list[world.Landmark]  # city by city, the most popular first
    city: np.ndarray  # an index into `cities`, or -1 in some other town
    landmark: np.ndarray  # an index into `landmarks`, or -1 between them
    local: np.ndarray  # the photographer lives in this city
    heavy: np.ndarray  # by one of the few very heavy users


class Sample(NamedTuple):
    photos: Photos
    truth: Truth


def simulate(photos: int = 100_000, seed: int = 0) -> Sample:
    """Exactly `photos` simulated photos, the same for the same seed."""
    if not 1 <= photos <= MOST_PHOTOS:
        raise OptionError(f"The sample can have 1 to {MOST_PHOTOS:,} photos, not {photos:,}.")
    check_fits(f"Simulating {photos:,} photos", photos * BYTES_PER_PHOTO)
    rng = np.random.default_rng(seed)
    cities = world.cities()[: max(4, photos // PHOTOS_PER_CITY)]
    landmarks = [landmark for city in cities for landmark in city.landmarks]
    outings = plan_outings(rng, cities, photos // PHOTOS_PER_PERSON + 80, towns=len(cities) == len(world.cities()))
    shots = Shots(*(column[:photos] for column in take_shots(rng, _plan(len(cities)), outings)))

    person, city = outings.photographer[shots.outing], outings.city[shots.outing]
    taken = outings.start[shots.outing] + shots.seconds.astype(int)
    lat, lon = world.degrees(shots.position, outings.origin[shots.outing])
    scenes = Scenes(person, shots.outing, city, shots.landmark, shots.street, taken, lat < 0)
    images = write_refs(rng, [landmark.picture for landmark in landmarks], shots.landmark, shots.view, taken)
    people = _numbered("simulated-", person[-1] + 1)
    columns = {
        "id": _numbered("s", photos),
        "lat": lat.round(6),
        "lon": wrap_lon(lon).round(6),
        "photographer": pa.DictionaryArray.from_arrays(person.astype(np.int32), people),
        "taken": taken,
        "title": write_titles(rng, cities, scenes),
        "tags": write_tags(rng, cities, scenes),
        "image": images,
        "author": _repeated("Simulated picture", images.is_valid()),
        "licence": _repeated("drawn by Mapmaker", images.is_valid()),
        "source": _repeated("sample", pa.repeat(True, photos)),
    }
    names = [city.name for city in cities]
    truth = Truth(names, landmarks, city, shots.landmark, outings.local[shots.outing], outings.heavy[shots.outing])
    return Sample(Photos(columns, [Report("the sample", "simulated", photos)]), truth)


@lru_cache(maxsize=4)
def _plan(city_count: int) -> Plan:
    return Plan(world.cities()[:city_count])


def _numbered(prefix: str, count: int) -> pa.Array:
    numbers = pa.array(np.arange(1, count + 1)).cast(TEXT)
    return pc.binary_join_element_wise(pa.scalar(prefix, TEXT), numbers, pa.scalar("", TEXT))


def _repeated(text: str, where: pa.Array) -> pa.Array:
    codes = pc.if_else(where, pa.scalar(0, pa.int32()), pa.scalar(None, pa.int32()))
    return pa.DictionaryArray.from_arrays(codes, pa.array([text], TEXT))
