"""Tags, from a list column or from text with any usual separator."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import TEXT
from mapmaker.sources.tables import values

SEPARATORS = {"semicolon": ";", "bar": "|", "comma": ",", "line": "\n", "space": " "}
TAG_KEYS = ("raw", "tag", "_content", "name", "text", "title", "label", "value")  # where a tag is an object
_LITERAL = r"(?s)^(\[.*\]|\{.*\}|c?\(['\"].*\))$"
_QUOTED_ITEM = r"""\s*(?:u?'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,]+))\s*,?"""
_BREAK = "\x1f"


def find_separator(chunks: Iterable[pa.Array]) -> str:
    """The mark that most rows hold. Reads chunks only until one has a row of several tags."""
    for chunk in chunks:
        if values.is_list(chunk):
            break
        texts = values.text(chunk).drop_null()
        plain = texts.filter(~values.matches(texts, _LITERAL))
        rows = {mark: values.mask(pc.match_substring(plain, mark)).sum() for mark in SEPARATORS.values()}
        spaced = rows.pop(" ")
        best = max(rows, key=lambda mark: rows[mark])
        if rows[best] > 0.1 * spaced:
            return best
        if spaced:
            return " "
        if len(plain) < len(texts):
            break
    return ","


def tag_lists(column: pa.Array, separator: str, tidy: Callable[[pa.Array], pa.Array] | None) -> pa.LargeListArray:
    """Lists of coded tags, cleaned by `tidy` and trimmed. Without `tidy` only blank tags go."""
    lists = column if values.is_list(column) else _split(values.text(column), separator)
    words = lists.flatten()
    if pa.types.is_struct(words.type):
        words = pc.struct_field(words, next((key for key in TAG_KEYS if words.type.get_field_index(key) >= 0), 0))
    flat = values.coded(words, _as_written if tidy is None else lambda words: _trimmed(tidy(words.cast(TEXT))))
    offsets = np.zeros(len(lists) + 1, np.int64)
    np.cumsum(pc.list_value_length(lists).fill_null(0).to_numpy(), out=offsets[1:])
    if flat.null_count:
        offsets -= np.searchsorted(np.flatnonzero(~values.filled(flat)), offsets)
        flat = flat.drop_null()
    return pa.LargeListArray.from_arrays(offsets, flat)


def _as_written(words: pa.Array) -> pa.Array:
    words = words.cast(TEXT)
    return values.only(words, np.diff(values.offsets(words)) > 0)


def _trimmed(words: pa.Array) -> pa.Array:
    return _as_written(pc.utf8_ltrim(pc.utf8_trim_whitespace(words), "#"))


def _split(texts: pa.Array, separator: str) -> pa.Array:
    literal = values.matches(texts, _LITERAL)
    quoted = values.mask(pc.match_substring(texts, '"')) & ~literal if separator == " " else np.zeros_like(literal)
    if not literal.any() and not quoted.any():
        return pc.split_pattern(texts, separator)
    # Lists as Python, JSON, R or PostgreSQL print them, and Flickr's `"new york" skyline`.
    items = pc.replace_substring_regex(texts.filter(literal), r"^c?.|.$", "")
    items = pc.replace_substring_regex(items, _QUOTED_ITEM, rf"\1\2\3{_BREAK}")
    items = values.rewritten(items, values.mask(pc.match_substring(items, "\\")), _unescaped)
    phrases = pc.replace_substring_regex(texts.filter(quoted), r'"([^"]*)"|(\S+)', rf"\1\2{_BREAK}")
    texts = pc.replace_with_mask(pc.replace_substring(texts, separator, _BREAK), pa.array(literal), items)
    return pc.split_pattern(pc.replace_with_mask(texts, pa.array(quoted), phrases), _BREAK)


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else match[1]

    halves = re.sub(r"\\(u[0-9a-fA-F]{4}|x[0-9a-f]{2}|.)", character, text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
