"""The bundled gazetteer: the world's towns, from GeoNames, with their other names and their regions."""

from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.settings import bundled
from mapmaker.sources.folding import fold


class Towns(NamedTuple):
    """Columns of all towns, in rows of one degree from south to north, each from west to east."""

    lat: np.ndarray
    lon: np.ndarray
    population: np.ndarray
    weight: np.ndarray  # inhabitants, and more for a famous town: one with names in many languages


class Region(NamedTuple):
    """A state or province. `aliases` are its names, its country's and the continents', folded."""

    province: str
    country: str
    aliases: frozenset[str]


class Town(NamedTuple):
    name: str
    lat: float
    lon: float
    population: int
    weight: float
    aliases: str  # its folded names, each between bars
    region: Region

    def is_called(self, folded: str) -> bool:
        return f"|{folded}|" in self.aliases

    @property
    def reach_m(self) -> float:
        """The radius of a disc that holds the inhabitants at about 3,000 to the square kilometre."""
        return 10 * max(self.population, 1000) ** 0.5

    @property
    def full_name(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.name, self.region.province, self.region.country))))


@cache
def _table(name: str) -> pa.RecordBatch:
    with pa.ipc.open_file(bundled("data", "gazetteer", f"{name}.arrow")) as file:
        return file.get_batch(0)


def _numbers(column: pa.Array) -> np.ndarray:
    return np.from_dlpack(column)  # `to_numpy` would import pandas


@cache
def towns() -> Towns:
    columns = ("millilat", "millilon", "population", "name_count")
    lat, lon, population, names = (_numbers(_table("towns")[name]) for name in columns)
    return Towns(lat / 1000, lon / 1000, population, np.maximum(population, 500) * (names + 3.0))


@lru_cache(20_000)
def town(index: int) -> Town:
    name, aliases, region = (_table("towns")[column][index].as_py() for column in ("name", "aliases", "region"))
    lat, lon, population, weight = (column[index].item() for column in towns())
    return Town(name, lat, lon, population, weight, aliases, _region(region))


@cache
def region_names() -> frozenset[str]:
    """The folded names of all states, provinces, countries and continents."""
    columns = (_table("regions")[name].dictionary.to_pylist() for name in ("aliases", "country_aliases"))
    return _split("".join(chain(*columns)))


def towns_called(name: str) -> list[Town]:
    """The towns that go by this name in any language, the weightiest first."""
    rows = pc.indices_nonzero(pc.match_substring(_table("towns")["aliases"], f"|{fold(name)}|")).to_pylist()
    return sorted(map(town, rows), key=lambda found: -found.weight)


def towns_of_region(name: str) -> np.ndarray:
    """The indices of the towns of the country of this name, else of the states or provinces."""
    regions, wanted = _table("regions"), f"|{fold(name)}|"
    for column in ("country_aliases", "aliases"):
        matches = np.array([wanted in aliases for aliases in regions[column].dictionary.to_pylist()])
        if matches.any():
            of_town = _numbers(_table("towns")["region"])
            return np.flatnonzero(matches[_numbers(regions[column].indices)][of_town])
    return np.empty(0, np.int64)


@cache
def _region(index: int) -> Region:
    table = _table("regions")
    row = {name: table[name][index].as_py() for name in table.schema.names}
    aliases = _split(row["aliases"] + row["country_aliases"]) | _continents()
    return Region(row["province"], row["country"], aliases)


@cache
def _continents() -> frozenset[str]:
    return _split(_table("regions")["aliases"][-1].as_py())  # the last row, which no town is in


def _split(aliases: str) -> frozenset[str]:
    return frozenset(aliases.split("|")) - {""}
