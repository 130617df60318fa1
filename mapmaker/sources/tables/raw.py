"""A table as its format gives it, before anything is understood about its columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from mapmaker.errors import SourceError

CHUNK_ROWS = 1 << 17
SAMPLE_ROWS = 5_000


class ColumnsError(SourceError):
    """The table was opened but not understood. `available` lets a page offer the choice of columns."""

    def __init__(self, message: str, available: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.available = available


class NotPhotosError(ColumnsError):
    """The file holds no table of photos, unlike one that holds a broken table."""


class Chunk(NamedTuple):
    """Consecutive rows. `load` parses them, on any thread, and counts the rows that it has to skip."""

    load: Callable[[Counter[str]], pa.Table]
    end: float  # the share of the table that has been read after this chunk


@dataclass
class RawTable:
    format: str
    sample: pa.Table  # the first rows, with every column
    chunks: Callable[[Sequence[str]], Iterator[Chunk]]  # every row, with these columns; can be called again

    @classmethod
    def in_memory(cls, format: str, table: pa.Table) -> "RawTable":
        def rows(names: Sequence[str], start: int, skipped: Counter[str]) -> pa.Table:
            return table.select(names).slice(start, CHUNK_ROWS)

        def chunks(names: Sequence[str]) -> Iterator[Chunk]:
            for start in range(0, len(table), CHUNK_ROWS):
                yield Chunk(partial(rows, names, start), min(1, (start + CHUNK_ROWS) / len(table)))

        return cls(format, table.slice(0, SAMPLE_ROWS), chunks)


def distinct_names(cells: Sequence[object]) -> list[str]:
    """A header's cells as column names, none blank and none repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(str("" if cell is None else cell).replace("\ufeff", "").split()) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
