"""A place's year and day: in which months and at which hours it is photographed."""

from typing import NamedTuple

import numpy as np

from mapmaker.photos import Photos


class Rhythm(NamedTuple):
    """Visits by month and by hour. A visit is one photographer on one day, so that a burst counts once."""

    year: np.ndarray  # 12 counts, from January
    day: np.ndarray  # 24 counts, from midnight; a visit counts in each hour that it has a photo in


def rhythm(photos: Photos) -> Rhythm:
    dated = ~np.isnat(photos.taken)
    if not dated.any():
        return Rhythm(np.zeros(12, int), np.zeros(24, int))
    hour = photos.taken[dated].astype(np.int64) // 3600
    first = hour.min() // 24 * 24
    span = (hour.max() - first) // 24 * 24 + 24
    keys = (photos.photographer[dated].astype(np.int64) + 1) * span + hour - first
    days = (_distinct(keys // 24) * 24 % span + first).astype("datetime64[h]")
    hours = _distinct(keys[photos.timed[dated]]) % 24
    return Rhythm(np.bincount(calendar_months(days) % 12, minlength=12), np.bincount(hours, minlength=24))


def _distinct(keys: np.ndarray) -> np.ndarray:
    """`np.unique` hashes, which on millions of distinct keys is many times slower than this."""
    ordered = np.sort(keys)
    return ordered[np.diff(ordered, prepend=-1) != 0]


def calendar_months(times: np.ndarray) -> np.ndarray:
    """Months since January 1970, of times that are all known."""
    days = times.astype("datetime64[D]").view(np.int64)
    # The calendar is slow, so it is worked out once for each day and not for each photo.
    first = days.min()
    every_day = np.arange(first, days.max() + 1).astype("datetime64[D]")
    return every_day.astype("datetime64[M]").view(np.int64)[days - first]


def months_of(photos: Photos) -> np.ndarray:
    """Each photo's month, 1 to 12, or -1 without a date. Some photo must have one."""
    months = np.full(len(photos), -1, np.int8)
    dated = ~np.isnat(photos.taken)
    months[dated] = calendar_months(photos.taken[dated]) % 12 + 1
    return months


def hours_of(photos: Photos) -> np.ndarray:
    """Each photo's hour, 0 to 23, or -1 without a time of day."""
    return np.where(photos.timed, photos.taken.view(np.int64) // 3600 % 24, -1)
