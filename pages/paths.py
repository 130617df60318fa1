"""How people move through a city: their paths, the flows between its places, and the common sequences."""

import streamlit as st

from mapmaker.geo import LANDMARK_M
from mapmaker.ui import state
from mapmaker.ui.filters import selection_controls
from mapmaker.ui.focus import city_of, entered_place
from mapmaker.ui.frame import MAP_HEIGHT, breadcrumb, map_frame, over_map, require_positions
from mapmaker.ui.map_view import show_map
from mapmaker.ui.paths_panel import city_chooser, downloads, drawn_layers, show_routes, show_title
from mapmaker.ui.shell import page, sentences
from mapmaker.ui.tiles import offer_tiles, tiles_wanted

with page("Paths") as atlas:
    require_positions(atlas, "Paths")
    entered = entered_place(atlas)
    city = city_of(entered, atlas.ancestors(entered))
    map_area, panel = map_frame()
    with over_map(map_area):
        offer_tiles(atlas)
    with panel:
        breadcrumb([city])
        title = st.container(gap="xsmall")
        controls = st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False)
        with controls:
            city_chooser(atlas, city)
        folds = st.container(key="folds", gap=None)
    with folds:
        selection = selection_controls(atlas)
    paths, flows, layers = None, None, []
    with title, sentences(stop=False):
        if selection:  # of this city alone, which keeps a large atlas on disk
            atlas = atlas.around(city).select(selection)
        paths = show_title(atlas, city)
    if paths is not None and len(paths):
        with controls:
            layers = drawn_layers()
        with folds:
            downloads(atlas, city)
        with panel:
            flows = show_routes(atlas, city)
    with map_area:
        picked = show_map(
            atlas,
            key="paths",
            radius_m=LANDMARK_M,
            inside=city,
            paths=paths if "Paths" in layers else None,
            flows=flows if "Flows" in layers else None,
            pictures=False,
            tiles=tiles_wanted(atlas),
            height=MAP_HEIGHT,
        )
    state.enter(picked)
