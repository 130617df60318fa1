"""Which towns a place lies in or near, and how to say where it is from one."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Protocol

import numpy as np
from numba import njit

from mapmaker.geo import METRES_PER_DEGREE, format_length, great_circle_m
from mapmaker.photos import Photos
from mapmaker.places.naming.tally import Sample, best_of_groups, tally
from mapmaker.sources import gazetteer

TOWNS = 6
RIVAL_CELLS = 5
NEAR_DEGREES, FAR_DEGREES = 0.5, 4.0  # of latitude; the far search is for places with no town near
_POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")


class Located(Protocol):
    @property
    def lat(self) -> float: ...

    @property
    def lon(self) -> float: ...


def hearts(photos: Photos, sample: Sample, cell_m: float, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """The (lat, lon) of each place's busiest spot: the centre of a wide disc may lie in the fields between towns."""
    at = np.stack([photos.lat[sample.rows], photos.lon[sample.rows]])
    row, column = np.floor(at * METRES_PER_DEGREE / cell_m).astype(np.int64)
    keys = ((row << 32) + column).view(np.uint64)
    cells = tally(sample.offsets, keys, sample.voter)
    middles = np.stack([np.bincount(cells.entries, axis) for axis in at]) / np.bincount(cells.entries)
    # Among a few voters the busiest cell is chance: lying near the middle, or in a large town, is worth a voter or two.
    gaps = great_circle_m(middles[0], middles[1], lat[cells.group], lon[cells.group]) / (10 * cell_m)
    score, tie = cells.owners + np.maximum(2 - 2 * gaps, 0), keys[cells.first]
    few = best_of_groups(cells.group, score, tie, RIVAL_CELLS)
    pulls = _pulls(middles[0, few], middles[1, few], cell_m)[1][:, 0]
    best = few[best_of_groups(cells.group[few], score[few] + np.log10(1 + pulls), tie[few], 1)]
    found = np.stack([lat, lon])
    found[:, cells.group[best]] = middles[:, best]
    return found


def nearby_towns(lat: np.ndarray, lon: np.ndarray, soft_m: float) -> list[list[int]]:
    """For each position, the towns that pull hardest, by weight / (distance + `soft_m`)³."""
    return [[town for town in towns if town >= 0] for towns in _pulls(lat, lon, soft_m)[0].tolist()]


def _pulls(lat: np.ndarray, lon: np.ndarray, soft_m: float) -> tuple[np.ndarray, np.ndarray]:
    found, pulls = np.full((len(lat), TOWNS), -1), np.zeros((len(lat), TOWNS))
    towns, soft = gazetteer.towns(), soft_m / METRES_PER_DEGREE
    _pull(np.array(lat, float), np.array(lon, float), soft, _cells(), towns.lat, towns.lon, towns.weight, found, pulls)
    return found, pulls


def offset_m(from_lat: float, from_lon: float, lat: float, lon: float) -> tuple[float, float]:
    """Metres east and north, on a map that is flat between the two points."""
    east = ((lon - from_lon + 180) % 360 - 180) * math.cos(math.radians((lat + from_lat) / 2))
    return east * METRES_PER_DEGREE, (lat - from_lat) * METRES_PER_DEGREE


def distance_m(one: Located, other: Located) -> float:
    return math.hypot(*offset_m(one.lat, one.lon, other.lat, other.lon))


def bearings(origin: Located, place: Located) -> Iterator[str]:
    """Where a place is, ever more exactly: "400 m NE", "430 m NNE", "428 m NNE"."""
    east_m, north_m = offset_m(origin.lat, origin.lon, place.lat, place.lon)
    turn, metres = math.atan2(east_m, north_m) / math.tau, max(math.hypot(east_m, north_m), 1)
    for digits, points in ((1, 8), (2, 8), (2, 16), (3, 16)):
        length = float(f"{metres:.{max(digits, 1 + (metres >= 950))}g}")
        yield f"{format_length(length)} {_POINTS[round(turn * points) % points * 16 // points]}"


def coordinates(lat: float, lon: float, decimals: int) -> str:
    return f"{abs(lat):.{decimals}f}°{'S' if lat < 0 else 'N'} {abs(lon):.{decimals}f}°{'W' if lon < 0 else 'E'}"


@cache
def _cells() -> np.ndarray:
    """Where the towns of each square degree start."""
    lat, lon, *_ = gazetteer.towns()
    cell = (np.floor(lat).astype(int) + 90) * 360 + np.minimum(np.floor(lon).astype(int) + 180, 359)
    return np.r_[0, np.cumsum(np.bincount(cell, minlength=180 * 360))]


@njit(nogil=True, cache=True)
def _pull(
    lat: np.ndarray,
    lon: np.ndarray,
    soft: float,
    cells: np.ndarray,
    town_lat: np.ndarray,
    town_lon: np.ndarray,
    weight: np.ndarray,
    found: np.ndarray,
    pulls: np.ndarray,
) -> None:
    for place in range(len(lat)):
        shrink = math.cos(math.radians(lat[place]))
        for reach in (NEAR_DEGREES, FAR_DEGREES):
            if found[place, 0] >= 0:
                break
            wide = min(reach / shrink, 179.0)
            for row in range(max(int(lat[place] + 90 - reach), 0), min(int(lat[place] + 90 + reach), 179) + 1):
                for column in range(int(lon[place] + 540 - wide), int(lon[place] + 540 + wide) + 1):
                    cell = row * 360 + column % 360
                    for town in range(cells[cell], cells[cell + 1]):
                        east = abs(town_lon[town] - lon[place])
                        east, north = min(east, 360 - east) * shrink, town_lat[town] - lat[place]
                        gap = math.sqrt(east * east + north * north)
                        pull, slot = weight[town] / (gap + soft) ** 3, TOWNS
                        while gap <= reach and slot and pull > pulls[place, slot - 1]:
                            slot -= 1
                            if slot + 1 < TOWNS:
                                found[place, slot + 1], pulls[place, slot + 1] = found[place, slot], pulls[place, slot]
                            found[place, slot], pulls[place, slot] = town, pull
