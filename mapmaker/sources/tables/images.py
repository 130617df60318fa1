"""Where a table's images are, and which of those places it may point at."""

import os
from collections import Counter
from urllib.parse import unquote, urljoin, urlsplit

import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.sources.archives import is_url
from mapmaker.sources.tables import values

WEB = r"(?i)^https?://"


def image_refs(column: pa.Array, base: str, trusted: bool, emptied: Counter[str]) -> pa.Array:
    """URLs and absolute paths. `base` is the table's folder, or its URL, and then no path is local."""
    refs = values.text(column)
    others = values.filled(refs) & ~values.matches(refs, WEB + "|^sample:")
    if is_url(base):
        refs = values.rewritten(refs, others, lambda ref: _beside(base, ref))
        others, trusted = others & ~values.matches(refs, WEB), False
    if not others.any():
        return refs
    if not trusted:
        emptied["images with a path on this computer"] += int(others.sum())
        return values.only(refs, ~others)
    simple = others & ~values.matches(refs, r"^[./~]|[\\:]|/\.|//") & (os.sep == "/")
    refs = pc.if_else(pa.array(simple), values.joined(base.rstrip("/") + "/", refs), refs)
    return values.rewritten(refs, others & ~simple, lambda ref: _absolute(base, ref))


def _beside(url: str, ref: str) -> str:
    try:
        return urljoin(url, ref)
    except ValueError:  # not an address at all
        return ref


def _absolute(folder: str, ref: str) -> str:
    if ref.startswith("file:///"):
        ref = unquote(urlsplit(ref).path)
    if ref.startswith("/") or ref[1:3] in (":\\", ":/") or "://" in ref:
        return ref
    path = os.path.expanduser(ref.replace("\\", "/")) if ref.startswith("~/") else ref.replace("\\", "/")  # noqa: PTH111
    return os.path.normpath(os.path.join(folder, path))  # noqa: PTH118


def page_links(column: pa.Array) -> pa.Array:
    """Only web addresses, since pages and exports link to them."""
    links = values.text(column)
    return values.only(links, values.matches(links, WEB))
