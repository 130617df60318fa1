"""The map on a page. The browser says what it looks at, and is sent the labels and the backdrop for that view."""

import math
import zlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from mapmaker.atlas.mapping.live import Extras, frame
from mapmaker.atlas.mapping.scene import Scene
from mapmaker.geo import CITY_M, Box
from mapmaker.maps import web
from mapmaker.maps.theme import DARK, LIGHT
from mapmaker.maps.view import MAX_ZOOM, project
from mapmaker.places.place import Place
from mapmaker.ui.shell import sentences

if TYPE_CHECKING:
    import pandas as pd

    from mapmaker.atlas import Atlas

MAX_WINDOW_PX = 5000


def show_map(
    atlas: "Atlas",
    *,
    key: str,
    radius_m: float = CITY_M,
    inside: Place | None = None,
    selected: Place | None = None,
    box: Box | None = None,
    tiles: bool = False,
    labels: str = "names",
    paths: "pd.DataFrame | None" = None,
    flows: "pd.DataFrame | None" = None,
    highlight: tuple[np.ndarray, np.ndarray] | None = None,
    steps: np.ndarray | None = None,
    pins: Sequence[tuple[float, float, str]] = (),
    pictures: bool = True,
    height: int | str = 640,
) -> str | None:
    """Draw the places of one radius, and return the id of the place just clicked, if any.

    The camera frames `box`, or else the best places, and stays where it is until `inside` or `box` changes.
    `highlight` is some photos' latitudes and longitudes. `height` is pixels or a CSS length.
    """
    picked = st.session_state.pop(f"{key}_picked", None)
    scene = {"atlas": atlas, "radius_m": radius_m, "inside": inside, "box": box, "labels": labels}
    extras = Extras(selected, steps, highlight, paths, flows, pins, pictures, tiles)
    camera = f"{zlib.crc32(repr((atlas.summary.title, inside and inside.id, box)).encode()):x}"
    _live_map(scene, extras, camera, f"{height}px" if isinstance(height, int) else height, key)
    return picked


def map_is_dark() -> bool:
    """The theme in which this visitor last saw a map."""
    return st.session_state.get("map_is_dark", False)


@st.fragment
def _live_map(scene: dict[str, Any], extras: Extras, camera: str, height: str, key: str) -> None:
    drawing, slot = None, st.container()
    if screen := st.session_state.get(key, {}).get("screen"):
        st.session_state["map_is_dark"] = bool(screen["dark"])
        with sentences(stop=False):
            drawing = _drawing(scene, extras, camera, screen)
    with slot:
        callbacks = {f"on_{event}_change": lambda: None for event in ("screen", "picked", "poll")}
        result = _component()(
            key=key, data={"height": height, "options": web.MAP_OPTIONS, "drawing": drawing}, **callbacks
        )
    if result.picked:
        st.session_state[f"{key}_picked"] = str(result.picked)
        st.rerun()


def _drawing(options: dict[str, Any], extras: Extras, camera: str, screen: dict[str, Any]) -> web.Json:
    width, height = (_within(screen[side], 120, MAX_WINDOW_PX) for side in ("width", "height"))
    scene = Scene(width=width, height=height, **options)
    view = scene.home
    if (moved := screen.get("moved")) and moved["camera"] == camera:
        x, y = project(_within(moved["lat"], -90, 90), _within(moved["lon"], -720, 720))
        view = view._replace(x=float(x), y=float(y), zoom=_within(moved["zoom"], math.log2(width / 512), MAX_ZOOM))
    theme = DARK if map_is_dark() else LIGHT
    return frame(scene, view, extras, theme, camera=camera, sharpness=_within(screen["sharpness"], 1, 2))


def _within(value: float, low: float, high: float) -> float:
    return max(low, min(high, float(value)))


@cache
def _component() -> Any:
    return st.components.v2.component("mapmaker_map", js=web.script() + web.asset("component.js"), css=web.styles())
