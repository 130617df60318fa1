"""The ranked places of one radius, as columns and without names."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapmaker import geo
from mapmaker.photos import Photos
from mapmaker.places import grid
from mapmaker.places.mean_shift import mean_shift
from mapmaker.places.members import count_distinct
from mapmaker.places.place import place_id
from mapmaker.places.voters import Voter, least_radius_m

OCTAVE = math.sqrt(10)  # radii within this factor of a scale belong to it


@dataclass(frozen=True)
class Level:
    """Places, best first."""

    radius_m: float
    lat: np.ndarray
    lon: np.ndarray
    votes: np.ndarray
    photographers: np.ndarray
    photos: np.ndarray

    def __len__(self) -> int:
        return len(self.lat)

    @cached_property
    def _points(self) -> np.ndarray:
        return grid.to_points(self.lat, self.lon)

    def nearest(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """For each position, the row of the nearest place within the radius, or -1."""
        rows = np.arange(len(self))
        if 0 < len(lat) < len(self) // 10:  # spare a few positions the sorting of a million places
            reach = 1.001 * self.radius_m / geo.METRES_PER_DEGREE
            rows = np.flatnonzero((self.lat >= np.min(lat) - reach) & (self.lat <= np.max(lat) + reach))
        found = grid.nearest_within(self._points[rows], grid.to_points(lat, lon), grid.reach_of(self.radius_m))
        return np.append(rows, -1)[found]

    def row_at(self, lat: float, lon: float) -> int:
        return int(self.nearest(np.array([lat]), np.array([lon]))[0])

    def ids(self, rows: np.ndarray) -> list[str | None]:
        return [place_id(self.radius_m, self.lat[row], self.lon[row]) if row >= 0 else None for row in rows.tolist()]


def find_level(
    photos: Photos, voters: np.ndarray, radius_m: float, *, voter: Voter, least_votes: int, precise_only: bool
) -> tuple[Level, np.ndarray]:
    """The places with enough votes, and each photo's row among them or -1."""
    lat = np.where(least_radius_m(photos) > radius_m, np.nan, photos.lat) if precise_only else photos.lat
    weights = np.nan_to_num(photos.numbers("weight"), nan=1).clip(1, 1e6) if photos.has("weight") else None
    peaks = mean_shift(lat, photos.lon, radius_m, None if voter == "photo" else voters, weights=weights)

    # Weights estimate the votes that a sample missed; the floor is on the votes that were seen.
    seen = peaks.votes if weights is None else count_distinct(peaks.labels, len(peaks.lat), voters)
    counts = np.bincount(peaks.labels + 1, minlength=len(peaks.lat) + 1)[1:]
    listed = np.flatnonzero(seen >= least_votes)
    listed = listed[np.lexsort((-counts[listed], -peaks.votes[listed]))]
    row_of = np.full(len(peaks.lat) + 1, -1, np.int32)
    row_of[listed] = np.arange(len(listed))
    labels = row_of[peaks.labels]
    if voter == "photographer" and not photos.column("photographer").null_count:
        people = seen[listed]
    else:
        people = count_distinct(labels, len(listed), photos.photographer)
    return Level(radius_m, peaks.lat[listed], peaks.lon[listed], peaks.votes[listed], people, counts[listed]), labels


def same_scale(radius_m: float, other_m: float) -> bool:
    return 1 / 3.5 < radius_m / other_m < 3.5  # the bandwidth slider goes from 0.3x to 3x


def scales_above(radius_m: float) -> list[float]:
    """The scales that hold places of this radius, the city's first."""
    return [scale for scale in geo.SCALES_M if scale > radius_m * OCTAVE * 1.06]
