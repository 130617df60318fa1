"""How wide a name is in the labels' font, and where a long one breaks."""

import unicodedata
from functools import cache, lru_cache

from PIL import ImageFont

from mapmaker import settings

LABEL_FONT = settings.bundled("data", "fonts", "SourceSerif4-Semibold.ttf")
LINE_HEIGHT = 1.15
ONE_LINE_EM, MAX_LINE_EM = 8.5, 11.5
_MEASURED_BELOW = 0x530  # Latin, Greek and Cyrillic
_OTHER_SCRIPTS_EM = 0.66  # the reader's own font draws these; a renderer shrinks a name that comes out wider


def printable(text: str) -> str:
    """One line, without the control characters that XML forbids."""
    kept = (
        " " if unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" else letter for letter in text
    )
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def width_em(text: str) -> float:
    return sum(map(_advance_em, text))


def shortened(text: str, limit_em: float) -> str:
    used = 0.0
    for position, letter in enumerate(text):
        used += _advance_em(letter)
        if used > limit_em:
            return text[: max(position - 2, 1)].rstrip() + "…"
    return text


def break_lines(name: str) -> tuple[str, ...]:
    """One line, or two of about equal width."""
    name = printable(name[:200])
    words = name.split(" ")
    if width_em(name) <= ONE_LINE_EM or len(words) == 1:
        return (shortened(name, MAX_LINE_EM),)
    splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    fitting = [lines for lines in splits if width_em(lines[0]) <= MAX_LINE_EM] or splits[:1]
    fitting = [lines for lines in fitting if lines[0].endswith(",")] or fitting
    return tuple(shortened(line, MAX_LINE_EM) for line in min(fitting, key=lambda lines: max(map(width_em, lines))))


@lru_cache(maxsize=1 << 14)
def _advance_em(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0.0
    if ord(letter) < _MEASURED_BELOW or 0x1E00 <= ord(letter) < 0x2070:
        return _font().getlength(letter) / 1000
    return 1.05 if unicodedata.east_asian_width(letter) in "WF" else _OTHER_SCRIPTS_EM


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(LABEL_FONT, 1000, layout_engine=ImageFont.Layout.BASIC)
