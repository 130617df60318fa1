"""The disk cache of features, by the image's content, and of which content a reference last had."""

import hashlib
import random
from contextlib import suppress
from pathlib import Path

from mapmaker import __version__, settings
from mapmaker.errors import StoreError
from mapmaker.sources.archives import is_url, split_ref
from mapmaker.store.files import replacing, trim_cache
from mapmaker.vision.images import is_drawn

TRIM_EVERY_BYTES = 256 << 20


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def stamp(ref: str, *, portable: bool = False) -> str | None:
    """A key that changes when the image behind `ref` may have, found without reading it. None if there is no file.

    A `portable` one survives copying the file to another drive, but misses an edit that keeps its size and time.
    """
    if is_url(ref) or is_drawn(ref):
        return digest(f"{ref} {__version__ if is_drawn(ref) else ''}".encode(errors="replace"))
    try:
        status = Path(split_ref(ref)[0]).stat()
    except (OSError, ValueError):
        return None
    times = int(status.st_mtime) if portable else (status.st_mtime_ns, status.st_ctime_ns)
    return digest(f"{ref!r} {status.st_size} {times}".encode())


def read(kind: str, key: str) -> bytes | None:
    try:
        stored = _path(kind, key).read_bytes()
    except OSError:
        return None
    return stored[8:] if stored[:8] == _check(stored[8:]) else None  # a crash can leave a file short


def write(kind: str, key: str, data: bytes) -> None:
    with suppress(StoreError), replacing(_path(kind, key), durable=False) as scratch:  # a full disk only costs time
        scratch.write_bytes(_check(data) + data)
    # By chance rather than by a counter, which short-lived processes would never fill.
    if random.random() < (len(data) + 4096) / TRIM_EVERY_BYTES:
        trim_cache()


def _check(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:8]


def _path(kind: str, key: str) -> Path:
    return settings.cache_home().joinpath("features", kind, key[:2], key)
