"""Whether street tiles are drawn. Asking for them tells a third party where one looks."""

from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from mapmaker import settings
from mapmaker.maps.web import street_tiles
from mapmaker.store.files import replacing
from mapmaker.ui import state

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_WARNING = "Your browser fetches street tiles from a map service, which learns where you look."


def tiles_wanted(atlas: "Atlas") -> bool:
    """Never offline. Otherwise on for a public collection, and off for a personal one until the owner has agreed."""
    if not street_tiles():
        return False
    default = not atlas.summary.personal or (state.is_local() and _consent().exists())
    return st.session_state.get(_choice(atlas), default)


def offer_tiles(atlas: "Atlas") -> None:
    """The one click that turns tiles on for a personal library, until the visitor has chosen either way."""
    if street_tiles() and not (tiles_wanted(atlas) or _choice(atlas) in st.session_state):
        st.button("Show streets", on_click=_choose, args=(atlas, True), help=_WARNING)


def tiles_switch(atlas: "Atlas") -> None:
    if not street_tiles():
        st.caption("Street tiles are off, since the app is running offline or without a tile server.")
        return
    key = f"{_choice(atlas)}_switch"
    st.session_state[key] = tiles_wanted(atlas)
    st.toggle(
        "Street tiles",
        key=key,
        on_change=lambda: _choose(atlas, st.session_state[key]),
        help=_WARNING,
    )


def _choose(atlas: "Atlas", wanted: bool) -> None:
    st.session_state[_choice(atlas)] = wanted
    if not (atlas.summary.personal and state.is_local()):
        return
    if wanted:
        with replacing(_consent()) as scratch:
            scratch.write_text("Delete this file to turn street tiles off again for personal libraries.\n")
    else:
        _consent().unlink(missing_ok=True)


def _choice(atlas: "Atlas") -> str:
    # Two choices, so that tiles on a public collection are never taken as consent for a personal one.
    return "personal_tiles" if atlas.summary.personal else "public_tiles"


def _consent() -> Path:
    return settings.home() / "street-tiles-allowed"
