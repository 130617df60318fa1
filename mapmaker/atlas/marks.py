"""Applying the user's corrections, and the private spots, to places and to photos."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker import geo
from mapmaker.atlas.collection import Collection
from mapmaker.geo import Box
from mapmaker.places.level import Level, same_scale
from mapmaker.places.place import Place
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
        said = standing(collection, corrections, field)
        rows = {each: row for row, each in _matched(level, said)}
        for each in said:  # oldest first, so that the later word counts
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
            if each in rows:
                flag[rows[each]] = getattr(each, field)
    for row, each in _matched(level, standing(collection, corrections, "name")):
        names[row] = each.name or ""
    return Marks({row: name for row, name in names.items() if name}, flags["hidden"], flags["private"])


def withheld(collection: Collection, corrections: Sequence[Correction]) -> tuple[np.ndarray | None, LeftOut]:
    """Which photos lie at private or hidden places; None if no place is either."""
    if not (secret := _secrets(collection, corrections)):
        return None, LeftOut(0, 0)
    photos = collection.photos()
    mask, cleared_at, places = np.zeros(len(photos), bool), np.full(len(photos), -np.inf), 0
    for each in standing(collection, corrections, "private"):
        if not each.private and each.radius_m <= ZONE_M:  # a town that is not private still holds homes
            cleared_at[_rows_near(photos.lat, photos.lon, each, each.radius_m)] = each.at
    for each in secret:
        before = np.count_nonzero(mask)
        labels, row = collection.labels(each.radius_m), collection.level(each.radius_m).row_at(each.lat, each.lon)
        disc = _rows_near(photos.lat, photos.lon, each, each.radius_m)
        if row >= 0:
            mask |= labels == row
        if each.private or collection.traits.personal:
            zone = _rows_near(photos.lat, photos.lon, each, ZONE_M)
            mask[disc] = mask[zone[cleared_at[zone] < each.at]] = True
        else:
            mask[disc[labels[disc] < 0]] = True  # a hidden landmark's neighbours keep their own photos
        places += int(np.count_nonzero(mask) > before)
    return mask, LeftOut(places, int(np.count_nonzero(mask)))


def presumed_homes(collection: Collection, corrections: Sequence[Correction], place: Place) -> list[Correction]:
    """The spots in a place that are private by default alone, and not near one that the user has withheld."""
    secret = _secrets(collection, corrections)
    chosen = [each for each in secret if each.at]
    lat, lon = np.array([each.lat for each in chosen]), np.array([each.lon for each in chosen])
    reach_m = np.array([max(each.radius_m, ZONE_M) for each in chosen])
    spots = [
        each
        for each in secret
        if each.private and not (geo.great_circle_m(lat, lon, each.lat, each.lon) <= reach_m + each.radius_m).any()
    ]
    if not spots:
        return []
    level = collection.uncut.level(place.radius_m)  # a town next door may lie within this one's radius
    rows = level.nearest(np.array([each.lat for each in spots]), np.array([each.lon for each in spots]))
    own = level.row_at(place.lat, place.lon)
    return [each for each, row in zip(spots, rows.tolist(), strict=True) if row == own >= 0]


def _secrets(collection: Collection, corrections: Sequence[Correction]) -> list[Correction]:
    fields = "private", "hidden"
    return [each for field in fields for each in standing(collection, corrections, field) if getattr(each, field)]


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
