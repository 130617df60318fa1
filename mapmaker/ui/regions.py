"""The World page's regional views, as in the talk."""

import streamlit as st

from mapmaker.maps.regions import REGIONS
from mapmaker.ui.url import Parameter

_REGION = Parameter("region", {name.lower().replace(" ", "-"): name for name in REGIONS}, "World")


def region_choice() -> str:
    """One of `REGIONS`, or else the world."""
    choices = ["World", *REGIONS]
    st.pills("Region", choices, required=True, label_visibility="collapsed", wrap=False, **_REGION.widget_arguments())
    return _REGION.value
