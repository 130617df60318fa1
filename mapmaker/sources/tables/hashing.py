"""Finding equal texts among tens of millions by sorting their hashes, in a fraction of a hash table's memory."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker import workers
from mapmaker.sources.tables import values

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_HASHED_BYTES = 256
_STEP = 1 << 15  # rows whose scratch arrays stay in the processor's cache


def first_equal(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose text occurs more than once, ascending, and for each the first row with that text. Exact."""
    # The row number replaces the low bits of the hash, so a plain sort does the work of a slower argsort.
    bits = np.uint64(len(texts).bit_length())
    keys = np.empty(len(texts), np.uint64)

    def fill(start: int, stop: int) -> None:
        for low in range(start, stop, _STEP):
            high = min(low + _STEP, stop)
            keys[low:high] = _hashes(texts[low:high]) >> bits << bits | np.arange(low, high, dtype=np.uint64)

    def mark(start: int, stop: int) -> None:
        window = keys[start : stop + 1]
        alike = np.flatnonzero((window[1:] ^ window[:-1]) >> bits == 0)
        suspected[np.concatenate([window[alike], window[alike + 1]]) & np.uint64((1 << int(bits)) - 1)] = True

    workers.in_ranges(fill, len(texts))
    keys.sort()
    suspected = np.zeros(len(texts), bool)
    workers.in_ranges(mark, len(texts))
    rows = np.flatnonzero(suspected & values.filled(texts))
    codes = pc.dictionary_encode(texts.take(rows)).indices.to_numpy()
    # Arrow numbers texts in order of appearance, so the running maximum rises at each first appearance.
    firsts = rows[np.diff(np.maximum.accumulate(codes), prepend=-1) > 0]
    repeated = np.bincount(codes)[codes] > 1
    return rows[repeated], firsts[codes[repeated]]


def _hashes(texts: pa.Array) -> np.ndarray:
    content, offsets = values.content(texts)
    data = np.concatenate([content, np.zeros(8, np.uint8)])
    words = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # the eight bytes from every offset
    starts, lengths = offsets[:-1], np.diff(offsets)
    hashes = lengths.astype(np.uint64) * _MULTIPLIER
    for done in range(0, min(int(lengths.max()), _HASHED_BYTES), 8):
        rows = slice(None) if lengths.min() > done else np.flatnonzero(lengths > done)
        mixed = (
            hashes[rows] ^ words[starts[rows] + done] & _LOW_BYTES[np.minimum(lengths[rows] - done, 8)]
        ) * _MULTIPLIER
        hashes[rows] = (mixed ^ mixed >> np.uint64(32)) * _MULTIPLIER
    return hashes
