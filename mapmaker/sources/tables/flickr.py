"""What is particular to Flickr's tables: YFCC100M's two layouts, and the records of its API."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import TEXT
from mapmaker.sources.tables import values
from mapmaker.sources.tables.column_names import folded

ACCOUNT = r"^\d+@N\d\d$"
MACHINE_TAG = r"^\s*[A-Za-z]\w*:\w+="
PHOTO_ID_IN_URL = r"flickr\.com/(?:photos/[^/]+|\d+(?:/\d+)?)/(?P<id>\d+)"
LICENCES = (
    *("All rights reserved", "CC BY-NC-SA 2.0", "CC BY-NC 2.0", "CC BY-NC-ND 2.0", "CC BY 2.0", "CC BY-SA 2.0"),
    *("CC BY-ND 2.0", "No known copyright restrictions", "United States Government Work", "CC0 1.0"),
    *("Public Domain Mark", "CC BY 4.0", "CC BY-SA 4.0", "CC BY-ND 4.0", "CC BY-NC 4.0", "CC BY-NC-SA 4.0"),
    "CC BY-NC-ND 4.0",
)
# The layout of 25 fields puts a line number before the id and a hash after it.
_OF_23 = {"id": 0, "photographer": 1, "author": 2, "taken": 3, "title": 6, "tags": 8, "lon": 10, "lat": 11}
_OF_23 |= {"accuracy": 12, "page": 13, "image": 14, "licence": 15, "video": 22}
YFCC_FIELDS = {23: _OF_23, 25: {role: field + (1 if role == "id" else 2) for role, field in _OF_23.items()}}
_API_FIELDS = {"server": "server", "secret": "secret", "datetakenunknown": "undated", "datetakengranularity": "vague"}


def is_yfcc_row(row: Sequence[object]) -> bool:
    if not (fields := YFCC_FIELDS.get(len(row))):
        return False
    page, image, video = (str(row[fields[role]]) for role in ("page", "image", "video"))
    return "flickr.com/photos/" in page and image.startswith("http") and video in ("0", "1")


def yfcc_columns(sample: pa.Table) -> dict[str, str]:
    """The roles by their place in the row, whatever header someone has put above it. Empty for any other table."""
    if sample.num_columns not in YFCC_FIELDS:
        return {}
    if not any(is_yfcc_row(list(row.values())) for row in sample.slice(0, 5).to_pylist()):
        return {}
    roles = {role: sample.column_names[field] for role, field in YFCC_FIELDS[sample.num_columns].items()}
    return {} if folded(roles["lon"]).startswith("lat") else roles


def api_columns(available: Sequence[str]) -> dict[str, str]:
    return {_API_FIELDS[folded(name)]: name for name in available if folded(name) in _API_FIELDS}


def _ids_in_urls(sample: pa.Table, roles: Mapping[str, str]) -> pa.Array | None:
    for role in ("page", "image"):
        if role in roles:
            urls = values.text(values.single(sample[roles[role]][:200]))
            if values.share(urls, PHOTO_ID_IN_URL) > 0.9:
                return pc.struct_field(pc.extract_regex(urls, PHOTO_ID_IN_URL), "id")
    return None


def id_column(sample: pa.Table, roles: Mapping[str, str], names: Sequence[str]) -> str | None:
    """The first of the columns that holds the ids in the photos' Flickr addresses."""
    if (expected := _ids_in_urls(sample, roles)) is not None:
        for name in names:
            same = pc.equal(bare_ids(values.text(values.single(sample[name][:200]))), expected)
            if (pc.mean(same).as_py() or 0) > 0.9:
                return name
    return None


def has_flickr_ids(sample: pa.Table, roles: Mapping[str, str]) -> bool:
    """Whether the ids are Flickr's own, so that they name the same photos in other sources."""
    if "id" not in roles:
        return False
    if _ids_in_urls(sample, roles) is not None:
        return id_column(sample, roles, [roles["id"]]) is not None
    if "photographer" not in roles:
        return False
    ids, owners = (values.text(values.single(sample[roles[role]])) for role in ("id", "photographer"))
    return values.share(owners, ACCOUNT) > 0.9 and values.share(ids, r"^\d{8,12}$") > 0.8


def bare_ids(ids: pa.Array) -> pa.Array:
    """Copies of YFCC100M often hold the id as a file name."""
    return pc.replace_substring(ids, ".jpg", "")


def licence_names(licences: pa.Array) -> pa.Array:
    licences = values.text(licences)
    numbers = pc.index_in(licences, pa.array(map(str, range(len(LICENCES))), TEXT))
    return pc.coalesce(pa.array(LICENCES, TEXT).take(numbers), licences)


def image_urls(ids: pa.Array, servers: pa.Array, secrets: pa.Array) -> pa.Array:
    return values.joined("https://live.staticflickr.com/", servers, "/", ids, "_", secrets, ".jpg")


def page_urls(ids: pa.Array, owners: pa.Array) -> pa.Array:
    return values.joined("https://www.flickr.com/photos/", owners, "/", ids, "/")


def is_form_encoded(texts: pa.Array) -> bool:
    """Whether titles or tags are written like `Piazza+di+Spagna%2C+Roma`."""
    encoded = values.matches(texts, r"\w\+\w|%[0-9A-F]{2}").sum()
    return encoded >= max(3, 0.1 * (len(texts) - texts.null_count)) and not values.matches(texts, r"[^!-~]").any()


_HEX = np.full(256, -1, np.int16)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


def form_decoded(texts: pa.Array) -> pa.Array:
    """`urllib.parse.unquote_plus` for a whole column at once."""
    data, offsets = values.content(texts)
    data = data.copy()
    data[data == ord("+")] = ord(" ")
    escapes = np.flatnonzero(data == ord("%"))
    escapes = escapes[escapes + 2 < offsets[np.searchsorted(offsets, escapes, "right")]]
    high, low = _HEX[data[escapes + 1]], _HEX[data[escapes + 2]]
    valid = (high >= 0) & (low >= 0)
    escapes = escapes[valid]
    data[escapes] = (16 * high + low)[valid]
    data = np.delete(data, np.concatenate([escapes + 1, escapes + 2]))
    buffers = [None, pa.py_buffer(offsets - 2 * np.searchsorted(escapes, offsets)), pa.py_buffer(data)]
    raw = pa.Array.from_buffers(pa.large_binary(), len(texts), buffers)
    try:
        decoded = raw.cast(TEXT)
    except pa.ArrowInvalid:  # Flickr cut some texts in the middle of a character
        decoded = pa.array([value.decode(errors="replace") for value in raw.to_pylist()], TEXT)
    return values.text(decoded)
