"""Columns of any type as tidy text or as numbers."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import TEXT
from mapmaker.sources.tables import limits

MISSING = ("", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "<NA>", "\\N")
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
GROUPED = r"^\d{1,3}(([,.'’ \x{a0}\x{202f}]\d{3})+|(,\d\d)+,\d{3})$"


def single(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def is_list(values: pa.Array) -> bool:
    return isinstance(values, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)


def is_number(values: pa.Array) -> bool:
    return pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_decimal(values.type)


def from_python(values: Sequence[Any]) -> pa.Array:
    """Values of mixed types as text, or as lists of text where all that are filled are lists."""
    lists = list | tuple | set | np.ndarray
    if any(isinstance(v, lists) for v in values) and all(isinstance(v, lists) or v in (None, "") for v in values):
        items = [[_spelled(item) for item in value] if isinstance(value, lists) else None for value in values]
        return pa.array(items, pa.large_list(TEXT))
    return pa.array([_spelled(value) for value in values], TEXT)


def _spelled(value: Any) -> str | None:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON allows half an emoji
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, list | tuple):
        return json.dumps([_spelled(item) for item in value], ensure_ascii=False)
    return None if value is None else str(value)


def text(values: pa.Array) -> pa.Array:
    """Trimmed text, null where the cell is blank or spells "missing"."""
    if pa.types.is_dictionary(values.type):
        words = text(values.dictionary)
        limits.check_memory(pc.sum(pc.binary_length(words).take(values.indices)).as_py() or 0)
        return words.take(values.indices)
    if is_list(values):
        return _list_as_text(values)
    if pa.types.is_floating(values.type):
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**53))
        values = pc.if_else(whole, values.cast(pa.int64(), safe=False).cast(TEXT), values.cast(TEXT))
    try:
        values = pc.utf8_trim_whitespace(values.cast(TEXT))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # bytes that are no text, or a type such as UUID
        values = pa.array([v.hex() if isinstance(v, bytes) else _spelled(v) for v in values.to_pylist()], TEXT)
    short = np.flatnonzero(np.diff(offsets(values)) <= 4)
    missing = short[mask(pc.is_in(values.take(short), pa.array(MISSING, TEXT)))]
    if not len(missing):
        return values
    keep = np.ones(len(values), bool)
    keep[missing] = False
    return only(values, keep)


def composed(texts: pa.Array) -> pa.Array:
    """Accents joined to their letters and no-break spaces made plain, so that what looks equal is equal."""
    foreign = mask(pc.invert(pc.string_is_ascii(texts)))
    odd = matches(texts, r"[\x{a0}\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]", among=foreign)
    return rewritten(texts, odd, lambda value: unicodedata.normalize("NFC", value).replace("\xa0", " "))


def prose(values: pa.Array) -> pa.Array:
    """Text that people read, unlike an id or a path, whose exact bytes matter."""
    return composed(text(values))


def _list_as_text(lists: pa.Array) -> pa.Array:
    """A lone item stands for its list; longer lists are spelled as in JSON."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    items = text(lists.flatten()).fill_null("")
    escaped = pc.replace_substring(pc.replace_substring(items, "\\", "\\\\"), '"', '\\"')
    starts = np.concatenate([[0], np.cumsum(lengths)])
    spelled = pc.binary_join(pa.LargeListArray.from_arrays(starts, escaped), pa.scalar('", "', TEXT))
    lone = items.take(pa.array(starts[:-1], mask=lengths != 1))
    return text(pc.coalesce(only(joined('["', spelled, '"]'), lengths > 1), lone))


def offsets(texts: pa.Array) -> np.ndarray:
    """Where each value of a large-string array starts in its data buffer, and where the last ends."""
    if not len(texts):
        return np.zeros(1, np.int64)
    return np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)


def content(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all values end to end, not copied, and the offsets into them."""
    bounds = offsets(texts)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    return data[bounds[0] : bounds[-1]], bounds - bounds[0]


def starts_with_any(texts: pa.Array, marks: bytes) -> np.ndarray:
    """Many times faster than a pattern, so it picks the few rows that a pattern need look at."""
    data, bounds = content(texts)
    found = np.diff(bounds) > 0
    found[found] = np.isin(data[bounds[:-1][found]], list(marks))
    return found


def only(values: pa.Array, keep: np.ndarray) -> pa.Array:
    """The values, null where `keep` is false."""
    return values if keep.all() else pc.if_else(pa.array(keep), values, pa.scalar(None, values.type))


def mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def filled(values: pa.Array) -> np.ndarray:
    return mask(values.is_valid())


def matches(texts: pa.Array, pattern: str, among: np.ndarray | None = None) -> np.ndarray:
    if among is not None:
        found = np.zeros(len(texts), bool)
        found[among] = matches(texts.take(np.flatnonzero(among)), pattern)
        return found
    if texts.null_count == len(texts):  # compiling the pattern costs more than most searches
        return np.zeros(len(texts), bool)
    return mask(pc.match_substring_regex(texts, pattern))


def share(texts: pa.Array, pattern: str) -> float:
    """The share of the filled values that hold the pattern."""
    return int(matches(texts, pattern).sum()) / max(1, len(texts) - texts.null_count)


def joined(*pieces: pa.Array | str) -> pa.Array:
    """Row by row, null where a piece is."""
    arrays = [pa.scalar(piece, TEXT) if isinstance(piece, str) else piece.cast(TEXT) for piece in (*pieces, "")]
    return pc.binary_join_element_wise(*arrays)


def rewritten(texts: pa.Array, where: np.ndarray, rewrite: Callable[[str], str | None]) -> pa.Array:
    """Apply a Python function to the few values that need it."""
    if not where.any():
        return texts
    changed = pa.array([rewrite(value) for value in texts.filter(where).to_pylist()], TEXT)
    return pc.replace_with_mask(texts, pa.array(where), changed)


def coded(values: pa.Array, tidy: Callable[[pa.Array], pa.Array] = text) -> pa.DictionaryArray:
    """Codes into a vocabulary that `tidy` has cleaned, so each distinct value is cleaned once.

    The vocabulary may hold nulls and repeats until the chunks are joined.
    """
    if not pa.types.is_dictionary(values.type):
        plain = pa.types.is_large_string(values.type) or pa.types.is_string(values.type)
        values = pc.dictionary_encode(values if plain else text(values))
    words = tidy(values.dictionary)
    indices = values.indices.cast(pa.int32())
    if words.null_count:
        indices = only(indices, mask(words.is_valid().take(indices)))
    return pa.DictionaryArray.from_arrays(indices, words, safe=False)


def numbers(values: pa.Array) -> np.ndarray:
    """Small quantities, such as degrees or stars, in which a comma can only be a decimal mark. NaN where unknown."""
    if is_number(values) or pa.types.is_large_string(values.type):
        try:
            return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            pass
    texts = pc.utf8_ltrim(pc.replace_substring(pc.replace_substring(text(values), ",", "."), "−", "-"), "'+")
    return only(texts, matches(texts, NUMBER)).cast(pa.float64()).to_numpy(zero_copy_only=False)


def counts(values: pa.Array) -> np.ndarray:
    """Whole numbers, in which a mark before three digits can only separate thousands."""
    if is_number(values):
        return numbers(values)
    texts = text(values)
    if pc.all(pc.ascii_is_decimal(texts)).as_py() is False:
        texts = rewritten(texts, matches(texts, GROUPED), lambda value: re.sub(r"\D", "", value))
    return numbers(texts)
