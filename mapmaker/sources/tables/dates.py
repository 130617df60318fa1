"""Dates and times in their usual spellings. The order of day and month is proved by the column, never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import SourceError
from mapmaker.sources.tables import values
from mapmaker.sources.tables.column_names import folded

FIRST_PHOTOGRAPH = np.datetime64("1826-01-01", "s")
NOT_A_TIME = np.datetime64("NaT", "s")
_TIMED = (
    r"(?i)^(?P<date>.*?)(?:T|,?\s+(?:at\s+)?|_)(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?P<half>[ap]\.?m\.?)?\s*(?P<utc>Z|UTC|GMT)?\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
    r"\s*(?:\(.*\)|\[.*\]|[A-Z]{3,4})?(?P<year>\s\d{4})?$"
)
_COMPACT = r"^(\d{4})(\d\d)(\d\d)[T_ ]?(\d\d)(\d\d)(\d\d)(Z?)$"
_DAY_AND_MONTH = r"^(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?:\d{4}|\d\d)(?:\D|$)"
# English, German, French, Spanish, Italian, Portuguese and Dutch, by their first letters.
_MONTHS = (
    *("jan|ene|gen", "feb|fev", "mar|mrz|maa|mrt", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|dez|dic"),
)


class Times(NamedTuple):
    clock: np.ndarray  # datetime64[s] as written, NaT where unknown
    date_only: np.ndarray
    utc_offset: np.ndarray  # seconds by which `clock` is ahead of UTC, NaN where the value does not say


def parse_times(column: pa.Array, day_first: bool = True) -> Times:
    if pa.types.is_timestamp(column.type):
        utc = _seconds(column.cast(pa.timestamp(column.type.unit)))
        if not column.type.tz:
            return _plain(utc)
        clock = _seconds(pc.local_timestamp(column))
        return _plain(clock)._replace(utc_offset=(clock - utc) / np.timedelta64(1, "s"))
    if values.is_number(column):
        return _from_numbers(values.numbers(column))
    texts = values.text(column)
    with suppress(pa.ArrowInvalid):  # all ISO 8601 without a zone
        clock = _seconds(texts.cast(pa.timestamp("us")))
        return _plain(clock)._replace(date_only=np.diff(values.offsets(texts)) == len("2000-01-01"))
    texts = pc.utf8_ltrim(pc.replace_substring_regex(texts, r"[\x{a0}\x{202f}]", " "), "'")
    texts = pc.replace_substring_regex(texts, _COMPACT, r"\1-\2-\3 \4:\5:\6\7")
    numeric = values.matches(texts, r"^-?\d+([.,]\d+)?$")
    times = _from_words(values.only(texts, ~numeric), day_first)
    for whole, part in zip(times, _from_numbers(values.numbers(texts.filter(numeric))), strict=True):
        whole[numeric] = part
    return times


def possible(clock: np.ndarray) -> np.ndarray:
    """Not before photography, not in the future, and not the zero of an unset clock."""
    tomorrow = np.datetime64("now", "s") + np.timedelta64(2, "D")
    return (clock >= FIRST_PHOTOGRAPH) & (clock <= tomorrow) & (clock != np.datetime64(0, "s"))


def _seconds(stamps: pa.Array) -> np.ndarray:
    return stamps.to_numpy(zero_copy_only=False).astype("datetime64[s]")


def _plain(clock: np.ndarray) -> Times:
    return Times(clock, np.zeros(len(clock), bool), np.full(len(clock), np.nan))


def _from_numbers(numbers: np.ndarray) -> Times:
    """By size: a spreadsheet's day count, 20190531, or Unix time in seconds down to nanoseconds."""
    size = np.abs(numbers)
    serial, compact = (numbers >= 10_000) & (numbers < 80_000), (numbers >= 18_260_101) & (numbers < 21_000_000)
    unix = (size >= 21_000_000) & (size < 1e19)
    seconds = numbers / np.select([size < 1e11, size < 1e14, size < 1e17], [1, 1e3, 1e6], 1e9)
    seconds = np.where(serial, np.round((np.where(serial, numbers, 0) - 25_569) * 86_400), np.floor(seconds))
    clock = np.where(serial | unix, seconds, 0).astype(np.int64).astype("datetime64[s]")
    clock[~(serial | unix)] = NOT_A_TIME
    clock[compact] = _days(values.text(pa.array(numbers[compact])), day_first=True)
    return Times(clock, compact | (serial & (numbers == np.floor(numbers))), np.where(unix, 0.0, np.nan))


