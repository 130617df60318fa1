from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from mapmaker.errors import SourceError
from mapmaker.sources import read
from mapmaker.sources.tables.times import local_times
from support.tables import as_text, saved


@pytest.fixture
def table(tmp_path):
    """Reads a CSV of these columns, at Dresden unless they hold a position."""

    def read_columns(choices=None, **columns):
        size = len(next(iter(columns.values())))
        if not {"lat", "location", "geom"} & columns.keys():
            columns |= {"lat": [51.05] * size, "lon": [13.74] * size}
        return read(saved(tmp_path, as_text([columns, *zip(*columns.values(), strict=True)])), columns=choices)

    return read_columns


@pytest.mark.parametrize(
    "written",
    [
        *("-33.51", "−33,51", "33.51S", "S 33.51", "33.51° S", "-33.51 S", "33°30'36\"S", "33° 30′ 36″ S", "-33 30 36"),
        *("33:30:36 S", "33°30,6'S", "33,30.6S", "33,30,36S", "33 deg 30' 36.00\" S", "(33.51)", "-3.351E1"),
    ],
)
def test_spellings_of_a_latitude(table, written):
    assert table(lat=[written, "1.5"], lon=[20, 20]).lat == pytest.approx([-33.51, 1.5])


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *(("location", text) for text in ("51.05, -13.5", "(51.05 -13.5)", "51,05; -13,5", "51°3'N 13°30'W")),
        ("geom", "POINT (-13.5 51.05)"),
        ("geom", "0101000000" + np.array([-13.5, 51.05], "<f8").tobytes().hex()),
    ],
)
def test_a_position_in_one_cell(table, name, written):
    photos = table(**{name: [written]})
    assert (photos.lat[0], photos.lon[0]) == pytest.approx((51.05, -13.5))


def test_a_bare_pair_is_not_guessed():
    frame = pd.DataFrame({"location": [[41.9, 12.5]]})
    with pytest.raises(SourceError, match="order=lat-lon"):
        read(frame)
    assert read(frame, columns={"order": "lon-lat"}).lat.tolist() == [12.5]


def test_placeholders_and_impossible_positions_are_counted_and_greenwich_is_kept(table):
    photos = table(lat=[0, -1, 213, "?", 51.48, 0, 50], lon=[0, -1, 10, 10, 0, 32.5, 10])
    assert photos.located.tolist() == [False] * 4 + [True] * 3
    assert photos.reports[0].emptied == {
        "positions of (0, 0) or (-1, -1)": 2,
        "positions out of range": 1,
        "unreadable or incomplete positions": 1,
    }


def test_longitudes_to_360(table):
    assert table(lat=[40, 41, 42], lon=[286, 287, 12]).lon.tolist() == [-74, -73, 12]


def test_projected_coordinates_are_named(table):
    with pytest.raises(SourceError, match="projected"):
        table(lat=[5656000.5, 5656100], lon=[411000, 411100])


def test_swapped_coordinates_are_named(table):
    with pytest.raises(SourceError, match=r"swapped.*lat=lon --column lon=lat"):
        table(lat=[139.7, 139.8, 13.7], lon=[35.6, 35.7, 51])


def test_swapped_coordinates_in_range_are_named_and_can_be_insisted_on(table):
    north, east = np.random.default_rng(0).normal([[51.05], [13.74]], 0.03, (2, 100))
    with pytest.raises(SourceError, match=r"swapped.*at sea"):
        table(lat=east, lon=north)
    assert table({"lat": "lon", "lon": "lat"}, lat=east, lon=north).lat == pytest.approx(north)
    assert table({"lat": "lat"}, lat=east, lon=north).lat == pytest.approx(east)


@pytest.mark.parametrize(
    "written",
    [
        *("2019-05-31T14:05:00", "2019-05-31 14:05:00.0", "2019:05:31 14:05:00", "2019/5/31 14:05", "31.05.2019 14:05"),
        *("31/05/19 14:05", "5/31/2019 2:05 PM", "May 31, 2019 2:05:00 PM", "31-May-2019 14:05", "31. Mai 2019, 14:05"),
        *("Friday, May 31st, 2019 at 2:05\u202fpm", "20190531_140500", "20190531140500", "43616.586805556"),
        # In UTC or another zone: Dresden was two hours ahead.
        *(
            "1559304300",
            "1559304300000",
            "2019-05-31T12:05:00Z",
            "2019-05-31 08:05:00-04:00",
            "2019-05-31 12:05:00 UTC",
        ),
        *("Fri May 31 12:05:00 +0000 2019", "Fri, 31 May 2019 12:05:00 GMT"),
    ],
)
def test_spellings_of_a_time(table, written):
    photos = table(taken=[written, ""])
    assert photos.texts("taken") == [datetime(2019, 5, 31, 14, 5), None]
    assert photos.timed.tolist() == [True, False]


@pytest.mark.parametrize(
    "written", ["2019-05-31", "31 May 2019", "20190531", "43616", "2019:05:31", "2019-05-31 00:00"]
)
def test_a_date_without_a_time_is_marked(table, written):
    photos = table(taken=[written, written])
    assert photos.texts("taken")[0] == datetime(2019, 5, 31)
    assert not photos.timed.any()


