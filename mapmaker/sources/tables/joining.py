"""Joining cleaned chunks into whole columns, releasing each chunk as it is copied so that memory never doubles."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from mapmaker.photos import CODED, COLUMNS, TEXT, Photos
from mapmaker.sources.tables import values
from mapmaker.sources.tables.hashing import first_equal

RELEASE_BYTES = 128 << 20


def concat(parts: Iterable[Photos]) -> Photos:
    """All rows of all parts, in order. Repeats stay."""
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    reports = [report for part in parts for report in part.reports]
    columns = [{"id": part.column("id")} | part.columns for part in parts]
    parts.clear()
    return Photos({"id": []} | join_columns(columns), reports)


def join_columns(parts: list[dict[str, pa.Array]]) -> dict[str, pa.Array]:
    """Empties `parts`. A column that a part lacks is unknown there."""
    sizes = [len(part["id"]) for part in parts]
    columns = {}
    # Texts go first: the allocator can return their large chunks, which makes room for merging the vocabularies.
    for name, kind in sorted(COLUMNS.items(), key=lambda column: column[1] != TEXT):
        if any(name in part for part in parts):
            pieces = [
                part.pop(name) if name in part else pa.nulls(n, kind) for part, n in zip(parts, sizes, strict=True)
            ]
            join = _lists if name == "tags" else _coded if kind == CODED else _texts if kind == TEXT else _fixed
            columns[name] = join(pieces)
    return columns


def _drained(pieces: list[pa.Array]) -> Iterator[pa.Array]:
    pieces.reverse()
    freed = 0
    while pieces:
        freed += pieces[-1].nbytes
        yield pieces.pop()
        if freed > RELEASE_BYTES:
            pa.default_memory_pool().release_unused()
            freed = 0


def _validity(pieces: list[pa.Array]) -> pa.Buffer | None:
    if not any(piece.null_count for piece in pieces):
        return None
    return pa.concat_arrays([piece.is_valid() for piece in pieces]).buffers()[1]


def _empty(count: int, dtype: type) -> np.ndarray:
    """From Arrow's pool, which can hand out again the memory of the chunks already copied."""
    return np.frombuffer(pa.allocate_buffer(count * np.dtype(dtype).itemsize), dtype)


def _fixed(pieces: list[pa.Array]) -> pa.Array:
    return pa.concat_arrays(pieces)


def _texts(pieces: list[pa.Array]) -> pa.Array:
    validity = _validity(pieces)
    offsets = _empty(sum(map(len, pieces)) + 1, np.int64)
    data = _empty(sum(int(values.offsets(piece)[-1] - values.offsets(piece)[0]) for piece in pieces), np.uint8)
    offsets[0] = row = 0
    for piece in _drained(pieces):
        content, own = values.content(piece)
        start = offsets[row]
        np.add(own, start, out=offsets[row : row + len(own)])
        row += len(piece)
        data[start : offsets[row]] = content
    return pa.Array.from_buffers(TEXT, row, [validity, pa.py_buffer(offsets), pa.py_buffer(data)])


def _coded(pieces: list[pa.Array]) -> pa.Array:
    """One vocabulary without repeats or nulls, in order of appearance."""
    sizes = [len(piece.dictionary) for piece in pieces]
    vocabularies = [piece.dictionary for piece in pieces]
    pieces[:] = [piece.indices for piece in pieces]
    words = _texts(vocabularies)
    rows, firsts = first_equal(words)
    new = values.filled(words)
    new[rows[rows != firsts]] = False
    codes = np.maximum(np.cumsum(new, dtype=np.int32) - 1, 0)
    codes[rows] = codes[firsts]
    words = words.filter(new)

    validity, indices = _validity(pieces), _empty(sum(map(len, pieces)), np.int32)
    row = start = 0
    for piece, size in zip(_drained(pieces), sizes, strict=True):
        target = indices[row : row + len(piece)]
        if size:
            np.take(codes[start : start + size], piece.fill_null(0).to_numpy(), out=target, mode="clip")
        else:
            target[:] = 0
        row, start = row + len(piece), start + size
    joined = pa.Array.from_buffers(pa.int32(), row, [validity, pa.py_buffer(indices)])
    return pa.DictionaryArray.from_arrays(joined, words, safe=False)


def _lists(pieces: list[pa.Array]) -> pa.Array:
    offsets = _empty(sum(map(len, pieces)) + 1, np.int64)
    offsets[0] = row = 0
    flat = []
    for piece in _drained(pieces):
        own = piece.offsets.to_numpy()
        np.add(own, offsets[row] - own[0], out=offsets[row : row + len(own)])
        row += len(piece)
        flat.append(piece.flatten())
    return pa.LargeListArray.from_arrays(pa.array(offsets), _coded(flat))
