"""The exports as download buttons. A file is made only when its button is clicked."""

import re
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mapmaker.atlas import mapping, routes
from mapmaker.geo import Box, format_length
from mapmaker.places.place import Place
from mapmaker.ui.map_view import map_is_dark
from mapmaker.ui.text import counted

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_MAPS = {
    "html": ("Interactive map (HTML)", "text/html"),
    "png": ("Poster (PNG)", "image/png"),
    "pdf": ("Poster (PDF)", "application/pdf"),
    "svg": ("Poster (SVG)", "image/svg+xml"),
}
_TABLES = {"geojson": ("GeoJSON", "application/geo+json"), "csv": ("CSV", "text/csv")}


def show_downloads(
    atlas: "Atlas",
    *,
    radius_m: float,
    inside: Place | None = None,
    box: Box | None = None,
    labels: str = "names",
    flows: bool = False,
) -> None:
    """Buttons for the map on show and its table: of places, or of `flows`."""
    if inside and (inside.private or inside.hidden):
        st.caption("This place is private or hidden, so it is not exported.")
        return
    if flows and atlas.summary.photographers < 2:
        st.caption("These flows are one person's track, so they are not exported.")
        return
    options = {"radius": radius_m, "inside": inside, "region": box, "labels": labels, "flows": flows}
    if flows and routes.flows(atlas.shareable()[0], radius_m, inside=inside, top=1, least=2).empty:
        st.caption("A file holds only the flows that two photographers share, and there are none here.")
        return
    rows = "Flows" if flows else "Places"
    buttons = _MAPS | {kind: (f"{rows} ({name})", mime) for kind, (name, mime) in _TABLES.items()}
    stem = file_stem(atlas, inside, radius_m, flows=flows)
    options["dark"] = st.toggle("Dark", map_is_dark())
    with st.container(horizontal=True, gap="xsmall"):
        for kind, (label, mime) in buttons.items():
            name = f"{stem}.{kind}"
            st.download_button(
                label, partial(_make, atlas, kind, options), name, mime, f"download_{kind}", on_click="ignore"
            )
    places, photos = atlas.shareable()[1]
    if photos:
        st.caption(f"Every file leaves out {counted(photos, 'photo')} of {counted(places, 'private or hidden place')}.")


def file_stem(atlas: "Atlas", inside: Place | None, radius_m: float, *, flows: bool) -> str:
    """Such as "dresden-100m-photos-by-locals", so that the files of two views can be told apart."""
    subject = inside.name if inside else re.sub(r"(\.[a-z]{2,7}){1,2}$", "", atlas.summary.title)
    what = "flows" if flows else format_length(radius_m).replace(" ", "")
    return "-".join(re.findall(r"\w+", f"{subject[:30]} {what} {atlas.summary.selection[:40]}")).lower()


def _make(atlas: "Atlas", kind: str, options: dict[str, Any]) -> bytes:
    return mapping.map(atlas, **options).to_bytes(kind)
