"""A row of small photos with captions, which may be clicked."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from mapmaker.maps.web import data_url

WEB = Path(__file__).parent / "web"
_SCRIPT, _STYLE = ((WEB / f"classify_strip.{suffix}").read_text(encoding="utf-8") for suffix in ("js", "css"))


class Tile(NamedTuple):
    picture: bytes | None
    words: str = ""  # shown where there is no picture
    title: str = ""
    note: str = ""
    hint: str = ""
    marked: bool = False
    credit: str = ""
    page: str = ""


def inline(jpeg: bytes) -> str:
    """A data URL: unlike `st.image`, it leaves no copy on the server for others to fetch."""
    return data_url(jpeg, "image/jpeg")


def rubric(text: str) -> None:
    st.html(f'<h2 class="rubric">{html.escape(text)}</h2>')


def invite(title: str, sentence: str) -> None:
    st.html(f'<div class="invitation"><h2>{html.escape(title)}</h2><p>{html.escape(sentence)}</p></div>')


def show_strip(
    tiles: Sequence[Tile], *, key: str, label: str, size: str, selected: Sequence[int] | None = None
) -> int | None:
    """Returns the index of the tile just clicked. With no `selected` the tiles are not for clicking."""
    data = {
        "tiles": [tile._asdict() | {"picture": tile.picture and inline(tile.picture)} for tile in tiles],
        "label": label,
        "size": size,
        "clickable": selected is not None,
        "selected": selected,
    }
    strip = st.components.v2.component(
        "mapmaker_strip", html='<div class="strip" role="group"></div>', css=_STYLE, js=_SCRIPT
    )
    number = strip(key=key, data=data, on_clicked_change=lambda: None).clicked
    return number - 1 if isinstance(number, int) and 0 < number <= len(tiles) else None
