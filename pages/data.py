"""Open other photos, and see how the present ones were read."""

import streamlit as st

from mapmaker.ui import data_report, data_sources
from mapmaker.ui.shell import page

with page("Data", "Open your own photos or a public example, and see how the open collection was read.") as atlas:
    sources, report = st.columns([5, 6], gap="large")
    with sources:
        data_sources.show_sources(atlas)
    with report:
        data_report.show_reading(atlas)
