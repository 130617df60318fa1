"""Applying the user's corrections, and the private spots, to places and to photos."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker import geo
from mapmaker.atlas.collection import Collection
from mapmaker.geo import Box
from mapmaker.places.level import Level, same_scale
from mapmaker.places.private import ZONE_M
from mapmaker.store.corrections import Correction


class Marks(NamedTuple):
    """For one level: the user's names by row, and which rows are hidden or private."""

    names: dict[int, str]
    hidden: np.ndarray
    private: np.ndarray


class LeftOut(NamedTuple):
    """What an export leaves out."""

    places: int
    photos: int


def standing(collection: Collection, corrections: Sequence[Correction], field: str) -> list[Correction]:
    """The last word on each place about "name", "hidden" or "private"."""
    said = [each for each in corrections if getattr(each, field) is not None]
    kept = [Correction(lat, lon, geo.LANDMARK_M, private=True) for lat, lon in collection.regular_spots().tolist()]
    kept = kept if field == "private" else []
    for new in said:
        gaps_m = geo.great_circle_m([old.lat for old in kept], [old.lon for old in kept], new.lat, new.lon)
        others = zip(kept, gaps_m, strict=True)
        kept = [old for old, gap_m in others if gap_m >= new.radius_m or not same_scale(old.radius_m, new.radius_m)]
        kept.append(new)
    return kept


def mark_level(collection: Collection, level: Level, corrections: Sequence[Correction]) -> Marks:
    names: dict[int, str] = {}
    flags = {"hidden": np.zeros(len(level), bool), "private": np.zeros(len(level), bool)}
    for field, flag in flags.items():
        for each in standing(collection, corrections, field):
            if (
                getattr(each, field)
                and each.radius_m > level.radius_m
                and not same_scale(each.radius_m, level.radius_m)
            ):
                larger = collection.uncut.level(each.radius_m)
                if (row := larger.row_at(each.lat, each.lon)) >= 0:
                    flag |= larger.nearest(level.lat, level.lon) == row
            elif field == "private" and each.private and same_scale(each.radius_m, level.radius_m):
                flag[_rows_near(level.lat, level.lon, each, ZONE_M)] = True
        for row, each in _matched(level, standing(collection, corrections, field)):
            flag[row] = getattr(each, field)
    for row, each in _matched(level, standing(collection, corrections, "name")):
        names[row] = each.name or ""
    return Marks({row: name for row, name in names.items() if name}, flags["hidden"], flags["private"])


def withheld(collection: Collection, corrections: Sequence[Correction]) -> tuple[np.ndarray | None, LeftOut]:
    """Which photos lie at private or hidden places; None if no place is either."""
    private = standing(collection, corrections, "private")
    secret = [each for each in private if each.private]
    secret += [each for each in standing(collection, corrections, "hidden") if each.hidden]
    if not secret:
        return None, LeftOut(0, 0)
    photos = collection.photos()
    mask, cleared, places = np.zeros(len(photos), bool), np.zeros(len(photos), bool), 0
    for each in private:
        if not each.private:
            cleared[_rows_near(photos.lat, photos.lon, each, each.radius_m)] = True
    for each in secret:
        before = np.count_nonzero(mask)
        labels, row = collection.labels(each.radius_m), collection.level(each.radius_m).row_at(each.lat, each.lon)
        disc = _rows_near(photos.lat, photos.lon, each, each.radius_m)
        if row >= 0:
            mask |= labels == row
        if each.private or collection.traits.personal:
            zone = _rows_near(photos.lat, photos.lon, each, ZONE_M)
            mask[disc] = mask[zone[~cleared[zone]]] = True
        else:
            mask[disc[labels[disc] < 0]] = True  # a hidden landmark's neighbours keep their own photos
        places += int(np.count_nonzero(mask) > before)
    return mask, LeftOut(places, int(np.count_nonzero(mask)))


def _matched(level: Level, corrections: list[Correction]) -> list[tuple[int, Correction]]:
    """Each correction of this scale, with the place that now lies nearest to it."""
    near = [each for each in corrections if same_scale(each.radius_m, level.radius_m)]
    if not near:
        return []
    rows = level.nearest(np.array([each.lat for each in near]), np.array([each.lon for each in near]))
    return [(row, each) for row, each in zip(rows.tolist(), near, strict=True) if row >= 0]


def _rows_near(lat: np.ndarray, lon: np.ndarray, centre: Correction, distance_m: float) -> np.ndarray:
    rows = np.flatnonzero(Box.around(centre.lat, centre.lon, distance_m).contains(lat, lon))
    return rows[geo.great_circle_m(lat[rows], lon[rows], centre.lat, centre.lon) <= distance_m]
