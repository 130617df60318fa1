"""Tables of places, set like an atlas's index. A click on a row returns its place's id."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pandas as pd
import streamlit as st

_WEB = Path(__file__).parent / "web"
_SCRIPT, _STYLE = ((_WEB / name).read_text(encoding="utf-8") for name in ("listing.js", "listing.css"))
_NOTE_TAGS = 4


class Column(NamedTuple):
    field: str
    title: str
    kind: Literal["rank", "name", "word", "count", "share"]
    help: str = ""


RANK, NAME = Column("rank", "", "rank"), Column("name", "Place", "name")
PHOTOS = Column("photos", "Photos", "count")


def show_table(
    places: pd.DataFrame, columns: Sequence[Column], *, key: str, label: str, selected: str | None = None
) -> str | None:
    """`places` has the columns' fields. Under a name go its `note` or `tags`, and `landmarks`. An `id` makes a link."""
    rows = [
        {"id": row.get("id"), "cells": [_cell(row, column) for column in columns]} for row in places.to_dict("records")
    ]
    data = {"label": label, "columns": [column._asdict() for column in columns], "rows": rows, "selected": selected}
    table = st.components.v2.component("mapmaker_listing", html="<table></table>", css=_STYLE, js=_SCRIPT)
    return table(key=key, data=data, on_clicked_change=lambda: None).clicked


def _cell(row: dict[Any, Any], column: Column) -> object:
    value = row[column.field]
    if column.kind == "name":
        note = row["note"] if "note" in row else ", ".join(row.get("tags", ())[:_NOTE_TAGS])
        return {
            "name": value,
            "mark": "private" if row.get("private") else "",
            "note": None if pd.isna(note) else note,
            "landmarks": " · ".join(row.get("landmarks", ())),
        }
    return None if pd.isna(value) else value
