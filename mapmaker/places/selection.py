"""Whose photos, and from when: the filters that places are found again for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from mapmaker.errors import DataError, OptionError
from mapmaker.photos import Photos
from mapmaker.places.periods import describe_hours, describe_months, parse_date, parse_hours, parse_months
from mapmaker.places.residents import local_photos
from mapmaker.places.rhythm import hours_of, months_of

WHO = ("all", "locals", "visitors")
LOCAL_MONTHS = 3


@dataclass(frozen=True)
class Selection:
    """The photos that pass every filter that is set. A photo passes none that asks for something it lacks."""

    start: date | None = None
    end: date | None = None  # included
    months: Sequence[int] = ()  # 1 to 12
    hours: Sequence[int] = ()  # 0 to 23
    tag: str = ""
    who: str = "all"
    local_months: int = LOCAL_MONTHS  # a local photographs the city in at least this many different months

    def __post_init__(self) -> None:
        # Equal filters must be equal keys in a cache, however they were written.
        tidy = {
            "start": parse_date(str(self.start)[:10]) if self.start else None,
            "end": parse_date(str(self.end)[:10], last=True) if self.end else None,
            "months": _among(self.months, range(1, 13), "Months"),
            "hours": _among(self.hours, range(24), "Hours"),
            "tag": (self.tag or "").strip(),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if self.start and self.end and self.start > self.end:
            raise OptionError(f"The dates run backwards: {self.start} is after {self.end}.")
        if self.who not in WHO:
            raise OptionError(f"Choose all, locals or visitors, not {self.who!r}.")
        if self.local_months < 2:
            raise OptionError(f"A local needs at least 2 different months, not {self.local_months}.")

    @classmethod
    def parse(
        cls,
        *,
        start: str | None = None,
        end: str | None = None,
        months: str | None = None,
        hours: str | None = None,
        tag: str | None = None,
        who: str | None = None,
        local_months: str | int | None = None,
    ) -> "Selection":
        """From text as people type it: dates such as "2015" or "2015-06", "jun-aug" or "12,1", and "22-4"."""
        rule = str(LOCAL_MONTHS if local_months in (None, "") else local_months).strip()
        if not re.fullmatch(r"\d{1,4}", rule):
            raise OptionError(f"The months that make a local must be a whole number from 2 to 9999, not {rule!r}.")
        return cls(
            start=parse_date(start) if start else None,
            end=parse_date(end, last=True) if end else None,
            months=parse_months(months or ""),
            hours=parse_hours(hours or ""),
            tag=tag or "",
            who=(who or "all").strip().lower(),
            local_months=int(rule),
        )

    def __bool__(self) -> bool:
        """Whether any filter is set."""
        return bool(self.start or self.end or self.months or self.hours or self.tag or self.who != "all")

    def mask(self, photos: Photos, city_labels: Callable[[], np.ndarray]) -> np.ndarray:
        """Which photos pass. `city_labels` gives each photo's city or -1, and is called only to tell who is local."""
        keep = np.ones(len(photos), bool)
        if (self.start or self.end or self.months) and not photos.has("taken"):
            raise DataError("These photos have no dates, so they cannot be filtered by date or month.")
        if self.start:
            keep &= photos.taken >= np.datetime64(self.start)
        if self.end:
            keep &= photos.taken < np.datetime64(self.end) + 1
        if self.months:
            keep &= np.isin(months_of(photos), self.months, kind="table")
        if self.hours:
            if not photos.timed.any():
                raise DataError("These photos have no times of day, so they cannot be filtered by hour.")
            keep &= np.isin(hours_of(photos), self.hours, kind="table")
        if self.tag:
            from mapmaker.places.naming import find_tag

            if not photos.has("tags"):
                raise DataError("These photos have no tags to filter by.")
            keep &= find_tag(photos, self.tag)
        if self.who != "all":
            # Judged on all the photos: a local is still a local in a map of one July.
            local, visitor = local_photos(photos, city_labels, self.local_months)
            keep &= local if self.who == "locals" else visitor
        return keep

    def describe(self) -> str:
        """A phrase such as "photos by visitors, in June to August, from 2015-01-01"."""
        parts = [
            self.who != "all" and f"by {self.who}",
            self.tag and f"tagged “{self.tag}”",
            self.months and f"in {describe_months(self.months)}",
            self.hours and f"at {describe_hours(self.hours)}",
            " ".join(f"{word} {day}" for word, day in (("from", self.start), ("up to", self.end)) if day),
        ]
        return "photos " + ", ".join(str(part) for part in parts if part) if self else "all photos"

    def rule(self) -> str:
        return f"A local photographs a city in at least {self.local_months} different months; anyone else is a visitor."


def _among(values: Sequence[int] | None, allowed: range, what: str) -> tuple[int, ...]:
    chosen = set(() if values is None else values)
    if strangers := chosen.difference(allowed):
        raise OptionError(f"{what} run from {allowed[0]} to {allowed[-1]}, so {strangers.pop()!r} is not one.")
    return tuple(sorted(map(int, chosen)))
