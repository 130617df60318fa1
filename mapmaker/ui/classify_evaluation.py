"""The second tab: accuracy against the number of landmarks, beside the talk's, and the confusion matrix."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from mapmaker.atlas.learning.demo import COUNTS, evaluate_demo
from mapmaker.classify.results import TALK, VIEWS, Evaluation
from mapmaker.ui.classify_strip import rubric
from mapmaker.ui.shell import sentences
from mapmaker.ui.text import plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

THE_TALK = "The talk, on other data"
LARGEST_MATRIX = 50
VIEW_COLOURS = ("#d9702c", "#4a8fc7", "#3f9e6e")  # apart on both the light and the dark page


def show_evaluation(atlas: "Atlas") -> None:
    pictured = "image" in atlas.summary.columns
    st.caption("As in the talk: every landmark gets as many photos, half to learn from and half to test on.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        counts = [count for count in COUNTS if count <= LARGEST_MATRIX or not pictured]
        most = st.selectbox("Landmarks, up to", counts, counts.index(20 if pictured else 100), width=170)
        default = 8 if atlas.summary.simulated else 30 if pictured else 200
        each = st.number_input("Photos in each half, at most", 2, 200 if pictured else 1000, default, width=220)
        if st.button("Run the evaluation", type="primary"):
            st.session_state.pop("classify_evaluation", None)
            with sentences(stop=False), st.spinner("Training and testing"):
                st.session_state["classify_evaluation"] = atlas.key, evaluate_demo(atlas, most, each)
    key, evaluation = st.session_state.get("classify_evaluation", (None, None))
    if key != atlas.key:
        evaluation = None
    left, right = st.columns([1.1, 1], gap="large")
    with left:
        _accuracy(evaluation, "These simulated photos" if atlas.summary.simulated else "These photos")
    if evaluation:
        with right:
            _confusion(evaluation)
        _tables(evaluation)


def _accuracy(evaluation: Evaluation | None, ours: str) -> None:
    rubric("Accuracy against the number of landmarks")
    if not evaluation:
        st.caption("Until you run the evaluation, these are only the talk's figures, on other data.")
    measured = (evaluation or Evaluation()).frame.dropna(subset="accuracy")
    modes = ["Single photos", *["Photo streams"] * (not evaluation or bool(measured["streams"].any()))]
    mode = st.segmented_control(
        "Mode", modes, default=modes[0], required=True, disabled=len(modes) == 1, label_visibility="collapsed"
    )
    points = pd.concat([measured.assign(source=ours), TALK.assign(source=THE_TALK)])
    points = points.loc[points["streams"] == (mode != modes[0]), ["count", "view", "accuracy", "low", "high", "source"]]
    counts = sorted(set(points["count"].tolist()))
    x = {"field": "count", "type": "quantitative", "title": "Landmarks", "scale": {"type": "log", "nice": False}}
    y = {"type": "quantitative", "title": "Accuracy (%)", "scale": {"domain": [0, 100]}}
    legend = {"title": None, "orient": "bottom", "direction": "vertical", "labelLimit": 300, "symbolOpacity": 1}
    colour = {"field": "view", "type": "nominal", "scale": {"domain": VIEWS, "range": VIEW_COLOURS}, "legend": legend}
    dashes = {"domain": [ours, THE_TALK, "Chance"], "range": [[1, 0], [6, 4], [1, 3]]}
    strokes = {"symbolStrokeColor": "gray", "symbolStrokeWidth": 2, "symbolSize": 500}
    dash = {"field": "source", "type": "nominal", "scale": dashes, "legend": legend | strokes}
    own, accuracy = [{"filter": {"field": "source", "equal": ours}}], y | {"field": "accuracy"}
    tooltip = [{"field": name} for name in ("source", "view", "count", "accuracy")]
    layers: list[dict[str, Any]] = [
        {
            "transform": own,
            "mark": {"type": "area", "opacity": 0.12},
            "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}, "color": colour},
        },
        {"mark": "line", "encoding": {"y": accuracy, "color": colour, "strokeDash": dash, "tooltip": tooltip}},
        {
            "transform": own,
            "mark": {"type": "circle", "size": 55, "opacity": 1},
            "encoding": {"y": accuracy, "color": colour, "tooltip": tooltip},
        },
        {
            "transform": [
                {"calculate": "100 / datum.count", "as": "accuracy"},
                {"calculate": "'Chance'", "as": "source"},
            ],
            "mark": {"type": "line", "color": "gray"},
            "encoding": {"y": accuracy, "strokeDash": dash},
        },
    ]
    spec = {"encoding": {"x": x | {"axis": {"values": counts}}}, "layer": layers}
    st.vega_lite_chart(points.astype({"count": int}), spec, height=470)
    st.caption(
        "Bands are 95% intervals. The talk's figures were measured on other data, from Flickr, and only give scale."
    )


def _confusion(evaluation: Evaluation) -> None:
    sets = [label for label, (names, _) in evaluation.confusions.items() if len(names) <= LARGEST_MATRIX]
    if not sets:
        return
    rubric("Which landmarks are confused")
    usual = "Top 10" if "Top 10" in sets else sets[-1]
    chosen = st.segmented_control("Set", sets, default=usual, required=True, label_visibility="collapsed")
    matrix = evaluation.confusion(chosen)
    cells = matrix.rename_axis(index="truth", columns="answer").stack().rename("photos").reset_index()
    axis = {"labelLimit": 130, "labelOverlap": len(matrix) > 25, "labelFontSize": 11}
    order = {"type": "nominal", "sort": None}
    encoding = {
        "x": order | {"field": "answer", "title": "Answered", "axis": axis | {"labelAngle": -45}},
        "y": order | {"field": "truth", "title": "Truly", "axis": axis},
        "tooltip": [{"field": name} for name in cells],
    }
    shade = {
        "field": "photos",
        "type": "quantitative",
        "scale": {"type": "sqrt", "range": [0.04, 0.85]},
        "legend": None,
    }
    layers: list[dict[str, Any]] = [
        {"mark": {"type": "rect", "color": VIEW_COLOURS[0]}, "encoding": {"opacity": shade}}
    ]
    if len(matrix) <= 20:
        numbers = {"mark": {"type": "text", "color": "currentColor"}, "encoding": {"text": {"field": "photos"}}}
        layers.append(numbers | {"transform": [{"filter": "datum.photos > 0"}]})
    st.vega_lite_chart(cells, {"encoding": encoding, "layer": layers}, height=470)
    st.caption("Test photos, one at a time, from all the features that they have.")


def _tables(evaluation: Evaluation) -> None:
    tables = evaluation.tables()
    for column, (title, table) in zip(st.columns([1.1, 1], gap="large"), tables.items(), strict=False):
        with column:
            rubric(f"{title}: accuracy in percent, with its interval")
            st.dataframe(table, hide_index=True, column_config={"photos": "training + test photos"})
    for note in evaluation.notes():
        st.caption(plain(note))
