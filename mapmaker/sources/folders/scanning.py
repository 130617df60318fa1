"""Reads files in parallel, and remembers what each said, so that a rescan opens only the changed ones."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from mapmaker import settings, workers
from mapmaker.errors import SourceError, StoreError
from mapmaker.sources import archives
from mapmaker.sources.folders import flickr_export, takeout
from mapmaker.sources.folders.containers import MAX_BLOCK_BYTES, read_image
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.listing import Entry
from mapmaker.sources.folders.xmp import read_xmp
from mapmaker.sources.tables import limits
from mapmaker.store.files import replacing, trim_cache

VERSION = 5  # raise it whenever a reader would say something else about the same file
BATCH = 200
MAX_JSON_BYTES = 4 << 20


class Scanner:
    """What is known about the files under some roots. Each root has one cache file."""

    def __init__(self, listings: dict[Path, list[Entry]], *, cache: bool) -> None:
        self._listings, self._cache = listings, cache
        self._known: dict[str, dict[str, Any]] = {}  # ref -> the file's stamp, fields and digest
        self._changed: set[str] = set()
        for root, entries in listings.items():
            stored = _load(root) if cache else {}
            for entry in entries:
                stamp, record = f"{entry.size}/{entry.stamp}", stored.get(entry.ref, {})
                self._known[entry.ref] = record if record.get("stamp") == stamp else {"stamp": stamp}

    def fields(self, entries: Sequence[Entry]) -> dict[str, Fields]:
        """By ref. A file that is of no use has the reason under "skip"; one that could not be read is absent."""
        return self._get("fields", _read_batch, entries, "Reading photos", BATCH)

    def digests(self, entries: Sequence[Entry]) -> dict[str, str]:
        return self._get("digest", _hash_batch, entries, "Comparing copies", BATCH // 10)

    def save(self) -> None:
        for root, entries in self._listings.items():
            if self._cache and any(entry.ref in self._changed for entry in entries):
                with suppress(StoreError), replacing(_cache_file(root), durable=False) as scratch:
                    scratch.write_text(json.dumps({entry.ref: self._known[entry.ref] for entry in entries}), "ascii")
        if self._cache and len(self._changed) > BATCH:
            trim_cache()

    def _get(
        self, key: str, work: Callable[[Sequence[Entry]], list[Any]], entries: Sequence[Entry], task: str, size: int
    ) -> dict[str, Any]:
        missing = [entry for entry in entries if key not in self._known[entry.ref]]
        batches = [missing[at : at + size] for at in range(0, len(missing), size)]
        for number, values in enumerate(workers.run_tasks(work, batches, task) if batches else ()):
            for entry, value in zip(batches[number], values, strict=True):
                if value is not None:  # a failure to read may pass, so it is not remembered
                    self._known[entry.ref][key] = value
                    self._changed.add(entry.ref)
        return {entry.ref: record[key] for entry in entries if key in (record := self._known[entry.ref])}


def read_entry(entry: Entry) -> Fields:
    if entry.kind == "json":
        return _read_json(entry)
    if entry.kind == "xmp":
        return read_xmp(archives.read_bytes(entry.ref, MAX_BLOCK_BYTES))
    if not entry.size:
        return {"skip": "empty files"}
    with archives.opened(entry.ref) as file:
        # A zip member can only be read forwards, and a TIFF structure points back and forth.
        jumps = archives.split_ref(entry.ref)[1] and entry.name.lower().endswith((".tif", ".tiff", ".dng"))
        source = BytesIO(archives.read_bytes(entry.ref)) if jumps else file
        found = read_image(source, entry.size, raw=entry.kind == "raw")
    return {"skip": "damaged or false image files"} if found is None else found


def _read_json(entry: Entry) -> Fields:
    if entry.size > MAX_JSON_BYTES:
        return {"skip": "other files"}
    data = archives.read_bytes(entry.ref)
    try:
        limits.check_depth(data)
        record = json.loads(data)
    except (SourceError, ValueError, RecursionError):
        return {"skip": "JSON files that are damaged or nested too deeply"}
    found = isinstance(record, dict) and (flickr_export.read_record(record) or takeout.read_record(record))
    return found or {"skip": "other files"}


def _read_batch(entries: Sequence[Entry]) -> list[Fields | None]:
    return [_or_none(read_entry, entry) for entry in entries]


def _hash_batch(entries: Sequence[Entry]) -> list[str | None]:
    return [_or_none(_digest, entry) for entry in entries]


def _digest(entry: Entry) -> str:
    with archives.opened(entry.ref) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def _or_none(work: Callable[[Entry], Any], entry: Entry) -> Any:
    try:
        return work(entry)
    except SourceError:
        return None


def _cache_file(root: Path) -> Path:
    return settings.cache_home() / "scans" / f"{hashlib.sha256(bytes(root)).hexdigest()[:32]}-v{VERSION}.json"


def _load(root: Path) -> dict[str, dict[str, Any]]:
    try:
        return json.loads(_cache_file(root).read_bytes())
    except (OSError, ValueError):
        return {}
