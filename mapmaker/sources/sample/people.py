"""Who goes out with a camera, in which city, and when."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker.sources import gazetteer
from mapmaker.sources.sample.chance import expand, running_total
from mapmaker.sources.sample.world import City

FIRST_YEAR, YEARS = 2012, 8
LOCAL_SHARE = 0.18
TOWN_STAYS = 1.1  # for each visitor
HEAVY_USERS = (0.012, 0.008, 0.006, 0.005)  # each one's outings, for each photographer of the collection
HIGH_SEASON = np.array([4, 4, 6, 9, 10, 12, 15, 15, 11, 8, 5, 7])  # of visitors, north of the tropics


class Outings(NamedTuple):
    """One photographer's day out in one city, sorted by photographer. The heavy users come first."""

    photographer: np.ndarray
    city: np.ndarray  # or -1 in a town
    origin: np.ndarray  # lon + lat·i of the city's plan, or of the town
    local: np.ndarray
    heavy: np.ndarray
    start: np.ndarray  # datetime64[s]


def plan_outings(rng: np.random.Generator, cities: Sequence[City], photographers: int, *, towns: bool) -> Outings:
    """With `towns`, visitors also stop in towns all over the world, which is what lights up the continents."""
    heavy = len(HEAVY_USERS) if photographers >= 250 else 0  # they would swamp a tiny sample
    local = rng.random(photographers) < LOCAL_SHARE
    local[:heavy] = True
    city_stays = np.where(local, 1, rng.geometric(0.62, photographers))
    person, nth = expand(city_stays + rng.poisson(TOWN_STAYS * towns * ~local))  # a row for each stay
    popularity = np.array([city.popularity for city in cities])
    city = rng.choice(len(cities), len(person), p=popularity / popularity.sum())
    city[:heavy] = np.arange(heavy) % len(cities)
    origin = np.array([city.origin for city in cities])[city]
    if towns:
        away, known = nth >= city_stays[person], gazetteer.towns()
        appeal = known.weight**0.6
        town = rng.choice(len(appeal), away.sum(), p=appeal / appeal.sum())
        city[away], origin[away] = -1, known.lon[town] + 1j * known.lat[town]

    days = np.where(local[person], 2 + rng.geometric(0.65, len(person)), rng.geometric(0.85, len(person)))
    days[:heavy] += np.round(np.array(HEAVY_USERS[:heavy]) * photographers).astype(int)
    stay, day = expand(days)
    is_local = local[person][stay]

    month = rng.choice(12, len(person), p=HIGH_SEASON / HIGH_SEASON.sum())
    month = np.where(origin.imag < 26, (month + 6) % 12, month)  # the southern summer, the tropics' dry winter
    arrival = np.datetime64(str(FIRST_YEAR), "M") + 12 * rng.integers(YEARS, size=len(person)) + month
    arrival = arrival.astype("datetime64[D]") + rng.integers(28, size=len(person))
    # A local's outings are over a month apart, and wrap round to the first year.
    since = running_total(rng.integers(32, 400, len(stay)), day) + rng.integers(365 * YEARS, size=len(person))[stay]
    date = np.where(is_local, np.datetime64(str(FIRST_YEAR), "D") + since % (365 * YEARS), arrival[stay] + day)

    evening = rng.random(len(stay)) < np.where(is_local, 0.36, 0.2)
    hour = np.where(evening, rng.normal(18.8, 1.5, len(stay)), rng.normal(12, 2.3, len(stay)))
    start = date.astype("datetime64[s]") + (np.clip(hour, 5, 23) * 3600).astype(int)
    return Outings(person[stay], city[stay], origin[stay], is_local, person[stay] < heavy, start)
