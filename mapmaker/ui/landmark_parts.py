"""What the Landmark page's figures share: the component that draws them, and pictures as inline data."""

from pathlib import Path
from typing import Any

import streamlit as st
from PIL import Image

from mapmaker.errors import MapmakerError
from mapmaker.maps.web import data_url
from mapmaker.memo import remember
from mapmaker.ranking.gallery import Gallery
from mapmaker.sources.archives import is_url
from mapmaker.vision import images

SMALL, LARGE = 132, 960
_WEB = Path(__file__).parent / "web"
_SCRIPT = "\n".join((_WEB / name).read_text(encoding="utf-8") for name in ("landmark_layout.js", "landmark.js"))
_STYLE = (_WEB / "landmark.css").read_text(encoding="utf-8")


def draw(kind: str, key: str, **data: Any) -> Any:
    """Draw a figure of `landmark.js`. Returns what the visitor last chose in it, if it offers a choice."""
    figure = st.components.v2.component("mapmaker_landmark", html='<div class="figure"></div>', css=_STYLE, js=_SCRIPT)
    return figure(key=key, data={"kind": kind, **data}, on_chosen_change=lambda: None).get("chosen")


def photo(gallery: Gallery, row: int, size: int = SMALL) -> dict[str, Any]:
    """A picture with its credit; a file without a title goes by its name. Only a web address becomes a link."""
    known = gallery.photos[row]
    ref = known.image or ""
    return {
        "src": (_small if size == SMALL else _large)(gallery, int(row), size),
        "title": known.title or ("" if is_url(ref) or images.is_drawn(ref) else Path(ref).name),
        "credit": " · ".join(filter(None, (known.author, known.licence))),
        "page": known.page if known.page and is_url(known.page) else "",
    }


@remember(1000)
def _small(gallery: Gallery, row: int, size: int) -> str:
    return _inline(images.open_image(gallery.thumbnail(row), size))


@remember(40)
def _large(gallery: Gallery, row: int, size: int) -> str:
    try:
        return _inline(images.open_image(gallery.photos[row].image or b"", size, cache=gallery.cache))
    except MapmakerError:  # the drive is unplugged, or the link has died
        return _inline(images.open_image(gallery.thumbnail(row), size))


def _inline(image: Image.Image) -> str:
    return data_url(images.to_jpeg(image, max(image.size)), "image/jpeg")
