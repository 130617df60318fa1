"""One library under several paths: moved, renamed, or opened by a folder inside or around it.

What was hidden under one path must stay hidden under the others.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mapmaker import geo, settings
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.stored import StoredCollection
from mapmaker.errors import MapmakerError
from mapmaker.sources.archives import is_url
from mapmaker.sources.dispatch import is_away
from mapmaker.store.corrections import Correction, Corrections
from mapmaker.store.folder import MANIFEST, AtlasFolder

COMPARED_PHOTOS = 1_000_000  # a larger collection is not loaded to see whether it has moved


def automatic_atlases() -> Iterator[StoredCollection]:
    """Those that can be opened."""
    for manifest in sorted((settings.home() / "atlases").glob(f"*/{MANIFEST}")):
        with suppress(MapmakerError):
            yield StoredCollection(AtlasFolder(manifest.parent))


def corrections_of_relatives(addresses: Sequence[str], collection: Collection) -> list[Correction]:
    """The corrections and the private spots of this library under its other paths."""
    paths, found = _paths(addresses), []
    for other in automatic_atlases() if paths else ():
        theirs = _paths(list(other.folder.manifest.get("sources", {})))
        if theirs and theirs != paths and (_are_nested(paths, theirs) or _has_moved(other, theirs, collection)):
            if collection.traits.personal:  # one holiday's folder has too few months to recognise a home by itself
                spots = other.regular_spots().tolist()
                found += [Correction(lat, lon, geo.LANDMARK_M, private=True) for lat, lon in spots]
            found += Corrections(other.folder.path).all()
    return found


def _paths(addresses: Sequence[str]) -> set[Path]:
    return {Path(address) for address in addresses if not is_url(address)}


def _are_nested(ours: set[Path], theirs: set[Path]) -> bool:
    """Of folders only: a table that happens to lie among the photos is another collection."""
    pairs = ((one, other) for one in ours for other in theirs if one.is_dir() and other.is_dir())
    return any(one.is_relative_to(other) or other.is_relative_to(one) for one, other in pairs)


def _has_moved(old: StoredCollection, paths: set[Path], new: Collection) -> bool:
    """Whether a source of a personal library is gone, and most photos of the smaller collection are in the other."""
    with suppress(MapmakerError):
        gone = old.traits.personal and any(is_away(str(path)) for path in paths)
        if gone and max(old.summary().photos, new.summary().photos) <= COMPARED_PHOTOS:
            before, now = _positions(old), _positions(new)
            return 2 * len(np.intersect1d(before, now, assume_unique=True)) > min(len(before), len(now))
    return False


def _positions(collection: Collection) -> np.ndarray:
    photos = collection.photos()
    return np.unique((photos.lat + 1j * photos.lon)[photos.located])
