"""The map as one HTML file that needs no network."""

import html
import json
import zlib
from collections.abc import Sequence
from typing import Any

import folium
import numpy as np
from branca.element import Element, MacroElement

from mapmaker.maps import density, outlines, text, web
from mapmaker.maps.layout import Spot
from mapmaker.maps.sheet import Points, Sheet
from mapmaker.maps.view import TILE, View, project, zoom_showing

MAX_CELLS = 600_000
FINEST_BITS = 23  # cells of under 5 m


class _Verbatim(Element):
    """folium renders its output through Jinja a second time, which would run a name such as {{ 2+2 }}."""

    def __init__(self, content: str) -> None:
        super().__init__()
        self.content = content

    def render(self, **kwargs: Any) -> str:
        return self.content


class _Drawing(MacroElement):
    """Hands the map over to our script, once folium has written the line that creates it."""

    def __init__(self, drawing: web.Json) -> None:
        super().__init__()
        self.drawing = drawing

    def render(self, **kwargs: Any) -> str:
        payload = json.dumps(self.drawing, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
        call = _Verbatim(f"showExport({self._parent.get_name()}, {payload});")  # type: ignore[union-attr]
        self.get_root().script.add_child(call, name=self.get_name())  # type: ignore[attr-defined]
        return ""


def folium_map(sheet: Sheet, narrow: Sheet) -> folium.Map:
    """`narrow` is the same map laid out for a phone."""
    drawing, other = (web.drawing(each.labels, each.home, each.theme, credits=each.credits) for each in (sheet, narrow))
    drawing["home"]["fit"] = other["home"]["fit"] = True
    drawing["narrow"] = {"home": other["home"], "labels": other["labels"]}
    drawing["places"] = other["places"] | drawing["places"]
    drawing["outlines"] += map(web.outline_sheet, _outline_views(sheet.home))
    drawing |= {"title": sheet.title, "about": [sheet.subtitle, *sheet.notes], "cells": _cells(sheet.points)}
    drawing["flows"] = [(web.line(flow.curve), flow.width) for flow in reversed(sheet.flows)]
    drawing["routes"] = [(text.printable(flow.name), flow.photographers) for flow in sheet.flows]
    for spot in sheet.ranked:
        if spot.id in drawing["places"]:
            drawing["places"][spot.id] |= _details(spot)

    home = drawing["home"]
    chart = folium.Map(home["centre"], zoom_start=home["zoom"], tiles=None, zoom_control=False, **web.MAP_OPTIONS)
    chart.default_js, chart.default_css = [], []
    head = (
        f'<title>{html.escape(sheet.title)}</title><link rel="icon" href="data:,">'
        f"<style>{web.styles()}{web.asset('export.css')}</style>"
        f"<script>/*\n{web.asset('LEAFLET-LICENSE.txt')}*/\n{web.script()}{web.asset('export.js')}</script>"
    )
    chart.get_root().header.add_child(_Verbatim(head))  # type: ignore[attr-defined]
    chart.add_child(_Drawing(drawing))
    return chart


def _details(spot: Spot) -> web.Json:
    roster = [{"url": web.thumbnail_url(jpeg), "credit": credit, "page": page} for jpeg, credit, page in spot.pictures]
    tags, zoom = [text.printable(tag) for tag in spot.tags], zoom_showing(spot.radius_m, 45, spot.lat)
    return {"rank": spot.rank, "tags": tags, "roster": roster, "zoom": zoom}


def _outline_views(home: View) -> Sequence[View]:
    """Ever finer outlines round the home view; the Earth at zoom 5 if the home view is that wide."""
    views = [View(home.x, 0.5, 2.5, TILE * 12, TILE * 12)]
    for zoom in (5, outlines.FINEST_ZOOM):
        if home.zoom > zoom - 3.5 or zoom == 5:
            side = max(3000, 1.5 * max(home.width, home.height) * 2 ** (zoom - home.zoom))
            views.append(web.on_earth(View(home.x, home.y, zoom, side, side)))
    return views


def _cells(points: Points) -> web.Json:
    """Photos counted on the finest grid that needs at most MAX_CELLS, so that the browser can draw any zoom sharply.

    The cells are in map order, and say nothing of who took a photo or when.
    """
    bits, side = FINEST_BITS, 2**FINEST_BITS
    x, y = project(points.lat, points.lon)
    x, y = (x * side).astype(np.int64) % side, np.clip((y * side).astype(np.int64), 0, side - 1)
    weight = np.ones(len(x)) if points.weight is None else points.weight
    while True:
        keys, cell = np.unique(y << 32 | x, return_inverse=True)
        x, y, weight = keys & 0xFFFFFFFF, keys >> 32, np.bincount(cell, weight, len(keys))
        if len(keys) <= MAX_CELLS:
            break
        x, y, bits = x >> 1, y >> 1, bits - 1
    planes = np.stack([np.diff(x, prepend=0), np.diff(y, prepend=0), np.ceil(weight)]).astype("<i4")
    packed = web.data_url(zlib.compress(planes.tobytes(), 4), "application/zlib")
    return {"bits": bits, "url": packed, "speck": density.SPECK_PX, "opacity": density.LONE_OPACITY}
