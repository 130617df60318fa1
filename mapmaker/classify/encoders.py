"""The three features, each as learned from training photos: it turns any photos into sparse rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from mapmaker.classify.examples import Examples
from mapmaker.classify.tags import encode_tags
from mapmaker.vision.words import Codebook, count_words, weigh

KERNEL_SHARPNESS = 2.0
PLAIN_SHARE = 0.4  # the embedding itself still serves where the anchors are few beside the photos
MAX_ANCHORS, MAX_LIKENESSES = 1024, 30_000_000


@dataclass(frozen=True)
class TagEncoder:
    name: ClassVar = "tags"
    rule: str
    terms: list[str]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @property
    def width(self) -> int:
        return len(self.terms)

    @property
    def cost(self) -> float:
        return 1.0 if self.rule == "talk" else 0.5

    def encode(self, examples: Examples) -> sparse.csr_array:
        return encode_tags(examples.tags.tolist(), self.rule, self._columns)


@dataclass(frozen=True)
class WordEncoder:
    name: ClassVar = "words"
    cost: ClassVar = 10.0
    codebook: Codebook
    rarity: np.ndarray

    @property
    def width(self) -> int:
        return self.codebook.size

    def encode(self, examples: Examples) -> sparse.csr_array:
        return weigh(count_words(self.codebook, examples.descriptors.tolist()), self.rarity)


@dataclass(frozen=True)
class EmbeddingEncoder:
    """The embedding, then its likeness to training photos: Nyström's features of a Gaussian kernel.

    A place is several unlike views, such as a facade and a nave, which no one direction of the embedding covers.
    """

    name: ClassVar = "embedding"
    cost: ClassVar = 3.0
    known: np.ndarray  # the training photos' vectors

    @cached_property
    def _anchors(self) -> np.ndarray:
        count = min(len(self.known), MAX_ANCHORS, MAX_LIKENESSES // len(self.known))
        return self.known[np.arange(count) * len(self.known) // count]

    @cached_property
    def _whitening(self) -> np.ndarray:
        among = self._likeness(self._anchors) + 1e-3 * np.eye(len(self._anchors))
        return np.linalg.inv(np.linalg.cholesky(among)).T.astype(np.float32)

    def _likeness(self, vectors: np.ndarray) -> np.ndarray:
        return np.exp(KERNEL_SHARPNESS * (vectors @ self._anchors.T - 1))

    @property
    def width(self) -> int:
        return self.known.shape[1] + len(self._anchors)

    def encode(self, examples: Examples) -> sparse.csr_array:
        vectors = examples.embedding
        return sparse.csr_array(np.hstack([PLAIN_SHARE * vectors, self._likeness(vectors) @ self._whitening]))


Encoder = TagEncoder | WordEncoder | EmbeddingEncoder


def holders(feature: str, examples: Examples) -> np.ndarray:
    """Which photos have this feature."""
    return examples.tagged if feature == "tags" else examples.pictured


def nearest_cosine(vectors: np.ndarray, known: np.ndarray) -> np.ndarray:
    parts = np.array_split(vectors, len(vectors) // 256 + 1)
    return np.concatenate([(part @ known.T).max(axis=1, initial=0) for part in parts])
