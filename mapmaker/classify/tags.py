"""Tags as features: the talk's rule, and a default that also matches pieces of tags."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
from scipy import sparse

from mapmaker.sources.folding import fold
from mapmaker.vision.words import weigh

RULES = ("pieces", "talk")
PIECE = 4  # letters
MAX_TAG_LENGTH = 100
MAX_TERMS = 60_000

_AXIS = "(?:lat(?:itude)?|lon(?:g|gitude)?|lng|coord(?:inate)?s?)"
# Matched after folding, since Flickr itself turns "geo:lat=41.9" into "geolat419".
_FOLDED_COORDINATE = re.compile(rf"(?:geo|gps|exif|ge|icbm)*{_AXIS}[nsew]?\d|gps\d\d|geo\d\d|geohash.|(?:mgrs|utm)\d")
_WRITTEN_COORDINATE = re.compile(rf"(?i:\b{_AXIS}\s*[=:])|\d[.,]\d{{3,}}|\d\s*[°º]\s*\d")

Tags = Sequence[tuple[str, ...]]


def usable_tags(photos: Iterable[Sequence[str] | None]) -> list[tuple[str, ...]]:
    """Each photo's distinct folded tags, without those that spell out coordinates."""
    term = cache(_term)
    return [tuple(sorted(set(map(term, tags or ())) - {""})) for tags in photos]


def _term(tag: str) -> str:
    folded = fold(tag)[:MAX_TAG_LENGTH]
    return "" if _FOLDED_COORDINATE.match(folded) or _WRITTEN_COORDINATE.search(tag) else folded


def learn_terms(tags: Tags, rule: str) -> list[str]:
    """The vocabulary: whole tags, marked "#", and under the default rule their pieces too."""
    bags, terms = _bags(tags, rule)
    uses = np.bincount(bags.indices, minlength=len(terms))
    common = np.lexsort((np.array(terms, object), -uses))[:MAX_TERMS]
    return sorted(terms[term] for term in common if rule != "talk" or uses[term] > 3)


def encode_tags(tags: Tags, rule: str, columns: dict[str, int]) -> sparse.csr_array:
    """Rows of at most unit length over the vocabulary's `columns`."""
    bags, terms = _bags(tags, rule)
    column = np.fromiter((columns.get(term, -1) for term in terms), np.int64, len(terms))
    known = np.flatnonzero(column >= 0)
    bags = bags @ sparse.csr_array(
        (np.ones(len(known), np.float32), (known, column[known])), (len(terms), len(columns))
    )
    bags.sort_indices()
    return _unit(bags) if rule == "talk" else bags


def _bags(tags: Tags, rule: str) -> tuple[sparse.csr_array, list[str]]:
    """Rows over the terms that these photos hold. Whole tags and pieces get half of a row's length each."""
    whole, names = _incidence(tags, lambda photo: photo)
    terms = [f"#{name}" for name in names]
    if rule == "talk":
        return whole, terms
    of_tag, pieces = _incidence(names, _pieces)
    return sparse.hstack([_unit(whole), _unit(whole @ of_tag)], format="csr") * np.float32(0.5**0.5), terms + pieces


def _pieces(tag: str) -> list[str]:
    """They let "oldfaithfulgeyser" share evidence with "oldfaithful", and "colosseo" with "colosseum"."""
    marked = f"<{tag}>"
    return [marked[start : start + PIECE] for start in range(max(1, len(marked) - PIECE + 1))]


def _incidence(items: Sequence, parts: Callable[..., Sequence[str]]) -> tuple[sparse.csr_array, list[str]]:
    codes: dict[str, int] = {}
    rows = [[codes.setdefault(part, len(codes)) for part in parts(item)] for item in items]
    columns = np.array([code for row in rows for code in row], np.int32)
    offsets = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(rows), len(codes)))
    return matrix, list(codes)


def _unit(counts: sparse.csr_array) -> sparse.csr_array:
    return weigh(counts.sign(), np.ones(counts.shape[1], np.float32))
