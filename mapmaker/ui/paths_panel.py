"""The panel of the Paths page."""

from itertools import pairwise
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mapmaker.atlas import routes
from mapmaker.errors import DataError
from mapmaker.geo import CITY_M, LANDMARK_M
from mapmaker.maps.marks import MAIN_FLOWS
from mapmaker.places.place import Place
from mapmaker.ui import state
from mapmaker.ui.listing import RANK, Column, show_table
from mapmaker.ui.shell import heading, sentences
from mapmaker.ui.text import counted

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

LISTED, CITIES = 40, 60
_PEOPLE = Column("photographers", "People", "count", "How many photographers went this way.")
_TRIPS = Column("trips", "Times", "count", "How often this way was taken.")


def show_title(atlas: "Atlas", city: Place) -> pd.DataFrame | None:
    """Say what is drawn, or why nothing can be, and return the paths."""
    title = f"Paths in {city.name}"
    try:
        paths = routes.paths(atlas, inside=city)
    except DataError as error:
        heading(title, f"{error} The map shows the places alone.")
        return None
    rule = "two photos that one person took in a row, within 30 minutes"
    if len(paths):
        text = f"Each faint line joins {rule}: {len(paths):,} in all."
        text += " Arrows are the main flows between landmarks." * len(routes.flows(atlas, inside=city, top=1))
    else:
        text = f"A path joins {rule} and in different spots. There are none here."
    if "photographer" not in atlas.summary.columns:
        text += " No photo names its photographer, so all are taken as one person's."
    heading(title, text)
    return paths


def drawn_layers() -> list[str]:
    layers = ["Paths", "Flows"]
    return st.pills("Draw", layers, selection_mode="multi", default=layers, label_visibility="collapsed")


def city_chooser(atlas: "Atlas", city: Place) -> None:
    cities = atlas.places(CITY_M, top=CITIES)
    names = dict(zip(cities["id"], cities["name"], strict=True)) | {city.id: city.name}
    if len(names) > 1:
        chosen = st.selectbox(
            "City", list(names), list(names).index(city.id), names.__getitem__, label_visibility="collapsed"
        )
        if chosen != city.id:
            state.go_to("paths", chosen, **state.carried())


def show_routes(atlas: "Atlas", city: Place) -> pd.DataFrame:
    """List the flows or the sequences, and return the flows to draw: those of the chosen row, if there is one."""
    count = _PEOPLE if atlas.summary.voter == "photographer" else _TRIPS
    stops = st.segmented_control(
        "List",
        [2, 3, 4],
        default=2,
        required=True,
        format_func=lambda stops: "Flows" if stops == 2 else f"Sequences of {stops}",
        label_visibility="collapsed",
        width="stretch",
    )
    runs = routes.sequences(atlas, length=stops, inside=city, top=LISTED)
    runs["id"], runs["name"] = runs["ids"].map(" ".join), runs["places"].map(" → ".join)
    runs["note"] = [f"typically {counted(max(round(minutes), 1), 'minute')}" for minutes in runs["minutes"]]
    chosen = st.session_state.get("route")
    if len(runs):
        columns = [RANK, Column("name", "Route", "name"), count]
        if clicked := show_table(runs, columns, key="routes", label="Routes", selected=chosen):
            st.session_state["route"] = None if clicked == chosen else clicked
            st.rerun()
    else:
        st.caption(f"No way through {stops} landmarks here is taken often enough to list.")

    flows = routes.flows(atlas, inside=city, top=MAIN_FLOWS)
    if chosen and chosen in set(runs["id"]):
        places = [atlas.place(place) for place in chosen.split()]
        legs = [(a.lat, a.lon, b.lat, b.lon, 1) for a, b in pairwise(places)]
        return pd.DataFrame(legs, columns=[*routes.ENDS, "photographers"])
    return flows.assign(photographers=flows[count.field])


@st.fragment
def downloads(atlas: "Atlas", city: Place) -> None:
    panel = st.expander("Download the flows", key="download_panel", on_change="rerun")
    if panel.open:
        from mapmaker.ui.downloads import show_downloads

        with panel, sentences(stop=False):
            show_downloads(atlas, radius_m=LANDMARK_M, inside=city, flows=True)
