"""Photos with the places and names found in them, each computed once and shared by every visitor."""

import hashlib
import threading
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from mapmaker import geo
from mapmaker.atlas.summary import Summary, Traits, summarise
from mapmaker.errors import DataError
from mapmaker.geo import Box
from mapmaker.memo import remember
from mapmaker.photos import Photos
from mapmaker.places import naming
from mapmaker.places.level import Level, find_level, scales_above
from mapmaker.places.members import Members
from mapmaker.places.private import regular_spots
from mapmaker.places.selection import Selection
from mapmaker.places.voters import choose_voter, least_votes, voter_codes
from mapmaker.report import Report


class Named(NamedTuple):
    """The names and distinctive tags of a level's first places."""

    names: list[str]
    tags: list[list[str]]


class Collection:
    """`origin` is the collection that this one was taken from; `is_cutout` if by area alone.

    `unfiltered` holds the photos before a filter. They name the places: December's few would not know the cathedral.
    """

    def __init__(
        self,
        photos: Photos,
        traits: Traits,
        key: str,
        origin: "Collection | None" = None,
        *,
        is_cutout: bool = False,
        unfiltered: "Collection | None" = None,
    ) -> None:
        self._photos, self.traits, self.key = photos, traits, key
        self._origin, self._is_cutout, self.unfiltered = origin, is_cutout, unfiltered
        self._named: LRUCache[tuple[float, str], Named] = LRUCache(16)
        self._naming = threading.RLock()

    def photos(self) -> Photos:
        return self._photos

    def reports(self) -> list[Report]:
        return self._photos.reports

    @property
    def uncut(self) -> "Collection":
        """Where the cities are found: a cutout's edge would move them."""
        return self._origin.uncut if self._origin and self._is_cutout else self

    @remember()
    def summary(self) -> Summary:
        return summarise(self.photos(), self.traits)

    @remember()
    def voters(self) -> np.ndarray:
        return voter_codes(self.photos(), self.traits.voter)

    @remember()
    def terms(self) -> naming.TermCounts:
        """How many voters use each word anywhere. A part is named against the whole."""
        if self._origin and self._origin.traits.voter == self.traits.voter:
            return self._origin.terms()
        return naming.count_terms(self.photos(), self.voters())

    @remember()
    def regular_spots(self) -> np.ndarray:
        """Judged on the whole collection: a map of one month must not reveal a home."""
        if self._origin:
            return self._origin.regular_spots()
        return regular_spots(self.photos()) if self.traits.personal else np.empty((0, 2))

    def level(self, radius_m: float) -> Level:
        return self._found(radius_m)[0]

    def labels(self, radius_m: float) -> np.ndarray:
        return self._found(radius_m)[1]

    @remember(8)
    def _found(self, radius_m: float) -> tuple[Level, np.ndarray]:
        if not self._origin and not self.photos().located.any():
            raise DataError(f"No photo in {self.traits.title} has a position, so there are no places to find.")
        traits = self.traits
        return find_level(
            self.photos(),
            self.voters(),
            radius_m,
            voter=traits.voter,
            least_votes=traits.least_votes,
            precise_only=traits.precise_only,
        )

    def named(self, radius_m: float, count: int, labels: str = "names") -> Named:
        """At least the first `count` places' names. A name depends only on better-ranked places."""
        with self._naming:
            known = self._named.get((radius_m, labels), Named([], []))
            if len(known.names) < count:
                count = min(max(count, 2 * len(known.names)), len(self.level(radius_m)))
                known = self._named[radius_m, labels] = self._name(radius_m, count, labels)
            return known

    def city_names(self, lat: np.ndarray, lon: np.ndarray) -> list[str | None]:
        rows = self.uncut.level(geo.CITY_M).nearest(lat, lon)
        names = self.uncut.named(geo.CITY_M, rows.max(initial=-1) + 1).names
        return [names[row] if row >= 0 else None for row in rows.tolist()]

    def _name(self, radius_m: float, count: int, labels: str) -> Named:
        level = self.level(radius_m)
        lat, lon = level.lat[:count], level.lon[:count]
        cities = [[city] if city else [] for city in self.city_names(lat, lon)] if scales_above(radius_m) else None
        if known := self.unfiltered:
            voting = np.flatnonzero(known.labels(radius_m) >= 0)
            rows = np.full(len(known.photos()), -1, np.int32)
            rows[voting] = level.nearest(known.photos().lat[voting], known.photos().lon[voting])
        else:
            known, rows = self, self.labels(radius_m)
        found = naming.name_places(
            known.photos(),
            known.voters(),
            Members.from_labels(rows, count),
            lat,
            lon,
            radius_m,
            known.terms(),
            parent_names=cities,
            labels=labels,
            personal=self.traits.personal,
        )
        return Named(found.names, found.tags)

    @remember(8)
    def cutout(self, box: Box) -> "Collection":
        photos = self._photos_in(box)
        if len(photos) == self.summary().located:
            return self
        unfiltered = self.unfiltered and self.unfiltered.cutout(box)
        return Collection(photos, self.traits, self._derived_key(box), self, is_cutout=True, unfiltered=unfiltered)

    def _photos_in(self, box: Box) -> Photos:
        photos = self.photos()
        return photos.take(box.contains(photos.lat, photos.lon))

    def density_points(self, box: Box) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        photos = self.photos()
        rows = np.flatnonzero(box.contains(photos.lat, photos.lon))
        weight = np.nan_to_num(photos.numbers("weight")[rows], nan=1) if photos.has("weight") else np.ones(len(rows))
        return photos.lat[rows], photos.lon[rows], weight

    def subset(self, mask: np.ndarray, unfiltered: "Collection | None" = None) -> "Collection":
        key = self._derived_key(np.packbits(mask).tobytes())
        return Collection(self.photos().take(mask), self.traits, key, self, unfiltered=unfiltered)

    @remember(4)
    def select(self, selection: Selection) -> "Collection":
        mask = selection.mask(self.photos(), lambda: self.labels(geo.CITY_M))
        if not mask.any():
            raise DataError(f"There are no {selection.describe()}.")
        described = "; ".join(filter(None, (self.traits.selection, selection.describe())))
        traits = replace(self.traits, selection=described)
        key = self._derived_key(selection)
        return Collection(self.photos().take(mask), traits, key, self, unfiltered=self.unfiltered or self)

    @remember(3)
    def counting(self, votes: str) -> "Collection":
        voter = choose_voter(self.photos(), votes)
        if voter == self.traits.voter:
            return self
        traits = replace(self.traits, voter=voter, least_votes=least_votes(voter, self.summary().located))
        return Collection(self.photos(), traits, self._derived_key(voter), self, unfiltered=self.unfiltered)

    def _derived_key(self, how: object) -> str:
        detail = how if isinstance(how, bytes) else repr(how).encode()
        return hashlib.sha256(self.key.encode() + detail).hexdigest()[:32]
