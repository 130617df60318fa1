"""The real cities, landmarks and streets that the simulated photographers visit."""

import csv
import math
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from mapmaker.geo import METRES_PER_DEGREE
from mapmaker.settings import bundled


class Landmark(NamedTuple):
    city: str
    name: str
    lat: float
    lon: float
    alias: str
    picture: str  # the name of its drawing, or ""
    best_hour: float  # when most people try to be there, or NaN


class Street(NamedTuple):
    name: str
    waterside: bool  # no lanes branch off it
    lat: np.ndarray
    lon: np.ndarray


@dataclass
class City:
    name: str
    country: str
    popularity: float
    alias: str
    grid_bearing: float | None  # degrees east of north, where the streets form a grid
    landmarks: list[Landmark] = field(default_factory=list)  # the most popular first
    streets: list[Street] = field(default_factory=list)

    @property
    def origin(self) -> complex:
        """The top landmark as lon + lat·i: where the city's plan has its zero."""
        return complex(self.landmarks[0].lon, self.landmarks[0].lat)

    def metres(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """Positions on the city's plan, as east + north·i."""
        east = (lon - self.origin.real) * math.cos(math.radians(self.origin.imag))
        return (east + 1j * (lat - self.origin.imag)) * METRES_PER_DEGREE


def degrees(metres: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The latitudes and longitudes of positions on the plans with these origins."""
    offset = metres / METRES_PER_DEGREE
    return origin.imag + offset.imag, origin.real + offset.real / np.cos(np.radians(origin.imag))


@cache
def cities() -> tuple[City, ...]:
    """The most popular first."""
    found = {}
    for row in _rows("cities.csv"):
        bearing = float(row["grid_bearing"]) if row["grid_bearing"] else None
        found[row["name"]] = City(row["name"], row["country"], float(row["popularity"]), row["alias"], bearing)
    for row in _rows("landmarks.csv"):
        lat, lon, hour = (float(row[name] or "nan") for name in ("lat", "lon", "best_hour"))
        landmark = Landmark(row["city"], row["name"], lat, lon, row["alias"], row["picture"], hour)
        found[row["city"]].landmarks.append(landmark)
    for row in _rows("streets.csv"):
        points = np.array(row["points"].split(), float)
        found[row["city"]].streets.append(Street(row["name"], row["waterside"] == "1", points[::2], points[1::2]))
    return tuple(found.values())


def _rows(name: str) -> list[dict[str, str]]:
    with bundled("data", "sample", name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
