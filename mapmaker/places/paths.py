"""Temporal paths: each photographer's consecutive photos, and the runs of places that they pass through."""

from typing import NamedTuple

import numpy as np

from mapmaker.geo import EARTH_RADIUS_M, great_circle_m, unit_vectors
from mapmaker.photos import Photos
from mapmaker.places.level import Level
from mapmaker.workers import in_ranges

MAX_GAP_S = 30 * 60
MAX_SPEED_M_S = 200 / 3.6
POSITION_ERROR_M = 100.0  # two photos may seem this far apart in no time at all
FRINGE_RADII, FRINGE_VOTES = 3.5, 3  # a place this near to one with so many times its votes is that one's fringe
CROWD_JUMPS = 0.1  # photos by nobody known that jump about in more of their steps than this are not one person's
JUMP_M = 300.0  # a step this long, undone by the very next one, is a jump between two people


class Trips(NamedTuple):
    """Photos by photographer and then by time. `linked[i]`: a path leads from photo `i - 1` to photo `i`."""

    rows: np.ndarray
    person: np.ndarray
    seconds: np.ndarray
    linked: np.ndarray
    is_crowd: bool  # the photos by nobody known are several people's, so they make no path


class Runs(NamedTuple):
    """Runs of places, the one that most photographers took first. `places` has the shape (runs, length)."""

    places: np.ndarray
    photographers: np.ndarray
    trips: np.ndarray  # how often it was taken, by anyone
    minutes: np.ndarray  # median, from the last photo at the first place to the first photo at the last


def find_trips(photos: Photos, usable: np.ndarray) -> Trips:
    """Link the `usable` photos that have a position and a time of day. Those by nobody known are one person's."""
    rows = np.flatnonzero(usable & photos.located & photos.timed)
    person, seconds = photos.photographer[rows], photos.taken[rows].view(np.int64)
    order = _in_order(person, seconds, photos.lat[rows], photos.lon[rows])
    rows, person, seconds = rows[order], person[order], seconds[order]
    gap_s = np.diff(seconds, prepend=0)
    linked = (np.diff(person, prepend=-2) == 0) & (gap_s <= MAX_GAP_S)
    steps = np.flatnonzero(linked)

    def drop_impossible(start: int, stop: int) -> None:
        step = steps[start:stop]
        before, after = rows[step - 1], rows[step]
        length_m = great_circle_m(photos.lat[before], photos.lon[before], photos.lat[after], photos.lon[after])
        linked[step] = length_m <= POSITION_ERROR_M + MAX_SPEED_M_S * gap_s[step]

    in_ranges(drop_impossible, len(steps))
    unknown = steps[person[steps] < 0]
    jumps = ~linked[unknown] | _is_undone(photos, rows, unknown)
    if is_crowd := bool(jumps.sum() > max(10, CROWD_JUMPS * len(unknown))):
        linked[unknown] = False
    return Trips(rows, person, seconds, linked, is_crowd)


def segments(photos: Photos, trips: Trips) -> np.ndarray:
    """Rows of lat0, lon0, lat1, lon1 for each step that moves, sorted by position so that they tell no one's day."""
    step = np.flatnonzero(trips.linked)
    before, after = trips.rows[step - 1], trips.rows[step]
    ends = np.column_stack([photos.lat[before], photos.lon[before], photos.lat[after], photos.lon[after]])
    ends = ends[(ends[:, 0] != ends[:, 2]) | (ends[:, 1] != ends[:, 3])]
    return ends[np.lexsort(ends.T[::-1])]


def choose_stops(level: Level, city: np.ndarray, most: int) -> np.ndarray:
    """Which places are landmarks: each city's `most` best, but for those that are the fringe of a much better one.

    If every spot on the way were a stop, no flow would get further than the next street corner.
    """
    stops, by_city = np.zeros(len(level), bool), np.argsort(city, kind="stable")
    for rows in np.split(by_city, np.flatnonzero(np.diff(city[by_city])) + 1):
        rows = rows[: 4 * most]
        at, votes = unit_vectors(level.lat[rows], level.lon[rows]), level.votes[rows]
        near = at @ at.T > np.cos(FRINGE_RADII * level.radius_m / EARTH_RADIUS_M)
        is_fringe = (near & (votes >= FRINGE_VOTES * votes[:, None])).any(axis=1)
        stops[rows[~is_fringe][:most]] = True
    return stops


def count_runs(trips: Trips, labels: np.ndarray, length: int) -> Runs:
    """Count the runs of `length` different places that follow each other in a trip. `labels`: a photo's place, or -1.

    Photos taken between places carry a trip on, but are no stop.
    """
    at_place = np.flatnonzero(labels[trips.rows] >= 0)
    place, trip = labels[trips.rows[at_place]], np.cumsum(~trips.linked)[at_place]
    arrives = np.flatnonzero((np.diff(place, prepend=-1) != 0) | (np.diff(trip, prepend=-1) != 0))
    leaves = np.append(arrives[1:], len(place)) - 1

    first = np.arange(len(arrives) - length + 1)
    first = first[trip[arrives[first]] == trip[arrives[first + length - 1]]]
    runs = place[arrives[first[:, None] + np.arange(length)]]
    different = (np.diff(np.sort(runs), axis=1) != 0).all(axis=1)
    runs, first = runs[different], first[different]
    start, end = at_place[leaves[first]], at_place[arrives[first + length - 1]]

    # The sort is stable, so within a run each photographer's trips stay together.
    order = np.lexsort(runs.T[::-1])
    runs, person, took_s = runs[order], trips.person[start][order], (trips.seconds[end] - trips.seconds[start])[order]
    is_new = (np.diff(runs, axis=0, prepend=-1) != 0).any(axis=1)
    starts, run = np.flatnonzero(is_new), np.cumsum(is_new) - 1
    counts = np.bincount(run)
    people = np.bincount(run[is_new | (np.diff(person, prepend=-2) != 0)])
    took_s = took_s[np.lexsort((took_s, run))]
    minutes = (took_s[starts + (counts - 1) // 2] + took_s[starts + counts // 2]) / 120
    best = np.lexsort((-counts, -people))
    return Runs(runs[starts][best], people[best], counts[best], minutes[best])


def _is_undone(photos: Photos, rows: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Which steps go far, only for the next photo to be back near their start."""
    start, end, then = ((photos.lat[at], photos.lon[at]) for at in rows.take(steps + np.c_[-1:2], mode="clip"))
    length_m = great_circle_m(*start, *end)
    return (length_m > JUMP_M) & (great_circle_m(*start, *then) < length_m / 3)


def _in_order(person: np.ndarray, seconds: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """By person and time, and by position within a second, so that the order of the rows does not matter."""
    since = seconds - seconds.min(initial=0)
    keys = person * (since.max(initial=0) + 1) + since
    order = np.argsort(keys)
    same = np.diff(keys[order]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.insert(same, 0, False))
    rows = order[tied]
    order[tied] = rows[np.lexsort((lon[rows], lat[rows], keys[rows]))]
    return order
