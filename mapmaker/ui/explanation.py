"""The folded panel that shows how places are found."""

from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from mapmaker.geo import format_length
from mapmaker.places.place import Place
from mapmaker.ui.listing import Column, show_table
from mapmaker.ui.text import counted
from mapmaker.ui.view import View, method_switches

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_SHOWN_TAGS = 8
_TAG_COLUMNS = (
    Column("tag", "Tag", "word"),
    Column("here", "Here", "count", "Voters who used the tag here"),
    Column("anywhere", "Anywhere", "count", "Voters who used the tag anywhere"),
    Column("ratio", "Ratio", "count", "The talk's score: how many times more common the tag is here than anywhere"),
    Column("score", "Score", "count", "Here² ÷ anywhere"),
)


def explain_places(atlas: "Atlas", view: View) -> None:
    with st.expander("How places are found"):
        st.caption(
            f"A disc with a radius of {format_length(view.radius_m)} slides to the mean of the votes under it, "
            "again and again, until it rests on a peak. Each peak is a place. Enter one to see a disc's steps."
        )
        _switches(atlas)


def explain_place(atlas: "Atlas", shown: "Atlas", place: Place) -> np.ndarray | None:
    """While the panel is open, return the steps for the map. `shown` is `atlas` as filtered and counted."""
    panel = st.expander("How it was found", key="explanation", on_change="rerun")
    if not panel.open:
        return None
    steps, tags = shown.explain(place)
    with panel:
        way = (
            f"The one on the map came to rest here after {counted(len(steps) - 1, 'step')}."
            if len(steps) > 1
            else "Here it rests at once."
        )
        st.caption(f"A disc with a radius of {format_length(place.radius_m)} slides to the mean of its votes. {way}")
        if len(tags):
            best = tags.head(_SHOWN_TAGS).round(1)
            show_table(best, _TAG_COLUMNS, key="tag_scores", label="The scores of its tags")
            st.caption("A tag makes a good name when many use it here, and few use it elsewhere.")
        else:
            st.caption("No tag is in common use here, so the name comes from titles, albums or the nearest town.")
        _switches(atlas)
    return steps


def _switches(atlas: "Atlas") -> None:
    method_switches(atlas.summary.voter, tagged="tags" in atlas.summary.columns)
