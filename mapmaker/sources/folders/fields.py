"""What one file says about a photo, and the parsing of values that the formats share."""

import math
import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any

import chardet

# Plain JSON values, so that they can be cached. A key is present only when its value is known.
#   position   [lat, lon]              bad_position  a position was written, but cannot be right
#   taken      ISO clock time or date  created       the same, but perhaps of a scan or an export
#   utc        Unix time               bad_date      a date was written, but cannot be right
#   title, caption, author, licence, rating, tags
Fields = dict[str, Any]

MAX_TEXT = 300
FIRST_YEAR, LAST_YEAR = 1826, datetime.now().year + 1

_SPREADSHEET_ZERO = (1899, 12, 30)  # what Windows programs write for no date, as cameras write zeros or blanks
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff]")
_CLOCK = re.compile(r"(\d{4})[:/.-]?(\d\d)[:/.-]?(\d\d)(?:[ T]\s*(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d))?)?", re.ASCII)
_NUMBER = re.compile(r"(\d+(?:\.\d*)?(?:e[-+]?\d+)?)(?:/(\d+))?", re.ASCII)


def known(**values: Any) -> Fields:
    return {key: value for key, value in values.items() if value or value == 0}


def layered(*layers: Fields) -> Fields:
    """Later layers win, but a bare date does not replace a time on that same day."""
    merged: Fields = {}
    for layer in layers:
        earlier = merged.get("taken", "")
        merged |= layer
        if "taken" in layer and earlier.startswith(layer["taken"]):
            merged["taken"] = earlier
    return merged


@lru_cache(maxsize=4096)
def decoded(raw: bytes) -> str:
    """Writers ignore what EXIF and IPTC say about encodings, and use UTF-8 or Windows-1252."""
    return raw.decode(chardet.detect(raw, include_encodings=("utf-8", "cp1252"))["encoding"] or "utf-8", "replace")


def tidy(text: object) -> str:
    """One printable line."""
    if text == "" or not isinstance(text, (str, int, float)):
        return ""
    return " ".join(_UNPRINTABLE.sub(" ", str(text)[:MAX_TEXT]).split())


def number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return math.nan


def whole(value: object) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,12}", text := str(value)) else None


def link(value: object) -> str:
    """Only a URL: a path here would let an upload or a service point at the server's files."""
    return value if isinstance(value, str) and re.fullmatch(r"https?://[!-~]{1,2000}", value) else ""


def keywords(flat: Iterable[str], hierarchical: Iterable[str] = ()) -> list[str]:
    """Each keyword whole, commas and all; each level of `Places|Italy|Venice` on its own."""
    levels = (tidy(level) for keyword in (*flat, *hierarchical) for level in keyword.split("|"))
    return list(dict.fromkeys(filter(None, levels)))


def clock(text: str, key: str = "taken") -> Fields:
    """The time as the clock showed it. An offset from UTC changes nothing about that, and is ignored."""
    match = _CLOCK.match(text.strip())
    if not match:
        return {}
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    if year == 0 or (year, month, day) == _SPREADSHEET_ZERO:
        return {}
    try:
        moment = datetime(year, month, day, 0 if hour == 24 else hour, minute, second)
    except ValueError:
        return {"bad_date": True}
    if not FIRST_YEAR <= year <= LAST_YEAR:
        return {"bad_date": True}
    return {key: moment.isoformat() if match[4] else moment.date().isoformat()}


def seconds(clock_time: str) -> float:
    """Unix time, were this clock in UTC."""
    return (datetime.fromisoformat(clock_time) - datetime(1970, 1, 1)).total_seconds()


def degrees(value: str | list[float], reference: str = "") -> float:
    """A coordinate from degrees, minutes and seconds, or from text such as `48,9.01N`; NaN if it is broken.

    It is negative, once, if a sign or either reference says so.
    """
    if isinstance(value, str):
        text = value.strip().lower()
        parts = [float(top) / (float(bottom or 1) or math.nan) for top, bottom in _NUMBER.findall(text)]
        negative = text.startswith("-") or bool(re.search(r"^[sw]|(?<![a-z])(s|w|south|west)$", text))
    else:
        parts, negative = value, min(value, default=0) < 0
    if not 1 <= len(parts) <= 3:
        return math.nan
    whole_degrees, minutes, arc_seconds, *_ = *parts, 0, 0
    size = abs(whole_degrees) + abs(minutes) / 60 + abs(arc_seconds) / 3600
    return -size if negative or reference.strip()[:1].upper() in ("S", "W") else size


def position(lat: float, lon: float) -> Fields:
    if lat == 0 and lon == 0:  # what devices write without a fix
        return {}
    return {"position": [lat, lon]} if abs(lat) <= 90 and abs(lon) <= 180 else {"bad_position": True}


def stars(rating: float) -> float | None:
    """1 to 5, or 0 for a rejected photo (written as -1). A written 0 means "not rated"."""
    return 0.0 if rating == -1 else rating if 0 < rating <= 5 else None
