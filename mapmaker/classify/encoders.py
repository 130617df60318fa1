"""The three features, each as learned from training photos: it turns any photos into sparse rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from mapmaker.classify.examples import Examples
from mapmaker.classify.tags import encode_tags
from mapmaker.vision.words import Codebook, count_words, weigh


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
    name: ClassVar = "embedding"
    cost: ClassVar = 1.5
    known: np.ndarray  # the training photos' vectors

    @property
    def width(self) -> int:
        return self.known.shape[1]

    def encode(self, examples: Examples) -> sparse.csr_array:
        return sparse.csr_array(examples.embedding)


Encoder = TagEncoder | WordEncoder | EmbeddingEncoder


def holders(feature: str, examples: Examples) -> np.ndarray:
    """Which photos have this feature."""
    return examples.tagged if feature == "tags" else examples.pictured


def nearest_cosine(vectors: np.ndarray, known: np.ndarray) -> np.ndarray:
    parts = np.array_split(vectors, len(vectors) // 256 + 1)
    return np.concatenate([(part @ known.T).max(axis=1, initial=0) for part in parts])
