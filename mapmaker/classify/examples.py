"""All that a classifier may know of photos. Positions and file names are not here, so they cannot be learned from."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mapmaker.classify.tags import usable_tags
from mapmaker.errors import DataError
from mapmaker.photos import Photos
from mapmaker.vision import embedding, features
from mapmaker.vision.keypoints import Keypoints

FEATURES = ("tags", "words", "embedding")
VISUAL = {"words": features.SIFT, "embedding": features.EMBEDDING}
MAX_IMAGES = 200_000  # in memory at once; a quarter of that with their SIFT descriptors
NO_DESCRIPTORS = np.zeros((0, 128), np.uint8)


@dataclass(frozen=True)
class Examples:
    """One entry a photo in each array. A feature that was not asked for is empty, as it is for a missing image."""

    people: np.ndarray  # codes, -1 where unknown
    seconds: np.ndarray  # NaN without a time of day
    tags: np.ndarray  # tuples of folded tags
    pictured: np.ndarray  # whether the image could be read
    embedding: np.ndarray
    descriptors: np.ndarray  # (n, 128) arrays
    thumbnails: np.ndarray  # JPEG bytes, or None

    def __len__(self) -> int:
        return len(self.people)

    @property
    def tagged(self) -> np.ndarray:
        return np.fromiter(map(bool, self.tags), bool, len(self))

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))


def read_examples(
    photos: Photos,
    wanted: Collection[str],
    *,
    images: Sequence[bytes | None] | None = None,
    thumbnails: bool = True,
    cache: bool = True,
) -> Examples:
    """Compute the `wanted` features. `images` are uploads that stand in for the photos' own, and reach no cache."""
    kinds = [kind for feature, kind in VISUAL.items() if feature in wanted]
    seen: list[dict[str, bytes]] = [{}] * len(photos)
    if len(photos) > (limit := MAX_IMAGES // (4 if "words" in wanted else 1)) and kinds:
        raise DataError(f"At most {limit:,} images can be learned from at once: choose fewer landmarks or photos.")
    if kinds:
        sources = photos.texts("image") if images is None else images
        results = features.extract(sources, kinds + [features.THUMBNAIL] * thumbnails, cache=cache)
        features.report(Counter(result.fault for source, result in zip(sources, results, strict=True) if source))
        seen = [result.values for result in results]
    embedded = "embedding" in wanted
    vectors = features.stack([values.get(features.EMBEDDING) for values in seen] if embedded else [], embedding.WIDTH)
    return Examples(
        people=photos.photographer,
        seconds=clock_seconds(photos),
        tags=_objects(usable_tags(photos.texts("tags")) if "tags" in wanted else [()] * len(photos)),
        pictured=np.fromiter(map(bool, seen), bool, len(seen)),
        embedding=vectors if embedded else np.zeros((len(photos), 0), np.float32),
        descriptors=_objects([_descriptors(values.get(features.SIFT)) for values in seen]),
        thumbnails=_objects([values.get(features.THUMBNAIL) for values in seen]),
    )


def clock_seconds(photos: Photos) -> np.ndarray:
    return np.where(photos.timed, photos.taken.astype(np.int64), np.nan)


def _descriptors(stored: bytes | None) -> np.ndarray:
    return Keypoints.from_bytes(stored).descriptors if stored else NO_DESCRIPTORS


def _objects(values: Sequence[Any]) -> np.ndarray:
    return np.fromiter(values, object, len(values))
