"""Finding the header among a table's first rows, under whatever title or notes lie above it."""

import re
from collections.abc import Collection, Sequence

from mapmaker.sources.tables.column_names import is_known

MAX_ROWS_ABOVE = 100


def header_row(rows: Sequence[Sequence[str]], wanted: Collection[str] = ()) -> int | None:
    """The index of the header, or None where the rows start without one. `wanted`: names that the user gave."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows[:MAX_ROWS_ABOVE]]
    widest = max(map(len, filled), default=0)
    for index, row in enumerate(filled):
        known = {cell for cell in row if cell in wanted or is_known(cell)}
        if len(known) >= 2 and not _holds_data(row):
            return index
    # A title is narrower than the table. Splitting a row of data can overstate the width, hence the half.
    for index, row in enumerate(filled):
        if len(row) > widest / 2 or any(cell in wanted or is_known(cell) for cell in row):
            return None if _holds_data(row) else index
    return None


def _holds_data(row: Sequence[str]) -> bool:
    return any(re.fullmatch(r"-?\d+\.\d+|https?://\S+|\d+@N\d\d", cell) for cell in row)
