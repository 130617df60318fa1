"""The photos that show one landmark best, and why each was chosen."""

import streamlit as st

from mapmaker.atlas.pictures.choice import gallery_of
from mapmaker.ui import landmark_controls as controls
from mapmaker.ui import landmark_figures as figures
from mapmaker.ui import landmark_roster as roster
from mapmaker.ui.shell import page

with page("Landmark") as whole:
    atlas, place = controls.choose_landmark(whole)
    method, bandwidth, most = controls.ranking_controls(atlas, place)
    with (first_look := st.empty()):
        roster.show_first_look(atlas, place, most)
    gallery = gallery_of(atlas, place, most)
    roster.show_roster(gallery, method, bandwidth, replacing=first_look)
    show_figure = {"tree": figures.show_tree, "graph": figures.show_graph, "methods": roster.show_methods}
    show_figure[controls.choose_figure(method)](gallery, bandwidth)
