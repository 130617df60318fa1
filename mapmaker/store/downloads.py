"""Files from the web, downloaded once into the cache."""

import hashlib
import random
import re
import threading
import time
from functools import lru_cache
from pathlib import Path

from mapmaker import progress, settings
from mapmaker.errors import NetworkError
from mapmaker.store.files import replacing, trim_cache

AT_ONCE_PER_HOST = 2
TRIM_EVERY_BYTES = 256 << 20
PROGRESS_FROM_BYTES = 2 << 20


class _Host:
    """What all threads share about one host: the download slots, and a pause that it asked for."""

    def __init__(self) -> None:
        self.slots = threading.Semaphore(AT_ONCE_PER_HOST)
        self.resume_at = 0.0

    def pause(self, seconds: float) -> None:
        self.resume_at = max(self.resume_at, time.monotonic() + seconds)


def get(
    url: str,
    *,
    max_bytes: int,
    allow_private: bool | None = None,
    sha256: str | None = None,
    max_age_s: float | None = None,
) -> Path:
    """The cached copy of `url`, whose name ends as the URL's does. Raises `NetworkError`.

    Private addresses are refused, after redirects too, unless `allow_private` (default: MAPMAKER_ALLOW_PRIVATE).
    A copy older than `max_age_s` is downloaded again, except when offline.
    """
    from mapmaker.store import web

    if allow_private is None:
        allow_private = settings.flag("MAPMAKER_ALLOW_PRIVATE")
    host = _host(web.host_of(url))
    target = _cache_path(url, allow_private, sha256)
    if _is_fresh(target, max_bytes, None if settings.offline() else max_age_s):
        return target

    def download() -> None:
        time.sleep(max(0.0, host.resume_at - time.monotonic()))
        digest, size = hashlib.sha256(), 0
        with (
            web.respond(url, allow_private=allow_private) as response,
            replacing(target, durable=False) as scratch,
            scratch.open("wb") as file,
        ):
            total = int(response.headers.get("Content-Length", 0)) >> 20
            for piece in web.body(response, max_bytes):
                size += file.write(piece)
                digest.update(piece)
                if size > PROGRESS_FROM_BYTES:
                    progress.advance("Downloading (MiB)", response.num_bytes_downloaded >> 20, total or None)
            if sha256 and digest.hexdigest() != sha256.lower():
                raise NetworkError(f"The file from {response.url.host} does not match its checksum.")
        # By chance rather than by a count, so that many short runs trim as often as one long one.
        if random.random() < size / TRIM_EVERY_BYTES:
            trim_cache()

    with host.slots:
        web.patiently(download, host.pause)
    return target


@lru_cache(maxsize=1024)
def _host(name: str) -> _Host:
    return _Host()


def _cache_path(url: str, allow_private: bool, sha256: str | None) -> Path:
    """The policy is part of the key: what one caller took from a private address is not another's to read."""
    key = hashlib.sha256(repr((url, allow_private, sha256)).encode()).hexdigest()
    name = re.sub(r"[^A-Za-z0-9._-]", "_", re.split(r"[?#]", url)[0].rpartition("/")[2])[-60:]
    return settings.cache_home() / "downloads" / key[:2] / f"{key[2:32]}-{name}"


def _is_fresh(path: Path, max_bytes: int, max_age_s: float | None) -> bool:
    if not path.is_file():
        return False
    status = path.stat()
    return status.st_size <= max_bytes and (max_age_s is None or time.time() - status.st_mtime < max_age_s)
