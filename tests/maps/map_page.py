"""A page with nothing but the map, for test_browser.py."""

import os

import pandas as pd
import streamlit as st

import mapmaker
from mapmaker.atlas.mapping import live
from mapmaker.places.place import places_of
from mapmaker.ui.downloads import show_downloads
from mapmaker.ui.map_view import show_map
from maps import planted


@st.cache_resource
def collection(which):
    if which == "ring":
        return planted.named(planted.HOSTILE, pd.read_csv(os.environ["PICTURED"]))
    return planted.named(["A", "B"]) if which in ("plain", "slow") else mapmaker.sample(photos=40_000)


@st.cache_resource
def slow_down():
    """The pictures of the atlas "slow" stay pending for five frames that are all alike."""
    status, frames = live._status, iter(["Choosing pictures"] * 5)
    live._status = lambda *scene: next(frames, "") if st.query_params.get("atlas") == "slow" else status(*scene)


slow_down()
st.set_page_config(layout="wide")
options = {"radius_m": st.radio("Radius", [100_000, 10_000]), "pictures": False}
atlas = collection(which := st.query_params.get("atlas", "sample"))
if which == "plain":
    options |= {"radius_m": 100, "tiles": True}
if which == "ring":
    first, second = places_of(atlas.places("100m", top=2))
    ends = pd.DataFrame(
        [[first.lat, first.lon, second.lat, second.lon, 9]], columns=["lat0", "lon0", "lat1", "lon1", "photographers"]
    )
    options = {"radius_m": 100, "selected": first, "steps": atlas.explain(first).steps, "paths": ends, "flows": ends}
    options |= {"highlight": (atlas.photos.lat[:20], atlas.photos.lon[:20])}
if picked := show_map(atlas, key="map", height=600, **options):
    st.text(f"Picked {atlas.place(picked).name}")
show_downloads(atlas, radius_m=options["radius_m"])
