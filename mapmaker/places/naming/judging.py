"""Which of a place's terms is its name."""

from functools import lru_cache
from typing import NamedTuple

from mapmaker.places.naming import lexicon
from mapmaker.places.naming.evidence import Term
from mapmaker.sources.folding import fold

MAX_LENGTH = 45
PRECISION_POWER = 0.7
EVENT_BELOW = 0.12  # of `Term.all_year`
LEAST_SCORE = 0.02
FULLER_SHARE = 0.3  # a fuller name replaces a part of it if this share of the part's voters use it

_COMMON = lexicon.KINDS | lexicon.CLOSED_KINDS | lexicon.SUBJECTS | lexicon.EPITHETS
_EMPTY = lexicon.NOISE | lexicon.CAPTION_WORDS | lexicon.JOINERS


class Judged(NamedTuple):
    score: float
    folded: str
    term: Term


def judge(terms: list[Term], wider: frozenset[str], parent: str) -> list[Judged]:
    """The terms that could be names, best first. `wider` holds the folded names of what lies around the place."""
    judged = []
    for term in terms:
        folded, words, worth = _form(term.text)
        if not worth or folded in wider or folded in parent:
            continue
        score = term.support * term.precision**PRECISION_POWER * worth
        if term.all_year < EVENT_BELOW:
            score *= 0.6 if term.voters < 4 else 0.15
        judged.append(Judged(score, folded, term))
    judged.sort(key=lambda entry: (-entry.score, -len(entry.folded), entry.folded))
    return judged


def in_full(part: Judged, judged: list[Judged], wider: frozenset[str]) -> Judged:
    """ "Fontana di Trevi" for "Trevi", if enough of those who write the one write the other."""
    best = part
    for other in judged:
        if len(other.folded) > len(part.folded) and part.folded in other.folded:
            added = other.folded.replace(part.folded, "", 1)
            share = 0.75 if added in wider else FULLER_SHARE
            if other.term.voters >= share * part.term.voters and len(added) > 2:
                if best is part or other.term.voters > best.term.voters:
                    best = other
    return part if best is part else in_full(best, judged, wider)


@lru_cache(50_000)
def _form(text: str) -> tuple[str, tuple[str, ...], float]:
    """The folded text, its words, and how much it looks like a name, from 0 to 1."""
    folded, words = fold(text), tuple(map(fold, text.split()))
    if len(text) > MAX_LENGTH or folded in _EMPTY or any(word in lexicon.NOISE for word in words):
        return folded, words, 0.0
    if len(words) == 1 and any(map(str.isdigit, folded)):
        return folded, words, 0.0
    if folded in _COMMON:
        return folded, words, 0.3
    if len(folded) < 4 and folded.isascii():
        return folded, words, 0.3
    return folded, words, 1.0
