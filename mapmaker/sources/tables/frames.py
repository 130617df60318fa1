"""pandas DataFrames."""

from typing import TYPE_CHECKING

import pyarrow as pa

from mapmaker.sources.tables.parquet import flattened
from mapmaker.sources.tables.raw import RawTable, distinct_names
from mapmaker.sources.tables.values import from_python

if TYPE_CHECKING:
    import pandas as pd


def open_frame(frame: "pd.DataFrame") -> RawTable:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    arrays = []
    for _, series in frame.items():
        try:
            arrays.append(pa.array(series, from_pandas=True))
        except (pa.ArrowException, TypeError, OverflowError):  # mixed types, or objects such as geometries
            arrays.append(from_python(series.astype(object).where(series.notna(), None).tolist()))
    return RawTable.in_memory("DataFrame", flattened(pa.table(arrays, distinct_names(list(frame.columns)))))
