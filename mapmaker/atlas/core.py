"""`Atlas`: the one object that pages, commands and scripts use."""

import hashlib
import uuid
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mapmaker import geo
from mapmaker.atlas import learning, listing, mapping, marks, overview, pictures, routes
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.summary import Summary, traits_of
from mapmaker.errors import DataError, OptionError
from mapmaker.geo import WORLD, Box
from mapmaker.memo import remember
from mapmaker.photos import Photos
from mapmaker.places.level import scales_above
from mapmaker.places.place import Place, parse_place_id
from mapmaker.places.selection import Selection
from mapmaker.report import Report
from mapmaker.store.corrections import Correction, Corrections

if TYPE_CHECKING:
    import pandas as pd

NAME_LIMIT = 200


class Atlas:
    """A collection of photos, its places at any radius, and the user's corrections to them. Safe to share by threads.

    Make one with `mapmaker.load` or `mapmaker.sample`. `folder` is where it is stored, if anywhere.
    """

    def __init__(
        self,
        photos: Photos | Collection,
        *,
        title: str = "these photos",
        votes: str = "auto",
        crowd: bool = False,
        transient: bool = False,
        key: str | None = None,
        corrections: Corrections | None = None,
        folder: Path | None = None,
    ) -> None:
        if isinstance(photos, Photos):
            traits = traits_of(photos, title=title, votes=votes, crowd=crowd, transient=transient)
            photos = Collection(photos, traits, key or uuid.uuid4().hex)
        self.collection, self.corrections, self.folder = photos, corrections or Corrections(), folder

    def __repr__(self) -> str:
        return f"<Atlas of {self.summary.title}: {self.summary.photos:,} photos>"

    @property
    def photos(self) -> Photos:
        """Every photo. A large stored atlas is loaded whole by this, but not by `places`, `around` or `photos_of`."""
        return self.collection.photos()

    @property
    def voters(self) -> np.ndarray:
        return self.collection.voters()

    @property
    def summary(self) -> Summary:
        return self.collection.summary()

    @property
    def reports(self) -> list[Report]:
        return self.collection.reports()

    @property
    def key(self) -> str:
        """Changes with the photos and with the corrections; `collection.key` only with the photos."""
        return hashlib.sha256(repr((self.collection.key, self.corrections.all())).encode()).hexdigest()[:32]

    # Places

    def places(
        self,
        radius: str | float = "100m",
        *,
        top: int | None = None,
        inside: Place | str | None = None,
        labels: str = "names",
        hidden: bool = False,
    ) -> "pd.DataFrame":
        """The places of a radius such as "100m" or "10km", best first; `top` saves naming the rest.

        `parent` is the id of the place one scale up, or of `inside`; `share` is the part of its voters who
        photographed this place. `labels="ratio"` gives the talk's tag labels. `hidden` lists hidden places too.
        """
        import pandas as pd

        parent = self.place(inside) if inside else None
        arguments = geo.parse_radius(radius), top, parent, labels, hidden
        return pd.DataFrame(_listed(self.collection, self.corrections.all(), *arguments))

    def place(self, which: Place | str, *, labels: str = "names") -> Place:
        """A place by its id or its name. It is ranked among those of its city."""
        if isinstance(which, Place):
            return which
        if where := parse_place_id(which):
            found = self._place_at(geo.parse_radius(where[0]), *where[1:], labels) if abs(where[1]) <= 90 else None
        else:
            found = overview.place_named(self, which)
        if found is None:
            raise DataError(f"There is no place {which!r} in {self.summary.title}.")
        return found

    def ancestors(self, place: Place | str) -> list[Place]:
        """The places of the larger scales that hold this one, the city first."""
        place = self.place(place)
        found = (self._place_at(scale_m, place.lat, place.lon, "names") for scale_m in scales_above(place.radius_m))
        return [each for each in found if each]

    def labels(self, radius: str | float) -> np.ndarray:
        """For each photo, its row in `places(radius)`, or -1."""
        radius_m = geo.parse_radius(radius)
        labels = self.collection.labels(radius_m)
        hidden = marks.mark_level(self.collection, self.collection.level(radius_m), self.corrections.all()).hidden
        return np.append(np.where(hidden, -1, np.cumsum(~hidden) - 1), -1)[labels] if hidden.any() else labels

    def photos_of(self, place: Place | str) -> Photos:
        scope, rows = self.members(self.place(place))
        return scope.photos().take(rows)

    def members(self, place: Place) -> tuple[Collection, np.ndarray]:
        """A collection that holds the place, and the rows of its photos there."""
        if scales_above(place.radius_m):
            scope = listing.home_of(self.collection, place)
            row = scope.level(place.radius_m).row_at(place.lat, place.lon)
            return scope, np.flatnonzero(scope.labels(place.radius_m) == row) if row >= 0 else np.empty(0, int)
        scope, level = self.around(place).collection, self.collection.uncut.level(place.radius_m)
        located = np.flatnonzero(scope.photos().located)
        nearest = level.nearest(scope.photos().lat[located], scope.photos().lon[located])
        return scope, located[(nearest >= 0) & (nearest == level.row_at(place.lat, place.lon))]

    def density_points(self, box: Box = WORLD) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Latitudes, longitudes and weights for a backdrop; summarised for a wide view of a large atlas."""
        return self.collection.density_points(box)

    def _place_at(self, radius_m: float, lat: float, lon: float, labels: str) -> Place | None:
        return _place_at(self.collection, self.corrections.all(), radius_m, lat, lon, labels)

    # Views: atlases of some of the photos, which share the corrections

    def around(self, where: Place | Box) -> "Atlas":
        """The photos in a box, or in and near a place."""
        if not isinstance(where, Box):
            where = Box.around(where.lat, where.lon, where.radius_m * 1.15)
        return self._view(self.collection.cutout(where))

    def subset(self, mask: np.ndarray) -> "Atlas":
        return self._view(self.collection.subset(np.asarray(mask, bool)))

    def select(self, selection: Selection | None = None, **filters: str | int | None) -> "Atlas":
        """The photos that pass a `Selection`, or filters as text: `select(who="locals", months="jun-aug")`."""
        selection = selection or Selection.parse(**filters)  # type: ignore[arg-type]
        return self._view(self.collection.select(selection)) if selection else self

    def counting(self, votes: str) -> "Atlas":
        """The same photos, ranked by "photographer", "day" or "photo"."""
        return self if votes in ("auto", self.summary.voter) else self._view(self.collection.counting(votes))

    def shareable(self) -> tuple["Atlas", marks.LeftOut]:
        """This atlas without the photos of private and hidden places, and how many those are."""
        collection, left_out = _shareable(self.collection, self.corrections.all())
        return self._view(collection), left_out

    def _view(self, collection: Collection) -> "Atlas":
        return (
            self
            if collection is self.collection
            else Atlas(collection, corrections=self.corrections, folder=self.folder)
        )

    # Corrections

    def rename(self, place: Place | str, name: str) -> None:
        """An empty name brings back the one that was found."""
        if len(name) > NAME_LIMIT:
            raise OptionError(f"A name can have at most {NAME_LIMIT} characters.")
        self._correct(place, name=" ".join(name.split()))

    def hide(self, place: Place | str, hidden: bool = True) -> None:
        self._correct(place, hidden=hidden)

    def mark_private(self, place: Place | str, private: bool = True) -> None:
        self._correct(place, private=private)

    def presumed_homes(self, place: Place | str) -> int:
        """How many spots in a place are private only because they were photographed in many months."""
        return len(marks.presumed_homes(self.collection, self.corrections.all(), self.place(place)))

    def mark_visited(self, place: Place | str) -> None:
        """Say that none of a place's `presumed_homes` is private. Spots that turn up later are private again."""
        spots = marks.presumed_homes(self.collection, self.corrections.all(), self.place(place))
        self.corrections.add(*(replace(spot, private=False) for spot in spots))

    def private_copy(self) -> "Atlas":
        """The same atlas for someone whose corrections are theirs alone and are not stored."""
        return Atlas(self.collection, corrections=Corrections(None, self.corrections.all()), folder=self.folder)

    def hidden_places(self) -> list[Place]:
        return self._marked("hidden")

    def private_places(self) -> list[Place]:
        return self._marked("private")

    def _marked(self, field: str) -> list[Place]:
        standing = marks.standing(self.collection, self.corrections.all(), field)
        found = (
            self._place_at(each.radius_m, each.lat, each.lon, "names") for each in standing if getattr(each, field)
        )
        return list(dict.fromkeys(place for place in found if place))

    def _correct(self, place: Place | str, **change: str | bool) -> None:
        place = self.place(place)
        self.corrections.add(Correction(place.lat, place.lon, place.radius_m, **change))  # type: ignore[arg-type]

    # Features, each in a module of its own

    photo_table = overview.photo_table
    places_in = overview.places_in
    cities = overview.cities
    saliency = overview.saliency
    only_city = overview.only_city
    explain = overview.explain
    search = overview.search
    tag_positions = overview.tag_positions
    rank = pictures.rank
    rank_each = pictures.rank_each
    thumbnails = pictures.thumbnails
    prepare_pictures = pictures.prepare
    train = learning.train
    classify = learning.classify
    evaluate = learning.evaluate
    paths = routes.paths
    flows = routes.flows
    sequences = routes.sequences
    map = mapping.map
    export = mapping.export


# Remembered on the collection, so that all visitors with the same corrections share the answers.
_listed = remember(64)(listing.list_places)
_place_at = remember(256)(listing.place_at)


@remember(2)
def _shareable(collection: Collection, corrections: tuple[Correction, ...]) -> tuple[Collection, marks.LeftOut]:
    mask, left_out = marks.withheld(collection, corrections)
    if mask is None:
        return collection, left_out
    # Withheld photos must not lend their words to a neighbour's name either.
    unfiltered = collection.unfiltered and _shareable(collection.unfiltered, corrections)[0]
    return collection.subset(~mask, unfiltered), left_out
