"""Building an atlas folder, and building it again without losing anything or reading more than changed."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mapmaker import __version__, memory, progress
from mapmaker.atlas import loading
from mapmaker.atlas.core import Atlas
from mapmaker.atlas.loading import Source, address_of
from mapmaker.atlas.relatives import automatic_atlases
from mapmaker.atlas.stored import NAMED_PLACES, StoredCollection, write_atlas
from mapmaker.errors import NetworkError, StoreError
from mapmaker.photos import Photos
from mapmaker.sources.archives import is_url
from mapmaker.sources.areas import Area
from mapmaker.store.corrections import Corrections
from mapmaker.store.files import trim_cache
from mapmaker.store.folder import MANIFEST, AtlasFolder, check_writable, is_atlas

WORKING_BYTES_A_PHOTO = 130  # beyond the photos themselves, while places are found and named
QUICKLY_NAMED_PLACES = 2000  # someone is waiting for a map


@dataclass(frozen=True)
class Recent:
    folder: Path
    title: str
    photos: int
    built: datetime
    sources: tuple[str, ...]  # paths and URLs


def build(
    *given: Source,
    output: str | Path,
    within: str | Area | None = None,
    columns: Mapping[str, str] | None = None,
    votes: str = "auto",
    crowd: bool = False,
    title: str | None = None,
    named_places: int = NAMED_PLACES,
) -> Atlas:
    """Store the sources' photos and their places of the four scales in the folder `output`, and open it.

    The options are those of `load`. Corrections, and the photos of a source that cannot be reached, stay.
    """
    folder, area = Path(output).expanduser().resolve(), loading.as_area(within)
    check_writable(folder)
    previous = _previous(folder)
    about: dict[str, Any] = {
        "sources": {address: _signature(address) for address in map(address_of, given) if address},
        "parameters": {"within": area and area.name, "box": area and list(area.box), "columns": dict(columns or {})},
        "votes": votes,
        "crowd": crowd,
    }
    same_reading = previous is not None and _agree(
        previous, about | {"written_by": __version__}, "parameters", "written_by"
    )
    known = previous.folder.manifest.get("sources", {}) if previous else {}
    if str(folder) not in about["sources"] and (dropped := [each for each in known if each not in about["sources"]]):
        progress.notice(f"This build leaves out {', '.join(dropped)}, which the atlas held before.")
        same_reading = False  # photos that were merged into that source's must be read again
    unchanged = {
        address for address, sign in about["sources"].items() if same_reading and sign and known.get(address) == sign
    }
    same_places = same_reading and previous is not None and _agree(previous, about, "votes", "crowd")

    if not (same_places and len(unchanged) == len(given)):
        photos = _read(given, area, columns, previous, unchanged)
        about["digest"] = _digest(photos) if len(photos) <= 1_000_000 else None
        if not (same_places and previous and about["digest"] and _agree(previous, about, "digest", "sources")):
            memory.check_fits(f"Finding the places of {len(photos):,} photos", WORKING_BYTES_A_PHOTO * len(photos))
            atlas = Atlas(photos, title=title or loading.title_of(given), votes=votes, crowd=crowd)
            write_atlas(atlas.collection, folder, about, named_places)
    _adopt_corrections(given, folder)
    return loading.load(folder)


def open_automatic(*given: Source, **options: Any) -> Atlas:
    """Like `load`, but kept as an atlas in the user's data folder, so that the next time is quick."""
    folder = loading.automatic_folder(given)
    trim_cache()
    if folder is None or (len(given) == 1 and loading.open_stored(given[0])):
        return loading.load(*given, **options)
    return build(*given, output=folder, named_places=QUICKLY_NAMED_PLACES, **options)


def recent(most: int = 12) -> list[Recent]:
    """The automatic atlases, the latest first."""
    found = []
    for stored in automatic_atlases():
        folder, summary = stored.folder.path, stored.summary()
        built = datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime)
        sources = tuple(stored.folder.manifest.get("sources", ()))
        found.append(Recent(folder, summary.title, summary.photos, built, sources))
    return sorted(found, key=lambda each: each.built, reverse=True)[:most]


def _previous(folder: Path) -> StoredCollection | None:
    """The atlas that is there now, unless it is damaged: then it is built afresh."""
    with suppress(StoreError):
        if is_atlas(folder) and (stored := AtlasFolder(folder)).is_whole():
            return StoredCollection(stored)
    return None


def _agree(previous: StoredCollection, about: Mapping[str, Any], *keys: str) -> bool:
    return all(previous.folder.manifest.get(key) == about[key] for key in keys)


def _signature(address: str) -> list[int] | None:
    """What shows that a file has changed. A folder has none: its reader knows which of its files changed."""
    path = Path(address)
    # One part of a Takeout holds sidecars for another's photos, so zips are read together, like folders.
    if is_url(address) or path.suffix.lower() == ".zip" or not path.is_file():
        return None
    return [path.stat().st_size, path.stat().st_mtime_ns]


def _read(
    given: Sequence[Source],
    area: Area | None,
    columns: Mapping[str, str] | None,
    previous: StoredCollection | None,
    unchanged: set[str],
) -> Photos:
    if previous is None:
        return loading.read_sources(given, area, columns)
    addresses = [address_of(source) or "" for source in given]
    readable = [
        _rows_from(previous, at) if at in unchanged else source for source, at in zip(given, addresses, strict=True)
    ]
    # Only a source that is no readable file can be away, so a large table's rebuild need not load the old photos.
    all_files = all(not address or Path(address).is_file() for address in addresses)
    try:
        return loading.read_sources(readable, area, columns, previous=None if all_files else previous.photos())
    except NetworkError as error:
        urls = {address for address in previous.folder.manifest["sources"] if is_url(address)} - unchanged
        if not urls:
            raise
        progress.notice(f"{error} The photos that were read from it before stay as they were.")
        return _read(given, area, columns, previous, unchanged | urls)


def _rows_from(previous: StoredCollection, address: str) -> Photos:
    photos = previous.photos()
    code = pc.index(photos.column("source").dictionary, address).as_py()
    reports = [report for report in photos.reports if report.source == address]
    return Photos({"id": []} | photos.take(photos.codes("source") == code).columns, reports)


def _digest(photos: Photos) -> str:
    """Equal only for equal photos. Equal photos laid out differently may differ, which costs one rebuild."""
    batch = pa.record_batch(photos.columns)
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, batch.schema) as writer:
        writer.write_batch(batch)
    return hashlib.sha256(stream.getvalue()).hexdigest()


def _adopt_corrections(given: Sequence[Source], folder: Path) -> None:
    """Bring along what the user said about these sources elsewhere."""
    built = StoredCollection(AtlasFolder(folder))
    elsewhere = [*loading.corrections_of(given, built), *Corrections(loading.automatic_folder(given)).all()]
    corrections = Corrections(folder, elsewhere)
    if corrections.all() != Corrections(folder).all():
        corrections.add()
