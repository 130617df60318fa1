"""The exports as download buttons. A file is made only when its button is clicked."""

import re
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from mapmaker.atlas import mapping
from mapmaker.geo import Box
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
    """Buttons for the map on show and its places, or with `flows` for the table of flows alone."""
    if inside and (inside.private or inside.hidden):
        st.caption("This place is private or hidden, so it is not exported.")
        return
    if flows and atlas.summary.photographers < 2:
        st.caption("These flows are one person's track, so they are not exported.")
        return
    options = {"radius": radius_m, "inside": inside, "region": box, "labels": labels, "flows": flows}
    rows = "Flows" if flows else "Places"
    buttons = {} if flows else dict(_MAPS)
    buttons |= {kind: (f"{rows} ({name})", mime) for kind, (name, mime) in _TABLES.items()}
    stem = re.sub(r"\W+", "-", inside.name if inside else atlas.summary.title).strip("-").lower()[:60] or "map"
    if not flows:
        options["dark"] = st.toggle("Dark", map_is_dark())
    with st.container(horizontal=True, gap="xsmall"):
        for kind, (label, mime) in buttons.items():
            name = f"{stem}{'-flows' * flows}.{kind}"
            st.download_button(
                label, partial(_make, atlas, kind, options), name, mime, f"download_{kind}", on_click="ignore"
            )
    places, photos = atlas.shareable()[1]
    if photos:
        st.caption(f"Every file leaves out {counted(photos, 'photo')} of {counted(places, 'private or hidden place')}.")


def _make(atlas: "Atlas", kind: str, options: dict[str, Any]) -> bytes:
    return mapping.map(atlas, **options).to_bytes(kind)