def test_midnight_and_noon_on_a_twelve_hour_clock(table):
    assert [t.hour for t in table(taken=["5/31/2019 12:05 AM", "5/31/2019 12:05 PM"]).texts("taken")] == [0, 12]


def test_date_and_time_in_two_columns(table):
    photos = table(Date=["31.05.2019", "01.06.2019"], Time=["14:05", ""])
    assert photos.texts("taken") == [datetime(2019, 5, 31, 14, 5), datetime(2019, 6, 1)]
    assert photos.timed.tolist() == [True, False]


def test_impossible_dates_become_unknown(table):
    bad = ["0000-00-00 00:00:00", "2019-02-30", "2019-05-31 25:00", "1700-01-01", "2999-01-01", "0", "soon", "2019"]
    photos = table(taken=[*bad, "1905-06-07"])
    assert photos.texts("taken") == [None] * len(bad) + [datetime(1905, 6, 7)]
    assert photos.reports[0].emptied == {"impossible or unreadable dates": len(bad)}


def test_the_order_of_day_and_month_is_proved_or_asked(table):
    assert table(taken=["01/02/2020"] * 6000 + ["02/13/2020"]).texts("taken")[0] == datetime(2020, 1, 2)
    assert table(taken=["01/02/2020", "13/02/2020"]).texts("taken")[0] == datetime(2020, 2, 1)
    with pytest.raises(SourceError, match=r"01/02/2020.*dates=day-first"):
        table(taken=["01/02/2020"])
    with pytest.raises(SourceError, match="mixes"):
        table(taken=["13/02/2020", "02/13/2020"])
    assert table({"dates": "month-first"}, taken=["01/02/2020"]).texts("taken") == [datetime(2020, 1, 2)]


def test_local_times_agree_with_zoneinfo_across_changes_of_the_clocks():
    places = {"Europe/Berlin": (51.05, 13.74), "America/New_York": (40.7, -74), "Asia/Kathmandu": (27.7, 85.3)}
    rng = np.random.default_rng(0)
    seconds = np.r_[rng.integers(0, 1_700_000_000, 300), 1553994000 + np.arange(-3, 3).repeat(20)]
    zones = rng.choice(list(places), len(seconds))
    lat, lon = np.array([places[zone] for zone in zones]).T
    expected = [
        datetime.fromtimestamp(s, ZoneInfo(z)).replace(tzinfo=None) for s, z in zip(seconds, zones, strict=True)
    ]
    lat[0], expected[0] = np.nan, datetime.fromtimestamp(seconds[0], UTC).replace(tzinfo=None)
    assert local_times(seconds.astype("datetime64[s]"), lat, lon).tolist() == expected


@pytest.mark.parametrize(
    "written",
    [
        *("old town,elbe", "old town; elbe;", "old town|elbe", '"old town" elbe', "['old town', 'elbe']"),
        *('["old town","\\u0065lbe"]', "['old town' 'elbe']", '{"old town",elbe}', 'c("old town", "elbe")'),
        "#old town, #elbe",
    ],
)
def test_spellings_of_tags(table, written):
    assert [tags or [] for tags in table(tags=[written, "", "NA", "[]"]).texts("tags")] == [
        ["old town", "elbe"],
        [],
        [],
        [],
    ]


def test_spaces_separate_tags_only_where_nothing_else_does(table):
    assert table(tags=["a b  c", "d"]).texts("tags") == [["a", "b", "c"], ["d"]]
    assert table(tags=["new york", "a;b, c", "d;e"]).texts("tags") == [["new york"], ["a", "b, c"], ["d", "e"]]
    assert table({"tag-separator": "comma"}, tags=["new york"]).texts("tags") == [["new york"]]


def test_counts_have_thousands_and_ratings_have_decimals(table):
    photos = table(views=["1.234", "1,234,567", "12.0"], rating=["4,5", "3", "9"])
    assert photos.texts("views") == [1234, 1234567, 12]
    assert photos.texts("rating") == [4.5, 3, None]


def test_ids_that_a_spreadsheet_rounded_merge_nothing(table):
    photos = table(id=["1.58E+10", "1.58E+10", "007"])
    assert photos.texts("id") == ["row 1", "row 2", "007"]


def test_the_apostrophe_that_guards_a_formula_is_not_part_of_the_text(table):
    assert table(title=["'=1+1", "'@home", "'Tis the season"]).texts("title") == ["=1+1", "@home", "'Tis the season"]


def test_ids_that_pandas_wrote_as_decimals_are_whole_again(table):
    assert table(id=["17.0", "v1.0"]).texts("id") == ["17", "v1.0"]


@pytest.mark.parametrize("missing", ["NA", "NULL", "-"])
def test_a_word_for_missing_is_no_tag(table, missing):
    assert [tags or [] for tags in table(tags=["a;b", missing, "c"]).texts("tags")] == [["a", "b"], [], ["c"]]
