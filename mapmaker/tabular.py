"""Tables of results as CSV, JSON and GeoJSON text."""

import csv
import io
import json
import math
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from mapmaker.errors import OptionError

if TYPE_CHECKING:
    import pandas as pd

# Plain columns spare a command the import of pandas.
Table: TypeAlias = "pd.DataFrame | Mapping[str, Any]"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def columns_of(table: Table) -> dict[str, list]:
    """Columns of values that JSON can hold, None where unknown."""
    return {str(name): _plain_column(table[name]) for name in table}


def to_json(table: Table) -> str:
    """A list of objects, one a line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return "[" + ",\n".join(map(encode, _records(table))) + "]\n"


def to_csv(table: Table) -> str:
    """Lists are joined by semicolons. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns, text = columns_of(table), io.StringIO()
    writer = csv.writer(text, lineterminator="\r\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(zip(*(map(_cell, column) for column in columns.values()), strict=True))
    return text.getvalue()


def to_geojson(table: Table, properties: Mapping[str, Any] | None = None) -> str:
    """Points from `lat lon`, or lines from `lat0 lon0 lat1 lon1`. `properties` describe the whole collection."""
    if not ({"lat", "lon"} <= set(table) or {"lat0", "lon0", "lat1", "lon1"} <= set(table)):
        raise OptionError("These rows have no positions, so they cannot be GeoJSON; choose json or csv.")
    features = [{"type": "Feature", "geometry": _geometry(row), "properties": row} for row in _records(table)]
    about = {"properties": dict(properties)} if properties else {}
    return json.dumps({"type": "FeatureCollection", **about, "features": features}, ensure_ascii=False) + "\n"


def _records(table: Table) -> list[dict[str, Any]]:
    columns = columns_of(table)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _geometry(row: dict[str, Any]) -> dict[str, Any] | None:
    if "lat0" not in row:
        return None if row["lat"] is None else {"type": "Point", "coordinates": [row["lon"], row["lat"]]}
    start, end = [row["lon0"], row["lat0"]], [row["lon1"], row["lat1"]]
    if abs(end[0] - start[0]) <= 180:
        return {"type": "LineString", "coordinates": [start, end]}
    # RFC 7946 asks for a cut at 180°; a GIS would draw the line the long way round.
    edge, span = math.copysign(180, start[0]), 360 - abs(end[0] - start[0])
    lat = start[1] + (end[1] - start[1]) * (abs(edge - start[0]) / span if span else 0)
    return {"type": "MultiLineString", "coordinates": [[start, [edge, lat]], [[-edge, lat], end]]}


def _plain_column(column: Any) -> list:
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    values = column.tolist() if hasattr(column, "tolist") else column
    return [value if value is None or type(value) in (str, int, bool) else _plain(value) for value in values]


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple | np.ndarray):
        return _plain_column(value)
    if isinstance(value, np.generic):
        return _plain(value.item())
    return value.isoformat() if isinstance(value, date) else value


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = ";".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
