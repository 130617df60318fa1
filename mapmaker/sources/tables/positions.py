"""Latitudes and longitudes as people write them."""

import struct
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import SourceError
from mapmaker.sources.tables import values
from mapmaker.sources.tables.column_names import folded

WKT = r"(?i)^(SRID=\d+;)?POINT"
WKB = r"(?i)^(01(01000000|e9030000|01000020)|0000000001)[0-9a-f]{32,}$"
_PART = r"\d+(?:[.,]\d+)?"
_DMS = (
    rf"(?i)^(?P<before>[NSEW]?)\s*(?P<minus>[-−]?)\+?(?P<degrees>{_PART})\s*(?:°|º|˚|deg|d|:|\s)?\s*"
    rf"(?:(?P<minutes>{_PART})\s*(?:'|′|’|m|:|\s)?\s*(?:(?P<seconds>{_PART})\s*(?:\"|″|”|''|′′|’’)?)?)?"
    r"\s*(?P<after>[NSEW]?|north|south|east|west)\s*$"
)
_XMP = r"^(\d+),(\d+\.\d+[NSEW])$|^(\d+),(\d+),(\d+(?:\.\d+)?[NSEW])$"
_PAIRS = (
    r"^(?P<first>[^;]+);(?P<second>[^;]+)$",
    r"^(?P<first>\d[^NS]*[NS]),?\s*(?P<second>\d[^EW]*[EW])$",
    r"^(?P<first>[NS][^EW]*?),?\s*(?P<second>[EW].*)$",
    r"^(?P<first>-?\d+,\d+),?\s+(?P<second>-?\d+,\d+)$",
    r"^(?P<first>[-+\d.eE]+)(?:\s*,\s*|\s+)(?P<second>[-+\d.eE]+)(?:[,\s]+[-\d.eE]+)?$",
)


def degrees(column: pa.Array, reference: pa.Array | None = None) -> np.ndarray:
    """Decimal degrees, or degrees, minutes and seconds with a hemisphere. NaN where unknown."""
    result = values.numbers(column)
    if not values.is_number(column) and np.isnan(result).sum() > column.null_count:
        result, others = result.copy(), np.isnan(result) & values.filled(column)
        result[others] = _sexagesimal(values.text(column.filter(others)))
    if reference is not None:
        result = np.where(values.matches(values.text(reference), "^[SsWw]"), -np.abs(result), result)
    return result


def _sexagesimal(texts: pa.Array) -> np.ndarray:
    texts = values.rewritten(
        texts, values.matches(texts, "[－．０-９]"), lambda text: unicodedata.normalize("NFKC", text)
    )
    texts = pc.replace_substring_regex(texts, r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2")  # as accountants write a minus
    fields = pc.extract_regex(pc.replace_substring_regex(texts, _XMP, r"\1\3 \2\4 \5"), _DMS)
    whole, minutes, seconds = (values.numbers(pc.struct_field(fields, f)) for f in ("degrees", "minutes", "seconds"))
    signs = values.joined(*(pc.struct_field(fields, field) for field in ("before", "minus", "after")))
    size = whole + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600
    size[(minutes > 60) | (seconds > 60) | ((whole % 1 > 0) & ~np.isnan(minutes))] = np.nan
    return np.where(values.matches(signs, "(?i)^[-−sw]|[-−]"), -size, size)


def pairs(column: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The two numbers of each position that is written in one cell, in the order written."""
    texts = values.text(column)
    texts = values.rewritten(texts, values.matches(texts, WKB), _unpacked)
    texts = pc.replace_substring_regex(texts, r'(?i)^(SRID=\d+;)?POINT\s*Z?\s*\(|^[\[(]"?|"?[\])]$', "")
    texts = pc.replace_substring(texts, '", "', ", ")
    fields = pc.coalesce(*(pc.extract_regex(texts, pattern) for pattern in _PAIRS))
    return degrees(pc.struct_field(fields, "first")), degrees(pc.struct_field(fields, "second"))


def _unpacked(well_known_binary: str) -> str:
    data = bytes.fromhex(well_known_binary[: len(well_known_binary) // 2 * 2])
    start = 9 if data[4] == 0x20 and len(data) >= 25 else 5  # PostGIS puts the reference system first
    return "{!r} {!r}".format(*struct.unpack_from("<dd" if data[0] else ">dd", data, start))


def holds_pairs(texts: pa.Array) -> bool:
    return bool(len(texts)) and bool(np.isfinite(np.add(*pairs(texts[:200]))).mean() > 0.5)


def longitude_first(name: str, column: pa.Array) -> bool:
    """Geometries put the longitude first, and people the latitude. A bare list says so only by its name."""
    texts, key = values.text(column), folded(name)
    if values.share(texts, f"{WKT}|{WKB}") > 0.5 or any(word in key for word in ("lonlat", "lnglat", "longlat")):
        return True
    if "lat" in key or values.share(texts, r"^\[") < 0.5:
        return False
    if key.endswith("coordinates"):  # GeoJSON's word
        return True
    first, second = (bool((np.abs(side) > 90).any()) for side in pairs(texts))
    if first == second:
        raise SourceError(
            f"the pairs in {name!r}, such as {texts.drop_null()[0]}, do not say which number is the latitude, "
            "so add --column order=lat-lon or --column order=lon-lat"
        )
    return first


def checked(lat: np.ndarray, lon: np.ndarray, emptied: Counter[str]) -> tuple[np.ndarray, np.ndarray]:
    """NaN in both where a position is impossible, or one of the two that programs write for "none"."""
    possible = (np.abs(lat) <= 90) & (np.abs(lon) <= 180)
    placeholder = (lat == lon) & ((lat == 0) | (lat == -1))
    keep = possible & ~placeholder
    if keep.all():
        return lat, lon
    emptied["positions out of range"] += int((~possible & ~np.isnan(lat) & ~np.isnan(lon)).sum())
    emptied["positions of (0, 0) or (-1, -1)"] += int(placeholder.sum())
    return np.where(keep, lat, np.nan), np.where(keep, lon, np.nan)
