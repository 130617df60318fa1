"""Turns the photos found in files into columns, and counts what stayed unknown."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.folders.assembly import Found
from mapmaker.sources.tables.times import local_times

if TYPE_CHECKING:
    from mapmaker.sources.areas import Area

_AS_READ = ("author", "licence", "page", "album", "rating", "views", "accuracy")


def to_photos(found: list[Found], reports: list[Report], within: "Area | None") -> Photos:
    ids = _ids(found)
    said = [photo.fields for photo in found]
    lat, lon = np.array([fields.get("position", (np.nan, np.nan)) for fields in said], float).reshape(-1, 2).T
    clocks = [fields.get("taken") or fields.get("created") for fields in said]
    columns = {name: pa.array([fields.get(name) for fields in said]) for name in _AS_READ}
    photos = Photos(
        columns
        | {
            "id": pa.array(ids),
            "lat": pa.array(lat, mask=np.isnan(lat)),
            "lon": pa.array(lon, mask=np.isnan(lon)),
            "photographer": columns["author"],
            "taken": _times(clocks, [fields.get("utc") for fields in said], lat, lon),
            "date_only": pa.array([clock is not None and "T" not in clock for clock in clocks]),
            "title": pa.array([fields.get("title") or fields.get("caption") for fields in said]),
            "tags": pa.array([fields.get("tags", []) for fields in said], pa.large_list(pa.large_string())),
            "image": pa.array([p.fields.get("image") if p.entry.kind == "json" else p.entry.ref for p in found]),
            "service": pa.array(["flickr" if "flickr" in fields else None for fields in said]),
            "source": pa.array([photo.report.source for photo in found]),
        },
        reports,
    )
    inside = within.contains(lat, lon) if within else np.ones(len(found), bool)
    for photo, kept in zip(found, inside.tolist(), strict=True):
        _count(photo, kept)
    return photos if inside.all() else photos.take(inside)


def _ids(found: list[Found]) -> list[str]:
    """The path below the source, which stays the same when files are added or the drive is mounted elsewhere."""
    ids: dict[str, None] = {}
    for photo in found:
        entry = photo.entry
        path = f"{entry.folder}/{entry.name}"
        name = photo.fields.get("flickr") or path[len(photo.root) :].lstrip("!/") or entry.name
        ids[entry.ref if name in ids else name] = None
    return list(ids)


def _times(clocks: list[str | None], utc: list[int | None], lat: np.ndarray, lon: np.ndarray) -> pa.Array:
    taken = np.array(clocks, "datetime64[s]")
    moments = np.array(utc, "datetime64[s]")
    if (rows := np.isnat(taken) & ~np.isnat(moments)).any():
        taken[rows] = local_times(moments[rows], lat[rows], lon[rows])
    return pa.array(taken, mask=np.isnat(taken))


def _count(photo: Found, inside: bool) -> None:
    report, fields = photo.report, photo.fields
    if not inside:
        report.skipped["photos outside the area"] += 1
        return
    report.photos += 1
    if "bad_position" in fields and "position" not in fields:
        report.emptied["impossible positions"] += 1
    if "bad_date" in fields and not fields.keys() & {"taken", "created", "utc"}:
        report.emptied["impossible dates"] += 1
