from collections import defaultdict
from datetime import date, datetime, timedelta

import numpy as np
import pytest

from mapmaker.errors import DataError, OptionError
from mapmaker.photos import Photos
from mapmaker.places.rhythm import rhythm
from mapmaker.places.selection import Selection


def random_rows(seed, size=600):
    """Photos on both sides of 1970, some without a photographer, a city, a date or a time of day."""
    rng = np.random.default_rng(seed)
    return [
        {
            "photographer": f"p{rng.integers(50)}" if rng.random() < 0.9 else None,
            "taken": datetime(1969, 3, 1) + timedelta(days=9 * int(rng.integers(70)), hours=rng.uniform(0, 24))
            if rng.random() < 0.9
            else None,
            "date_only": bool(rng.random() < 0.2),
            "tags": [tag for tag in ("Sacré-Cœur", "sunset") if rng.random() < 0.6],
            "city": int(rng.integers(-1, 3)),
        }
        for _ in range(size)
    ]


def photos_of(rows):
    return Photos({name: [row[name] for row in rows] for name in rows[0]})


def mask(rows, **filters):
    return Selection.parse(**filters).mask(photos_of(rows), lambda: np.array([row["city"] for row in rows])).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_filters_agree_with_a_plain_loop(seed):
    rows = random_rows(seed)
    cases = [
        ({"start": "1969-06", "end": "1970"}, lambda t, row: date(1969, 6, 1) <= t.date() <= date(1970, 12, 31)),
        ({"months": "nov-feb"}, lambda t, row: t.month in (11, 12, 1, 2)),
        ({"hours": "22-4"}, lambda t, row: not row["date_only"] and (t.hour >= 22 or t.hour < 4)),
        ({"tag": "SUNSET ", "months": "1-6"}, lambda t, row: "sunset" in row["tags"] and t.month <= 6),
    ]
    for filters, passes in cases:
        assert mask(rows, **filters) == [bool(row["taken"] and passes(row["taken"], row)) for row in rows]


@pytest.mark.parametrize(("seed", "rule"), [(0, 2), (1, 3), (2, 5)])
def test_locals_agree_with_a_plain_loop(seed, rule):
    rows = random_rows(seed)
    months = defaultdict(set)
    for row in rows:
        if row["photographer"] and row["taken"] and row["city"] >= 0:
            months[row["photographer"], row["city"]].add((row["taken"].year, row["taken"].month))
    seen = [len(months[row["photographer"], row["city"]]) for row in rows]
    assert mask(rows, who="locals", local_months=rule) == [count >= rule for count in seen]
    assert mask(rows, who="visitors", local_months=rule) == [0 < count < rule for count in seen]
    in_july = [bool(row["taken"]) and row["taken"].month == 7 for row in rows]
    assert mask(rows, who="locals", local_months=rule, months="jul") == list((np.array(seen) >= rule) & in_july)


def test_the_last_day_is_included_whole():
    rows = [{"taken": datetime(2016, 2, 29, 23, 59, 59)}, {"taken": datetime(2016, 3, 1)}]
    assert mask(rows, end="2016-02") == mask(rows, end="2016-02-29") == [True, False]


@pytest.mark.parametrize(
    ("row", "filters", "sentence"),
    [
        ({"id": "1"}, {"start": "2015"}, "no dates"),
        ({"id": "1"}, {"tag": "x"}, "no tags"),
        ({"taken": datetime(2015, 1, 1), "date_only": True}, {"hours": "0"}, "no times of day"),
        ({"taken": datetime(2015, 1, 1)}, {"who": "locals"}, "no photographers"),
        ({"photographer": "a"}, {"who": "visitors"}, "no dates"),
        ({"photographer": "a", "taken": datetime(2015, 1, 1)}, {"who": "visitors"}, "only 1 month, too short"),
    ],
)
def test_a_collection_that_cannot_be_filtered_says_why(row, filters, sentence):
    with pytest.raises(DataError, match=sentence):
        mask([row], **filters)


@pytest.mark.parametrize(
    ("filters", "description"),
    [
        ({}, "all photos"),
        ({"months": "12,1"}, "photos in December to January"),
        ({"months": "June to Aug, 03, Sept"}, "photos in March and June to September"),
        ({"hours": "22-4"}, "photos at 22:00–04:00"),
        ({"hours": "10-2am"}, "photos at 22:00–02:00"),
        ({"hours": "1-5pm"}, "photos at 13:00–17:00"),
        ({"hours": "9-5pm"}, "photos at 09:00–17:00"),
        ({"hours": "12am, 18:00–20:00"}, "photos at 00:00–01:00 and 18:00–20:00"),
        ({"hours": "0-24"}, "photos at 00:00–24:00"),
        ({"start": "2015", "end": "2015/6", "who": "Locals"}, "photos by locals, from 2015-01-01 up to 2015-06-30"),
    ],
)
def test_text_is_read_as_people_mean_it(filters, description):
    assert Selection.parse(**filters).describe() == description


@pytest.mark.parametrize(
    "filters",
    [
        {"start": "03/04/2015"},
        {"end": "2015-02-30"},
        {"start": "0000"},
        {"start": "2016", "end": "2015"},
        {"months": "13"},
        {"months": "ju"},
        {"months": "jun-"},
        {"hours": "25"},
        {"hours": "9:30"},
        {"hours": "13pm"},
        {"who": "aliens"},
        {"local_months": "1"},
        {"local_months": "many"},
    ],
)
def test_unusable_text_is_refused(filters):
    with pytest.raises(OptionError):
        Selection.parse(**filters)


def test_equal_filters_are_one_key():
    assert {Selection(start=date(2015, 1, 1), months=[8, 6, 7]), Selection.parse(start="2015", months="jun-aug")} == {
        Selection(start=datetime(2015, 1, 1, 12), months=range(6, 9))
    }
    assert not Selection(local_months=5)


@pytest.mark.parametrize("seed", range(3))
def test_the_year_and_the_day_count_visits(seed):
    rows = random_rows(seed)
    dated = [(row["photographer"], row["taken"], row["date_only"]) for row in rows if row["taken"]]
    days = {(who, when.date()) for who, when, _ in dated}
    hours = {(who, when.date(), when.hour) for who, when, date_only in dated if not date_only}
    year, day = rhythm(photos_of(rows * 2))
    assert year.tolist() == [sum(when.month == month for _, when in days) for month in range(1, 13)]
    assert day.tolist() == [sum(hour == wanted for *_, hour in hours) for wanted in range(24)]


def test_undated_photos_have_no_rhythm():
    assert not np.concatenate(rhythm(Photos({"id": ["1"]}))).any()
