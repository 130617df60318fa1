"""The whole collection: its places on one map, the top cities, and their saliency."""

import streamlit as st

from mapmaker.atlas.mapping.live import FIRST_PLACES
from mapmaker.geo import CITY_M, format_length
from mapmaker.maps.regions import REGIONS
from mapmaker.ui import folded, state
from mapmaker.ui.explanation import explain_places
from mapmaker.ui.filters import selection_controls
from mapmaker.ui.frame import MAP_HEIGHT, map_frame, over_map, require_positions
from mapmaker.ui.index import world_tables
from mapmaker.ui.map_view import show_map
from mapmaker.ui.regions import region_choice
from mapmaker.ui.search import search_box, show_results
from mapmaker.ui.shell import heading, page, sentences
from mapmaker.ui.tiles import offer_tiles, tiles_wanted
from mapmaker.ui.view import view_sliders

with page("World") as atlas:
    require_positions(atlas, "World")
    map_area, panel = map_frame()
    with over_map(map_area):
        region = region_choice()
        box = REGIONS.get(region)
        offer_tiles(atlas)
    with panel:
        title, query, results = st.container(), search_box(atlas), st.container(gap="xsmall")
        view = view_sliders(CITY_M)
        folds = st.container(key="folds", gap=None)
    with title:
        reach = format_length(view.radius_m)
        heading(region, f"The most photographed places, found at a radius of {reach}. Click one to enter it.")
    with folds:
        selection = selection_controls(atlas)
        explain_places(atlas, view)
        folded.privacy(atlas)
    with map_area, sentences():
        shown = atlas.select(selection).counting(view.votes)
        places = shown.places_in(box, view.radius_m, top=FIRST_PLACES, labels=view.labels)
    if len(places):
        with folds:
            folded.downloads(shown, view, box=box)
    with results:
        found, tagged = show_results(shown, shown, query) if query else (None, None)
    with panel:
        state.enter(found or world_tables(shown, places, view, box))
    with map_area:
        picked = show_map(
            shown,
            key="world",
            radius_m=view.radius_m,
            box=box,
            labels=view.labels,
            highlight=tagged,
            tiles=tiles_wanted(atlas),
            height=MAP_HEIGHT,
        )
    state.enter(picked)
