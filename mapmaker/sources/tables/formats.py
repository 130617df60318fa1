"""Telling a table's format from its first bytes, whatever its name says."""

import re
from collections.abc import Collection
from pathlib import Path

import pyarrow as pa

from mapmaker.errors import SourceError
from mapmaker.sources import archives
from mapmaker.sources.tables.raw import NotPhotosError, RawTable
from mapmaker.sources.tables.streams import Block, TableFile

JSON_START = re.compile(rb"(?:(?://|```)[^\n]*\n\s*)*(?:[{\x1e]|\[\s*[]{[])")
REFUSED = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Excel file, so save it as plain .xlsx or CSV",
    b"SQLite format": "it is a database or GeoPackage, so export the table as CSV or GeoJSON",
    b"\0\0\x27\x0a": "it is a shapefile, so export it as GeoJSON or CSV",
    b"%PDF": "it is a PDF, not a table",
}


def open_table(file: TableFile, wanted: Collection[str] = ()) -> RawTable:
    """`wanted` holds the column names that the user gave, which help to find the header."""
    magic = next((block.data for block in file.blocks(16)), b"")
    for start, reason in REFUSED.items():
        if magic.startswith(start):
            raise SourceError(reason)
    if magic.startswith(b"PAR1"):
        from mapmaker.sources.tables.parquet import open_parquet

        with archives.opened(file.ref) as stored:
            plain = stored.read(4) == b"PAR1" and archives.split_ref(file.ref)[1] is None
        return open_parquet(Path(file.ref) if plain else pa.py_buffer(file.whole(file.blocks())))
    if magic.startswith(b"PK\x03\x04"):
        from mapmaker.sources.tables.workbook import open_workbook

        return open_workbook(file.whole(file.blocks()), wanted)
    head = next(file.text_blocks(), Block(b"", 1))
    start = head.data[:4096].lstrip()
    if start.lower().startswith((b"<!doctype", b"<html", b"<?xml")):
        raise NotPhotosError("it is a web page or XML, not a table")
    if JSON_START.match(start):
        from mapmaker.sources.tables.json_tables import open_json

        return open_json(file, head.data)
    from mapmaker.sources.tables.delimited import open_delimited

    return open_delimited(file, head, wanted)
