"""Open other photos, and see how the present ones were read."""

import streamlit as st

from mapmaker.ui import data_report, data_sources
from mapmaker.ui.shell import page

with page("Data", "Open your own photos or a public example, and see how the open collection was read.") as atlas:
    # data.css sets these side by side. On a phone, the report follows the form that it answers.
    st.html(data_report.STYLE)
    grid = st.container(key="data")
    own, report, others = grid.container(), grid.container(), grid.container()
    with own:
        data_sources.show_own()
    with others:
        data_sources.show_others(atlas)
    with report:
        data_report.show_reading(atlas)
