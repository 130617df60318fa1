"""JSON, JSON Lines and GeoJSON. Nested keys become columns named like `owner.id`."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from mapmaker.errors import SourceError
from mapmaker.sources.tables import limits, values
from mapmaker.sources.tables.column_names import candidates, is_known
from mapmaker.sources.tables.raw import SAMPLE_ROWS, Chunk, NotPhotosError, RawTable, distinct_names
from mapmaker.sources.tables.streams import TableFile, after_last_line, whole_lines
from mapmaker.sources.tables.tags import TAG_KEYS

Record = dict[str, Any]
ENVELOPE_KEYS = {"features", "photos", "results", "items", "records", "data"}
OBJECT_BYTES = 12  # of Python objects for each byte of JSON
_BETWEEN_DOCUMENTS = re.compile(r"[\s\x1e,]*")
_DECODER = json.JSONDecoder(strict=False)


def open_json(file: TableFile, head: bytes) -> RawTable:
    """`head` is the first of the file's text blocks."""
    if not _is_json_lines(head):
        data = file.whole(file.text_blocks())
        limits.check_memory(OBJECT_BYTES * len(data))
        records = _records(_documents(data))
        return RawTable.in_memory("GeoJSON" if _is_feature(records[0]) else "JSON", _table(records))

    def chunks(names: Sequence[str]) -> Iterator[Chunk]:
        for data, end in whole_lines(file.text_blocks(), after_last_line):
            yield Chunk(partial(_lines, data, names), end)

    # The second block may be no more than a last line without its line break.
    start = b"".join(block.data for block in islice(whole_lines(file.text_blocks(), after_last_line), 2))
    first = _lines(start, None, Counter())
    # A key that the first rows lack still has to be judged, so the sample is spread out.
    return RawTable("JSON Lines", first.take(np.arange(0, len(first), len(first) // SAMPLE_ROWS + 1)), chunks)


def _is_json_lines(head: bytes) -> bool:
    first, _, rest = head.lstrip(b"\x1e \t\r\n").partition(b"\n")
    return first.startswith(b"{") and first.rstrip().endswith(b"}") and rest.lstrip().startswith((b"{", b"\x1e"))


def _documents(data: bytes) -> list[Any]:
    """One document, or several in a row as `jq` prints them."""
    limits.check_depth(data)
    text, at, documents = data.decode(errors="replace"), 0, []
    while (at := _BETWEEN_DOCUMENTS.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            document, at = _DECODER.raw_decode(text, at)
        except ValueError as error:
            raise SourceError(f"it is not valid JSON ({str(error)[:120]})") from error
        documents.append(document)
    return documents


def _lines(data: bytes, names: Sequence[str] | None, skipped: Counter[str]) -> pa.Table:
    documents = []
    for line in data.split(b"\n"):
        limits.check_depth(line)
        try:
            if text := line.strip(b"\x1e \t\r,").decode(errors="replace"):
                documents.append(_DECODER.decode(text))
        except ValueError:
            skipped["lines that are not valid JSON"] += 1
    return _table([record for document in documents for record in _records_in(document)], names)


def _records(documents: list[Any]) -> list[Record]:
    if len(documents) == 1 and isinstance(documents[0], dict):
        documents = [_by_rows(documents[0])]
    if not (records := [record for document in documents for record in _records_in(document)]):
        raise NotPhotosError("it has no rows of photos")
    return records


def _by_rows(document: Record) -> Any:
    """The layouts in which pandas, R and key-value stores write a table, as a list of records."""
    parts = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(rows := document.get("data"), list):
        return [document["columns"], *rows] if all(isinstance(row, list) for row in rows) else document
    if not parts or not all(isinstance(part, dict | list) and type(part) is type(parts[0]) for part in parts):
        return document
    if _is_photo(document) and len({len(part) for part in parts}) == 1:  # its keys name columns
        if isinstance(parts[0], list):
            return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
        if all(part.keys() == parts[0].keys() for part in parts):
            return [{name: part[row] for name, part in document.items()} for row in parts[0]]
    if isinstance(parts[0], dict) and not any(map(is_known, document)) and not _lists_of_records(document):
        return [{"id": key} | part for key, part in document.items()]
    return document


def _records_in(document: Any) -> list[Record]:
    """The photos of a document: itself, its items, or the list that an API's envelope holds."""
    if isinstance(document, list):
        if document and isinstance(document[0], list) and all(isinstance(cell, str) for cell in document[0]):
            names = distinct_names(document[0])
            return [dict(zip(names, row, strict=False)) for row in document[1:] if isinstance(row, list)]
        return [record for item in document for record in _records_in(item)]
    if not isinstance(document, dict):
        return []
    if _is_feature(document):
        return [document]
    if not ENVELOPE_KEYS.isdisjoint(document) or not _is_photo(document):
        lists = _lists_of_records(document)
        if lists or document.get("type") == "FeatureCollection" or "stat" in document:
            return max(lists, key=lambda items: (_is_photo(items[0]), len(items)), default=[])
    return [document]


def _is_photo(record: Record) -> bool:
    return _names_a_photo(tuple(record))


@lru_cache(maxsize=256)
def _names_a_photo(keys: tuple[str, ...]) -> bool:
    return any(candidates(role, list(keys)) for role in ("lat", "position", "tags")) or "image" in keys


def _lists_of_records(document: Record) -> list[list[Record]]:
    """Not a photo's own lists, such as its tags or comments."""
    found = []
    for key, value in document.items():
        if isinstance(value, dict):
            found += _lists_of_records(value)
        elif isinstance(value, list) and not candidates("tags", [key]) and not candidates("position", [key]):
            items = [item for item in value if isinstance(item, dict)]
            if any(_is_feature(item) or _is_photo(_flat(item)) for item in items[:100]):
                found.append(items)
    return found


def _is_feature(record: Record) -> bool:
    return record.get("type") == "Feature"


def _flat(record: Record, prefix: str = "", into: Record | None = None) -> Record:
    flat = {} if into is None else into
    for key, value in record.items():
        if type(value) is list and value and type(value[0]) is dict:
            name = next((name for name in TAG_KEYS if name in value[0]), None)
            value = [item.get(name) for item in value if type(item) is dict] if name else value[0]
        if type(value) is dict:
            _flat(value, f"{prefix}{key}.", flat)
        else:
            flat[prefix + key] = value
    return flat


def _row(record: Record) -> Record:
    if not _is_feature(record):
        return _flat(record)
    geometry, properties = record.get("geometry"), record.get("properties")
    row = _flat(properties, into={"id": record["id"]} if "id" in record else {}) if isinstance(properties, dict) else {}
    if isinstance(geometry, dict) and isinstance(point := geometry.get("coordinates"), list):
        point = point[0] if geometry.get("type") == "MultiPoint" and len(point) == 1 else point
        if isinstance(point, list) and len(point) >= 2 and not isinstance(point[0], list):
            row["lon"], row["lat"] = point[:2]  # the geometry is the position, whatever the properties say
    return row


def _table(records: list[Record], names: Sequence[str] | None = None) -> pa.Table:
    rows = [_row(record) for record in records]
    if names is None:
        names = list({key: None for row in rows for key in row})
        limits.check_width(len(names))
        limits.check_memory(16 * len(names) * len(rows))
    return pa.table({name: values.from_python([row.get(name) for row in rows]) for name in names})
