"""Tables of places: which ones, their names, and where they stand in the hierarchy of scales."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mapmaker import geo
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.marks import Marks, mark_level
from mapmaker.errors import OptionError
from mapmaker.geo import Box
from mapmaker.places.level import same_scale, scales_above
from mapmaker.places.place import Place
from mapmaker.store.corrections import Correction

LABELS = ("names", "ratio")
# A few fixed margins, so that every move of a slider inside a city finds the same photos already cut out.
MARGINS_M = (15_000.0, 150_000.0, 1_500_000.0, 5_000_000.0)

Columns = dict[str, Any]


def scope_of(collection: Collection, lat: float, lon: float, reach_m: float, radius_m: float) -> Collection:
    """The photos needed to find places of `radius_m` within `reach_m` of a point, as the whole would find them.

    It holds the whole city, so that a landmark has one name whichever way it was reached.
    """
    if not scales_above(radius_m):
        return collection.uncut if radius_m == geo.CITY_M else _cutout(collection, lat, lon, reach_m, radius_m)
    cities = collection.uncut.level(geo.CITY_M)
    if reach_m <= geo.CITY_M and (row := cities.row_at(lat, lon)) >= 0:
        centre = float(cities.lat[row]), float(cities.lon[row])
        if geo.great_circle_m(*centre, lat, lon) + reach_m <= geo.CITY_M + MARGINS_M[0] / 2:
            return _cutout(collection, *centre, geo.CITY_M, radius_m)
    return _cutout(collection, lat, lon, max(reach_m, geo.CITY_M), radius_m)


def _cutout(collection: Collection, lat: float, lon: float, reach_m: float, radius_m: float) -> Collection:
    margin_m = next(margin for margin in MARGINS_M if margin >= 4 * radius_m)
    return collection.cutout(Box.around(lat, lon, reach_m + margin_m))


def list_places(
    collection: Collection,
    corrections: Sequence[Correction],
    radius_m: float,
    top: int | None,
    inside: Place | None,
    labels: str,
    hidden: bool,
) -> Columns:
    if labels not in LABELS:
        raise OptionError(f"Labels are {' or '.join(LABELS)}, not {labels!r}.")
    if top is not None and top < 1:
        raise OptionError(f"The number of places must be at least 1, not {top}.")
    scope = scope_of(collection, inside.lat, inside.lon, inside.radius_m, radius_m) if inside else collection
    level = scope.level(radius_m)
    marks = mark_level(scope, level, corrections)
    listed = np.ones(len(level), bool) if hidden else ~marks.hidden
    if inside:
        listed &= _inside(collection, inside, level.lat, level.lon, radius_m)
    rows = np.flatnonzero(listed)[:top]
    columns = describe(scope, marks, radius_m, rows, np.arange(1, len(rows) + 1), labels)
    return columns | _family(scope, corrections, columns, radius_m, inside)


def describe(
    scope: Collection, marks: Marks, radius_m: float, rows: np.ndarray, ranks: np.ndarray, labels: str
) -> Columns:
    """The fields of `Place` for some rows of a level."""
    level = scope.level(radius_m)
    named = scope.named(radius_m, rows.max(initial=-1) + 1, labels)
    return {
        "id": level.ids(rows),
        "rank": ranks,
        "name": [marks.names.get(row, named.names[row]) for row in rows.tolist()],
        "lat": level.lat[rows].round(7),
        "lon": level.lon[rows].round(7),
        "radius_m": np.full(len(rows), radius_m),
        "votes": level.votes[rows],
        "photographers": level.photographers[rows],
        "photos": level.photos[rows],
        "tags": [list(named.tags[row]) for row in rows.tolist()],
        "private": marks.private[rows],
        "hidden": marks.hidden[rows],
    }


def place_at(
    collection: Collection, corrections: Sequence[Correction], radius_m: float, lat: float, lon: float, labels: str
) -> Place | None:
    """The place nearest to a point, ranked among those of its city."""
    scope = scope_of(collection, lat, lon, radius_m, radius_m) if scales_above(radius_m) else collection.uncut
    level = scope.level(radius_m)
    if (row := level.row_at(lat, lon)) < 0:
        return None
    marks = mark_level(scope, level, corrections)
    ahead = ~marks.hidden[:row]
    if scales_above(radius_m):
        city = collection.uncut.level(geo.CITY_M).nearest(level.lat[: row + 1], level.lon[: row + 1])
        ahead &= city[:row] == city[row]
    columns = describe(scope, marks, radius_m, np.array([row]), np.array([ahead.sum() + 1]), labels)
    return Place.from_row({name: np.asarray(values, object).tolist()[0] for name, values in columns.items()})


def _inside(collection: Collection, parent: Place, lat: np.ndarray, lon: np.ndarray, radius_m: float) -> np.ndarray:
    """Smaller places belong to the nearest peak of the parent's scale; others, to any that they reach."""
    if radius_m >= parent.radius_m or same_scale(radius_m, parent.radius_m):
        return geo.great_circle_m(lat, lon, parent.lat, parent.lon) <= max(radius_m, parent.radius_m)
    parents = home_of(collection, parent).level(parent.radius_m)
    row = parents.row_at(parent.lat, parent.lon)
    if row < 0:  # a filter left the parent too few votes
        return geo.great_circle_m(lat, lon, parent.lat, parent.lon) <= parent.radius_m
    return parents.nearest(lat, lon) == row


def home_of(collection: Collection, place: Place) -> Collection:
    """The photos in which a place is found again, cheaply."""
    return scope_of(collection, place.lat, place.lon, place.radius_m, place.radius_m)


def _family(
    scope: Collection, corrections: Sequence[Correction], places: Columns, radius_m: float, inside: Place | None
) -> Columns:
    """Each place's parent and city, and the share of their voters that it has."""
    lat, lon, count = places["lat"], places["lon"], len(places["id"])
    family: Columns = {name: [None] * count for name in ("parent", "city")}
    family |= {name: np.full(count, np.nan) for name in ("share", "city_share")}
    if above := scales_above(radius_m):
        cities = scope.uncut.level(geo.CITY_M)
        city = cities.nearest(lat, lon)
        renamed = mark_level(scope.uncut, cities, corrections).names
        names = zip(city.tolist(), scope.city_names(lat, lon), strict=True)
        family["city"] = [renamed.get(row, name) for row, name in names]
        family["city_share"] = _share(places["votes"], np.append(cities.votes, 0)[city])
    if inside and inside.radius_m > radius_m:
        family["parent"], family["share"] = [inside.id] * count, _share(places["votes"], np.full(count, inside.votes))
    else:
        # A place may lie between the discs of the next scale; then the one after is its parent.
        for scale_m in above:
            parents = (scope.uncut if scale_m == geo.CITY_M else scope).level(scale_m)
            rows = parents.nearest(lat, lon)
            family["parent"] = [new or old for new, old in zip(parents.ids(rows), family["parent"], strict=True)]
            share = _share(places["votes"], np.append(parents.votes, 0)[rows])
            family["share"] = np.where(rows >= 0, share, family["share"])
    return {name: family[name] for name in ("parent", "share", "city", "city_share")}


def _share(votes: np.ndarray, of: np.ndarray) -> np.ndarray:
    return np.where(of > 0, np.minimum(votes / np.maximum(of, 1), 1), np.nan).round(4)
