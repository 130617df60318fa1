"""From UTC to the clock time at a position."""

from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

DAY = 86_400


def local_times(utc: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Clock times (datetime64[s]) in the time zone of each position. A time without a position stays UTC."""
    local = np.array(utc, "datetime64[s]")
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    datable = (local > np.datetime64("1000")) & (local < np.datetime64("9000"))
    rows = np.flatnonzero(datable & (np.abs(lat) <= 90) & (np.abs(lon) <= 180))
    if not len(rows):
        return local
    names, zones = zones_at(lat[rows], lon[rows])
    order = np.argsort(zones, kind="stable")
    for name, members in zip(names, np.split(rows[order], np.cumsum(np.bincount(zones))[:-1]), strict=True):
        with suppress(ZoneInfoNotFoundError, ValueError):  # a zone newer than this machine's database
            local[members] += _offsets(ZoneInfo(name), local[members].astype(np.int64)).astype("timedelta64[s]")
    return local


def zones_at(lat: np.ndarray, lon: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Zone names, and each position's index into them. Positions within about 100 m share one look-up."""
    from tzfpy import get_tz

    cells = np.round(lat * 1000).astype(np.int64) * 400_000 + np.round(lon * 1000).astype(np.int64)
    _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
    names: dict[str, int] = {}
    spots = zip(np.round(lon[first], 3).tolist(), np.round(lat[first], 3).tolist(), strict=True)
    zones = np.array([names.setdefault(get_tz(x, y), len(names)) for x, y in spots], np.int16)
    return list(names), zones[cell]


def _offsets(zone: ZoneInfo, seconds: np.ndarray) -> np.ndarray:
    """Looked up once a day, and for each time only on the days when the clocks change."""

    def at(moments: np.ndarray) -> np.ndarray:
        clocks = (datetime.fromtimestamp(moment, zone).replace(tzinfo=UTC) for moment in moments.tolist())
        return np.array([clock.timestamp() for clock in clocks], np.int64) - moments

    days, day = np.unique(seconds // DAY, return_inverse=True)
    morning, night = at(days * DAY), at((days + 1) * DAY)
    offsets, changing = morning[day], (morning != night)[day]
    offsets[changing] = at(seconds[changing])
    return offsets
