"""Choosing the classifier to try: this collection's, one that the visitor teaches, or one of famous landmarks."""

from typing import TYPE_CHECKING

import streamlit as st

from mapmaker import settings
from mapmaker.atlas.learning.demo import Demo, demo_of, teach
from mapmaker.ui import state
from mapmaker.ui.classify_strip import invite
from mapmaker.ui.shell import sentences
from mapmaker.ui.text import counted, plain

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from mapmaker.atlas import Atlas

COLLECTION, OWN, FAMOUS = "This collection", "Teach your own", "Famous ones"
MOST_ROWS = 12
FEATURE_NAMES = {"tags": "tags", "words": "visual words", "embedding": "looks"}


def choose_demo(atlas: "Atlas", stage: "DeltaGenerator") -> Demo | None:
    """The chosen classifier, once it is trained. Until then the `stage` holds the form that trains it."""
    choices = [COLLECTION, OWN, *[FAMOUS] * state.is_local()]
    st.session_state.setdefault("classify_choice", COLLECTION)
    choice = st.segmented_control(
        "Landmarks", choices, key="classify_choice", required=True, label_visibility="collapsed", width="stretch"
    )
    demo = None
    with stage, sentences(stop=False):
        demo = _taught() if choice == OWN else _famous() if choice == FAMOUS else _of_collection(atlas)
    if demo:
        model = demo.guesser.model
        names = model.landmarks.names
        known = " · ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
        learned = " and ".join(FEATURE_NAMES[name] for name in model.experts)
        photos = counted(model.photos, "simulated photo" if demo.atlas.summary.simulated else "photo")
        st.caption(plain(f"Learned from the {learned} of {photos}: {known}"))
        if choice == OWN or (choice == COLLECTION and not atlas.summary.simulated):
            slot = "classify_taught" if choice == OWN else "classify_trained"
            st.button("Forget them and start again", on_click=lambda: st.session_state.pop(slot, None))
    return demo


def offer_teaching() -> None:
    if st.session_state["classify_choice"] != OWN:
        st.button("Teach it your own landmarks", on_click=lambda: st.session_state.update(classify_choice=OWN))


def as_files(uploaded: "list[UploadedFile]") -> list[tuple[str, bytes]]:
    return [(file.name, file.getvalue()) for file in uploaded]


def _of_collection(atlas: "Atlas") -> Demo | None:
    if not (known := [name for name in ("tags", "image") if name in atlas.summary.columns]):
        invite("Nothing to learn from", "These photos have neither tags nor images.")
        offer_teaching()
        return None
    if atlas.summary.simulated:
        with st.spinner("Learning the sample's top ten landmarks"):
            return demo_of(atlas)
    key, demo = st.session_state.get("classify_trained", (None, None))
    if key == atlas.key:
        return demo
    sources = " and ".join(known).replace("image", "images")
    invite("Learn this collection", f"Train on its top landmarks' {sources}, holding some photos out to try it on.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Top landmarks", 2, 50 if "image" in known else 500, 10, width=170)
        wanted = st.button("Train", type="primary")
    if wanted:
        with sentences(stop=False), st.spinner("Training"):
            st.session_state["classify_trained"] = atlas.key, demo_of(atlas, count)
            st.rerun()
        offer_teaching()
    return None


def _taught() -> Demo | None:
    if demo := st.session_state.get("classify_taught"):
        return demo
    invite("Teach it your own landmarks", "Name two or more, and drop a few photos of each: five is plenty.")
    named: dict[str, list[tuple[str, bytes]]] = {}
    rows, columns = st.session_state.setdefault("classify_rows", 2), st.columns(2, gap="medium")
    for row in range(1, rows + 1):
        with columns[1 - row % 2].container(gap="xxsmall", key=f"teach-{row}"):
            name = st.text_input(f"Landmark {row}", placeholder="Its name", max_chars=100)
            files = st.file_uploader(
                f"Photos of landmark {row}", accept_multiple_files=True, label_visibility="collapsed"
            )
        named.setdefault(name.strip() or f"Landmark {row}", []).extend(as_files(files))
    if rows < MOST_ROWS:
        st.button("Add a landmark", type="tertiary", icon=":material/add:", on_click=_add_row)
    zips = st.file_uploader(
        "Or a zip with a folder for each landmark", "zip", accept_multiple_files=True, key="teach-zip"
    )
    if st.button("Teach", type="primary"):
        st.session_state["classify_taught"] = teach(named, as_files(zips))
        st.rerun()
    return None


def _add_row() -> None:
    st.session_state["classify_rows"] += 1


def _famous() -> Demo | None:
    from mapmaker.atlas import fetching
    from mapmaker.store.contact import known_contact

    if demo := st.session_state.get("classify_famous"):
        return demo
    invite("Ten famous landmarks", "Fetch a few hundred real photos of them from Wikimedia Commons, and learn them.")
    contact = None
    if known_contact() is None and not settings.offline():
        about = "Sent with each request, so that Commons can reach you, and remembered on this machine."
        contact = st.text_input("Your email or web address (optional)", help=about, width=420)
        st.caption(fetching.delay_without_contact("commons", None) or "")
    if st.button("Fetch and train", type="primary", disabled=settings.offline()):
        st.session_state["classify_famous"] = demo_of(fetching.fetch_famous(contact=contact))
        st.rerun()
    if settings.offline():
        st.caption("Mapmaker is offline, so it cannot fetch.")
    return None
