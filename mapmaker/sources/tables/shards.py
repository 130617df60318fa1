"""Whether a path holds tables rather than photos, and which files they are."""

import re
from collections import Counter
from pathlib import Path

from mapmaker.sources.folders.listing import IMAGE_SUFFIXES, list_files
from mapmaker.sources.tables.streams import TableFile

_TABLE = re.compile(
    r"(?i)(?![_~])(.*\.(csv|tsv|tab|txt|parquet|pq|jsonl?|ndjson|geojsonl?|xlsx)|yfcc[^.]*|[^.]*\d|x[a-z]{2})"
    r"(\.(gz|bz2|xz|zst))?"
)


def table_files(path: Path) -> list[TableFile] | None:
    """The tables at a path, or None where it is for the reader of photo folders."""
    if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file():
        return None
    if path.is_file() and path.suffix.lower() != ".zip":
        return [TableFile.at(path)]
    tables = []
    for entry in list_files(path, Counter()):
        if entry.is_of_a_photo:
            return None  # at the first photo, so that a large library is not listed twice
        if _TABLE.fullmatch(entry.name):
            tables.append(TableFile(entry.ref, entry.size))
    return sorted(tables) or None
