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
    if values.is_list(column):
        words, mark = column.flatten(), ""
        offsets = np.concatenate([[0], np.cumsum(pc.list_value_length(column).fill_null(0).to_numpy())])
        if pa.types.is_struct(words.type):
            words = pc.struct_field(words, next((key for key in TAG_KEYS if words.type.get_field_index(key) >= 0), 0))
    else:
        texts, mark = _evenly_separated(values.text(column), separator)
        words, offsets = _split(texts, mark)
    flat = values.coded(words, lambda words: _trimmed(tidy(_bare(words, mark))) if tidy else _bare(words, mark))
    if flat.null_count:
        offsets = offsets - np.searchsorted(np.flatnonzero(~values.filled(flat)), offsets)
        flat = flat.drop_null()
    return pa.LargeListArray.from_arrays(offsets, flat)


def _split(texts: pa.Array, mark: str) -> tuple[pa.Array, np.ndarray]:
    """The words and each row's offset into them. Words keep the mark that ends them, so that no byte is copied."""
    data, bounds = values.content(texts.fill_null(""))  # a null may still hold the bytes of its "NA"
    cuts = np.ones(len(data) + 1, bool)
    np.equal(data, ord(mark), out=cuts[1:])
    cuts[bounds] = True
    starts = np.flatnonzero(cuts)
    words = pa.Array.from_buffers(TEXT, len(starts) - 1, [None, pa.py_buffer(starts), pa.py_buffer(data)])
    return words, np.searchsorted(starts, bounds)


def _bare(words: pa.Array, marks: str = "") -> pa.Array:
    words = pc.utf8_rtrim(words.cast(TEXT), marks)
    return values.only(words, np.diff(values.offsets(words)) > 0)


def _trimmed(words: pa.Array) -> pa.Array:
    return _bare(pc.utf8_ltrim(pc.utf8_trim_whitespace(words), "#"))


def _evenly_separated(texts: pa.Array, separator: str) -> tuple[pa.Array, str]:
    """Texts in which one mark separates the tags, and that mark."""
    literal = values.matches(texts, _LITERAL, among=values.starts_with_any(texts, b"[{(c"))
    quoted = values.mask(pc.match_substring(texts, '"')) & ~literal if separator == " " else np.zeros_like(literal)
    if not literal.any() and not quoted.any():
        return texts, separator
    # Lists as Python, JSON, R or PostgreSQL print them, and Flickr's `"new york" skyline`.
    items = pc.replace_substring_regex(texts.filter(literal), r"^c?.|.$", "")
    items = pc.replace_substring_regex(items, _QUOTED_ITEM, rf"\1\2\3{_BREAK}")
    items = values.rewritten(items, values.mask(pc.match_substring(items, "\\")), _unescaped)
    phrases = pc.replace_substring_regex(texts.filter(quoted), r'"([^"]*)"|(\S+)', rf"\1\2{_BREAK}")
    texts = pc.replace_with_mask(pc.replace_substring(texts, separator, _BREAK), pa.array(literal), items)
    return pc.replace_with_mask(texts, pa.array(quoted), phrases), _BREAK


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else match[1]

    halves = re.sub(r"\\(u[0-9a-fA-F]{4}|x[0-9a-f]{2}|.)", character, text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
