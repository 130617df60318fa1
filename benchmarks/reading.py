"""Reading tables: a million-row CSV with tags against PyArrow's bare parse, and a large Parquet file.

`--rows N` sets the size of the Parquet file.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from benchmarks.harness import QUICK, data_folder, record, run_process, seconds
from mapmaker.sources import read


def copies(rows: int):
    """Copies of a real table, each with its own ids, photographers and rare tags, and with times."""
    parks = pq.read_table(data_folder() / "tables" / "parks.parquet")
    tags = parks["tags"].combine_chunks()
    words = pc.dictionary_encode(tags.flatten())
    rare = pa.array(np.bincount(words.indices.to_numpy()) < 200)
    rng = np.random.default_rng(0)
    for copy, start in enumerate(range(0, rows, len(parks))):

        def own(column, suffix=f"c{copy}"):
            return pc.binary_join_element_wise(column.cast(pa.string()), suffix, "")

        vocabulary = pc.if_else(rare, own(words.dictionary), words.dictionary)
        columns = {
            "id": own(parks["id"]),
            "photographer": own(parks["photographer"]),
            "lat": parks["lat"],
            "lon": parks["lon"],
            "taken": rng.integers(1_100_000_000, 1_600_000_000, len(parks)).astype("datetime64[s]"),
            "title": parks["title"],
            "tags": pa.ListArray.from_arrays(tags.offsets, vocabulary.take(words.indices)),
        }
        yield pa.table(columns).slice(0, rows - start)


def csv_against_bare_parse(folder: Path, rows: int) -> None:
    path = folder / "photos.csv"
    table = pa.concat_tables(copies(rows))
    pyarrow.csv.write_csv(table.drop_columns("tags").append_column("tags", pc.binary_join(table["tags"], ";")), path)
    options = pyarrow.csv.ParseOptions(newlines_in_values=True)
    bare = seconds(lambda: pyarrow.csv.read_csv(path, parse_options=options))
    ours = seconds(lambda: read(path))
    record("CSV with tags", rows=rows, megabytes=path.stat().st_size / 1e6, ours=ours, pyarrow=bare, ratio=ours / bare)


def parquet_as_a_process(folder: Path, rows: int) -> None:
    path = folder / "photos.parquet"
    parts = copies(rows)
    first = next(parts)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for part in parts:
            writer.write_table(part)
    run = run_process(sys.executable, "-c", f"from mapmaker.sources import read; read({str(path)!r})")
    record("Parquet with tags", rows=rows, seconds=run.seconds, peak_mib=run.peak_mib)


if __name__ == "__main__":
    parquet_rows = int(sys.argv[sys.argv.index("--rows") + 1]) if "--rows" in sys.argv else 10_000_000
    with tempfile.TemporaryDirectory() as name:
        # First, while this process is small: a child inherits its peak memory.
        parquet_as_a_process(Path(name), 20_000 if QUICK else parquet_rows)
        csv_against_bare_parse(Path(name), 20_000 if QUICK else 1_000_000)
