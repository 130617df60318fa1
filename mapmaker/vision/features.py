"""Features of many images: computed once for each content, cached, and in parallel.

A source is a photo's `image` reference, a file's bytes (never cached), or None. An image that is missing or broken is
passed over, with a fault that `report` tells the user.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from mapmaker import progress, settings, workers
from mapmaker.errors import MapmakerError, NetworkError
from mapmaker.sources.archives import is_url
from mapmaker.vision import cache as disk
from mapmaker.vision import embedding, images, keypoints, quality

Source = str | bytes | None
DOWNLOADS_AT_ONCE = 8
MISSING, DEAD, OFFLINE = "with a missing file", "with a dead or refused link", "with a link, while offline"

# A name is also the feature's folder in the cache: raise its number whenever the computation changes.
THUMBNAIL, QUALITY, EMBEDDING, SIFT = "thumbnail-1", "quality-2", "dinov2-1", "sift-1"
_COMPUTE: dict[str, Callable[[Image.Image], bytes]] = {
    THUMBNAIL: images.to_jpeg,
    QUALITY: lambda image: quality.measure(image).tobytes(),
    EMBEDDING: lambda image: embedding.embed(image).tobytes(),
    SIFT: lambda image: keypoints.detect(image).to_bytes(),
}


class Extracted(NamedTuple):
    """One image's features by name, or the `fault` (a plural phrase) that kept it from having any."""

    values: dict[str, bytes]
    digest: str = ""
    fault: str = ""


def extract_one(kind: str, sources: Sequence[Source], *, cache: bool = True) -> list[bytes | None]:
    """One feature of each image, or None where the image cannot be had."""
    return [result.values.get(kind) for result in extract(sources, [kind], cache=cache)]


def stack(values: Sequence[bytes | None], width: int) -> np.ndarray:
    """Float32 features as the rows of one array, zero where there is none."""
    return np.frombuffer(bytearray().join(value or bytes(4 * width) for value in values), np.float32).reshape(-1, width)


def extract(
    sources: Sequence[Source], kinds: Sequence[str], *, cache: bool = True, at_once: int | None = None
) -> list[Extracted]:
    """Several features of each image from one decoding. `cache=False` neither reads nor writes the disk cache."""
    found = {source: _recall(source, kinds) if cache else None for source in dict.fromkeys(sources) if source}
    if wanted := [source for source, known in found.items() if known is None]:
        if EMBEDDING in kinds and not embedding.available():
            raise NetworkError(f"The image model {embedding.MODEL} is not on this machine and could not be downloaded.")
        remote = any(isinstance(source, str) and is_url(source) for source in wanted)
        work = partial(_extract, kinds=tuple(kinds), cache=cache)
        results = workers.run_tasks(work, wanted, "Looking at photos", at_once=DOWNLOADS_AT_ONCE if remote else at_once)
        for source, result in zip(wanted, results, strict=True):
            found[source] = result
            if cache and workers.remote.get() and isinstance(source, str):  # the workers' caches may be their own
                _remember(disk.stamp(source), result.digest, result.values)
    return [(source and found[source]) or Extracted({}, fault="without an image") for source in sources]


def report(faults: Counter[str]) -> None:
    """Tell the user how many photos were passed over, and why."""
    if reasons := describe(faults):
        progress.notice(f"Photos passed over: {reasons}.")


def describe(faults: Counter[str]) -> str:
    return "; ".join(f"{count:,} {fault}" for fault, count in faults.items() if fault)


def may_pass(faults: Counter[str], found: int) -> bool:
    """Whether another try could find more images: a drive may come back, or the network."""
    return bool(faults[MISSING] or faults[OFFLINE]) or faults[DEAD] > 2 * found


def _recall(source: str | bytes, kinds: Sequence[str]) -> Extracted | None:
    stamp = disk.stamp(source) if isinstance(source, str) else None
    if not (digest := stamp and disk.read("contents", stamp)):
        return None
    values = _cached(digest.decode(), kinds)
    return Extracted(values, digest.decode()) if len(values) == len(kinds) else None


def _cached(digest: str, kinds: Sequence[str]) -> dict[str, bytes]:
    return {kind: value for kind in kinds if (value := disk.read(kind, digest)) is not None}


def _remember(stamp: str | None, digest: str, values: dict[str, bytes]) -> None:
    for kind, value in values.items():
        disk.write(kind, digest, value)
    if stamp and digest:
        disk.write("contents", stamp, digest.encode())


def _extract(source: str | bytes, kinds: Sequence[str], cache: bool) -> Extracted:
    cache = cache and isinstance(source, str)
    stamp = disk.stamp(source) if isinstance(source, str) else None  # before reading, in case the file then changes
    try:
        is_file = isinstance(source, str) and not images.is_drawn(source)
        content = images.read_bytes(str(source), cache=cache) if is_file else source
    except (MapmakerError, OSError, ValueError):  # the last is for a path that no system takes
        return Extracted({}, fault=(OFFLINE if settings.offline() else DEAD) if is_url(str(source)) else MISSING)
    digest = disk.digest(content) if isinstance(content, bytes) else str(stamp)
    values, fresh = _cached(digest, kinds) if cache else {}, {}
    if len(values) < len(kinds):
        try:
            image = images.open_image(content)
        except MapmakerError:
            return Extracted({}, fault="with a damaged or oversized image")
        fresh = {kind: _COMPUTE[kind](image) for kind in kinds if kind not in values}
    if cache:
        _remember(stamp, digest, fresh)
    return Extracted(values | fresh, digest)
