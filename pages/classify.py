"""Which landmark is this? Try the classifier on a photo, teach it, or measure it."""

import streamlit as st

from mapmaker.ui.shell import page

with page(
    "Classify", "Which landmark does a photo show? Only its pixels and tags may tell, never its position."
) as atlas:
    # Imported once the heading is up, since SciPy takes a moment.
    from mapmaker.ui.classify_evaluation import show_evaluation
    from mapmaker.ui.classify_strip import WEB
    from mapmaker.ui.classify_try import show_try

    st.html(WEB / "classify.css")
    trying, evaluating = st.tabs(["Try a photo", "Evaluation"], key="classify_tab", on_change="rerun")
    with trying:  # drawn even while hidden, or its uploaders would lose their files
        show_try(atlas)
    if evaluating.open:
        with evaluating:
            show_evaluation(atlas)
