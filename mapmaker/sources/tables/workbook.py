"""Excel workbooks: the first visible sheet that has a table of photos."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from mapmaker import progress
from mapmaker.errors import MapmakerError, SourceError
from mapmaker.sources.tables import limits, values
from mapmaker.sources.tables.column_names import candidates
from mapmaker.sources.tables.header import MAX_ROWS_ABOVE, header_row
from mapmaker.sources.tables.raw import NotPhotosError, RawTable, distinct_names

MAX_SHEET_ROWS = 1 << 20  # Excel's own limit

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read


def open_workbook(data: bytes, wanted: Collection[str]) -> RawTable:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith("xl/") and member.filename.endswith("book.xml") for member in members):
        raise NotPhotosError("it is not an .xlsx workbook, so save it as one or as CSV")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise SourceError("it uses an unusual compression method")
    unpacked = sum(member.file_size for member in members)
    limits.check_expansion(len(data), unpacked)
    limits.check_whole(unpacked)
    limits.check_memory(3 * unpacked)
    try:
        return _best_sheet(data, wanted)
    except MapmakerError:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise SourceError("it is a damaged workbook") from error


def _best_sheet(data: bytes, wanted: Collection[str]) -> RawTable:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    tables = []
    for sheet in book.worksheets:
        rows = _rows(sheet)
        top = list(islice(rows, MAX_ROWS_ABOVE))
        index = header_row([["" if cell is None else str(cell) for cell in row] for row in top], wanted)
        names = distinct_names(top[index] if index is not None else [""] * max(map(len, top), default=0))
        located = bool(candidates("lat", names) or candidates("position", names))
        usable = bool(candidates("image", names) or candidates("tags", names))
        merit = (any(name in wanted for name in names), sheet.sheet_state == "visible", located, usable, bool(top))
        tables.append((merit, sheet.title, names, chain(top[0 if index is None else index + 1 :], rows)))
    _, title, names, body = max(tables, key=lambda table: table[0])
    if not names:
        raise NotPhotosError("it is empty")
    if alike := [other[1] for other in tables if other[2] == names and other[1] != title]:
        progress.notice(f"Only the sheet {title!r} is read, not {', '.join(map(repr, alike))}.")
    filled = [row for row in body if row]
    limits.check_memory(16 * len(names) * len(filled))
    columns = [values.from_python([row[at] if at < len(row) else None for row in filled]) for at in range(len(names))]
    return RawTable.in_memory(f"Excel, sheet {title}", pa.table(columns, names))


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # writers often declare a wrong size
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_SHEET_ROWS:
            raise SourceError(f"the sheet {sheet.title!r} has more than {MAX_SHEET_ROWS:,} rows")
        limits.check_width(len(cells))
        row = [_value(cell) for cell in cells]
        while row and row[-1] is None:
            row.pop()
        yield row


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime):
        # A day count is a binary fraction, so 12:00:00 can come back as 11:59:59.999.
        value += timedelta(seconds=0.5)
        shows_time = "h" in cell.number_format.lower() or value.time().replace(microsecond=0) != datetime.min.time()
        return value.isoformat(" ", "seconds") if shows_time else value.date().isoformat()
    return None if cell.data_type == "e" else value  # #N/A and the like
