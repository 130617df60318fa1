"""Which of a place's terms could be its name, and how likely each is."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mapmaker.places.naming import lexicon
from mapmaker.places.naming.evidence import Term
from mapmaker.sources.folding import fold

MAX_LENGTH = 45
PRECISION_POWER = 0.7
LEAST_SCORE = 0.02  # of a term that has the form of a name
LEAST_BARE_SCORE = 0.07  # of any other
LEAST_BARE_PRECISION = 0.2
FULLER_SHARE = 0.3  # a fuller name replaces a part of it if this share of the part's voters use it
OTHER_PLACE_SHARE = 0.75  # the same, where the fuller name may be another place's
ITS_OWN = 0.7  # with this share of its users here, a term is the place's even if the few others use it too
ONE_DAY_SHARE = 0.25  # one day's words name a personal spot only if it has few other days
READABLE = 20  # letters run together
UNTAGGED = 0.8  # the worth of a phrase that nobody uses as a tag

_KINDS = lexicon.KINDS | lexicon.CLOSED_KINDS
_LEADING_KINDS = lexicon.KINDS_FIRST | lexicon.CLOSED_KINDS | {"fort", "lake", "mount", "pier", "port"}
_EMPTY = lexicon.NOISE | lexicon.CAPTION_WORDS | lexicon.JOINERS
_LONG_KINDS = tuple(kind for kind in _KINDS if len(kind) > 3)
_LONG_LEADING_KINDS = tuple(kind for kind in _LEADING_KINDS if len(kind) > 3)
_WIDE_KINDS, _CLOSED_KINDS = tuple(lexicon.WIDE_KINDS), tuple(lexicon.CLOSED_KINDS)
_VARIANTS = re.compile(r"(.)(?=\1)|(?<=[aou])e|(?<=...)s$")


class Form(NamedTuple):
    """What a text's shape says. `key` is shared by "Steam Vent" and "Steam Vents", "Brücke" and "Bruecke"."""

    folded: str
    key: str
    worth: float  # 0 for what is never a name
    proper: bool  # it says what kind of place it is, or is several capitalised words

    @property
    def is_sight(self) -> bool:
        """Whether it says that it is something small, like a fort or an overlook."""
        return self.worth > 1 and not (self.folded.endswith(_WIDE_KINDS) or self.folded.startswith(_WIDE_KINDS))

    @property
    def is_reserve(self) -> bool:
        return any(kind in self.folded for kind in lexicon.RESERVES)


class Candidate(NamedTuple):
    score: float
    support: float  # the share of the place's voters who use it, less the one who may be alone in that
    form: Form
    term: Term


def weigh(terms: list[Term], voters: int, *, personal: bool, vast: bool) -> list[Candidate]:
    """Score terms by their support here, times their share of their users anywhere; best first.

    One of a term's users is not counted, so that one person's words, or two who agree by chance, name nothing.
    A term that is about as usual everywhere else counts for little. A `vast` place is no fort or overlook.
    """
    found = []
    for term in terms:
        form = form_of(term.text)
        if form.worth:
            trusted = term.voters - (0 if personal else 0.8)
            support = trusted / voters
            worth = max(form.worth, 0.9) if term.precision > 0.9 and form.folded in _KINDS else form.worth
            if vast and form.is_sight:
                worth = 1
            score = support * (term.precision * trusted / term.voters) ** PRECISION_POWER * worth
            if term.precision < ITS_OWN and (as_usual := term.usual * voters / term.voters) > 0.2:
                score *= max(1.25 * (1 - as_usual), 0.15)
            if not term.tagged and form.worth <= 1:
                score *= UNTAGGED
            if term.event and not personal:
                score *= 0.6 if term.voters < 3 else 0.15
            found.append(Candidate(score, support, form, term))
    found.sort(key=lambda candidate: (-candidate.score, -len(candidate.form.folded), candidate.form.folded))
    return found


