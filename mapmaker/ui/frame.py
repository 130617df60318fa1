"""The layout of a page that is mostly map, and the trail of places above its title."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mapmaker.ui import state
from mapmaker.ui.shell import heading

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas
    from mapmaker.places.place import Place

MAP_HEIGHT = "var(--map-height)"


def require_positions(atlas: "Atlas", title: str) -> None:
    """End the page with a sentence, and a way onward, if there is nothing to map."""
    if atlas.summary.located:
        return
    heading(title, f"No photo in {atlas.summary.title} has a position, so there is no map to draw.")
    if "image" in atlas.summary.columns:
        st.page_link(state.script_of("landmark"), label="See the best of these photos →")
    st.page_link(state.script_of("data"), label="Choose the position columns, or open other photos →")
    st.stop()


def map_frame() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The map's area, edge to edge, and the panel beside it (beneath it on a phone). Call it first on the page."""
    frame = st.container(key="frame", horizontal=True, gap=None)
    return frame.container(key="map-area", gap=None), frame.container(key="panel", gap="xsmall")


def over_map(map_area: DeltaGenerator) -> DeltaGenerator:
    """A row for small buttons along the map's top edge."""
    return map_area.container(key="over-map", horizontal=True, gap="xsmall")


def breadcrumb(ancestors: Sequence["Place"], here: str = "") -> None:
    """Links to the World page and to each enclosing place, widest first.

    A district is left out if it has the name of a wider place, or of the place `here`.
    """
    with st.container(key="breadcrumb", horizontal=True, gap=None, vertical_alignment="center"):
        st.page_link(state.script_of("world"), label="World", query_params=state.carried())
        for nth, place in enumerate(ancestors):
            if not nth or place.name not in (here, *(wider.name for wider in ancestors[:nth])):
                state.place_link(place)
