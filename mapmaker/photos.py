"""`Photos`: the columnar table that every source becomes and every method reads."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.report import Report

if TYPE_CHECKING:
    import pandas as pd

TEXT = pa.large_string()
CODED = pa.dictionary(pa.int32(), TEXT)
COLUMNS: dict[str, pa.DataType] = {
    "id": TEXT,
    "lat": pa.float64(),
    "lon": pa.float64(),
    "photographer": CODED,
    "taken": pa.timestamp("s"),  # the clock time where the photo was taken
    "date_only": pa.bool_(),  # `taken` has no time of day
    "title": TEXT,
    "tags": pa.large_list(CODED),
    "image": TEXT,  # a URL, an absolute path, a member of a zip, or a picture of the sample
    "landmark": CODED,
    "accuracy": pa.int8(),  # Flickr's 1 (world) to 16 (street)
    "author": CODED,
    "licence": CODED,
    "page": TEXT,
    "views": pa.float32(),
    "rating": pa.float32(),  # 0 to 5
    "album": CODED,
    "weight": pa.float32(),  # 1 / the chance that a sampled fetch took this photo
    "service": CODED,  # whose id this is, such as "flickr"
    "source": CODED,
}


class TagLists(NamedTuple):
    """Photo `i` has the tags `vocabulary[codes[offsets[i]:offsets[i + 1]]]`."""

    offsets: np.ndarray
    codes: np.ndarray
    vocabulary: pa.Array


class Photos:
    """Immutable columns of `COLUMNS`, each one Arrow array. A column that nobody filled is absent.

    The constructor takes anything that Arrow converts, and only casts: cleaning values is the readers' job.
    """

    def __init__(self, columns: Mapping[str, Any], reports: Sequence[Report] = ()) -> None:
        arrays = {name: _cast(columns[name], kind) for name, kind in COLUMNS.items() if name in columns}
        self._size = len(next(iter(arrays.values()), ()))
        self.columns = {name: array for name, array in arrays.items() if _holds_values(array)}
        self.reports = list(reports)

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Photos: {len(self):,} with {', '.join(self.columns)}>"

    def has(self, name: str) -> bool:
        return name in self.columns

    def column(self, name: str) -> pa.Array:
        """A column, all null where it is absent."""
        return self.columns[name] if name in self.columns else pa.nulls(len(self), COLUMNS[name])

    def texts(self, name: str) -> list[Any]:
        """A column as Python values, None where unknown. For a few rows: `take` them first."""
        return _decoded(self.column(name)).to_pylist()

    def numbers(self, name: str) -> np.ndarray:
        """A numeric column as float64, NaN where unknown."""
        return self.column(name).cast(pa.float64()).to_numpy(zero_copy_only=False)

    def codes(self, name: str) -> np.ndarray:
        """A coded column's int32 indices into `column(name).dictionary`, -1 where unknown."""
        return self.column(name).indices.fill_null(-1).to_numpy()

    @cached_property
    def lat(self) -> np.ndarray:
        return self.numbers("lat")

    @cached_property
    def lon(self) -> np.ndarray:
        return self.numbers("lon")

    @cached_property
    def located(self) -> np.ndarray:
        return np.isfinite(self.lat) & np.isfinite(self.lon)

    @cached_property
    def photographer(self) -> np.ndarray:
        return self.codes("photographer")

    @cached_property
    def taken(self) -> np.ndarray:
        """datetime64[s], NaT where unknown."""
        return self.column("taken").to_numpy(zero_copy_only=False)

    @cached_property
    def timed(self) -> np.ndarray:
        """Which photos have a time of day."""
        return ~np.isnat(self.taken) & ~self.column("date_only").fill_null(False).to_numpy(zero_copy_only=False)

    @cached_property
    def tags(self) -> TagLists:
        lists = self.column("tags")
        offsets, flat = lists.offsets.to_numpy(), lists.flatten()
        return TagLists(offsets - offsets[0], flat.indices.to_numpy(), flat.dictionary)

    def take(self, rows: np.ndarray) -> "Photos":
        """The photos at these indices, or where this mask is true. Codes keep their meaning."""
        indices = pa.array(np.flatnonzero(rows) if rows.dtype == bool else rows, pa.int64())
        columns = {name: array.take(indices) for name, array in self.columns.items()}
        return Photos({"id": pa.nulls(len(indices), TEXT)} | columns, self.reports)

    def replace(self, **columns: Any) -> "Photos":
        return Photos(self.columns | columns, self.reports)

    def to_frame(self) -> "pd.DataFrame":
        """The usual columns and whichever others are filled, as plain text, numbers and lists."""
        usual = ("id", "lat", "lon", "photographer", "taken", "title", "tags", "image")
        names = dict.fromkeys((*usual, *self.columns))
        frame = pa.table({name: _decoded(self.column(name)) for name in names if name != "tags"}).to_pandas()
        frame.insert(usual.index("tags"), "tags", [tags or [] for tags in self.texts("tags")])
        return frame


def _cast(values: Any, kind: pa.DataType) -> pa.Array:
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        values = pa.array(values, from_pandas=True)
    if values.null_count == len(values):
        return pa.nulls(len(values), kind)
    values = values.cast(kind, safe=False)
    if not isinstance(values, pa.ChunkedArray):
        return values
    return values.chunk(0) if values.num_chunks == 1 else values.unify_dictionaries().combine_chunks()


def _holds_values(array: pa.Array) -> bool:
    if pa.types.is_large_list(array.type):
        return len(array) > 0 and array.offsets[-1].as_py() > array.offsets[0].as_py()
    return array.null_count < len(array) and (array.type != pa.bool_() or pc.any(array).as_py())


def _decoded(array: pa.Array) -> pa.Array:
    if pa.types.is_large_list(array.type):
        return array.cast(pa.large_list(TEXT))
    return array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
