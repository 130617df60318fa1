"""The merge rule. Rows are one photo only when they repeat an id within a table, or one service's id anywhere.

Rows that merely share an image or a position stay separate photos. Identical files are the folder reader's to find.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import COLUMNS, TEXT, Photos
from mapmaker.sources.tables import values
from mapmaker.sources.tables.hashing import first_equal
from mapmaker.sources.tables.joining import concat


def drop_repeats(columns: dict[str, pa.Array], sizes: Sequence[int]) -> int:
    """Keep the first row of each photo of one source, whose shards have these sizes. Returns how many rows went.

    Shards may each number their rows from 1, so between shards the position must agree too.
    """
    rows, firsts = first_equal(columns["id"])
    if not len(rows):
        return 0
    shard = np.searchsorted(np.cumsum(sizes), rows, "right")
    service, lat, lon = _keys(columns, rows, "service", "lat", "lon")
    repeated = _repeats(firsts, shard) | _repeats(firsts, lat, lon) & ~np.isnan(lat)
    repeated |= _repeats(firsts, service) & (service >= 0)
    _keep_first(columns, rows, firsts, repeated)
    return int(repeated.sum())


def merged(parts: Sequence[Photos]) -> Photos:
    """Several sources as one collection with distinct ids. Each report counts the photos that its source added."""
    photos = concat(parts)
    columns = dict(photos.columns) | {"id": photos.column("id")}
    rows, firsts = first_equal(columns["id"])
    if not len(rows):
        return photos
    part = np.searchsorted(np.cumsum([len(part) for part in parts]), rows, "right")
    service, source, lat, lon = _keys(columns, rows, "service", "source", "lat", "lon")
    # The second case is an atlas beside the very file that it was built from.
    stored = values.matches(photos.column("source").take(rows).cast(TEXT), r"[/\\]")
    repeated = _repeats(firsts, service) & (service >= 0) | _repeats(firsts, source, lat, lon) & stored
    _keep_first(columns, rows, firsts, repeated)
    reports = []
    for each, count in zip(parts, np.bincount(part[repeated], minlength=len(parts)).tolist(), strict=True):
        reports += each.reports
        if count and each.reports:
            last = reports[-1]
            reports[-1] = replace(last, photos=max(0, last.photos - count), skipped=last.skipped.copy())
            reports[-1].skipped["photos that an earlier source has"] += count
    return Photos(columns, reports)


def _keys(columns: dict[str, pa.Array], rows: np.ndarray, *names: str) -> list[np.ndarray]:
    few = Photos({name: columns[name].take(rows) for name in ("id", *names) if name in columns})
    return [few.numbers(name) if COLUMNS[name] == pa.float64() else few.codes(name) for name in names]


def _repeats(*keys: np.ndarray) -> np.ndarray:
    """Which rows have the same keys as an earlier row."""
    keys = tuple(np.nan_to_num(key, nan=np.inf) for key in keys)
    order = np.lexsort(keys)
    repeated = np.zeros(len(order), bool)
    repeated[order[1:]] = np.all([key[order[1:]] == key[order[:-1]] for key in keys], axis=0)
    return repeated


def _keep_first(columns: dict[str, pa.Array], rows: np.ndarray, firsts: np.ndarray, repeated: np.ndarray) -> None:
    """Drop the repeated rows, a column at a time, and tell apart the different photos that share an id."""
    clashing = np.zeros(len(columns["id"]), bool)
    clashing[rows[~repeated & (rows != firsts)]] = True
    if clashing.any():
        renamed = values.joined(columns["id"].filter(clashing), "~", pa.array(np.flatnonzero(clashing) + 1))
        columns["id"] = pc.replace_with_mask(columns["id"], pa.array(clashing), renamed)
    if repeated.any():
        keep = np.ones(len(clashing), bool)
        keep[rows[repeated]] = False
        for name in columns:
            columns[name] = columns[name].filter(keep)
