"""Terms: tags and the phrases of titles, folded and hashed to 64-bit keys straight from Arrow's UTF-8 buffers.

The hash is a polynomial over the folded characters, so a phrase's key follows from its words' keys, and the title
"Piazza di Spagna" meets the tag "piazzadispagna" without a string being made.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numba import njit

from mapmaker.photos import Photos
from mapmaker.places.grid import read_only
from mapmaker.places.naming import lexicon
from mapmaker.sources.folding import OPTIONAL, fold_character

MAX_PHRASE_WORDS = 7
MAX_TITLE_BYTES = 160  # the rest of a longer title is a description
SPARE_BITS = np.uint64(3)  # of a key; clear in the key of any text that can be a name
MACHINE = np.uint64(2)  # set for machine tags, ids and bare numbers

_BASE = 0x9E3779B97F4A7C15
_LETTER, _DIGIT, _GAP, _STOP, _FULL_STOP, _MACHINE_MARK, _HYPHEN, _NOTHING = range(8)
_PLAIN, _CLOSER, _ARTICLE, _JOINER, _BREAK = range(5)  # what a word does in a phrase
_ROLE_SLOTS = 1 << 13


class Alphabet(NamedTuple):
    """Character `c` turns the hash `h` into `h * factor[c] + addend[c]`. Words find their `role` by `word`."""

    kind: np.ndarray
    factor: np.ndarray
    addend: np.ndarray
    word: np.ndarray
    role: np.ndarray


class Uses(NamedTuple):
    """Each use of a term: its key, the photo's place in the rows read, and where its text is.

    A span is `-1 - code` for a tag, and `start << 8 | length` in the titles' bytes for a phrase.
    """

    offsets: np.ndarray
    keys: np.ndarray
    photos: np.ndarray
    spans: np.ndarray


class TermReader:
    """Reads the terms of some photos. Tags are hashed when first met, so a huge vocabulary costs nothing."""

    def __init__(self, photos: Photos) -> None:
        none = np.zeros(len(photos) + 1, np.int64)
        offsets, codes, vocabulary = photos.tags if photos.has("tags") else (none, np.empty(0, np.int32), None)
        self.tag_offsets, self.tag_codes = read_only(offsets, np.int64), read_only(codes, np.int32)
        self.word_offsets, self.word_bytes = _buffers(vocabulary, 0)
        self.title_offsets, self.title_bytes = _buffers(photos.columns.get("title"), len(photos))
        self._tag_keys, self._tag_spellings = np.zeros((2, len(self.word_offsets) - 1), np.uint64)

    def read(self, rows: np.ndarray, titles: np.ndarray | bool = True) -> Uses:
        """The terms of these photos, with the phrases of their titles where `titles` is true."""
        rows, titles = read_only(rows, np.int64), np.full(len(rows), titles)
        tags = int((self.tag_offsets[rows + 1] - self.tag_offsets[rows]).sum())
        lengths = np.minimum(self.title_offsets[rows + 1] - self.title_offsets[rows], MAX_TITLE_BYTES)
        most = tags + int(lengths[titles].sum() + len(rows)) * MAX_PHRASE_WORDS // 2  # untouched pages cost nothing
        uses = Uses(
            np.zeros(len(rows) + 1, np.int64), np.empty(most, np.uint64), np.empty(most, np.int32), np.empty(most, int)
        )
        tables = self.tag_offsets, self.tag_codes, self.word_offsets, self.word_bytes, self._tag_keys
        _read(rows, titles, *tables, self.title_offsets, self.title_bytes, *_alphabet(), *uses)
        return Uses(uses.offsets, *(column[: uses.offsets[-1]] for column in uses[1:]))

    def vocabulary_keys(self) -> np.ndarray:
        return _text_keys(self.word_offsets, self.word_bytes, *_alphabet()[:3])

    def spellings(self, spans: np.ndarray) -> np.ndarray:
        """A hash of each span's exact bytes. Its lowest byte says how much care the writer took, from 1 to 180."""
        return _spellings(spans, self.word_offsets, self.word_bytes, self.title_bytes, self._tag_spellings)

    def texts(self, spans: np.ndarray) -> list[str]:
        words, offsets, titles = self.word_bytes.data, self.word_offsets.data, self.title_bytes.data
        return [
            str(words[offsets[~span] : offsets[-span]] if span < 0 else titles[span >> 8 :][: span & 255], "utf-8")
            for span in spans.tolist()
        ]


def term_keys(texts: Iterable[str]) -> np.ndarray:
    encoded = [text.encode(errors="ignore") for text in texts]
    offsets = read_only(np.cumsum([0, *map(len, encoded)]), np.int64)
    return _text_keys(offsets, np.frombuffer(b"".join(encoded), np.uint8), *_characters())


