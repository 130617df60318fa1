"""The World page's regional views, as in the talk."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mapmaker.geo import Box
from mapmaker.ui.index import LISTED_PLACES
from mapmaker.ui.url import Parameter
from mapmaker.ui.view import View

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

REGIONS = {
    "World": None,
    "North America": Box(-130, 14, -58, 58),
    "South America": Box(-84, -56, -33, 13),
    "Europe": Box(-12, 35, 34, 62),
    "UK and Ireland": Box(-11, 49.8, 2, 59.5),
    "Southeast Asia": Box(92, -11, 130, 26),
}
_REGION = Parameter("region", {name.lower().replace(" ", "-"): name for name in REGIONS}, "World")
_WORLDS_BEST = 1500  # a region lists its share of these, so that it keeps their names and ranks


def region_choice() -> str:
    with st.container(key="regions"):
        st.pills("Region", list(REGIONS), required=True, label_visibility="collapsed", **_REGION.widget_arguments())
    return _REGION.value


def places_in(atlas: "Atlas", box: Box | None, view: View) -> pd.DataFrame:
    places = atlas.places(view.radius_m, top=_WORLDS_BEST if box else LISTED_PLACES, labels=view.labels)
    return places[box.contains(places["lat"], places["lon"])].head(LISTED_PLACES) if box else places
