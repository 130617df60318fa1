"""Whether a folder or a zip holds tables rather than photos, and which files they are."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from mapmaker.sources.tables.columns import IMAGE_FILE
from mapmaker.sources.tables.streams import TableFile

_TABLE = re.compile(
    r"(?i)(.*\.(csv|tsv|tab|txt|parquet|pq|jsonl?|ndjson|geojsonl?|xlsx)|yfcc[^.]*|part-[^.]*|[^.]*\d)"
    r"(\.(gz|bz2|xz|zst))?"
)
# Photos, zips of them, and the JSON files of a Flickr export or a Google Takeout.
_OF_A_LIBRARY = re.compile(IMAGE_FILE + r"|\.(zip|pef|srw)$|^photo_\d+\.json$|\.(jpe?g|heic|png|mp4|mov)\..*json$")


def is_table_name(name: str) -> bool:
    return bool(_TABLE.fullmatch(name)) and not _OF_A_LIBRARY.search(name)


def table_files(path: Path) -> list[TableFile] | None:
    """The tables at a path, or None where it is for the reader of photo folders."""
    if path.is_dir():
        names = _tables(_walk(path))
        return [TableFile(path / name) for name in names] or None
    if not zipfile.is_zipfile(path) or path.suffix.lower() in (".parquet", ".gz"):
        return None if _OF_A_LIBRARY.search(path.name) else [TableFile(path)]
    with zipfile.ZipFile(path) as archive:
        members = {member.filename: member for member in archive.infolist() if not member.is_dir()}
    if {"[Content_Types].xml", "mimetype"} & members.keys():  # an office document
        return [TableFile(path)]
    return [TableFile(path, members[name]) for name in _tables(members)] or None


def _walk(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in names)


def _tables(paths: Iterable[str]) -> list[str]:
    """Stops at the first photo, so a large library is not listed twice."""
    tables = []
    for path in paths:
        name = PurePosixPath(path).name
        if name.startswith((".", "~$", "_SUCCESS", "_metadata")):
            continue
        if _OF_A_LIBRARY.search(name):
            return []
        if is_table_name(name):
            tables.append(path)
    return sorted(tables)
