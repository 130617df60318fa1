"""The World page's regional views, as in the talk."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mapmaker.geo import Box
from mapmaker.maps.regions import REGIONS
from mapmaker.ui.index import LISTED_PLACES
from mapmaker.ui.url import Parameter
from mapmaker.ui.view import View

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_REGION = Parameter("region", {name.lower().replace(" ", "-"): name for name in REGIONS}, "World")
_WORLDS_BEST = 1500  # a region lists its share of these, so that it keeps their names and ranks


def region_choice() -> str:
    """One of `REGIONS`, or else the world."""
    choices = ["World", *REGIONS]
    st.pills("Region", choices, required=True, label_visibility="collapsed", wrap=False, **_REGION.widget_arguments())
    return _REGION.value


def places_in(atlas: "Atlas", box: Box | None, view: View) -> pd.DataFrame:
    places = atlas.places(view.radius_m, top=_WORLDS_BEST if box else LISTED_PLACES, labels=view.labels)
    return places[box.contains(places["lat"], places["lon"])].head(LISTED_PLACES) if box else places