def _buffers(texts: pa.Array | None, size: int) -> tuple[np.ndarray, np.ndarray]:
    if texts is None or not len(texts):
        return read_only(np.zeros(size + 1, np.int64), np.int64), np.frombuffer(b"", np.uint8)
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    return read_only(starts, np.int64), read_only(np.frombuffer(data or b"", np.uint8), np.uint8)


@cache
def _characters() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Tables over the code points up to U+FFFF; the last entry stands for emoji and whatever else lies beyond."""
    kind = np.full(1 << 16, _LETTER, np.uint8)
    factor, addend = np.full(1 << 16, _BASE, np.uint64), np.arange(1 << 16, dtype=np.uint64)
    kind[0xE000:0xF900], factor[0xE000:0xF900], addend[0xE000:0xF900] = _STOP, 1, 0
    for code in (*range(0x2200), *range(0x3000, 0x3100), *range(0xFE00, 0x10000)):
        character = chr(code)
        if (folded := fold_character(character)) != character:
            factor[code], addend[code] = pow(_BASE, len(folded), 1 << 64), _polynomial(folded)
        if not folded:
            kind[code] = _NOTHING if code in OPTIONAL else _GAP if character.isspace() else _STOP
    kind[0x2200:0x2C00], factor[0x2200:0x2C00], addend[0x2200:0x2C00] = _STOP, 1, 0  # symbols
    for marks, meaning in (("0123456789", _DIGIT), ("'’`´&", _NOTHING), ("_", _GAP), (".", _FULL_STOP)):
        kind[list(map(ord, marks))] = meaning
    kind[[ord(":"), ord("=")]], kind[ord("-")] = _MACHINE_MARK, _HYPHEN
    return kind, factor, addend


def _polynomial(folded: str) -> int:
    value = 0
    for character in folded:
        value = (value * _BASE + ord(character)) % (1 << 64)
    return value


@cache
def _alphabet() -> Alphabet:
    word, role = np.zeros(_ROLE_SLOTS, np.uint64), np.zeros(_ROLE_SLOTS, np.uint8)
    roles = dict.fromkeys(lexicon.CAPTION_WORDS | lexicon.NOISE, _BREAK)
    roles |= dict.fromkeys(lexicon.JOINERS, _JOINER) | dict.fromkeys(lexicon.ARTICLES, _ARTICLE)
    roles |= dict.fromkeys(lexicon.CLOSERS, _CLOSER)
    for text, meaning in roles.items():
        value = _polynomial(text)
        slot = value % (_ROLE_SLOTS - 1)
        while word[slot]:
            slot = (slot + 1) % _ROLE_SLOTS
        word[slot], role[slot] = value, meaning
    return Alphabet(*_characters(), word, role)


@njit(nogil=True, cache=True)
def mix(value: np.uint64) -> np.uint64:
    """Spread a hash over all bits, and clear the spare ones."""
    value = (value ^ (value >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
    return (value ^ (value >> np.uint64(32))) & ~SPARE_BITS


@njit(nogil=True, cache=True)
def _decode(data: np.ndarray, at: int) -> tuple[int | np.int64, int]:
    """The code point that starts at `at`, capped at U+FFFF, and where the next starts. Arrow's text is valid UTF-8."""
    lead = np.int64(data[at])
    if lead < 0x80:
        return lead, at + 1
    if lead < 0xE0:
        return (lead & 31) << 6 | data[at + 1] & 63, at + 2
    if lead < 0xF0:
        return (lead & 15) << 12 | (data[at + 1] & 63) << 6 | data[at + 2] & 63, at + 3
    return 0xFFFF, at + 4


@njit(nogil=True, cache=True)
def _text_key(
    data: np.ndarray, at: int, end: int, kind: np.ndarray, factor: np.ndarray, addend: np.ndarray
) -> np.uint64:
    start, value, letters, digits, machine = at, np.uint64(0), 0, 0, False
    while at < end:
        code, at = _decode(data, at)
        value = value * factor[code] + addend[code]
        letters += kind[code] == _LETTER
        digits += kind[code] == _DIGIT
        machine |= kind[code] == _MACHINE_MARK
    for at in range(start, start if value else end):  # emoji fold to nothing, so they must match byte for byte
        value = value * np.uint64(_BASE) + np.uint64(data[at])
    return mix(value) | MACHINE if machine or digits > 3 or letters < 2 or letters > 45 else mix(value)


@njit(nogil=True, cache=True)
def _text_keys(
    offsets: np.ndarray, data: np.ndarray, kind: np.ndarray, factor: np.ndarray, addend: np.ndarray
) -> np.ndarray:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for text in range(len(keys)):
        keys[text] = _text_key(data, offsets[text], offsets[text + 1], kind, factor, addend)
    return keys


