"""Rows of a hand-kept table that are no photos: blank rows, repeats of the header, notes and totals."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.sources.tables import values

TOTAL = r"(?i)^((grand |sub)?totals?|sum|summe|gesamt|average|mean|count)\s*(:.*|\(.*\))?$"
NOTE = r"^#|^[[:punct:]]+$|\s"
LAST_ROWS = 5


def without_notes(table: pa.Table, key: str | None, skipped: Counter[str]) -> pa.Table:
    """`table` holds text, with the file's first column first. `key` is the column of positions, if there is one."""
    keys = values.single(table[key or table.column_names[0]])
    drop = values.mask(pc.equal(keys, key or table.column_names[0]))
    skipped["repeats of the header"] += int(drop.sum())
    doubtful = ~values.filled(keys)
    doubtful[-LAST_ROWS:] = True  # a total stands last, and may have summed the positions too
    doubtful[:1] = True  # units stand first
    rows = np.flatnonzero(doubtful)
    cells = [values.text(values.single(column.take(rows))) for column in table.columns]
    filled = np.sum([values.filled(column) for column in cells], axis=0)
    notes = values.matches(cells[0], TOTAL) & (filled < len(cells))
    if key:
        notes |= (filled == 1) & values.matches(cells[0], NOTE) & ~values.matches(cells[0], r"\w\.[A-Za-z]\w{2,3}$")
        notes &= (table.column_names[0] != key) | ~values.matches(cells[0], r"(?i)^[^#\w]*[NSEW]?\s*\d|POINT")
        numeric = np.any([values.matches(column[:1], r"\d") for column in cells], axis=0)
        notes[:1] |= ~numeric & values.filled(cells[table.column_names.index(key)][:1])
    skipped["rows of notes or totals"] += int(notes.sum())
    drop[rows[notes | (filled == 0)]] = True
    return table.filter(~drop) if drop.any() else table
