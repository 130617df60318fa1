"""The import report, and the form that corrects which column is which."""

import html
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

import streamlit as st

from mapmaker.report import Report, counted_reason
from mapmaker.ui import data_opening, state
from mapmaker.ui.data_opening import Request
from mapmaker.ui.text import counted, plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

ROLES = {
    "lat": "Latitude",
    "lon": "Longitude",
    "position": "Position in one cell",
    "photographer": "Photographer",
    "taken": "Date taken",
    "clock": "Time of day",
    "title": "Title",
    "tags": "Tags",
    "image": "Image",
    "id": "Photo id",
    "landmark": "Landmark",
    "accuracy": "Accuracy",
}
SETTINGS = {"dates": "Dates", "order": "Order in one cell", "tag-separator": "Tag separator"}
NO_COLUMN, AUTOMATIC = "(none)", "(automatic)"
PREVIEWED_PHOTOS = 1_000_000  # a larger stored atlas is not loaded for a look at one row
STYLE = Path(__file__).parent / "web" / "data.css"


def show_reading(atlas: "Atlas") -> None:
    if failure := data_opening.failure():
        st.warning(plain(failure.message))
        if failure.available:
            with st.container(border=True):
                st.markdown("Say here which column is which:")
                _column_form(failure.request, failure.available, failure.request.columns, key="failed")
    summary, request = atlas.summary, data_opening.request_of(atlas)
    st.subheader("Open now", anchor=False)
    figures = [counted(summary.photos, "photo"), f"{summary.located:,} with a position"]
    figures += [counted(summary.photographers, "photographer")] if summary.photographers else []
    cells = "".join("<div><b>{}</b>{}</div>".format(*figure.split(" ", 1)) for figure in figures)
    st.html(f'<p class="open-title"><bdi>{html.escape(summary.title)}</bdi></p><div class="figures">{cells}</div>')
    if summary.located:
        st.caption(plain(summary.voter_sentence))
    else:
        st.caption("None of these photos has a position, so they make no map.")
    buttons = st.container(horizontal=True)
    if summary.located or "image" in summary.columns:
        label = "Show the map" if summary.located else "Rank the photos"
        if buttons.button(label, type="primary"):
            state.go_to("home")
    if request and request.addresses and buttons.button("Look for new photos", key="read-again"):
        with st.spinner("Reading"):
            data_opening.open_request(request)
    if summary.simulated or not (request or state.is_local() or _is_public(atlas)):
        return  # how the host's own files are named and laid out is not a guest's business
    for report in atlas.reports:
        st.html(_report(report, request, _first_values(atlas, report)))
    tables = [report for report in atlas.reports if report.available]
    if request and tables:
        with st.expander("Correct the columns"):
            # A choice holds for every table, so only the columns that they share can be chosen.
            shared = [name for name in tables[0].available if all(name in table.available for table in tables)]
            _column_form(request, shared, {**request.columns, **tables[0].columns}, key=atlas.collection.key)


def _is_public(atlas: "Atlas") -> bool:
    from mapmaker.sources.examples import EXAMPLES

    return {report.source for report in atlas.reports} <= {example.url for example in EXAMPLES}


def _first_values(atlas: "Atlas", report: Report) -> dict[str, str]:
    """One value of each column as it was understood, which shows a wrong choice at a glance."""
    import numpy as np

    if not report.columns or atlas.summary.photos > PREVIEWED_PHOTOS:
        return {}
    photos = atlas.photos
    sources = photos.column("source").dictionary.to_pylist()
    if len(atlas.reports) > 1 and report.source not in sources:
        return {}
    own = photos.codes("source") == sources.index(report.source) if len(atlas.reports) > 1 else np.ones(len(photos))
    first = photos.take(np.flatnonzero(own)[:200])
    found = {role: next(filter(None, first.texts(role)), "") for role in report.columns if first.has(role)}
    return {role: _spelled(value) for role, value in found.items()}


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return f"{value:.9g}" if isinstance(value, float) else str(value)


def _report(report: Report, request: Request | None, examples: Mapping[str, str]) -> str:
    def text(value: str) -> str:
        return f"<bdi>{html.escape(value[:200])}</bdi>"

    upload = request and request.upload
    name = upload.without_folder(report.source) if upload else PurePath(report.source).name or report.source
    parts = [f"<p>Read {counted(report.photos, 'photo')} from <b>{text(name)}</b> ({text(report.format)}).</p>"]
    for verb, counts in (("Skipped", report.skipped), ("Left unknown", report.emptied)):
        if reasons := [text(counted_reason(count, reason)) for reason, count in counts.items() if count]:
            parts.append(f"<p><i>{verb}:</i> {'; '.join(reasons)}.</p>")
    if report.columns:
        rows = "".join(
            f"<tr><th>{text(ROLES.get(role, role.capitalize()))}</th><td>{text(column)}</td>"
            f"<td>{text(examples.get(role, ''))}</td></tr>"
            for role, column in report.columns.items()
        )
        head = f"<tr><th>Used as</th><th>Column</th><th>{'For example' if examples else ''}</th></tr>"
        parts.append(f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>")
        if unused := [column for column in report.available if column not in report.columns.values()]:
            more = f" and {len(unused) - 30:,} more" if len(unused) > 30 else ""
            parts.append(f'<p class="unused">Other columns: {", ".join(map(text, unused[:30]))}{more}.</p>')
    return f'<div class="import-report">{"".join(parts)}</div>'


def _column_form(request: Request, available: Sequence[str], current: Mapping[str, str], *, key: str) -> None:
    from mapmaker.sources.tables.plan import SETTINGS as CHOICES

    # Before a table has been understood, a role that is left alone is still recognised by itself.
    unset = AUTOMATIC if key == "failed" else NO_COLUMN
    fields = [(role, label, [unset, *available]) for role, label in ROLES.items()]
    fields += [(setting, label, [AUTOMATIC, *CHOICES[setting]]) for setting, label in SETTINGS.items()]
    chosen: dict[str, str | None] = {}
    with st.form(f"columns-{key}", border=False):
        for start in range(0, len(fields), 3):
            for cell, (role, label, options) in zip(st.columns(3), fields[start : start + 3], strict=False):
                before = current[role] if current.get(role) in options else options[0]
                after = cell.selectbox(label, options, options.index(before), key=f"column-{role}-{key}")
                if after != before:
                    chosen[role] = {AUTOMATIC: None, NO_COLUMN: ""}.get(after, after)
        wanted = st.form_submit_button("Read again")
    if wanted:
        with st.spinner("Reading"):
            data_opening.open_request(request.with_columns(chosen))