@njit(nogil=True, cache=True)
def _read(
    rows: np.ndarray,
    with_title: np.ndarray,
    tag_offsets: np.ndarray,
    tag_codes: np.ndarray,
    word_offsets: np.ndarray,
    word_bytes: np.ndarray,
    tag_keys: np.ndarray,
    title_offsets: np.ndarray,
    title_bytes: np.ndarray,
    kind: np.ndarray,
    factor: np.ndarray,
    addend: np.ndarray,
    role_words: np.ndarray,
    roles: np.ndarray,
    offsets: np.ndarray,
    keys: np.ndarray,
    photos: np.ndarray,
    spans: np.ndarray,
) -> None:
    count = 0
    phrases, starts = np.empty(MAX_TITLE_BYTES, np.uint64), np.empty(MAX_TITLE_BYTES, np.int64)
    for photo in range(len(rows)):
        row = rows[photo]
        for use in range(tag_offsets[row], tag_offsets[row + 1]):
            tag = tag_codes[use]
            if not tag_keys[tag]:  # threads that race here write the same value
                tag_keys[tag] = _text_key(word_bytes, word_offsets[tag], word_offsets[tag + 1], kind, factor, addend)
            keys[count], photos[count], spans[count] = tag_keys[tag], photo, -1 - tag
            count += 1

        at, end = title_offsets[row], title_offsets[row + 1]
        last_start = min(end, at + MAX_TITLE_BYTES - 60) if with_title[photo] else at
        words = first = 0  # the phrases that are open start at the words first .. words - 1
        while at < last_start:
            start, stop, value, scale, letters, digits, mark = at, at, np.uint64(0), np.uint64(1), 0, 0, _STOP
            while at < end:
                code, at = _decode(title_bytes, at)
                mark = kind[code]
                if mark > _DIGIT and mark != _NOTHING:
                    break
                if stop == start and mark == _NOTHING:
                    start = stop = at
                    continue
                value, scale = value * factor[code] + addend[code], scale * factor[code]
                letters, digits = letters + (mark == _LETTER), digits + (mark == _DIGIT)
                stop = at
            role = _PLAIN
            if stop > start:
                slot = np.int64(value % np.uint64(_ROLE_SLOTS - 1))
                while role_words[slot] and role_words[slot] != value:
                    slot = (slot + 1) % _ROLE_SLOTS
                role = roles[slot]
                if role == _BREAK or digits > 3 or (digits and letters > 2) or stop - start > 60:
                    first = words
                else:
                    first = max(first, words + 1 - MAX_PHRASE_WORDS)
                    opens = role == _PLAIN or (role == _ARTICLE and title_bytes[start] < 97)
                    phrases[words], starts[words] = 0, start if opens and not digits else -1
                    words += 1
                    for word in range(first, words):
                        phrases[word] = phrases[word] * scale + value
                        if starts[word] >= 0 and role <= _CLOSER and stop - starts[word] > 2:
                            keys[count], photos[count] = mix(phrases[word]), photo
                            spans[count] = starts[word] << 8 | stop - starts[word]
                            count += 1
            joins = (mark == _HYPHEN and stop > start) or (mark == _FULL_STOP and 0 < letters < 3)  # "St. Mary-le-Bow"
            if digits or role == _CLOSER or (mark != _GAP and not joins):  # a number ends a name: "Pier 39"
                first = words
        offsets[photo + 1] = count


@njit(nogil=True, cache=True)
def _spellings(
    spans: np.ndarray, word_offsets: np.ndarray, word_bytes: np.ndarray, title_bytes: np.ndarray, of_tags: np.ndarray
) -> np.ndarray:
    hashes = np.empty(len(spans), np.uint64)
    for use in range(len(spans)):
        span = spans[use]
        if span < 0 and of_tags[-1 - span]:
            hashes[use] = of_tags[-1 - span]
            continue
        start = word_offsets[-1 - span] if span < 0 else span >> 8
        stop = word_offsets[-span] if span < 0 else start + (span & 255)
        value, upper, lower, spaced, accented = np.uint64(0), False, False, False, False
        for at in range(start, stop):
            byte = word_bytes[at] if span < 0 else title_bytes[at]
            value = value * np.uint64(_BASE) + np.uint64(byte)
            upper, lower = upper | (65 <= byte <= 90), lower | (97 <= byte <= 122)
            spaced, accented = spaced | (byte == 32), accented | (byte > 127)
        care = (1 + 9 * (upper & lower)) * (1 + 5 * spaced) * (1 + 2 * accented)
        hashes[use] = mix(value) << np.uint64(8) | np.uint64(care)
        if span < 0:
            of_tags[-1 - span] = hashes[use]
    return hashes
