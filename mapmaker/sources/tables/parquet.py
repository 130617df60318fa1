"""Parquet: row groups are read in parallel, and text that repeats stays dictionary-encoded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mapmaker.sources.tables import limits
from mapmaker.sources.tables.raw import CHUNK_ROWS, SAMPLE_ROWS, Chunk, RawTable

REPEATING_BYTES = 6  # text stored in fewer bytes a value than this is mostly indices into a dictionary


def open_parquet(source: Path | pa.Buffer) -> RawTable:
    metadata = pq.read_metadata(source)
    limits.check_width(metadata.num_columns)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    leaves = [[group.column(index) for index in range(metadata.num_columns)] for group in groups]
    for row in leaves:
        limits.check_memory(sum(leaf.total_uncompressed_size + 8 * leaf.num_values for leaf in row))
    repeating = [
        leaf.path_in_schema
        for leaf in (leaves[0] if leaves else [])
        if leaf.physical_type == "BYTE_ARRAY"
        and (".list." in leaf.path_in_schema or leaf.total_uncompressed_size < REPEATING_BYTES * leaf.num_values)
    ]
    reader = partial(pq.ParquetFile, source, metadata=metadata, read_dictionary=repeating, pre_buffer=False)

    def load(names: Sequence[str], indices: list[int], skipped: Counter[str]) -> pa.Table:
        with reader() as file:
            # Arrow cannot read a list of dictionaries across row groups in one call.
            tables = [file.read_row_group(index, names, use_threads=False) for index in indices]
        return flattened(pa.concat_tables(tables)).select(names)

    def chunks(names: Sequence[str]) -> Iterator[Chunk]:
        indices, done, rows = [], 0, 0
        for index, group in enumerate(groups):
            indices.append(index)
            rows += group.num_rows
            if rows and (rows >= CHUNK_ROWS or index == len(groups) - 1):
                done += rows
                yield Chunk(partial(load, names, indices), done / metadata.num_rows)
                indices, rows = [], 0

    with reader() as file:
        first = [index for index, group in enumerate(groups) if group.num_rows][:1]
        batch = next(file.iter_batches(SAMPLE_ROWS, first, use_threads=False), None) if first else None
        sample = file.schema_arrow.empty_table() if batch is None else pa.Table.from_batches([batch])
    return RawTable("Parquet", flattened(sample), chunks)


def flattened(table: pa.Table) -> pa.Table:
    """Nested fields as columns named like `owner.id`."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table
