"""The frame around every page: masthead, navigation, banner, progress, and errors as sentences."""

import html
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from mapmaker import progress
from mapmaker.errors import MapmakerError
from mapmaker.ui import state
from mapmaker.ui.text import counted, plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

PAGES = ("World", "City", "Landmark", "Paths", "Classify", "Data")
_PAGES_AT_A_PLACE = ("City", "Landmark", "Paths")
_FILTERED_PAGES = ("World", *_PAGES_AT_A_PLACE)
_HERE = Path(__file__).parent
_PROGRESS_INTERVAL_S = 0.3


@contextmanager
def page(title: str, sentence: str | None = None) -> Iterator["Atlas"]:
    """Frame one of `PAGES` and yield the visitor's atlas. With no `sentence`, the page writes its own heading."""
    st.set_page_config(page_title=f"{title} · Mapmaker", page_icon=_HERE / "web" / "icon.svg", layout="wide")
    st.html(_HERE / "web" / "shell.css")
    masthead = _masthead(title)
    banner = st.container(key="banner", horizontal=True, vertical_alignment="center", gap="xsmall")
    with progress.listening(_PageListener()):
        with sentences():
            atlas = state.current_atlas()
        with masthead:
            _collection(atlas)
        if atlas.summary.simulated:
            with banner:
                _sample_banner()
        with st.container(key="page"), sentences():
            if sentence:
                heading(title, sentence)
            yield atlas


@contextmanager
def sentences(*, stop: bool = True) -> Iterator[None]:
    """Show a MapmakerError as its sentence. With `stop=False` the rest of the page is still drawn."""
    try:
        yield
    except MapmakerError as error:
        st.warning(plain(error))
        if stop:
            st.stop()


def heading(title: str, sentence: str) -> None:
    """A title and the sentence that says what is shown, both as plain text."""
    st.html(f'<div class="heading"><h1 dir="auto">{html.escape(title)}</h1><p>{html.escape(sentence)}</p></div>')


def opening_page(atlas: "Atlas") -> str:
    if not atlas.summary.located:
        return "landmark" if "image" in atlas.summary.columns else "data"
    return "city" if atlas.only_city() else "world"


def opening_script() -> str:
    try:
        with st.spinner("Finding the places. The very first launch also compiles the code that does it."):
            return state.script_of(opening_page(state.current_atlas()))
    except MapmakerError:
        return state.script_of("world")  # which meets the same error, and shows it


def _masthead(title: str) -> st.delta_generator.DeltaGenerator:
    if place := st.query_params.get("place"):
        st.session_state["last_place"] = place
    at_place = {"place": st.session_state["last_place"]} if "last_place" in st.session_state else {}
    masthead = st.container(key="masthead", horizontal=True, vertical_alignment="center", gap="small")
    masthead.html('<span class="brand">Mapmaker</span>', width="content")
    links = masthead.container(key="navigation", horizontal=True, gap=None, width="content", wrap=False)
    for name in PAGES:
        link = links.container(key="here" if name == title else f"to-{name}", width="content")
        query = (at_place if name in _PAGES_AT_A_PLACE else {}) | (state.carried() if name in _FILTERED_PAGES else {})
        link.page_link(state.script_of(name.lower()), label=name, query_params=query)
    return masthead


def _collection(atlas: "Atlas") -> None:
    summary = atlas.summary
    title, photos = html.escape(summary.title), counted(summary.photos, "photo")
    st.html(f'<p class="collection"><bdi>{title}</bdi><span> · {photos}</span></p>')


def _sample_banner() -> None:
    st.html("<span>These photos are <b>simulated</b>.</span>", width="content")
    action = "Open your own photos, or fetch real ones" if state.is_local() else "Open real photos"
    st.page_link(state.script_of("data"), label=f"{action} →")


class _PageListener(progress.Listener):
    """Draws a bar for work that lasts. Drawing is also where Streamlit stops a run that the visitor has left."""

    def __init__(self) -> None:
        self._bar = st.container(key="progress").empty()
        self._thread = threading.current_thread()
        self._drawn_at = time.monotonic()

    def advance(self, task: str, done: int, total: int | None) -> None:
        if threading.current_thread() is not self._thread:
            return
        if done == total:
            self._bar.empty()
        elif time.monotonic() - self._drawn_at > _PROGRESS_INTERVAL_S:
            self._drawn_at = time.monotonic()
            count = f"{done:,} of {total:,}" if total else f"{done:,}"
            self._bar.progress(min(done / total, 1.0) if total else 0.0, plain(f"{task}: {count}"))

    def notice(self, message: str) -> None:
        if threading.current_thread() is self._thread:
            st.toast(plain(message), duration="long")
        else:
            super().notice(message)
