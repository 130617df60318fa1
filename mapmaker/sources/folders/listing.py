"""Which files a folder or a zip holds, and of what kind, without opening any of them."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mapmaker import progress
from mapmaker.errors import SourceError
from mapmaker.sources import archives

_SUFFIXES = {
    "picture": "jpg jpeg jpe jfif mpo heic heif hif avif png tif tiff webp gif bmp",
    "raw": "3fr arw cr2 cr3 dcr dng erf fff gpr iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf srw x3f",
    "video": "3gp avi m2ts m4v mkv mov mp mp4 mpeg mpg mts webm wmv",
    "xmp": "xmp",
    "json": "json",
    "zip": "zip",
}
KINDS = {f".{suffix}": kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
IMAGE_SUFFIXES = frozenset(suffix for suffix, kind in KINDS.items() if kind in ("picture", "raw"))

# Hidden files, recycle bins, and the previews that file servers and photo managers keep.
_CLUTTER = re.compile(
    r"\..*|@eaDir|@Recycle|@__thumb|#recycle|#snapshot|\$RECYCLE\.BIN|__MACOSX|System Volume Information"
    r"|.*\.lrdata|Thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)
_APPLE_ORIGINALS = ("originals", "Masters")
# The JSON files of a Flickr account export and of a Google Takeout.
_OF_AN_EXPORT = re.compile(r"(?i)photo_\d{7,}\.json|.*\.(jpe?g|hei[cf]|png|gif|webp|dng|mp4|mov)\b.*\.json")


class Entry(NamedTuple):
    ref: str
    folder: str  # the ref of the folder that holds it, with forward slashes
    name: str
    kind: str  # one of KINDS, or "other"
    size: int
    stamp: str  # changes whenever the content may have

    @property
    def is_of_a_photo(self) -> bool:
        return self.kind in ("picture", "raw") or bool(_OF_AN_EXPORT.fullmatch(self.name))


def split_suffix(name: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix) if dot else (name, "")


def list_files(root: Path, skipped: Counter[str]) -> Iterator[Entry]:
    """The files of a folder and of the zips in it, of a zip, or one image with its sidecars. Faults are counted."""
    if root.is_dir():
        for entry in _walk(root, skipped):
            if entry.kind != "zip":
                yield entry
                continue
            try:
                yield from _members(entry.ref, skipped)
            except SourceError as error:
                progress.notice(str(error))
                skipped["zips that could not be read"] += 1
    elif not root.is_file():
        raise SourceError(f"There is no folder or file at {root}.")
    elif root.suffix.lower() == ".zip":
        yield from _members(str(root), skipped)
    else:
        yield _entry(str(root), root.parent.as_posix(), root.name, root.stat())._replace(
            kind="raw" if _kind(root.name) == "raw" else "picture"
        )
        sidecars = (f"{name}{suffix}" for name in (root.stem, root.name) for suffix in (".xmp", ".XMP"))
        for name in (*sidecars, f"{root.name}.json", f"{f'{root.name}.supplemental-metadata'[:46]}.json"):
            if os.path.isfile(path := root.with_name(name)):  # noqa: PTH113 (Path.is_file raises on a long name)
                yield _entry(str(path), root.parent.as_posix(), name, path.stat())


def _entry(ref: str, folder: str, name: str, status: os.stat_result) -> Entry:
    # Taggers can put back a file's size and modification time, but not its change time.
    return Entry(ref, folder, name, _kind(name), status.st_size, f"{status.st_mtime_ns}/{status.st_ctime_ns}")


def _kind(name: str) -> str:
    return KINDS.get(split_suffix(name)[1].lower(), "other")


def _walk(root: Path, skipped: Counter[str]) -> Iterator[Entry]:
    """Linked folders come last, so that a folder reached both ways is known by its own name."""
    waiting, seen = deque([root]), set()
    while waiting:
        folder = waiting.popleft()
        try:
            if (real := folder.resolve()) in seen:
                continue
            seen.add(real)
            with os.scandir(folder) as listing:
                items = sorted(listing, key=lambda item: item.name)
        except OSError as error:
            if folder == root:
                raise SourceError(f"Could not read {root}: {error.strerror or error}.") from error
            skipped["folders that could not be read"] += 1
            continue
        if folder.suffix == ".photoslibrary":
            items = [item for item in items if item.name in _APPLE_ORIGINALS]
        where = folder.as_posix()
        for item in items:
            try:
                if _CLUTTER.fullmatch(item.name):
                    skipped["hidden or system files and folders"] += 1
                elif not item.name.isascii() and re.search("[\ud800-\udfff]", item.name):
                    skipped["files and folders whose names are not valid text"] += 1
                elif item.is_dir():
                    (waiting.append if item.is_symlink() else waiting.appendleft)(Path(item.path))
                elif item.is_file():
                    yield _entry(item.path, where, item.name, item.stat())
                else:
                    skipped["broken links and special files"] += 1
            except OSError:
                skipped["files that could not be read"] += 1


def _members(archive: str, skipped: Counter[str]) -> Iterator[Entry]:
    prefix = f"{Path(archive).as_posix()}!"
    for member in archives.open_zip(archive).infolist():
        *folders, name = parts = re.split(r"[/\\]", member.filename)
        if not name:
            continue
        if any(_CLUTTER.fullmatch(part) for part in parts if part != "."):
            skipped["hidden or system files and folders"] += 1
        elif _kind(name) == "zip":
            skipped["zips inside zips"] += 1
        else:
            ref = archives.member_ref(archive, member.filename)
            yield Entry(ref, "/".join([prefix, *folders]), name, _kind(name), member.file_size, f"{member.CRC:x}")
