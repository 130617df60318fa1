"""The form that fetches a town's photos, with its progress and a way to cancel."""

import os
import time

import streamlit as st

from mapmaker import progress, settings
from mapmaker.ui import data_opening, shell, state
from mapmaker.ui.text import plain

REDRAW_S = 0.2
_RUNNING = "fetch_running"


def show_fetch_panel() -> None:
    """Offered to local visitors only. A finished fetch becomes the visitor's atlas, and its map opens."""
    if not state.is_local():
        return
    from mapmaker.atlas import fetching
    from mapmaker.sources.services import FLICKR_KEY, LEAST_BUDGET, SERVICES
    from mapmaker.store.contact import known_contact

    with st.form("fetch", border=False):
        area = st.text_input(
            "Town or area",
            placeholder="Paris",
            help="A town (`Portland, Oregon`), a point and a radius (`48.86,2.35,3km`), or `west,south,east,north`.",
        )
        # In sight until it is answered once; after that, among the options.
        asking, options = st.container(), st.expander("Service and budget")
        contact = (asking if known_contact() is None else options).text_input(
            "Your email or web address (optional)",
            value=known_contact() or "",
            help="Sent with each request, so that the service can reach you, and remembered on this machine.",
        )
        if delay := fetching.delay_without_contact("commons", SERVICES["commons"].budget):
            asking.caption(delay)
        service = options.radio(
            "Service",
            list(SERVICES),
            format_func=lambda name: SERVICES[name].title,
            captions=["Needs no key", "Uses your key" if os.environ.get(FLICKR_KEY) else f"Needs `{FLICKR_KEY}`"],
            horizontal=True,
        )
        budget = options.number_input(
            "Requests",
            min_value=LEAST_BUDGET,
            value=None,
            step=100,
            placeholder="A few minutes' worth",
            help="If the area has more photos than this many requests can read, a random sample stands for them.",
        )
        complete = options.checkbox("Read every photo, however long it takes")
        wanted = st.form_submit_button("Fetch", type="primary", disabled=settings.offline())
    if settings.offline():
        st.caption("Mapmaker is offline, so it cannot fetch.")
    if st.session_state.pop(_RUNNING, False) and not wanted:
        st.info("The fetch was stopped. Fetch again to go on from where it was.")
    if wanted and not area.strip():
        st.warning("Type a town or an area first.")
    elif wanted:
        _run(service, area, budget=None if complete else budget, complete=complete, contact=contact)


def _run(service: str, area: str, *, budget: int | None, complete: bool, contact: str) -> None:
    """Any click makes Streamlit run the page again, which stops this run at its next drawing: that is the cancel."""
    from mapmaker.atlas import fetching

    running, atlas = st.empty(), None
    st.session_state[_RUNNING] = True
    with shell.sentences(stop=False), running.container():
        listener = _Bar()
        st.button("Cancel", key="fetch_cancel")
        with progress.listening(listener):
            atlas = fetching.fetch(service, area, budget=budget, complete=complete, contact=contact)
    st.session_state[_RUNNING] = False
    running.empty()
    if atlas is not None:
        data_opening.use(atlas)
        state.go_to("home")


class _Bar(progress.Listener):
    def __init__(self) -> None:
        self._bar, self._notice = st.progress(0.0, "Starting"), st.empty()
        self._drawn_at = 0.0

    def advance(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._drawn_at > REDRAW_S:
            self._drawn_at = time.monotonic()
            count = f"{done:,} of {total:,}" if total else f"{done:,}"
            self._bar.progress(min(done / total, 1.0) if total else 0.0, plain(f"{task}: {count}"))

    def notice(self, message: str) -> None:
        self._notice.caption(plain(message))
