"""The Landmark page's heading and controls: which place, which method, which figure."""

from contextlib import suppress
from typing import TYPE_CHECKING

import streamlit as st

from mapmaker.errors import DataError
from mapmaker.geo import CITY_M, LANDMARK_M
from mapmaker.places.level import same_scale
from mapmaker.places.place import Place, places_of
from mapmaker.ranking import BANDWIDTH, METHODS, MOST_PHOTOS
from mapmaker.ui import state
from mapmaker.ui.filters import current_selection, selection_status
from mapmaker.ui.focus import as_viewed, city_of, entered_place, show_trail
from mapmaker.ui.landmark_roster import METHOD_NAMES
from mapmaker.ui.shell import heading
from mapmaker.ui.text import counted
from mapmaker.ui.url import Parameter

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

LISTED = 60
EVERYTHING = "all"
BANDWIDTHS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5)
FIGURES = {"tree": "The density tree", "graph": "The similarity graph", "methods": "Three methods side by side"}
_UNRANKED = "Landmark", "The photos that show a place best, and why each was chosen."

_method = Parameter("method", {name: name for name in METHODS}, METHODS[0])
_kernel = Parameter("kernel", {f"{value:g}": value for value in BANDWIDTHS}, BANDWIDTH)
_every_photo = Parameter("every", {"yes": True}, False)


def choose_landmark(atlas: "Atlas") -> tuple["Atlas", Place | None]:
    """Write the heading. Returns the atlas as filtered, and its landmark on show; None for all of it as one place."""
    if "image" not in atlas.summary.columns:
        heading(*_UNRANKED)
        st.warning("These photos come without images, so there is nothing to rank.")
        st.page_link(state.script_of("data"), label="Choose a column of images, or open the sample →")
        st.stop()
    selection_status()
    cities = places_of(atlas.places(CITY_M, top=LISTED)) if atlas.summary.located else []
    try:
        city, landmark, landmarks = _wanted(atlas, cities)
        shown = as_viewed(atlas, city) if city and landmark else atlas.select(current_selection())
    except DataError:
        heading(*_UNRANKED)
        raise
    title, choosers = st.columns([3, 2], vertical_alignment="bottom")
    with title:
        if landmark:
            show_trail(atlas, landmark, atlas.ancestors(landmark))
        photos = counted(landmark.photos if landmark else shown.summary.photos, "photo")
        sentence = f"The best of {photos}. Click a pick to see the photos behind it, and why it was chosen."
        heading(landmark.name if landmark else atlas.summary.title, sentence)
    with choosers.container(horizontal=True):
        if city and len(cities) > 1:
            _chooser("City", _options(cities, city), city.id)
        if landmarks or landmark:
            options = _options(landmarks, landmark) | {EVERYTHING: "The whole collection as one place"}
            _chooser("Landmark", options, landmark.id if landmark else EVERYTHING)
    return shown, landmark


def ranking_controls(atlas: "Atlas", place: Place | None) -> tuple[str, float, int | None]:
    """The method, the kernel's bandwidth, and how many photos to look at."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        method = st.segmented_control(
            "Method", METHODS, format_func=METHOD_NAMES.__getitem__, required=True, **_method.widget_arguments()
        )
        bandwidth = st.select_slider(
            "Kernel bandwidth",
            BANDWIDTHS,
            format_func="{:g}".format,
            width=280,
            help="How far a photo adds to the density tree's density, as a share of the median distance between two.",
            **_kernel.widget_arguments(),
        )
        # Unbounded work is not for guests.
        offered = state.is_local() and (place.photos if place else atlas.summary.photos) > MOST_PHOTOS
        every = offered and st.toggle("Look at every photo", **_every_photo.widget_arguments())
    return str(method), float(bandwidth), None if every else MOST_PHOTOS


def choose_figure(method: str) -> str:
    st.subheader("How they were chosen", anchor=False)
    suited = {"density-tree": "tree", "canonical": "graph", "greedy": "methods"}[method]
    arguments = Parameter("figure", {name: name for name in FIGURES}, suited).widget_arguments()
    return str(
        st.segmented_control(
            "Figure", FIGURES, format_func=FIGURES.__getitem__, required=True, label_visibility="collapsed", **arguments
        )
    )


def _wanted(atlas: "Atlas", cities: list[Place]) -> tuple[Place | None, Place | None, list[Place]]:
    """The city, the landmark, and its neighbours. A larger place in the URL opens on its top landmark."""
    if not cities:
        return None, None, []
    named = entered_place(atlas)
    city = city_of(named, atlas.ancestors(named))
    with suppress(DataError):
        city = atlas.place(city.id)  # as the list of cities has it: a filter moves its peak
    atlas = as_viewed(atlas, city)
    landmarks = places_of(atlas.places(LANDMARK_M, top=LISTED, inside=city))
    if st.query_params.get("of") == EVERYTHING:
        return city, None, landmarks
    if named.radius_m <= LANDMARK_M or same_scale(named.radius_m, LANDMARK_M):
        return city, named, landmarks
    inside = (
        landmarks
        if same_scale(named.radius_m, CITY_M)
        else places_of(atlas.places(LANDMARK_M, top=LISTED, inside=named))
    )
    return city, next((each for each in inside[:10] if atlas.photos_of(each).has("image")), named), landmarks


def _options(places: list[Place], chosen: Place | None) -> dict[str, str]:
    options = {place.id: f"{number}. {place.name}" for number, place in enumerate(places, 1)}
    return options if not chosen or chosen.id in options else {chosen.id: chosen.name} | options


def _chooser(label: str, options: dict[str, str], chosen: str) -> None:
    key = f"choose-{label.lower()}"

    def go() -> None:
        st.query_params.pop("of", None)
        st.query_params.pop("every", None)
        st.query_params["of" if st.session_state[key] == EVERYTHING else "place"] = st.session_state[key]

    st.session_state[key] = chosen
    st.selectbox(label, options, format_func=options.__getitem__, key=key, on_change=go)
