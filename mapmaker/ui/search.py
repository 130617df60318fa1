"""The search box: places by name or tag, and where a tag is used."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from mapmaker.ui.listing import NAME, PHOTOS, show_table
from mapmaker.ui.text import counted, plain
from mapmaker.ui.url import TextParameter

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_QUERY = TextParameter("q")
_QUERY_LIMIT, _RESULTS = 200, 8


def search_box(atlas: "Atlas") -> str:
    st.text_input(
        "Search",
        type="search",
        placeholder="Find a place or a tag" if "tags" in atlas.summary.columns else "Find a place",
        label_visibility="collapsed",
        **_QUERY.widget_arguments(),
    )
    return _QUERY.value[:_QUERY_LIMIT].strip()


def show_results(
    atlas: "Atlas", nearby: "Atlas", query: str
) -> tuple[str | None, tuple[np.ndarray, np.ndarray] | None]:
    """List the places of `atlas` that match. Return the one clicked, and the positions of that tag in `nearby`."""
    positions = nearby.tag_positions(query)
    tagged = len(positions[0]) if positions else 0
    if tagged:
        st.caption(plain(f"The map marks the {counted(tagged, 'photo')} tagged “{query}”."))
    elif positions is None and "tags" in atlas.summary.columns:
        st.caption("Enter a city to see where a tag is used.")
    found = atlas.search(query, top=_RESULTS)
    if found.empty:
        st.caption(plain(f"No place has “{query}” in its name or among its distinctive tags."))
        return None, positions if tagged else None
    clicked = show_table(found.assign(note=found["city"]), (NAME, PHOTOS), key="results", label="Places found")
    return clicked, positions if tagged else None
