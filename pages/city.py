"""One place from the inside: a city or a district with its landmarks, or a landmark among its neighbours."""

import streamlit as st

from mapmaker.atlas.mapping.live import FIRST_PLACES
from mapmaker.geo import LANDMARK_M
from mapmaker.ui import folded, state
from mapmaker.ui.explanation import explain_place
from mapmaker.ui.filters import selection_controls
from mapmaker.ui.focus import camera_box, focus_on, show_title
from mapmaker.ui.frame import MAP_HEIGHT, map_frame, over_map, require_positions
from mapmaker.ui.index import ranked_places
from mapmaker.ui.map_view import show_map
from mapmaker.ui.search import search_box, show_results
from mapmaker.ui.shell import page, sentences
from mapmaker.ui.tiles import offer_tiles, tiles_wanted
from mapmaker.ui.view import view_sliders

with page("City") as atlas:
    require_positions(atlas, "City")
    map_area, panel = map_frame()
    with over_map(map_area):
        offer_tiles(atlas)
    with panel:
        title, query, results = st.container(gap="xsmall"), search_box(atlas), st.container(gap="xsmall")
        view = view_sliders(LANDMARK_M)
        folds = st.container(key="folds", gap=None)
    with folds:
        selection_controls(atlas)
    with map_area, sentences():
        focus = focus_on(atlas, view)
        places = focus.atlas.places(view.radius_m, top=FIRST_PLACES, inside=focus.inside, labels=view.labels)
    with results:
        found, tagged = show_results(atlas, focus.atlas.around(focus.city), query) if query else (None, None)
    with folds:
        steps = explain_place(atlas, focus.atlas, focus.place)
        folded.year_and_day(focus.atlas, focus.place)
        folded.privacy(atlas)
        folded.downloads(focus.atlas, view, inside=focus.inside)
    with title:
        show_title(atlas, focus, view, explaining=steps is not None)
    with panel:
        state.enter(found or ranked_places(focus.atlas, places, view, inside=focus.inside, selected=focus.place))
    with map_area:
        picked = show_map(
            focus.atlas,
            key="city",
            radius_m=view.radius_m if steps is None else focus.place.radius_m,
            inside=focus.inside if steps is None else focus.city,
            selected=focus.place,
            box=camera_box(focus, view, steps),
            labels=view.labels,
            steps=steps,
            pictures=steps is None,
            highlight=tagged,
            tiles=tiles_wanted(atlas),
            height=MAP_HEIGHT,
        )
    state.enter(picked)
