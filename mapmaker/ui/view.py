"""What the World and City pages are asked to show: the scale, the bandwidth, the labels and the voters."""

from typing import NamedTuple

import streamlit as st

from mapmaker.geo import SCALES_M, format_length
from mapmaker.ui.url import Parameter

BANDWIDTHS = (0.3, 0.4, 0.5, 0.7, 1.0, 1.4, 2.0, 2.5, 3.0)

_SCALES = {format_length(each).replace(" ", ""): each for each in SCALES_M}
_BANDWIDTH = Parameter("bandwidth", {f"{factor:g}": factor for factor in BANDWIDTHS}, 1.0)
_TALKS_LABELS = Parameter("labels", {"ratio": True}, False)
_COUNT_PHOTOS = Parameter("votes", {"photo": True}, False)


class View(NamedTuple):
    scale_m: float
    radius_m: float
    labels: str
    votes: str


def view_sliders(opening_scale_m: float) -> View:
    """Draw the two sliders, and return the view that they and `method_switches` ask for."""
    scale = Parameter("scale", _SCALES, opening_scale_m)
    with st.container(key="sliders", horizontal=True, gap="medium", wrap=False):
        st.select_slider(
            "Scale",
            SCALES_M,
            format_func=format_length,
            help="The size of a place, from a city down to a landmark.",
            **scale.widget_arguments(),
        )
        st.select_slider(
            "Bandwidth",
            BANDWIDTHS,
            format_func="{:g}×".format,
            help="Tunes the disc's radius about the scale. A narrow disc splits places, and a wide one joins them.",
            **_BANDWIDTH.widget_arguments(),
        )
    return View(
        scale_m=scale.value,
        radius_m=round(scale.value * _BANDWIDTH.value, 3),
        labels="ratio" if _TALKS_LABELS.value else "names",
        votes=current_votes(),
    )


def current_votes() -> str:
    return "photo" if _COUNT_PHOTOS.value else "auto"


def offer_larger_scale(view: View) -> None:
    if larger := [(text, scale_m) for text, scale_m in _SCALES.items() if scale_m > view.scale_m]:
        text, scale_m = larger[-1]
        st.button(f"Try {format_length(scale_m)}", on_click=st.query_params.update, kwargs={"scale": text})


def method_switches(voter: str, *, tagged: bool) -> None:
    st.toggle(
        "The talk's labels",
        disabled=not tagged,
        help="Labels each place with the tag that is most peculiar to it, as in Mapping the World's Photos.",
        **_TALKS_LABELS.widget_arguments(),
    )
    st.toggle(
        f"Count photos instead of {'days' if voter == 'day' else 'people'}",
        disabled=voter == "photo",
        help="Every photo votes, so one busy photographer can make a place.",
        **_COUNT_PHOTOS.widget_arguments(),
    )
