"""Writing a term as a name: "PIAZZA DI SPAGNA" and "piazzadispagna" both become "Piazza di Spagna"."""

import re
from collections.abc import Callable, Container

from mapmaker.places.naming import lexicon
from mapmaker.sources.folding import fold

_APART = lexicon.KINDS | lexicon.EPITHETS
_INNER_CAPITAL = re.compile(r"(?<=[a-zà-ÿ]{3})(?=[A-Z])")
_ROMAN = re.compile(r"[ivx]{2,4}", re.IGNORECASE)


def capitalise(text: str) -> str:
    words = _INNER_CAPITAL.sub(" ", text.strip("#").replace("_", " ")).split()
    if text.isupper() and len(text) > 4:
        words = [word.lower() for word in words]
    return " ".join(_capital(word, 0 < index < len(words) - 1) for index, word in enumerate(words))


def _capital(word: str, inner: bool) -> str:
    if inner and fold(word) in lexicon.JOINERS:
        return word.lower()
    if _ROMAN.fullmatch(word):
        return word.upper()
    return word[0].title() + word[1:] if word.islower() else word


def split_words(tag: str, local: Container[str], known: Callable[[str], bool]) -> list[str] | None:
    """Put the spaces back in a tag that Flickr ran together, or None if there is no telling where.

    One end must be an ordinary word of names, or a word that the place's voters use (`local`); the rest must be
    `known` in the collection, or split in turn.
    """

    def rest(text: str) -> list[str] | None:
        folded = fold(text)
        if folded in _APART or len(folded) < 3:
            return [text] if folded in _APART else None
        return split(text, _APART) or ([text] if folded in local or known(text) else split(text, local))

    def split(text: str, ends: Container[str]) -> list[str] | None:
        for cut in range(3, len(text) - 2):
            head, tail = text[:cut], text[cut:]
            if fold(tail) in lexicon.CLOSED_KINDS:
                continue
            if fold(tail) in ends and (words := rest(head)):
                return [*words, tail]
            if fold(head) in ends:
                if words := rest(tail):
                    return [head, *words]
                for size in range(5, 0, -1):
                    if tail[:size] in lexicon.JOINERS and len(tail[:size]) > 1 and (words := rest(tail[size:])):
                        return [head, tail[:size], *words]
        return None

    return split(tag, _APART) or split(tag, local)
