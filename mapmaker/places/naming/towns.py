"""Which towns a place lies in or near, and how to say where it is from one."""

import math
from functools import cache

import numpy as np
from numba import njit

from mapmaker.geo import METRES_PER_DEGREE, format_length
from mapmaker.photos import Photos
from mapmaker.places.naming.tally import Sample, best_of_groups, tally
from mapmaker.sources import gazetteer

TOWNS = 6
NEAR_DEGREES, FAR_DEGREES = 0.5, 4.0  # of latitude; the far search is for places with no town near
_POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")


def hearts(photos: Photos, sample: Sample, cell_m: float, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """The (lat, lon) of each place's busiest spot: the centre of a wide disc may lie in the fields between towns."""
    at = np.stack([photos.lat[sample.rows], photos.lon[sample.rows]])
    row, column = np.floor(at * METRES_PER_DEGREE / cell_m).astype(np.int64)
    keys = ((row << 32) + column).view(np.uint64)
    cells = tally(sample.offsets, keys, sample.voter)
    best = best_of_groups(cells.group, cells.owners, keys[cells.first], 1)
    found = np.stack([lat, lon])
    for axis in (0, 1):
        found[axis, cells.group[best]] = (np.bincount(cells.entries, at[axis]) / np.bincount(cells.entries))[best]
    return found


def nearby_towns(lat: np.ndarray, lon: np.ndarray, soft_m: float) -> list[list[int]]:
    """For each position, the towns that pull hardest, by inhabitants / (distance + `soft_m`)³."""
    found, pulls = np.full((len(lat), TOWNS), -1), np.zeros((len(lat), TOWNS))
    _pull(
        np.array(lat, float),
        np.array(lon, float),
        soft_m / METRES_PER_DEGREE,
        _cells(),
        *gazetteer.towns(),
        found,
        pulls,
    )
    return [[town for town in towns if town >= 0] for towns in found.tolist()]


def offset_m(from_lat: float, from_lon: float, lat: float, lon: float) -> tuple[float, float]:
    """Metres east and north, on a map that is flat between the two points."""
    east = ((lon - from_lon + 180) % 360 - 180) * math.cos(math.radians((lat + from_lat) / 2))
    return east * METRES_PER_DEGREE, (lat - from_lat) * METRES_PER_DEGREE


def bearings(east_m: float, north_m: float) -> tuple[str, str]:
    """Such as "400 m NE", and more exactly "430 m NNE"."""
    turn, metres = math.atan2(east_m, north_m) / math.tau, math.hypot(east_m, north_m)
    rough = float(f"{metres:.1g}" if metres < 9_500 else f"{metres:.2g}")
    exact = float(f"{metres:.2g}" if metres < 9_500 else f"{metres:.3g}")
    return (
        f"{format_length(rough)} {_POINTS[round(turn * 8) % 8 * 2]}",
        f"{format_length(exact)} {_POINTS[round(turn * 16) % 16]}",
    )


def coordinates(lat: float, lon: float, decimals: int) -> str:
    return f"{abs(lat):.{decimals}f}°{'S' if lat < 0 else 'N'} {abs(lon):.{decimals}f}°{'W' if lon < 0 else 'E'}"


@cache
def _cells() -> np.ndarray:
    """Where the towns of each square degree start."""
    lat, lon, _ = gazetteer.towns()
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
    population: np.ndarray,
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
                        pull, slot = max(population[town], 500.0) / (gap + soft) ** 3, TOWNS
                        while gap <= reach and slot and pull > pulls[place, slot - 1]:
                            slot -= 1
                            if slot + 1 < TOWNS:
                                found[place, slot + 1], pulls[place, slot + 1] = found[place, slot], pulls[place, slot]
                            found[place, slot], pulls[place, slot] = town, pull
