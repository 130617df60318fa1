"""The first tab: choose a classifier and some photos, and see its answer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import streamlit as st

from mapmaker.atlas.learning.demo import MAX_TRIED, Demo, Tried
from mapmaker.classify.uploads import Uploads, read_uploads, zipped
from mapmaker.ui.classify_answer import show_answers
from mapmaker.ui.classify_models import as_files, choose_demo
from mapmaker.ui.classify_strip import Tile, rubric, show_strip
from mapmaker.ui.shell import sentences
from mapmaker.ui.text import plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

MAX_FILE_MB = 200
Value = TypeVar("Value")


def show_try(atlas: "Atlas") -> None:
    controls, answer = st.columns([1, 2.3], gap="large")
    with controls:
        # Drawn before any training, which a visitor may interrupt: an uploader that is not drawn loses its files.
        chooser, dropper = st.container(), st.container()
        with dropper:
            rubric("Your photos")
            turn = st.session_state.setdefault("classify_turn", 0)
            with st.container(key="drop"):
                files = st.file_uploader(
                    "Photos to classify",
                    accept_multiple_files=True,
                    max_upload_size=MAX_FILE_MB,
                    key=f"photos-{turn}",
                    label_visibility="collapsed",
                )
            tags = st.text_input(
                "Tags",
                placeholder="Tags, if you like: tower, night",
                max_chars=1000,
                key=f"tags-{turn}",
                label_visibility="collapsed",
            )
            st.caption("JPEG, HEIC, PNG and more. They are not kept, and their GPS is never used to predict.")
        with chooser:
            rubric("The landmarks")
            demo = choose_demo(atlas, answer)
        own = bool(files or tags.strip())
        if demo:
            rows, with_tags = _pick_held_out(demo, own)
    if not own:
        st.session_state.pop("classify_uploads", None)
        st.session_state.pop("classify_tried", None)
    if not demo:
        return
    with answer, sentences(stop=False):
        if own:
            ids = [file.file_id for file in files]
            uploads = _kept("classify_uploads", ids, lambda: read_uploads(as_files(files), MAX_TRIED))
            _answer_uploads(demo, uploads, ids, tags)
        elif rows:
            tried = _kept(
                "classify_held", (demo, rows, with_tags), lambda: demo.try_held_out(np.array(rows), tags=with_tags)
            )
            show_answers(demo, tried)
        elif set(demo.guesser.model.experts) == {"tags"}:
            st.info("It has learned from tags alone. Type a photo's tags to see which of the landmarks it shows.")
        else:
            st.info("Drop in a photo to see which of the landmarks it shows.")


def _answer_uploads(demo: Demo, uploads: Uploads, ids: list[str], tags: str) -> None:
    for sentence in uploads.refused[:5]:
        st.warning(plain(sentence))
    if len(uploads.refused) > 5:
        st.warning(f"Nor are {len(uploads.refused) - 5} more of the files.")
    if uploads.images or tags.strip():
        tried: Tried = _kept("classify_tried", (demo, ids, tags), lambda: demo.try_uploads(uploads, tags))
        show_answers(demo, tried)


def _kept(slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """The value in this visitor's session, computed again only when its inputs change."""
    if slot not in st.session_state or st.session_state[slot][0] != inputs:
        st.session_state[slot] = inputs, compute()
        st.session_state["classify_shown"] = 0
    return st.session_state[slot][1]


def _pick_held_out(demo: Demo, own: bool) -> tuple[list[int], bool]:
    """The held-out photos that the visitor chose, at first the first, and whether their tags count."""
    if not len(demo.singles):
        return [], False
    owner, rows = st.session_state.get("classify_pick", (None, []))
    rows = rows if owner is demo else [0]
    rubric("Or one that it has never seen")
    thumbnails = _kept("classify_thumbnails", demo, lambda: demo.thumbnails(demo.singles))
    tags = demo.held_out.photos.take(demo.singles).texts("tags")
    tiles = [Tile(picture, ", ".join(words or ())) for picture, words in zip(thumbnails, tags, strict=True)]
    clicked = show_strip(tiles, key="held-out", label="Held-out photo", size="5.2rem", selected=[] if own else rows)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        walking = len(rows) > 1 and not own
        walk = len(demo.walks) > 0 and st.button("Another walk" if walking else "A walk", key="walk")
        if demo.atlas.summary.simulated and any(thumbnails):
            about = "These pictures and the walks, with times and positions, to drop back in."
            st.download_button(
                "Download them",
                lambda: zipped(demo.held_out_files()),
                "held-out.zip",
                "application/zip",
                help=about,
                on_click="ignore",
            )
        both = "tags" in demo.guesser.model.experts and len(demo.guesser.model.experts) > 1
        with_tags = st.toggle("With their tags") if both else True
    if walk or clicked is not None:
        later = [one for one in demo.walks if one[0] > rows[0]] or demo.walks
        st.session_state["classify_pick"] = demo, later[0].tolist() if walk else [clicked]
        st.session_state["classify_turn"] += own  # new keys empty the uploader and the tags
        st.rerun()
    return rows, with_tags
