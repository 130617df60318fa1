"""CSV and its relatives. The text is cut into blocks of whole rows, which Arrow parses on all cores."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mapmaker.errors import SourceError
from mapmaker.sources.tables import flickr, limits
from mapmaker.sources.tables.column_names import is_known
from mapmaker.sources.tables.header import MAX_ROWS_ABOVE, header_row
from mapmaker.sources.tables.raw import SAMPLE_ROWS, Chunk, NotPhotosError, RawTable, distinct_names
from mapmaker.sources.tables.streams import Block, TableFile, after_last_line, whole_lines

NO_SEPARATOR = "\x1f"  # for a table of one column
SAMPLE_BYTES = 1 << 19
LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r|$)")

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ROW_BYTES))


@dataclass(frozen=True)
class Dialect:
    names: list[str]
    separator: str
    start: int  # the byte at which the first row begins
    quoted: bool = True
    padded: bool = False  # spaces follow each separator, which Arrow cannot skip


def open_delimited(file: TableFile, head: Block, wanted: Collection[str]) -> RawTable:
    """`head` is the first of the file's text blocks."""
    dialect = _dialect(head.data, wanted)
    limits.check_width(len(dialect.names))
    rows = head.data[dialect.start : dialect.start + SAMPLE_BYTES]
    if len(rows) == SAMPLE_BYTES or head.end < 1:
        rows = rows[: _after_last_row(dialect, rows)]
    sample = _parse(dialect, dialect.names, rows, Counter()).slice(0, SAMPLE_ROWS)

    def chunks(names: Sequence[str]) -> Iterator[Chunk]:
        blocks = file.text_blocks()
        first = next(blocks)
        body = chain([Block(first.data[dialect.start :], first.end)], blocks)
        for data, end in whole_lines(body, partial(_after_last_row, dialect)):
            yield Chunk(partial(_parse, dialect, names, data), end)

    return RawTable("TSV" if dialect.separator == "\t" else "CSV", sample, chunks)


def _dialect(head: bytes, wanted: Collection[str]) -> Dialect:
    matches = [match for match, _ in zip(LINE.finditer(head), range(MAX_ROWS_ABOVE), strict=False)]
    lines = [match[0][: 1 << 18].decode(errors="replace").rstrip("\r\n") for match in matches]
    if not any(line.strip() for line in lines):
        raise NotPhotosError("it is empty")
    if "\0" in lines[0]:
        raise NotPhotosError("it is not a table, a photo or a zip")
    if flickr.is_yfcc_row(fields := lines[0].split("\t")):
        return Dialect(distinct_names([""] * len(fields)), "\t", 0, quoted=False)

    index = header_row([_cells(line) for line in lines], wanted)
    line = max(lines, key=len) if index is None else lines[index]
    # A header's names hold commas more often than semicolons, and rows hold tags with semicolons between them.
    likeliest = "\t,;| " if index is None else "\t;|, "
    bare = re.sub(r"\([^()]*\)", "", line[:2000])  # a remark such as "tags (a;b)" separates nothing
    separator, padded = _separator(bare, likeliest) if len(_cells(bare)) > 1 else (NO_SEPARATOR, False)
    rows = csv.reader(
        (text + "\n" for text in lines[lines.index(line) :]), delimiter=separator, skipinitialspace=padded
    )
    if index is None:
        return Dialect(distinct_names([""] * len(next(rows))), separator, 0, padded=padded)
    header, last = next(rows), index + rows.line_num - 1
    numbers = [row[0] for row in islice(rows, 2) if len(row) == len(header) + 1 and row[-1]]
    if numbers == ["1", "2"] and line.endswith('"'):
        header = ["", *header]  # R leaves the column of row numbers out of the header
    return Dialect(distinct_names(header), separator, matches[last].end(), padded=padded)


def _cells(line: str) -> list[str]:
    """Roughly, whatever the separator: enough to tell a header from a title."""
    cells = re.split(r"[\t,;|]", line.replace('"', ""))
    return cells if len(cells) > 1 or is_known(line) else cells[0].split()


def _separator(line: str, likeliest: str) -> tuple[str, bool]:
    """And whether spaces follow it."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(likeliest)
    dialect = sniffer.sniff(line, likeliest)
    return dialect.delimiter, dialect.skipinitialspace or dialect.delimiter == " "


def _after_last_row(dialect: Dialect, data: bytes) -> int:
    """Where the last complete row ends: a line break inside quotes ends none."""
    end = after_last_line(data)
    while dialect.quoted and (opening := _open_quote(dialect, data, end)) is not None:
        end = after_last_line(data, opening)
    return end


def _open_quote(dialect: Dialect, data: bytes, end: int) -> int | None:
    """Where the quoted value that is still open at `end` began, if there is one.

    A run of an even number of quotes changes nothing. An odd run at the start of a value opens or closes it,
    and after any other odd run no value is open. So the search can go backwards and stop early.
    """
    opening, toggles = None, 0
    starters = (dialect.separator + "\r\n" + " " * dialect.padded).encode()
    while (last := data.rfind(b'"', 0, end)) >= 0:
        end = last
        while end and data[end - 1] == ord('"'):
            end -= 1
        if (last - end) % 2 == 0:
            if end and data[end - 1] not in starters:
                break
            opening, toggles = end if opening is None else opening, toggles + 1
    return opening if toggles % 2 else None


def _parse(dialect: Dialect, names: Sequence[str], data: bytes, skipped: Counter[str]) -> pa.Table:
    quoted = dialect.quoted and b'"' in data
    unclosed = quoted and _open_quote(dialect, data, len(data)) is not None
    table = None if dialect.padded or unclosed else _parse_regular(dialect, names, data, quoted)
    if quoted and len(dialect.names) > 1:
        # In a file written without quoting, a title that starts with a quotation mark swallows the next rows.
        view = np.frombuffer(data, np.uint8)
        lines = np.count_nonzero(view[:-1] == ord("\n")) + 1
        if (table is None or len(table) < lines) and not dialect.padded:
            plain = _parse_regular(dialect, names, data, quoted=False)
            table = table if plain is None else plain
    if table is None and unclosed:
        row = data[after_last_line(data, _open_quote(dialect, data, len(data))) :][:60].decode(errors="replace")
        raise SourceError(f"a quotation mark is never closed in the row that starts {row.splitlines()[0]!r}")
    return _parse_ragged(dialect, names, data, skipped) if table is None else table


def _parse_regular(dialect: Dialect, names: Sequence[str], data: bytes, quoted: bool) -> pa.Table | None:
    """None unless every row has the header's width."""
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=dialect.names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, quote_char=quoted and '"', newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                include_columns=names,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None


def _parse_ragged(dialect: Dialect, names: Sequence[str], data: bytes, skipped: Counter[str]) -> pa.Table:
    """Short rows lack their last values. In a long row nobody can say which value belongs where."""
    width, rows = len(dialect.names), []
    for row in csv.reader(
        io.StringIO(data.decode(errors="replace"), newline=""),
        delimiter=dialect.separator,
        skipinitialspace=dialect.padded,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
    ):
        if "".join(row[width:]).strip():
            skipped["rows with more values than the header"] += 1
        elif row:
            rows.append(row)
    places = {name: dialect.names.index(name) for name in names}
    columns = {name: [(row[at] or None) if at < len(row) else None for row in rows] for name, at in places.items()}
    return pa.table({name: pa.array(values, pa.large_string()) for name, values in columns.items()})