def _from_words(texts: pa.Array, day_first: bool) -> Times:
    fields = pc.extract_regex(texts, _TIMED)

    def word(name: str) -> pa.Array:
        return pc.struct_field(fields, name)

    def number(name: str) -> np.ndarray:
        return pc.utf8_lpad(word(name), 1, "0").cast(pa.int64()).fill_null(0).to_numpy()

    days = _days(pc.coalesce(values.joined(word("date"), word("year")), texts), day_first)
    hour, minute, second = number("hour"), number("minute"), number("second")
    morning, afternoon = (values.mask(pc.starts_with(word("half"), letter, ignore_case=True)) for letter in "ap")
    hour = hour + 12 * (afternoon & (hour < 12)) - 12 * (morning & (hour == 12))
    clock = days + (3600 * hour + 60 * minute + np.minimum(second, 59)).astype("timedelta64[s]")
    clock[(hour > 24) | (minute > 59) | (second > 60) | ((hour == 24) & (minute + second > 0))] = NOT_A_TIME
    offset = (3600.0 * number("hours") + 60 * number("minutes")) * (1 - 2 * values.mask(pc.equal(word("sign"), "-")))
    signed, utc = (values.mask(pc.not_equal(word(name), "")) for name in ("sign", "utc"))
    camera = values.matches(word("date"), r"^\d{4}:")  # EXIF's spelling holds the clock time, whatever follows it
    return Times(clock, ~values.filled(fields), np.where(utc | (signed & ~camera), offset, np.nan))


def _days(texts: pa.Array, day_first: bool) -> np.ndarray:
    """A column holds few distinct days, so each is parsed once."""
    distinct = pc.dictionary_encode(texts)
    days = [_day(text, day_first) for text in distinct.dictionary.to_pylist()]
    return np.array([*days, None], "datetime64[s]")[distinct.indices.fill_null(-1).to_numpy()]


def _day(text: str, day_first: bool) -> date | None:
    if len(text) > 60:
        return None
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text))
    words = [folded(word) for word in re.findall(r"[^\W\d]+", text)]
    months = [str(n) for word in words for n, starts in enumerate(_MONTHS, 1) if re.match(starts, word)]
    if months and len(numbers) == 2:  # the last, since a weekday such as "mardi" can come first
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        month = months[-1]
    elif len(numbers) != 3 or ":" in text[5:].replace(":", "", text[4:5] == ":"):
        return None
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers if day_first else (numbers[1], numbers[0], numbers[2])
    century = 0 if len(year) > 2 else 2000 if int(year) <= date.today().year % 100 else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def is_day_first(name: str, chunks: Iterable[pa.Array]) -> bool:
    """Reads chunks only until a day above 12 settles the order."""
    doubtful = None
    for chunk in chunks:
        if values.is_number(chunk) or pa.types.is_temporal(chunk.type):
            break
        texts = values.text(chunk).drop_null()
        fields = pc.extract_regex(texts, _DAY_AND_MONTH)
        if len(texts) and fields.null_count == len(texts) and doubtful is None:
            break
        first, second = (values.numbers(pc.struct_field(fields, field)) for field in ("first", "second"))
        days, months = (first > 12) & (first <= 31) & (second <= 12), (second > 12) & (second <= 31) & (first <= 12)
        if min(days.sum(), months.sum()) > 0.1 * max(days.sum(), months.sum()):
            both = f"{texts[int(days.argmax())]} and {texts[int(months.argmax())]}"
            raise SourceError(f"{name!r} mixes day-first and month-first dates ({both}), so write them as 2019-05-31")
        if days.any() or months.any():
            return bool(days.sum() > months.sum())
        # Nobody writes the month first with dots.
        either = (first != second) & (first * second > 0) & values.mask(pc.not_equal(fields.field("mark"), "."))
        if doubtful is None and either.any():
            doubtful = texts[int(either.argmax())].as_py()
    if doubtful:
        raise SourceError(
            f"the dates in {name!r}, such as {doubtful}, could have the day or the month first, "
            "so add --column dates=day-first or --column dates=month-first"
        )
    return True
