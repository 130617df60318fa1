"""Positions, distances and boxes on the sphere."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mapmaker.errors import OptionError

EARTH_RADIUS_M = 6_371_008.8
METRES_PER_DEGREE = EARTH_RADIUS_M * math.pi / 180
MIN_RADIUS_M, MAX_RADIUS_M = 10.0, 1_000_000.0
SCALES_M = (100_000.0, 10_000.0, 1_000.0, 100.0)
CITY_M, LANDMARK_M = SCALES_M[0], SCALES_M[-1]


def parse_radius(radius: str | float) -> float:
    """Metres from "100m", "1.5 km" or a number of metres."""
    match = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*(m|km)?", str(radius).strip().lower())
    if not match:
        raise OptionError(f"The radius {radius!r} is not a length: write it like 100m or 1.5km.")
    metres = float(match[1]) * (1000 if match[2] == "km" else 1)
    if not MIN_RADIUS_M <= metres <= MAX_RADIUS_M:
        raise OptionError(f"The radius must be between 10m and 1000km, not {radius}.")
    return round(metres, 3)


def format_length(metres: float) -> str:
    return f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, of shape (..., 3)."""
    phi, lam = np.radians(np.asarray(lat, float)), np.radians(np.asarray(lon, float))
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def lat_lon(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions that vectors of any length point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def chord(distance_m: float) -> float:
    """The straight distance between unit vectors that lie `distance_m` apart on the ground."""
    return 2 * math.sin(min(distance_m / EARTH_RADIUS_M, math.pi) / 2)


def great_circle_m(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> np.ndarray:
    gap = np.linalg.norm(unit_vectors(lat1, lon1) - unit_vectors(lat2, lon2), axis=-1)
    return 2 * EARTH_RADIUS_M * np.arcsin(np.minimum(gap / 2, 1))


def wrap_lon(lon: ArrayLike) -> np.ndarray:
    return (np.asarray(lon) + 180) % 360 - 180


class Box(NamedTuple):
    """Degrees in GeoJSON's order. `west > east` means that the box crosses 180°."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, lat: float, lon: float, radius_m: float) -> "Box":
        """The smallest box that holds a disc."""
        reach = radius_m / METRES_PER_DEGREE
        if abs(lat) + reach >= 90:
            return cls(-180, max(lat - reach, -90), 180, min(lat + reach, 90))
        half = math.degrees(math.asin(math.sin(math.radians(reach)) / math.cos(math.radians(lat))))
        return cls(float(wrap_lon(lon - half)), lat - reach, float(wrap_lon(lon + half)), lat + reach)

    @classmethod
    def of_points(cls, lat: ArrayLike, lon: ArrayLike) -> "Box":
        """The narrowest box that holds the points, across 180° where that is narrower."""
        ordered = np.sort(np.asarray(lon, float))
        widest_gap = int(np.argmax(np.diff(ordered, prepend=ordered[-1] - 360)))
        return cls(float(ordered[widest_gap]), float(np.min(lat)), float(ordered[widest_gap - 1]), float(np.max(lat)))

    @property
    def width(self) -> float:
        """Degrees of longitude."""
        return self.east - self.west + (360 if self.west > self.east else 0)

    def contains(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        after, before = lon >= self.west, lon <= self.east
        return (lat >= self.south) & (lat <= self.north) & (after | before if self.west > self.east else after & before)


WORLD = Box(-180, -90, 180, 90)
