"""The bundled gazetteer: the world's towns, from GeoNames, with their other names and their regions."""

from functools import cache, lru_cache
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


class Region(NamedTuple):
    """A state or province. The names in `aliases` and `continents` are folded."""

    province: str
    country: str
    aliases: frozenset[str]
    continents: frozenset[str]


class Town(NamedTuple):
    name: str
    lat: float
    lon: float
    population: int
    aliases: frozenset[str]
    region: Region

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


@cache
def towns() -> Towns:
    lat, lon, population = (np.from_dlpack(_table("towns")[name]) for name in ("millilat", "millilon", "population"))
    return Towns(lat / 1000, lon / 1000, population.astype(float))


@lru_cache(20_000)
def town(index: int) -> Town:
    table, (lat, lon, population) = _table("towns"), towns()
    name, aliases, region = (table[column][index].as_py() for column in ("name", "aliases", "region"))
    return Town(name, float(lat[index]), float(lon[index]), int(population[index]), _split(aliases), _region(region))


def towns_called(name: str) -> list[Town]:
    """The towns that go by this name in any language, largest first."""
    rows = pc.indices_nonzero(pc.match_substring(_table("towns")["aliases"], f"|{fold(name)}|")).to_pylist()
    return sorted(map(town, rows), key=lambda found: -found.population)


def towns_of_region(name: str) -> np.ndarray:
    """The indices of the towns of the country of this name, else of the states or provinces."""
    regions, wanted = _table("regions"), f"|{fold(name)}|"
    for column in ("country_aliases", "aliases"):
        matches = np.array([wanted in aliases for aliases in regions[column].dictionary.to_pylist()])
        if matches.any():
            of_town = np.from_dlpack(_table("towns")["region"])
            return np.flatnonzero(matches[np.from_dlpack(regions[column].indices)][of_town])
    return np.empty(0, np.int64)


@cache
def _region(index: int) -> Region:
    table = _table("regions")
    row = {name: table[name][index].as_py() for name in table.schema.names}
    aliases = _split(row["aliases"] + row["country_aliases"])
    return Region(row["province"], row["country"], aliases, _continents(row["continents"]))


def _split(aliases: str) -> frozenset[str]:
    return frozenset(aliases.split("|")) - {""}


_continents = cache(_split)
