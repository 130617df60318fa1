"""What a map of an atlas shows: its frame, and which places ask for a label from which zoom."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from mapmaker.errors import DataError
from mapmaker.geo import CITY_M, LANDMARK_M, METRES_PER_DEGREE, Box, great_circle_m, wrap_lon
from mapmaker.maps.layout import Picture, Spot
from mapmaker.maps.text import printable
from mapmaker.maps.view import View, zoom_showing
from mapmaker.places.place import Place, places_of

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas
    from mapmaker.atlas.pictures.choice import Pick

Rosters = dict[str, tuple[Picture, ...]]  # by place id
PICTURED = 24  # of a list's places, the first get a thumbnail
PIXELS_A_LABEL = 17_000  # the home view holds about one label for this area; each closer zoom allows more
MORE_A_ZOOM = 2.6
LONELY_PX, _LONELY_AMONG = 55, 1500  # a town this far from every better one shows whatever its rank
WIDEST_WITHOUT_LANDMARKS_M = 3 * LANDMARK_M
_FRAMED_CITIES, _FRAMED_LANDMARKS = 100, 30
_BEST_FEW = 10  # the frame reaches further for these


@dataclass(frozen=True)
class Scene:
    """The places of one radius in a window of `width` by `height` pixels, with their landmarks for closer zooms."""

    atlas: "Atlas"
    width: float
    height: float
    radius_m: float = CITY_M
    inside: Place | None = None
    box: Box | None = None
    labels: str = "names"
    subject: Box | None = None  # what the frame is to hold, in place of the best places

    @cached_property
    def home(self) -> View:
        if not self.atlas.summary.located:
            raise DataError("No photo has a position, so there is no map to draw.")
        if self.box:
            return View.fitting(self.box, self.width, self.height)
        margin = min(self.width, self.height) * 0.11
        if self.subject:
            return View.fitting(_at_least(self.subject, 4 * self.radius_m), self.width, self.height, margin)
        inside = self.inside or (self.atlas.only_city() if self.radius_m < 0.3 * CITY_M else None)
        return View.fitting(_frame(self.atlas, inside), self.width, self.height, margin)

    def places(self, top: int) -> list[Place]:
        return places_of(self.atlas.places(self.radius_m, top=top, inside=self.inside, labels=self.labels))

    def at_home(self, places: Sequence[Place]) -> list[Place]:
        return list(compress(places, self.home.holds([place.lat for place in places], [place.lon for place in places])))

    def landmark_zoom(self, place: Place) -> float:
        """The zoom from which a place's landmarks show: when its disc fills a good part of the window."""
        if self.radius_m <= WIDEST_WITHOUT_LANDMARKS_M:
            return math.inf
        return max(zoom_showing(place.radius_m, 200, place.lat), self.home.zoom + 1)

    def landmarks(self, place: Place, top: int) -> list[Place]:
        return places_of(self.atlas.places(LANDMARK_M, top=top, inside=place, labels=self.labels))

    def spots(self, places: Sequence[Place], landmarks: dict[Place, list[Place]], rosters: Rosters) -> list[Spot]:
        """The places, then the landmarks of some of them, which take over as their place outgrows the window."""
        x, y = self.home.pixels([place.lat for place in places], [place.lon for place in places])
        at_home = self.home.holds([place.lat for place in places], [place.lon for place in places])
        order = np.where(at_home, np.cumsum(at_home), np.arange(len(places)) + 1)
        closer = by_rank = np.log(order / max(self.width * self.height / PIXELS_A_LABEL, 10)) / math.log(MORE_A_ZOOM)
        if self.radius_m > 10 * WIDEST_WITHOUT_LANDMARKS_M:
            closer = np.minimum(by_rank, np.log2(LONELY_PX / _distance_to_better(x, y)))
        vague = _vague(places)
        closer = np.where(vague, np.maximum(by_rank + 1, 1), closer)
        spots = []
        sizes = np.where(vague, order + 40, order)
        for place, nth, zooms in zip(places, sizes.tolist(), closer.tolist(), strict=True):
            earliest = self.home.zoom + zooms if zooms > 0 else -math.inf
            until = self.landmark_zoom(place) + 1.5 if landmarks.get(place) else math.inf
            spots.append(replace(self.spot(place, nth, rosters), earliest=earliest, until=until))
        finer: dict[str, Spot] = {}
        for parent, children in landmarks.items():
            for nth, (child, waits) in enumerate(zip(children, _vague(children).tolist(), strict=True), 1):
                earliest = self.landmark_zoom(parent) + math.log(max(nth / 6, 1), 1.7) + 2 * waits
                spot = self.spot(child, nth + 2 + 40 * waits, rosters)
                finer.setdefault(child.id, replace(spot, kind="landmark", earliest=min(earliest, 16)))
        return spots + list(finer.values())

    def spot(self, place: Place, nth: int, rosters: Rosters) -> Spot:
        voter = {"day": "day", "photo": "photo"}.get(self.atlas.summary.voter, "photographer")
        counts = {voter: place.votes, "photo": place.photos}
        note = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        prominence = max(1 - math.log(nth + 0.5, 70), 0) / (1 - math.log(1.5, 70))
        where = place.id, place.name, place.lat, place.lon, place.radius_m
        return Spot(*where, place.rank, "place", place.votes, note, place.tags, rosters.get(place.id, ()), prominence)

    def to_picture(self, places: Sequence[Place], landmarks: dict[Place, list[Place]]) -> list[Place]:
        """The places that get a thumbnail."""
        if "image" not in self.atlas.summary.columns:
            return []
        first = self.at_home(list(compress(places, ~_vague(places))))[:PICTURED]
        return first + [child for children in landmarks.values() for child in children[: PICTURED // 2]]

    @property
    def credits(self) -> list[str]:
        simulated = ["Simulated photos"] if self.atlas.summary.simulated else []
        return [*simulated, "Outlines: Natural Earth", "Town names: GeoNames (CC BY 4.0)"]


def rosters_of(atlas: "Atlas", places: Sequence[Place], **options: Any) -> Rosters:
    """The places' best photos. The options are those of `Atlas.thumbnails`."""
    found = atlas.thumbnails(places, **options) if places else {}
    return {place_id: tuple(map(_picture, picks)) for place_id, picks in found.items()}


def _picture(pick: "Pick") -> Picture:
    """Credited where its licence is known. Without one, a name or a link would only identify the photographer."""
    if not pick.licence:
        return Picture(pick.jpeg)
    return Picture(pick.jpeg, printable(", ".join(filter(None, (pick.author, pick.licence)))), pick.page or "")


def is_bearing(name: str) -> bool:
    return bool(re.search(r"\d\sk?m [NESW]{1,3}\)?$|\d°[EW]$", name))


def _vague(places: Sequence[Place]) -> np.ndarray:
    """Which labels wait for a closer zoom: those that only say where a place lies, as "Zwinger, 300 m NW" does.

    The first few never wait, and more of them where there are hardly any better names.
    """
    vague = np.array([is_bearing(place.name) for place in places], bool)
    return vague & (np.arange(len(places)) >= (5 if np.count_nonzero(~vague[:12]) >= 5 else 16))


def _distance_to_better(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    at = (x + 1j * y)[:_LONELY_AMONG]
    distances = np.full(len(x), 1e-9)
    distances[: len(at)] += [np.abs(at[:nth] - at[nth]).min(initial=1e9) for nth in range(len(at))]
    return distances


def _frame(atlas: "Atlas", inside: Place | None) -> Box:
    """A box round the places that matter. It ignores the radius on show, so that a slider leaves the camera alone."""
    if inside and inside.radius_m <= WIDEST_WITHOUT_LANDMARKS_M:
        return Box.around(inside.lat, inside.lon, 2 * inside.radius_m)
    if inside:
        places, share, least_m = atlas.places(LANDMARK_M, top=_FRAMED_LANDMARKS, inside=inside), 0.92, 4 * LANDMARK_M
    else:
        places, share, least_m = atlas.places(CITY_M, top=_FRAMED_CITIES), 0.97, 1.5 * CITY_M
    if len(places):
        lat, lon, votes = (places[name].to_numpy(float) for name in ("lat", "lon", "votes"))
    elif inside:
        return Box.around(inside.lat, inside.lon, inside.radius_m / 4)
    else:
        return atlas.summary.box or Box(-180, -60, 180, 75)
    votes = np.minimum(votes, votes[:3].min())  # or a library's frame would hold its owner's home and nothing else
    distances = great_circle_m(lat[:, None], lon[:, None], lat, lon)
    away = distances[np.argmin(distances @ votes)]
    usual_m = np.quantile(away, share, weights=votes ** (2 if inside else 1), method="inverted_cdf")
    near = away <= usual_m * np.where(np.arange(len(away)) < _BEST_FEW, 2.5, 1.2 if inside else 1.4)
    box = Box.of_points(lat[near], lon[near])
    if box.width > 230:
        return Box(-160, min(box.south, -45), 180, max(box.north, 70))
    return _at_least(box, least_m)


def _at_least(box: Box, least_m: float) -> Box:
    """The box, widened to reach `least_m` from its centre."""
    spare_lat = max(least_m / METRES_PER_DEGREE - (box.north - box.south) / 2, 0)
    spare_lon = max(min(least_m / METRES_PER_DEGREE / math.cos(math.radians(box.north)), 20) - box.width / 2, 0)
    west, east = wrap_lon([box.west - spare_lon, box.east + spare_lon])
    return Box(float(west), box.south - spare_lat, float(east), box.north + spare_lat)
