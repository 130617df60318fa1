"""Questions about an atlas's places as a whole: its cities, a search, and how one place was found."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapmaker import geo
from mapmaker.atlas.collection import Collection
from mapmaker.errors import OptionError
from mapmaker.memo import remember
from mapmaker.places import naming
from mapmaker.places.mean_shift import longest_walk
from mapmaker.places.place import Place, places_of
from mapmaker.places.saliency import saliency_of
from mapmaker.sources.folding import fold
from mapmaker.store.parts import LARGE_PHOTOS

if TYPE_CHECKING:
    import pandas as pd

    from mapmaker.atlas.core import Atlas

ONE_CITY_SHARE = 0.9
TRIP_PHOTOS = 10  # fewer are a stopover, or wrong positions
SEARCHED_PLACES = 3000  # of each scale
WORLDS_BEST = 1500


class Explanation(NamedTuple):
    steps: np.ndarray  # (lat, lon) of one disc on its way to the peak
    tags: "pd.DataFrame"


def photo_table(atlas: "Atlas", radius: str | float | None = None, *, top: int | None = None) -> "pd.DataFrame":
    """The photos as they were read, with `taken` in ISO 8601; with a radius, each one's `place` and `place_name`."""
    if top is not None and top < 1:
        raise OptionError(f"The number of photos must be at least 1, not {top}.")
    photos = atlas.photos if top is None else atlas.photos.take(np.arange(len(atlas.photos))[:top])
    table = photos.to_frame()
    written = np.where(photos.timed, np.datetime_as_string(photos.taken), np.datetime_as_string(photos.taken, "D"))
    table["taken"] = np.where(np.isnat(photos.taken), None, written.astype(object))  # type: ignore[call-overload]
    if radius is not None:
        labels = atlas.labels(radius)[:top]
        places = atlas.places(radius, top=int(labels.max(initial=0)) + 1).reindex(labels)
        table["place"], table["place_name"] = places["id"].to_numpy(), places["name"].to_numpy()
    return table


def places_in(
    atlas: "Atlas", box: geo.Box | None, radius: str | float, *, top: int, labels: str = "names"
) -> "pd.DataFrame":
    """A box's share of the whole collection's best places, which so keep their names and ranks."""
    table = atlas.places(radius, top=WORLDS_BEST if box else top, labels=labels)
    return table[box.contains(table["lat"], table["lon"])].head(top) if box else table


def cities(atlas: "Atlas", top: int = 15, *, labels: str = "names", box: geo.Box | None = None) -> "pd.DataFrame":
    """The top cities with the names of their top five `landmarks`, and their `saliency` from 0 to 1."""
    table = _with_saliency(atlas, places_in(atlas, box, geo.CITY_M, top=top, labels=labels))
    table["landmarks"] = [
        atlas.places(geo.LANDMARK_M, top=5, inside=city, labels=labels)["name"].tolist() for city in places_of(table)
    ]
    return table


def saliency(atlas: "Atlas", *, box: geo.Box | None = None) -> "pd.DataFrame":
    """The cities that are large enough, most salient first: the share of photos in their top ten landmarks."""
    large = np.flatnonzero(~np.isnan(_saliency(atlas.collection)))
    table = _with_saliency(atlas, places_in(atlas, box, geo.CITY_M, top=int(large.max(initial=0)) + 1))
    return table.dropna(subset="saliency").sort_values("saliency", ascending=False, kind="stable", ignore_index=True)


def only_city(atlas: "Atlas") -> Place | None:
    """The city that holds nearly all the photos, if there is one and it leaves out none of a family's trips."""
    summary = atlas.summary
    first = places_of(atlas.places(geo.CITY_M, top=1)) if summary.located else []
    if not first or first[0].photos < ONE_CITY_SHARE * summary.located:
        return None
    if summary.personal and summary.voter == "day":
        trips = atlas.collection.level(geo.CITY_M).photos >= TRIP_PHOTOS
        if np.count_nonzero(trips) > 1:
            return None
    return first[0]


def explain(atlas: "Atlas", place: Place | str) -> Explanation:
    """A disc's steps to the peak, and the scores of the place's tags."""
    place = atlas.place(place)
    scope, rows = atlas.members(place)
    photos, voters = scope.photos(), scope.voters()
    near = np.flatnonzero(geo.Box.around(place.lat, place.lon, 3 * place.radius_m).contains(photos.lat, photos.lon))
    peak = place.lat, place.lon
    steps = (
        longest_walk(photos.lat[near], photos.lon[near], place.radius_m, voters[near], peak) if len(near) else [peak]
    )
    return Explanation(np.asarray(steps), naming.tag_scores(photos, voters, rows, scope.terms()))


def search(atlas: "Atlas", text: str, *, top: int = 20) -> "pd.DataFrame":
    """Cities and landmarks whose name holds the text, then those with it as a distinctive tag."""
    import pandas as pd

    wanted = fold(text)
    table = pd.concat([atlas.places(scale, top=SEARCHED_PLACES) for scale in (geo.CITY_M, geo.LANDMARK_M)])
    closeness = np.array(
        [_closeness(wanted, name, tags) for name, tags in zip(table["name"], table["tags"], strict=True)]
    )
    order = np.lexsort((-table["votes"].to_numpy(), -closeness))[: min(top, np.count_nonzero(closeness))]
    return table.iloc[order].reset_index(drop=True)


def place_named(atlas: "Atlas", name: str) -> Place | None:
    found = places_of(search(atlas, name, top=1))
    return found[0] if found and fold(name) in fold(found[0].name) else None


def tag_positions(atlas: "Atlas", text: str) -> tuple[np.ndarray, np.ndarray] | None:
    """Where a tag is used. None for a large atlas, which would have to be loaded: ask `around` a city."""
    if atlas.summary.photos > LARGE_PHOTOS:
        return None
    photos = atlas.photos
    tagged = naming.find_tag(photos, text) & photos.located
    return photos.lat[tagged], photos.lon[tagged]


def _closeness(wanted: str, name: str, tags: list[str]) -> int:
    if not wanted:
        return 0
    folded = fold(name)
    return 3 if folded == wanted else 2 if wanted in folded else int(any(fold(tag) == wanted for tag in tags))


@remember()
def _saliency(collection: Collection) -> np.ndarray:
    return saliency_of(collection.level(geo.CITY_M), collection.level(geo.LANDMARK_M))


def _with_saliency(atlas: "Atlas", table: "pd.DataFrame") -> "pd.DataFrame":
    rows = atlas.collection.level(geo.CITY_M).nearest(table["lat"].to_numpy(), table["lon"].to_numpy())
    return table.assign(saliency=_saliency(atlas.collection)[rows])
