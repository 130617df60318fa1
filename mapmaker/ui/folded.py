"""The folded parts of the panel that do their work only while open."""

from typing import TYPE_CHECKING

import streamlit as st

from mapmaker.geo import Box
from mapmaker.places.place import Place
from mapmaker.ui.corrections import marked_places
from mapmaker.ui.shell import sentences
from mapmaker.ui.tiles import tiles_switch
from mapmaker.ui.view import View

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas


@st.fragment
def year_and_day(atlas: "Atlas", place: Place) -> None:
    panel = st.expander("Its year and its day", key="rhythm", on_change="rerun")
    if panel.open:
        from mapmaker.ui.rhythm import show_rhythm

        with panel, sentences(stop=False):
            show_rhythm(atlas.photos_of(place))


@st.fragment
def downloads(atlas: "Atlas", view: View, *, inside: Place | None = None, box: Box | None = None) -> None:
    panel = st.expander("Download a map or a table", key="download_panel", on_change="rerun")
    if panel.open:
        from mapmaker.ui.downloads import show_downloads

        with panel, sentences(stop=False):
            show_downloads(atlas, radius_m=view.radius_m, inside=inside, box=box, labels=view.labels)


def privacy(atlas: "Atlas") -> None:
    panel = st.expander("Street tiles and hidden places", key="privacy", on_change="rerun")
    if panel.open:
        with panel:
            tiles_switch(atlas)
            marked_places(atlas)
