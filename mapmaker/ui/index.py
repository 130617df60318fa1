"""The World and City pages' tables: the ranked places, the top cities, and their saliency."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from mapmaker.atlas.mapping.scene import is_bearing
from mapmaker.geo import CITY_M, Box, format_length
from mapmaker.places.place import Place
from mapmaker.places.saliency import LEAST_PHOTOS, LEAST_VOTES
from mapmaker.ui.listing import NAME, PHOTOS, RANK, Column, show_table
from mapmaker.ui.view import View, offer_larger_scale

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_LISTED_PLACES = 150
_TOP_CITIES, _SALIENT_CITIES = 15, 10
_VOTERS = {"photographer": "people", "day": "days", "photo": "photos"}


def ranked_places(
    atlas: "Atlas", places: pd.DataFrame, view: View, *, inside: Place | None = None, selected: Place | None = None
) -> str | None:
    """The table beside the map, and the id of the place clicked in it."""
    summary = atlas.summary
    if places.empty:
        needed = f"{summary.least_votes} {_VOTERS[summary.voter]}" if summary.least_votes > 1 else "a photo"
        st.caption(f"No place here at {format_length(view.radius_m)}: one needs {needed}.")
        offer_larger_scale(view)
        return None
    places, columns = places.head(_LISTED_PLACES), [RANK, NAME, *_counts(atlas)]
    if places["share"].notna().any():
        whole = inside.name if inside else "the place one scale up"
        columns.append(Column("share", "Share", "share", f"Of all the {_VOTERS[summary.voter]} in {whole}"))
    if not inside and view.scale_m < CITY_M:
        places = places.assign(note=places["city"])
    st.caption(f"{summary.voter_sentence} {_why_bearings(summary.columns, places)}".strip())
    return show_table(places, columns, key="ranked", label="Ranked places", selected=selected.id if selected else None)


def world_tables(atlas: "Atlas", places: pd.DataFrame, view: View, box: Box | None) -> str | None:
    """Three tabs, of which only the open one is computed."""
    ranked, cities, saliency = st.tabs(["Places", "Top cities", "Saliency"], key="table", on_change="rerun")
    if cities.open:
        with cities:
            return _top_cities(atlas, box, view.labels)
    if saliency.open:
        with saliency:
            return _salient_cities(atlas, box)
    with ranked:
        return ranked_places(atlas, places, view)


def _top_cities(atlas: "Atlas", box: Box | None, labels: str) -> str | None:
    cities = atlas.cities(_TOP_CITIES, labels=labels, box=box)
    if cities.empty:
        st.caption("There is no city here to list with its landmarks.")
        return None
    st.caption("Each city with its distinctive tags and its top five landmarks.")
    columns = (RANK, NAME._replace(title="City"), *_counts(atlas))
    return show_table(cities, columns, key="cities", label="Top cities")


def _salient_cities(atlas: "Atlas", box: Box | None) -> str | None:
    cities = atlas.saliency(box=box).assign(note=None)
    st.caption(
        "The share of a city's photos that its top ten landmarks hold, "
        f"among cities with at least {LEAST_VOTES} {_VOTERS[atlas.summary.voter]} and {LEAST_PHOTOS} photos."
    )
    if cities.empty:
        st.caption("No city here is that large.")
        return None
    half = min(_SALIENT_CITIES, (len(cities) + 1) // 2)
    clicked = None
    for title, part in (("Most salient", cities[:half]), ("Least salient", cities[half:][::-1][:half])):
        if len(part):
            columns = NAME._replace(title=title), PHOTOS, Column("saliency", "Saliency", "share")
            clicked = show_table(part, columns, key=title, label=title) or clicked
    return clicked


def _why_bearings(columns: tuple[str, ...], places: pd.DataFrame) -> str:
    if {"tags", "title"} & set(columns) or not places["name"].map(is_bearing).any():
        return ""
    return "With no tags or titles to name them, some are called by their way from a town."


def _counts(atlas: "Atlas") -> list[Column]:
    voter = atlas.summary.voter
    return [PHOTOS] if voter == "photo" else [Column("votes", _VOTERS[voter], "count"), PHOTOS]
