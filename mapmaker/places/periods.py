"""Dates, months and hours, to and from the text that people type."""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from mapmaker.errors import OptionError

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def parse_date(text: str, *, last: bool = False) -> date:
    """The first day of "2015", "2015-06" or "2015-06-21", or its last."""
    if match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text.strip()):
        with suppress(ValueError):
            year, month = int(match[1]), int(match[2] or (12 if last else 1))
            return date(year, month, int(match[3] or (calendar.monthrange(year, month)[1] if last else 1)))
    raise OptionError(f"{text!r} is not a date: write it like 2015, 2015-06 or 2015-06-21.")


def parse_months(text: str) -> tuple[int, ...]:
    """Months, 1 to 12, from "jun-aug", "12,1" or "November to February". A range includes both ends."""
    ranges = [(_month(first), _month(last)) for first, last in _ranges(text)]
    months = {(first + step) % 12 for first, last in ranges for step in range((last - first) % 12 + 1)}
    return tuple(sorted(month + 1 for month in months))


def parse_hours(text: str) -> tuple[int, ...]:
    """Hours, 0 to 23, from "18", "6-9,17-20" or "10pm-4am". A range is read as on a clock: 22-4 ends at 04:00."""
    hours: set[int] = set()
    for start, end in _ranges(text):
        first, last = _hour(start), _hour(end)
        if end.endswith("m") and start[-1].isdigit() and 1 <= first <= 12:  # "1-5pm" and "10-2am": the shorter way
            first = last - (last - first - 1) % 12 - 1
        length = 24 if last - first == 24 else max((last - first) % 24, 1)
        hours.update((first + step) % 24 for step in range(length))
    return tuple(sorted(hours))


def describe_months(months: Sequence[int]) -> str:
    runs = _runs([month - 1 for month in months], 12)
    return " and ".join(MONTHS[first] + (f" to {MONTHS[last]}" if last != first else "") for first, last in runs)


def describe_hours(hours: Sequence[int]) -> str:
    return " and ".join(f"{first:02}:00–{last + 1:02}:00" for first, last in _runs(hours, 24))


def _ranges(text: str) -> list[tuple[str, str]]:
    parts = [re.split(r"[-–]|\.\.|\bto\b", part, maxsplit=1) for part in text.lower().split(",") if part.strip()]
    if any(not end.strip() for ends in parts for end in ends):
        raise OptionError(f"A range needs both its ends, and {text!r} lacks one.")
    return [(ends[0].strip(), ends[-1].strip()) for ends in parts]


def _month(word: str) -> int:
    for index, name in enumerate(MONTHS):
        if word in (f"{index + 1}", f"{index + 1:02}") or (len(word) >= 3 and name.lower().startswith(word)):
            return index
    raise OptionError(f"{word!r} is not a month: write months like 7, jun-aug or 12,1.")


def _hour(word: str) -> int:
    if match := re.fullmatch(r"(\d\d?)(?::00)?\s*(am|pm|h)?", word):
        hour = int(match[1])
        if match[2] in (None, "h") and hour <= 24:
            return hour
        if 1 <= hour <= 12:
            return hour % 12 + 12 * (match[2] == "pm")
    raise OptionError(f"{word!r} is not a whole hour: write hours like 18, 9-17 or 22-4.")


def _runs(values: Sequence[int], cycle: int) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive values, which may wrap round the cycle."""
    firsts = [value for value in values if (value - 1) % cycle not in values]
    lasts = [value for value in values if (value + 1) % cycle not in values]
    return [(first, min(lasts, key=lambda last: (last - first) % cycle)) for first in firsts] or [(0, cycle - 1)]
