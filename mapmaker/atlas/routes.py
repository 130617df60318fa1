"""How people move: their paths, the flows between places, and the most common sequences of places."""

from typing import TYPE_CHECKING

import numpy as np

from mapmaker import geo
from mapmaker.atlas import listing
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.marks import mark_level
from mapmaker.errors import DataError, OptionError
from mapmaker.memo import remember
from mapmaker.places.level import scales_above
from mapmaker.places.paths import Runs, Trips, choose_stops, count_runs, find_trips, segments
from mapmaker.places.place import Place
from mapmaker.places.voters import least_radius_m

if TYPE_CHECKING:
    import pandas as pd

    from mapmaker.atlas.core import Atlas

ENDS = ("lat0", "lon0", "lat1", "lon1")
LONGEST_SEQUENCE = 8
LANDMARKS, MOST_LANDMARKS = 25, 500  # of each city


def paths(atlas: "Atlas", *, inside: Place | str | None = None, top: int | None = None) -> "pd.DataFrame":
    """A line `lat0 lon0 lat1 lon1` for each two consecutive photos that one person took within 30 minutes.

    Impossible speeds, dates without a time of day, coarse positions and hidden places make no line.
    """
    import pandas as pd

    scope, area = _scope(atlas, inside, geo.LANDMARK_M)
    ends = _segments(scope)
    if area:
        ends = ends[_is_in(area, *ends.T[:2]) | _is_in(area, *ends.T[2:])]
    for place in atlas.hidden_places():
        ends = ends[~_is_in(place, *ends.T[:2]) & ~_is_in(place, *ends.T[2:])]
    return pd.DataFrame(ends[: _checked(top)], columns=ENDS)


def flows(
    atlas: "Atlas",
    radius: str | float = "100m",
    *,
    inside: Place | str | None = None,
    top: int | None = None,
    least: int | None = None,
    landmarks: int = LANDMARKS,
) -> "pd.DataFrame":
    """Who goes from one landmark to another, the flow with most `photographers` first.

    `trips` counts each time, and `minutes` is the median time on the way. A flow needs `least` photographers:
    by default two in a crowd's photos, so that no row is one person's track. The stops are each city's top
    `landmarks`; with 0, every place is one.
    """
    import pandas as pd

    runs, stops = _runs(atlas, radius, 2, inside, top, least, landmarks)
    start, end = ({name: values[:, side] for name, values in stops.items()} for side in (0, 1))
    ends = start["lat"], start["lon"], end["lat"], end["lon"]
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(runs.trips) + 1),
            "origin": start["name"],
            "destination": end["name"],
            **_counts(runs),
            "metres": geo.great_circle_m(*ends).round().astype(int),
            **dict(zip(ENDS, ends, strict=True)),
            "origin_id": start["id"],
            "destination_id": end["id"],
        }
    )


def flow_rows(flows: "pd.DataFrame") -> np.ndarray:
    """A table of `flows` as the maps take it: rows of lat0, lon0, lat1, lon1 and photographers."""
    return flows[[*ENDS, "photographers"]].to_numpy(float)


def sequences(
    atlas: "Atlas",
    radius: str | float = "100m",
    *,
    length: int = 3,
    inside: Place | str | None = None,
    top: int | None = None,
    least: int | None = None,
    landmarks: int = LANDMARKS,
) -> "pd.DataFrame":
    """The most common runs of `length` different landmarks within one trip; otherwise as `flows`."""
    import pandas as pd

    if not 2 <= length <= LONGEST_SEQUENCE:
        raise OptionError(f"A sequence has from 2 to {LONGEST_SEQUENCE} places, not {length}.")
    runs, stops = _runs(atlas, radius, length, inside, top, least, landmarks)
    names, ids = (pd.Series(stops[column].tolist(), dtype=object) for column in ("name", "id"))
    return pd.DataFrame({"rank": np.arange(1, len(names) + 1), "places": names, **_counts(runs), "ids": ids})


def _counts(runs: Runs) -> dict[str, np.ndarray]:
    return {"photographers": runs.photographers, "trips": runs.trips, "minutes": runs.minutes.round(1)}


def _runs(
    atlas: "Atlas",
    radius: str | float,
    length: int,
    inside: Place | str | None,
    top: int | None,
    least: int | None,
    landmarks: int,
) -> tuple[Runs, dict[str, np.ndarray]]:
    """The runs to list, and the `id name lat lon` of their places, each shaped like `runs.places`."""
    if not 0 <= landmarks <= MOST_LANDMARKS:
        raise OptionError(f"A city can have up to {MOST_LANDMARKS} landmarks, or 0 for every place, not {landmarks}.")
    radius_m = geo.parse_radius(radius)
    scope, area = _scope(atlas, inside, radius_m)
    runs, level = _all_runs(scope, radius_m, length, landmarks), scope.level(radius_m)
    marks = mark_level(scope, level, atlas.corrections.all())
    shown = ~marks.hidden & (_is_in(area, level.lat, level.lon) if area else True)
    if least is None:
        least = 1 if atlas.summary.personal else 2
    listed = np.flatnonzero(shown[runs.places].all(axis=1) & (runs.photographers >= least))[: _checked(top)]
    runs = Runs(*(column[listed] for column in runs))

    rows, index = np.unique(runs.places, return_inverse=True)
    places = listing.describe(scope, marks, radius_m, rows, rows + 1, "names")
    kinds = {"id": object, "name": object, "lat": float, "lon": float}
    return runs, {name: np.array(places[name], kind)[index] for name, kind in kinds.items()}


def _scope(atlas: "Atlas", inside: Place | str | None, radius_m: float) -> tuple[Collection, Place | None]:
    summary = atlas.summary
    if summary.photos and "taken" not in summary.columns:
        raise DataError(f"Paths need the time at which each photo was taken, and no photo in {summary.title} has one.")
    if not inside:
        return atlas.collection, None
    place = atlas.place(inside)
    return listing.scope_of(atlas.collection, place.lat, place.lon, place.radius_m, radius_m), place


def _checked(top: int | None) -> int | None:
    if top is not None and top < 1:
        raise OptionError(f"The number of rows must be at least 1, not {top}.")
    return top


def _is_in(place: Place, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    return geo.great_circle_m(lat, lon, place.lat, place.lon) <= place.radius_m


@remember()
def _trips(scope: Collection) -> Trips:
    photos = scope.photos()
    if len(photos) and not photos.timed.any():
        raise DataError("Paths need the time of day, and these photos have at most a date.")
    usable = (photos.photographer >= 0) | scope.traits.personal
    if scope.traits.precise_only:
        usable &= least_radius_m(photos) <= geo.LANDMARK_M
    trips = find_trips(photos, usable)
    if len(photos) and not photos.has("photographer") and (trips.is_crowd or not scope.traits.personal):
        raise DataError("Paths need to know who took each photo: these are several people's, and name no photographer.")
    return trips


@remember()
def _segments(scope: Collection) -> np.ndarray:
    return segments(scope.photos(), _trips(scope))


@remember(8)
def _all_runs(scope: Collection, radius_m: float, length: int, landmarks: int) -> Runs:
    trips, level, labels = _trips(scope), scope.level(radius_m), scope.labels(radius_m)
    if landmarks and scales_above(radius_m):
        stops = choose_stops(level, scope.uncut.level(geo.CITY_M).nearest(level.lat, level.lon), landmarks)
        labels = np.where(np.append(stops, False)[labels], labels, -1)
    return count_runs(trips, labels, length)