def is_convincing(candidate: Candidate, *, personal: bool, wide: bool) -> bool:
    form, term = candidate.form, candidate.term
    if term.voters == 1 and not personal:
        backed = term.tagged or term.precision < 1  # by the same voter's tag, or by anyone nearby
        is_own_tag = term.tagged and term.precision == 1 and not form.folded.endswith(_CLOSED_KINDS)
        return ((term.titled and backed) or is_own_tag) and form.worth > 1 and candidate.score >= LEAST_SCORE
    if form.worth <= 1 and _is_chance(candidate, personal):
        return False
    if form.proper:
        return candidate.score >= LEAST_SCORE
    agreed = personal or term.voters > 2 or (term.tagged and form.worth == 1 and not wide)
    return agreed and candidate.score >= LEAST_BARE_SCORE and term.precision >= LEAST_BARE_PRECISION


def _is_chance(candidate: Candidate, personal: bool) -> bool:
    """Whether a term is a sentence run together, one day's words among many days', or two people's at one event."""
    term = candidate.term
    if term.voters <= 2 and term.text.isalpha() and term.text.islower() and len(term.text) > READABLE:
        return True
    if personal:
        return term.voters == 1 and candidate.support < ONE_DAY_SHARE
    return term.voters == 2 and term.event and term.text.isalpha()


def in_full(part: Candidate, candidates: list[Candidate], is_other_place: Callable[[Form, str], bool]) -> Candidate:
    """ "Fontana di Trevi" for "Trevi", if enough of those who write the one write the other."""
    fuller = []
    for other in candidates:
        if part.form.folded in other.form.folded and (other.term.voters > 1 or _completes(other, part)):
            added = other.form.folded.replace(part.form.folded, "", 1)
            share = OTHER_PLACE_SHARE if is_other_place(other.form, added) else FULLER_SHARE
            if len(added) > 2 and other.term.voters >= share * part.term.voters:
                fuller.append(other)
    if fuller:
        return in_full(max(fuller, key=lambda other: other.term.voters), candidates, is_other_place)
    variants = (other for other in candidates if other.form.key == part.form.key and not other.term.text.isascii())
    return part if part.term.titled else next(variants, part)


def _completes(other: Candidate, part: Candidate) -> bool:
    """One voter's "Sagrada Familia" is enough to complete a bare "Sagrada"."""
    return part.term.voters == 1 or (other.form.proper and not part.form.proper and other.term.text.count(" ") == 1)


@lru_cache(100_000)
def form_of(text: str) -> Form:
    folded, words = fold(text), text.replace("_", " ").split()
    key, plain = _VARIANTS.sub("", folded), list(map(fold, words))
    noisy = len(words) == 1 and (any(map(str.isdigit, folded)) or lexicon.NOISE_PARTS.search(folded))
    if len(text) > MAX_LENGTH or noisy or folded in _EMPTY or not lexicon.NOISE.isdisjoint(plain):
        return Form(folded, key, 0, False)
    if folded in lexicon.SUBJECTS or folded in lexicon.EPITHETS:
        return Form(folded, key, 0, False)
    if len(plain) > 1 and (plain[-1] in lexicon.UNFINISHED or (plain[-2] == "by" and plain[-1] in lexicon.SUBJECTS)):
        return Form(folded, key, 0, False)
    if folded in _KINDS:
        return Form(folded, key, 0.5, False)
    if len(folded) < 4 and folded.isascii():
        return Form(folded, key, 0.3, False)
    if len(words) > 1:
        if plain[-1] in _KINDS or plain[0] in _LEADING_KINDS or (plain[1] == "of" and plain[0] in _KINDS):
            return Form(folded, key, 1.3, True)
        capitals = not words[0].islower() and not words[-1].islower()
        return Form(folded, key, 0.3 if lexicon.SUBJECTS.issuperset(plain) else 1, capitals)
    if folded.endswith(_LONG_KINDS) or (len(folded) > 10 and folded.startswith(_LONG_LEADING_KINDS)):
        return Form(folded, key, 1.3, True)
    return Form(folded, key, 1, len(folded) > 12)
