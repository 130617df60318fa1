"""Renaming a place, hiding it, and marking it private; and the ways back."""

from typing import TYPE_CHECKING

import streamlit as st

from mapmaker.atlas.core import NAME_LIMIT
from mapmaker.places.place import Place
from mapmaker.places.private import ZONE_M
from mapmaker.ui import state
from mapmaker.ui.text import counted, plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

MANY_LINKS = 6


def correction_form(atlas: "Atlas", place: Place) -> None:
    # The key changes with the place's state, which closes the form once a change is saved.
    with (
        st.popover("Rename or hide", type="tertiary", key=f"edit-{hash(place)}"),
        st.form(f"correct-{hash(place)}", border=False),
    ):
        name = st.text_input("Name", place.name, NAME_LIMIT, help="Leave it empty for the name that was found.")
        hidden = st.checkbox("Hide from the map", place.hidden)
        private = st.checkbox("Private: leave out of exports", place.private)
        kept = atlas.folder is not None and state.is_local()
        st.caption(
            "Changes are stored with the atlas." if kept else "Changes are not stored: they last for this visit."
        )
        if st.form_submit_button("Save"):
            if name != place.name:
                atlas.rename(place, name)
            if hidden != place.hidden:
                atlas.hide(place, hidden)
            if private != place.private:
                atlas.mark_private(place, private)
            st.rerun()


def correction_notes(atlas: "Atlas", place: Place) -> None:
    """Say that the place is hidden or private, next to the button that undoes it."""
    if place.hidden and _note("Hidden from maps and exports.", "Show it again"):
        atlas.hide(place, False)
        st.rerun()
    if place.private and _note("Private: its photos stay out of exports.", "It is not private"):
        atlas.mark_private(place, False)
        st.rerun()
    is_own = state.is_local() or atlas.summary.transient  # a guest must not learn where the host's home is
    if is_own and place.radius_m > ZONE_M and (spots := atlas.presumed_homes(place)):
        _visited_note(atlas, place, spots)


def _visited_note(atlas: "Atlas", place: Place, spots: int) -> None:
    """It takes two clicks, since in the wrong town it would put a home on the map."""
    with st.container(border=True, gap=None):
        st.caption(f"Exports leave out {counted(spots, 'spot')} here: photographed in many months, as a home is.")
        with st.popover("I was only visiting", type="tertiary", key=f"visited-{place.id}"):
            st.markdown(f"Go on only if nobody in your photos lives in or near **{plain(place.name)}**.")
            if st.button(f"Put {counted(spots, 'spot')} in exports"):
                atlas.mark_visited(place)
                st.rerun()


def marked_places(atlas: "Atlas") -> None:
    """Links to the hidden and the private places, where each can be unmarked."""
    for title, places in (("Hidden places", atlas.hidden_places()), ("Private places", atlas.private_places())):
        if not places:
            continue
        st.caption(title)
        if sum(place.private for place in places) > MANY_LINKS:
            st.caption("To free a whole town's spots at once, enter it and click **I was only visiting**.")
        with st.container(height=240 if len(places) > MANY_LINKS else "content", border=False):
            for place in places:
                state.place_link(place)


def _note(sentence: str, undo: str) -> bool:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.caption(sentence)
        return st.button(undo, type="tertiary")
