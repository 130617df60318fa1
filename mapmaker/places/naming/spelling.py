"""Writing a term as a name: "PIAZZA DI SPAGNA" and "piazzadispagna" both become "Piazza di Spagna"."""

import re
from collections import Counter
from collections.abc import Callable, Container
from functools import cache
from itertools import accumulate

from mapmaker.places.naming import lexicon
from mapmaker.sources.folding import fold


def _either(words: frozenset[str], letters: int) -> str:
    """A pattern for the words of at least so many letters, the longest first."""
    return "|".join(sorted((word for word in words if len(word) >= letters), key=lambda word: (-len(word), word)))


_APART = lexicon.KINDS | lexicon.EPITHETS | lexicon.CLOSERS
_ONE_WORD = _APART | lexicon.COMPOUNDS | (lexicon.SUBJECTS - lexicon.RESERVES)
_INNER_CAPITAL = re.compile(r"(?<=[a-zà-ÿ]{3})(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_BROKEN = re.compile(r"[^\w\s'’.&-]")  # words that only happen to follow each other
_ROMAN = re.compile(r"[ivx]{2,4}", re.IGNORECASE)
_JOINED = re.compile(f"({_either(lexicon.JOINERS, 2)})(the|la)?(?=...)")
_AT_KIND = (
    re.compile(r"(rue|place|pont|parc|gare|tour|jardin|palais|mus[ée]e|ch[âa]teau|[ée]glise)(des|du|de)(la)?(.{4,})"),
    re.compile(f"({_either(lexicon.KINDS_FIRST, 3)})(dell[aeo]|degli|de[il]|di|de)(.{{4,}})"),
    re.compile(f"({_either(lexicon.KINDS_FIRST, 6)})(.{{4,}})"),
    re.compile(f"(.{{4,}}?)({_either(lexicon.KINDS_LAST - lexicon.JOINING_KINDS, 5)})"),
    re.compile(f"(.{{8,}}?)({_either(lexicon.JOINING_KINDS, 6)})"),
    re.compile(f"(.{{6,}})({_either(lexicon.SHORT_KINDS, 3)})"),
)
# German joins its nouns, but writes an inflected adjective apart.
_ADJECTIVE = re.compile(r"(.{3,}?(?:ische|liche|lsche)[rs]?|(?:gro(?:s|ss|ß)|klein|golden|alt|neu)e[rs])(.{3,})")
_LOST_SHARP_S = re.compile(r"(?<=stra)s(?=e$)|(?<=^gro)s(?=e[rs])")  # Flickr's tags write ß as one s
_OF_A_TOWN = re.compile(r"(.{4,}er)(stra(?:s|ss|ß)e|platz|tor|allee)")


def capitalise(text: str) -> str:
    words = _INNER_CAPITAL.sub(" ", text.strip("#").replace("_", " ")).split()
    if not text.islower() and not text.isupper() and not re.search("[A-Za-z]", text):
        return " ".join(words)  # other scripts have their own rules, which the writer knows
    if text.isupper() and len(text) > 4:
        words = [word.lower() for word in words]
    return " ".join(_capital(word, 0 < index < len(words) - 1) for index, word in enumerate(words))


def _capital(word: str, inner: bool) -> str:
    if inner and (fold(word) in lexicon.JOINERS or word in lexicon.CAPTION_WORDS - lexicon.CLOSERS):
        return word.lower()
    if _ROMAN.fullmatch(word):
        return word.upper()
    return word[0].title() + word[1:] if word.islower() else word


def written_in(titles: list[str], tag: str) -> str | None:
    """How titles most often write a tag, if not just as it is: "Road to Hana", "The Gherkin", "MASP"."""
    wanted, found = fold(tag), Counter[str]()
    for title in titles:
        if wanted in fold(title):
            words = list(_WORD.finditer(title))
            folded = [fold(word[0]) for word in words]
            for first, word in enumerate(words):
                if wanted in (phrases := list(accumulate(folded[first:]))):
                    found[title[word.start() : words[first + phrases.index(wanted)].end()]] += 1
    usable = [text for text in found if not text.islower() or " " in text]
    if not (text := max(usable, key=lambda text: (found[text], text), default=None)) or _BROKEN.search(text):
        return None
    is_acronym = text.isupper() and len(text) <= 6 and found[text] > 1
    return text if is_acronym else capitalise(text)


def split_words(tag: str, local: Container[str], known: Callable[[str], bool]) -> str:
    """Put the spaces back in a tag that Flickr ran together, where there is a way to tell.

    One end must be an ordinary word of names, or a word that the place's voters use (`local`); the rest must be
    `known` in the collection, or split in turn.
    """
    if fold(tag) in _ONE_WORD:
        return tag
    tag = _LOST_SHARP_S.sub("ß", tag)
    if match := _ADJECTIVE.fullmatch(tag):
        return " ".join(match.groups())
    if (match := _OF_A_TOWN.fullmatch(tag)) and fold(match[1]) not in lexicon.CLOSED_KINDS and known(match[1]):
        return " ".join(match.groups())

    @cache
    def words(text: str) -> str | None:
        """The text as one known word or several, or None."""
        folded = fold(text)
        if folded in _ONE_WORD or len(folded) < 3:
            return text if folded in _ONE_WORD else None
        return split(text, _APART) or (text if folded in local or known(text) else split(text, local))

    def split(text: str, ends: Container[str]) -> str | None:
        for cut in range(3, len(text) - 2):
            head, tail = text[:cut], text[cut:]
            if fold(tail) in lexicon.CLOSED_KINDS and fold(tail) not in lexicon.KINDS:
                continue
            if fold(tail) in ends and (rest := words(head)):
                is_word_here = " " in rest or head in _APART or fold(head) in local
                if is_word_here or tail not in lexicon.JOINING_KINDS:
                    return f"{rest} {tail}"
            if fold(head) in ends:
                if (joined := _JOINED.match(tail)) and (rest := words(tail[joined.end() :])):
                    return " ".join(filter(None, (head, *joined.groups(), rest)))
                if rest := words(tail):
                    return f"{head} {rest}"
        return None

    return " ".join(map(_split_at_kind, (split(tag, _APART) or split(tag, local) or tag).split()))


def _split_at_kind(tag: str) -> str:
    """A word for a kind of place that is long, or has a joiner, is no accident, even beside an unknown word."""
    if tag in _ONE_WORD:
        return tag
    if match := next(filter(None, (pattern.fullmatch(tag) for pattern in _AT_KIND)), None):
        return " ".join(map(_split_at_kind, filter(None, match.groups())))
    return tag
