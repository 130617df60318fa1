"""Photos in folders and zips: camera files, Google Takeout and Flickr's account export."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mapmaker import progress
from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.folders.assembly import Found, assemble
from mapmaker.sources.folders.columns import to_photos
from mapmaker.sources.folders.listing import IMAGE_SUFFIXES, Entry, list_files
from mapmaker.sources.folders.scanning import Scanner

if TYPE_CHECKING:
    from mapmaker.sources.areas import Area

__all__ = ["IMAGE_SUFFIXES", "holds_photos", "read_folders"]


def read_folders(paths: Sequence[Path], within: "Area | None" = None, *, cache: bool = True) -> Photos:
    """The photos in folders, zips and single images, with one report a path. No file is written to.

    The paths are read together, since a photo and its sidecar can lie in different parts of one export.
    `cache=False` leaves no trace of the files on disk. A path that is missing raises `SourceError`.
    """
    roots = list(dict.fromkeys(Path(path).absolute() for path in paths))
    reports = {root: Report(str(root), _format(root)) for root in roots}
    listings = {root: _listed(root, reports[root]) for root in roots}
    scanner = Scanner(listings, cache=cache)
    try:
        found = assemble(_read(listings, reports, scanner), scanner)
    finally:
        scanner.save()  # an interrupted scan keeps what it has read
    return to_photos(found, list(reports.values()), within)


def holds_photos(path: Path) -> bool:
    """Whether a folder or a zip holds an image or a record of a Flickr export."""
    return any(entry.is_of_a_photo for entry in list_files(path, Counter()))


def _format(root: Path) -> str:
    return "folder" if root.is_dir() else "zip" if root.suffix.lower() == ".zip" else "image"


def _listed(root: Path, report: Report) -> list[Entry]:
    entries = []
    for entry in list_files(root, report.skipped):
        if entry.kind == "other":
            report.skipped["other files"] += 1
            continue
        entries.append(entry)
        if len(entries) % 5000 == 0:
            progress.advance("Listing files", len(entries), None)
    if len(entries) >= 5000:
        progress.advance("Listing files", len(entries), len(entries))
    return sorted(entries)


def _read(listings: dict[Path, list[Entry]], reports: dict[Path, Report], scanner: Scanner) -> list[Found]:
    owners = {entry: root for root, entries in reversed(listings.items()) for entry in entries}  # paths may overlap
    entries = [entry for root, entries in listings.items() for entry in entries if owners[entry] is root]
    said = scanner.fields([entry for entry in entries if entry.kind != "video"])
    names = {root: root.as_posix() for root in listings}
    files = []
    for entry in entries:
        root = owners[entry]
        fields = {} if entry.kind == "video" else said.get(entry.ref, {"skip": "files that could not be read"})
        if "skip" in fields:
            reports[root].skipped[fields["skip"]] += 1
        else:
            files.append(Found(entry, names[root], reports[root], fields))
    return files
