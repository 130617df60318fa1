"""One frame of the app's map: what the visitor's window shows now, in a size that does not grow with the photos."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached

from mapmaker.atlas import routes
from mapmaker.atlas.mapping.scene import Scene, rosters_of
from mapmaker.geo import great_circle_m
from mapmaker.maps import density, marks, outlines, web
from mapmaker.maps.layout import Spot, lay_out
from mapmaker.maps.sheet import Points
from mapmaker.maps.theme import Theme
from mapmaker.maps.view import View
from mapmaker.places.place import Place

if TYPE_CHECKING:
    import pandas as pd

FIRST_PLACES, ALL_PLACES = 400, 1500  # a table beside the map asks for as many, so that they are named once
OPENED_PLACES, LANDMARKS_A_PLACE = 4, 150
MARGIN = 1.35  # drawn beyond the window, so that a short drag shows no edge
BUTTONS_PX = 50  # pages lay their buttons over the top of the map
IMAGE_PIXELS = 4_000_000
_KEPT_BACKDROPS = 32


@dataclass(frozen=True)
class Extras:
    """What a page draws over the places."""

    selected: Place | None = None
    steps: np.ndarray | None = None
    highlight: tuple[np.ndarray, np.ndarray] | None = None
    paths: "pd.DataFrame | None" = None
    flows: "pd.DataFrame | None" = None
    pins: Sequence[tuple[float, float, str]] = ()
    pictures: bool = True
    tiles: bool = False

    @property
    def flow_rows(self) -> np.ndarray:
        return np.empty((0, 5)) if self.flows is None else routes.flow_rows(self.flows)


def frame(scene: Scene, view: View, extras: Extras, theme: Theme, *, camera: str, sharpness: float) -> web.Json:
    around = web.on_earth(view.grown(MARGIN))
    sharpness = min(sharpness, math.sqrt(IMAGE_PIXELS / (around.width * around.height)))
    spots, pictured = _spots(scene, view, extras)
    labels = lay_out(spots, scene.home, last_zoom=view.zoom + 2, top_margin=BUTTONS_PX, flows=extras.flow_rows)
    near = view.grown(4).holds([label.spot.lat for label in labels], [label.spot.lon for label in labels])
    labels = list(compress(labels, near))

    drawing = web.drawing(labels, scene.home, theme, credits=scene.credits)
    if outlines.strength(view.zoom):
        drawing["outlines"].append(web.outline_sheet(view.grown(MARGIN + 0.15)))
    drawing |= {"live": True, "camera": camera}
    drawing["density"] = _backdrop(scene, around, theme, sharpness)
    drawing["tiles"] = web.street_tiles() if extras.tiles else None
    drawing["status"] = _status(scene, pictured)
    return drawing | _overlays(around, extras, theme, sharpness) | _marks(scene.home, extras)


def _spots(scene: Scene, view: View, extras: Extras) -> tuple[list[Spot], list[Place]]:
    places = scene.places(FIRST_PLACES)
    seen = view.holds([place.lat for place in places], [place.lon for place in places])
    if len(places) == FIRST_PLACES and (view.zoom > scene.home.zoom + 0.5 or seen.mean() < 0.4):
        places = scene.places(ALL_PLACES)
    landmarks = {place: scene.landmarks(place, LANDMARKS_A_PLACE) for place in _opened(scene, view, places)}
    pictured = scene.to_picture(places, landmarks) if extras.pictures else []
    rosters = rosters_of(scene.atlas, pictured, wait=False)
    spots = scene.spots(places, landmarks, rosters)
    if (chosen := extras.selected) and (chosen.radius_m == scene.radius_m or not spots):
        # The selected place always has its label. The best few have theirs anyway, and moving them would be a jolt.
        nth = next((nth for nth, spot in enumerate(spots) if spot.id == chosen.id), len(spots) + 9)
        if nth >= 5:
            spots = [scene.spot(chosen, nth + 1, rosters), *(spot for spot in spots if spot.id != chosen.id)]
    pins = [
        Spot(f"pin-{n}", name, lat, lon, kind="pin", prominence=0.5) for n, (lat, lon, name) in enumerate(extras.pins)
    ]
    return pins + spots, pictured


def _opened(scene: Scene, view: View, places: Sequence[Place]) -> list[Place]:
    """The best places whose disc reaches into a view that is close enough for their landmarks."""
    close = [place for place in places if view.zoom > scene.landmark_zoom(place) - 0.25]
    lon = (view.x - 0.5) * 360
    reach_m = great_circle_m(view.lat, lon, view.lat, lon + 360 * math.hypot(view.width, view.height) / 2 / view.scale)
    away = great_circle_m(view.lat, lon, [place.lat for place in close], [place.lon for place in close])
    return [place for place, far in zip(close, away > reach_m + scene.radius_m, strict=True) if not far][:OPENED_PLACES]


@cached(LRUCache(_KEPT_BACKDROPS), lambda scene, *rest: (scene.atlas.collection.key, *rest), threading.Lock())
def _backdrop(scene: Scene, view: View, theme: Theme, sharpness: float) -> web.Json:
    points = Points(*scene.atlas.density_points(view.box))
    return web.overlay(density.backdrop(points, view, theme.ember, sharpness), view)


def _status(scene: Scene, pictured: Sequence[Place]) -> str:
    if not pictured:
        return ""
    from mapmaker.atlas import pictures

    left = pictures.pending(scene.atlas, pictured)
    return f"Choosing pictures: {len(pictured) - left} of {len(pictured)}" if left else ""


def _overlays(view: View, extras: Extras, theme: Theme, sharpness: float) -> web.Json:
    images = {}
    if extras.highlight is not None:
        images["highlight"] = density.backdrop(Points(*extras.highlight), view, theme.marked, sharpness)
    if extras.paths is not None and len(extras.paths):
        from mapmaker.maps.trails import trails

        images["trails"] = trails(extras.paths[list(routes.ENDS)].to_numpy(float), view, theme.marked, sharpness)
    return {name: web.overlay(image, view) for name, image in images.items()}


def _marks(home: View, extras: Extras) -> web.Json:
    drawn: web.Json = {}
    if place := extras.selected:
        disc = {"at": [place.lat, float(home.near_lon(place.lon))], "radius": place.radius_m}
        drawn |= {"selected": [place.id], "disc": disc}
        if extras.steps is not None and len(extras.steps):
            lat, lon = np.asarray(extras.steps, float).T
            drawn["steps"] = web.line(np.column_stack([lat, home.near_lon(lon)]))
    if len(flows := extras.flow_rows):
        drawn["flows"] = [(web.line(curve), width) for curve, width in marks.arrows(flows, home)]
    return drawn
