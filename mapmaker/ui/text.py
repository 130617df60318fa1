"""Users' text and numbers, made fit for a page."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes, icons and arrows after it has read the escapes, so these need a break as well.
_ACTIVE_WHEN_ESCAPED = re.compile(r":(?=\S)|@(?=\w)|(?<=www)(?=\.)|[-<>~](?=[-=>])", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    line = _ACTIVE_WHEN_ESCAPED.sub(rf"\g<0>{_WORD_JOINER}", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def counted(number: int, noun: str) -> str:
    """ "1 photo", "1,200 photos"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
