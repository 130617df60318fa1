"""Folding text, so that "Piazza di Spagna" and "piazzadispagna", or "Łódź" and "lodz", are one term."""

import unicodedata

# Letters whose stroke or ligature Unicode does not decompose.
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h"})
# Marks that writers leave out: accents, Hebrew and Arabic vowel points, apostrophe-like letters, variation selectors.
OPTIONAL = frozenset((*range(0x2B0, 0x370), *range(0x591, 0x5C8), *range(0x64B, 0x660), *range(0xFE00, 0xFE10)))


def fold_character(character: str) -> str:
    """What a character leaves in a term: nothing for spaces, punctuation, symbols and accents."""
    code = ord(character)
    if unicodedata.category(character)[0] not in "LNM" or code in OPTIONAL:
        return ""
    if 0x3400 <= code < 0xFB00 or code > 0xFFFF:
        return character if code < 0x10000 or 0x20000 <= code < 0x40000 else ""
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_PLAIN)
    if parts == character:
        return character
    return "".join(part for part in parts if unicodedata.category(part)[0] in "LNM" and ord(part) not in OPTIONAL)


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = fold_character(chr(code))
        return self[code]


_FOLDED = _Folded()


def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation."""
    return text.translate(_FOLDED)
