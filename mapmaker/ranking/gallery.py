"""The photos on which a place is ranked, with their features."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from PIL import Image

from mapmaker import memory, progress
from mapmaker.errors import DataError
from mapmaker.memo import remember
from mapmaker.ranking.candidates import Candidate, Candidates
from mapmaker.vision import embedding, features, quality
from mapmaker.vision.features import EMBEDDING, QUALITY, SIFT, THUMBNAIL
from mapmaker.vision.keypoints import Keypoints

# "colours" is a glance, for a provisional pick; "own" is the user's embeddings.
Embedder = Literal["model", "words", "colours", "own"]
Features = Mapping[str, bytes]
FALLBACK_WORDS = 1000
PHOTO_BYTES, POINTS_BYTES = 25_000, 300_000
GIVE_UP_AFTER = 300  # photos tried, without one image


@dataclass(eq=False)
class Gallery:
    """Row `i` of every array is `photos[i]`. `faults` counts the photos that were tried and passed over."""

    photos: list[Candidate]
    features: list[Features]
    total: int
    voter: str
    embedder: Embedder
    cache: bool = True
    faults: Counter[str] = field(default_factory=Counter)
    own_vectors: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.photos)

    def bare(self) -> "Gallery":
        """The same gallery without what has been computed from it, to send or to keep."""
        return replace(self)

    def thumbnail(self, row: int) -> bytes:
        return self.features[row][THUMBNAIL]

    @remember()
    def voters(self) -> np.ndarray:
        return np.unique([photo.voter for photo in self.photos], return_inverse=True)[1]

    @remember()
    def aspects(self) -> np.ndarray:
        return features.stack([found[QUALITY] for found in self.features], len(quality.ASPECTS))

    @remember()
    def quality(self) -> np.ndarray:
        return quality.score(self.aspects()) * np.array([photo.merit for photo in self.photos])

    @remember()
    def vectors(self) -> np.ndarray:
        if self.own_vectors is not None:
            return self.own_vectors[[photo.row for photo in self.photos]]
        if self.embedder == "model":
            return features.stack([found[EMBEDDING] for found in self.features], embedding.WIDTH)
        colours = np.array([_colours(found[THUMBNAIL]) for found in self.features])
        # The colours only tell apart pictures that have no interest points.
        return colours if self.embedder == "colours" else np.c_[_bags(self.points()), 0.1 * colours]

    @remember()
    def points(self) -> list[Keypoints]:
        """SIFT points; from the thumbnail where the image can no longer be reached."""
        found = features.extract([photo.image for photo in self.photos], [SIFT], cache=self.cache)
        lost = [row for row, each in enumerate(found) if each.fault]
        for row, each in zip(lost, features.extract([self.thumbnail(row) for row in lost], [SIFT]), strict=True):
            found[row] = each
        return [Keypoints.from_bytes(each.values.get(SIFT, b"")) for each in found]


def best_embedder() -> Embedder:
    if embedding.available():
        return "model"
    progress.notice(
        f"The image model {embedding.MODEL} is not on this machine and could not be downloaded, "
        "so photos are compared by their visual words, which groups them less well."
    )
    return "words"


def gather(
    candidates: Candidates,
    most: int | None,
    embedder: Embedder,
    *,
    cache: bool = True,
    known: Mapping[str, Features] | None = None,
    at_once: int | None = None,
) -> Gallery:
    """The first `most` candidates whose image can be had: the next ones take the place of dead links.

    `known` holds features by image reference, which spare looking at those images.
    """
    kinds = [THUMBNAIL, QUALITY, *([EMBEDDING] if embedder == "model" else [])]
    usable = {image: found for image, found in (known or {}).items() if all(kind in found for kind in kinds)}
    gallery = Gallery([], [], candidates.total, candidates.voter, embedder, cache)
    most, tried = most or len(candidates.listed), 0
    count = min(most, len(candidates.listed))
    memory.check_fits(f"Ranking {count:,} photos", count * (PHOTO_BYTES + POINTS_BYTES * (embedder == "words")))
    while batch := candidates.listed[tried : tried + most - len(gallery)]:
        tried += len(batch)
        wanted = [each.image for each in batch if each.image not in usable]
        fresh = dict(zip(wanted, features.extract(wanted, kinds, cache=cache, at_once=at_once), strict=True))
        for each in batch:
            if each.image in fresh and fresh[each.image].fault:
                gallery.faults[fresh[each.image].fault] += 1
            else:
                gallery.photos.append(each)
                gallery.features.append(usable.get(each.image or "") or fresh[each.image].values)
        if tried >= GIVE_UP_AFTER and not len(gallery):
            break
    return gallery


def _colours(thumbnail: bytes) -> np.ndarray:
    tiles = np.asarray(Image.open(io.BytesIO(thumbnail)).resize((5, 5), Image.Resampling.BOX), np.float32).ravel() + 1
    return tiles / np.linalg.norm(tiles)


def _bags(points: list[Keypoints]) -> np.ndarray:
    from mapmaker.vision import words

    descriptors = [each.descriptors for each in points]
    try:
        counts = words.count_words(words.learn_codebook(descriptors, FALLBACK_WORDS), descriptors)
    except DataError:  # no picture has any texture
        return np.zeros((len(points), 0), np.float32)
    return words.weigh(counts.sqrt(), words.rarity(counts)).toarray()
