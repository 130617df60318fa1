"""The Data page's ways to open photos. Those that touch the server's files are for local visitors only."""

from functools import cache
from typing import TYPE_CHECKING

import streamlit as st

import mapmaker
from mapmaker.ui import data_opening, shell, state
from mapmaker.ui.data_opening import Request
from mapmaker.ui.fetch_panel import show_fetch_panel
from mapmaker.ui.text import counted, plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_UPLOADS = "data_uploads"


def show_own() -> None:
    st.subheader("Your photos", anchor=False)
    if state.is_local():
        upload, path, fetch = st.tabs(["Upload", "Folder, file or URL", "Fetch a town"])
        with upload:
            _upload()
        with path:
            _path()
        with fetch:
            show_fetch_panel()
    else:
        _upload()


def show_others(atlas: "Atlas") -> None:
    if state.is_local():
        _recent(atlas)
    _examples(atlas)


def _upload() -> None:
    round_number = st.session_state.get(_UPLOADS, 0)
    files = st.file_uploader(
        "A table (CSV, Excel, JSON, GeoJSON, Parquet), some photos, or a zip",
        accept_multiple_files=True,
        key=f"upload-{round_number}",
    )
    st.caption("Only you see an upload, and it is deleted when you leave.")
    if files:
        with shell.sentences(stop=False), st.spinner("Reading"):
            st.session_state[_UPLOADS] = round_number + 1  # a new, empty uploader
            data_opening.open_upload(files)


def _path() -> None:
    with st.form("path", border=False):
        address = st.text_input(
            "A folder of photos, a Takeout, a table, an atlas, or the URL of a table", placeholder="~/Pictures"
        )
        within = st.text_input("Only within (optional)", placeholder="A town, or west,south,east,north")
        wanted = st.form_submit_button("Open", type="primary")
    st.caption("Your files are only read. The atlas is kept, so the next time is quick.")
    # "Copy as path" puts quotes around it.
    if wanted and (address := address.strip().strip("\"'")):
        with st.spinner("Reading"):
            data_opening.open_request(Request(addresses=[address], within=within.strip() or None))
    elif wanted:
        st.warning("Type a path or a URL first.")


def _recent(atlas: "Atlas") -> None:
    from mapmaker.atlas import recent

    if not (found := recent()):
        return
    st.subheader("Recent atlases", anchor=False)
    for each in found:
        about = f"{counted(each.photos, 'photo')}, read on {each.built.day} {each.built:%B %Y}"
        if each.sources and sum(other.title == each.title for other in found) > 1:
            about += f" from {each.sources[0]}"
        if _choice(each.title, about, key=f"recent-{each.folder.name}", is_open=each.folder == atlas.folder):
            with shell.sentences(stop=False):
                data_opening.use(mapmaker.load(each.folder))
                state.go_to("home")


def _examples(atlas: "Atlas") -> None:
    from mapmaker.sources import examples

    st.subheader("Examples", anchor=False)
    for number, example in enumerate(examples.EXAMPLES):
        is_open = any(report.source == example.url for report in atlas.reports)
        if _choice(example.title, example.about, key=f"example-{number}", is_open=is_open):
            with shell.sentences(stop=False), st.spinner("Reading"):
                data_opening.open_example(example)
    about = "100,000 simulated photos of real cities and landmarks. Needs no download."
    if _choice("The sample", about, key="example-sample", is_open=atlas.summary.simulated):
        data_opening.use(_shared_sample().private_copy())
        state.go_to("home")


@cache
def _shared_sample() -> "Atlas":
    return mapmaker.sample()


def _choice(title: str, about: str, *, key: str, is_open: bool) -> bool:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    row.markdown(f"**{plain(title)}**  \n:small[:gray[{plain(about)}]]", width="stretch")
    return row.button("In use" if is_open else "Open", key=key, disabled=is_open, width=76)
