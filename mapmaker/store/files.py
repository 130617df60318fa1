"""Writes that happen whole or not at all, and the bound on the disk cache."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mapmaker import settings
from mapmaker.errors import StoreError

CACHE_LIMIT_BYTES = 10 << 30


@contextmanager
def replacing(target: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path to write; it becomes `target` only if the block succeeds.

    `durable=False` skips the flush to disk, for what can be computed again.
    """
    scratch = target.with_name(f".partial-{uuid.uuid4().hex}{target.suffix}")
    try:
        with _writing(target):
            yield scratch
            if durable:
                with scratch.open("rb+") as written:
                    os.fsync(written.fileno())
            scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Keep other processes out of a block that writes. The system frees the lock if this one dies."""
    from filelock import FileLock  # it imports asyncio, which readers need not wait for

    with _writing(lock_file.parent), FileLock(lock_file):
        yield


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise StoreError(f"Could not write {target}: {error.strerror or error}.") from error


def trim_cache(limit_bytes: int = CACHE_LIMIT_BYTES) -> None:
    """Delete the least recently used files under the cache folder until it fits."""
    files = []
    for path in settings.cache_home().rglob("*"):
        with suppress(FileNotFoundError):  # another process may be trimming too
            if path.is_file():
                status = path.stat()
                files.append((max(status.st_atime, status.st_mtime), status.st_size, path))
    excess = sum(size for _, size, _ in files) - limit_bytes
    for _, size, path in sorted(files):
        if excess <= 0:
            break
        path.unlink(missing_ok=True)
        excess -= size
