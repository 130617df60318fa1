"""What the browser's script (data/web/map.js) is given to draw, in the app and in the HTML file alike."""

import base64
import io
import math
import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from mapmaker import settings
from mapmaker.maps import outlines, text
from mapmaker.maps.layout import Label, Spot
from mapmaker.maps.theme import Theme
from mapmaker.maps.view import MAX_ZOOM, TILE, View, unproject

Json = dict[str, Any]
OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
THUMBNAIL_PX = 160
MAP_OPTIONS: Json = {"zoomSnap": 0, "wheelPxPerZoomLevel": 45, "attributionControl": False}
_OUTLINE_BITS = 2  # outlines are sent in quarter pixels


@cache
def script() -> str:
    """Leaflet and `createMap`. Leaflet is handed its own `exports`, so that a page's AMD loader cannot take it."""
    font = settings.bundled("data", "fonts", "SourceSerif4-Semibold.woff2").read_bytes()
    leaflet = f"const L = {{}};\n(function (exports, module) {{\n{asset('leaflet.js')}\n}})(L, {{}});\n"
    return f'{leaflet}const FONT = "{data_url(font, "font/woff2")}";\n{asset("labels.js")}{asset("map.js")}'


@cache
def styles() -> str:
    return re.sub(r"url\([^)]*\)", "none", asset("leaflet.css")) + asset("map.css")


def asset(name: str) -> str:
    return settings.bundled("data", "web", name).read_text(encoding="utf-8")


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def png_url(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return data_url(buffer.getvalue(), "image/png")


def square(jpeg: bytes, side: int) -> Image.Image:
    """The middle of a picture, a little above centre, where towers and faces are."""
    with Image.open(io.BytesIO(jpeg)) as image:
        return ImageOps.fit(image.convert("RGB"), (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.4))


@lru_cache(maxsize=1024)
def thumbnail_url(jpeg: bytes) -> str:
    square(jpeg, THUMBNAIL_PX).save(buffer := io.BytesIO(), "JPEG", quality=80)
    return data_url(buffer.getvalue(), "image/jpeg")


def street_tiles() -> Json | None:
    """The tile server named by MAPMAKER_TILES, OpenStreetMap's by default; none when it is "off", or offline."""
    url = os.environ.get("MAPMAKER_TILES", "").strip() or OPENSTREETMAP
    if settings.offline() or url.lower() == "off":
        return None
    credit = os.environ.get("MAPMAKER_TILES_CREDIT")
    if credit:
        return {"url": url, "credit": credit}
    return {"url": url, "credit": "© OpenStreetMap contributors", "link": "https://www.openstreetmap.org/copyright"}


def bounds(view: View) -> list[list[float]]:
    left, top, right, bottom = view.edges
    return np.column_stack(unproject([left, right], [bottom, top])).tolist()


def overlay(image: Image.Image, view: View) -> Json:
    return {"url": png_url(image), "bounds": bounds(view)}


def on_earth(view: View) -> View:
    """The part of a view that lies between the map's poles and at most once round it."""
    _, top, _, bottom = view.edges
    top, bottom = min(max(top, 0), 1 - 8 / view.scale), max(min(bottom, 1), 8 / view.scale)
    return View(view.x, (top + bottom) / 2, view.zoom, min(view.width, view.scale), (bottom - top) * view.scale)


@lru_cache(maxsize=32)
def outline_sheet(view: View) -> Json:
    """Each shape as steps x, y, x, y in whole pixels at `zoom`."""
    corner = np.array(view.edges[:2]) * view.scale
    layers = {
        name: [np.diff(np.rint((shape + corner) * 2**_OUTLINE_BITS), axis=0, prepend=0) for shape in shapes]
        for name, shapes in outlines.outlines(view).items()
    }
    steps = {name: [shape.astype(np.int64).ravel().tolist() for shape in shapes] for name, shapes in layers.items()}
    fade = np.array([outlines.FADE_FROM_ZOOM, outlines.GONE_AT_ZOOM]) - max(outlines.FINEST_ZOOM - view.zoom - 1.5, 0)
    return {
        "key": repr(view),
        "zoom": view.zoom + _OUTLINE_BITS,
        "bounds": bounds(view),
        "fade": fade.tolist(),
        **steps,
    }


def drawing(labels: Sequence[Label], home: View, theme: Theme, *, credits: Sequence[str]) -> Json:
    """What every map has. Callers add finer outlines, backdrops and marks."""
    spots = {label.spot.id: label.spot for label in labels}
    return {
        "theme": theme._asdict(),
        "home": {"bounds": bounds(home), "centre": [home.lat, (home.x - 0.5) * 360], "zoom": home.zoom},
        "maxZoom": MAX_ZOOM,
        "outlines": [outline_sheet(View(round(home.x * 2) / 2, 0.5, 0, 2 * TILE, TILE))],
        "credits": list(credits),
        "places": {key: _place(spot, home) for key, spot in spots.items()},
        "labels": [_label(label) for label in labels],
    }


def line(points: np.ndarray) -> list[list[float]]:
    return np.round(points, 7).tolist()


def _place(spot: Spot, home: View) -> Json:
    return {
        "name": text.printable(spot.name),
        "at": [spot.lat, float(home.near_lon(spot.lon))],
        "kind": spot.kind,
        "note": spot.note,
        "picture": thumbnail_url(spot.pictures[0].jpeg) if spot.pictures else None,
        "credit": spot.pictures[0].credit if spot.pictures else "",
    }


def _label(label: Label) -> Json:
    return {
        "id": label.spot.id,
        "zoom": max(label.zoom, -1),
        "until": label.until if math.isfinite(label.until) else MAX_ZOOM + 1,
        "lines": label.lines,
        "font": label.font_px,
        "dot": label.dot_px,
        "align": label.align,
        "name": [round(edge, 1) for edge in label.name],
        "picture": label.picture and [round(edge, 1) for edge in label.picture],
        "leader": label.leader and [round(edge, 1) for edge in label.leader],
    }
