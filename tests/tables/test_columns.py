from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mapmaker.errors import OptionError, SourceError
from mapmaker.sources import read
from support.tables import EXPECTED, records, saved

HERE = {"lat": 51.05, "lon": 13.74}


def roles(**columns):
    return read(pd.DataFrame(columns | HERE)).reports[0].columns


def test_a_column_named_for_the_user_may_hold_the_photo():
    ids = [50212774900 + number for number in range(30)]
    urls = [f"https://live.staticflickr.com/65535/{photo}_d7c76d8d5d_b.jpg" for photo in ids]
    found = roles(userid=ids, owner=["1@N00", "2@N00"] * 15, url_l=urls)
    assert (found["id"], found["photographer"], found["image"]) == ("userid", "owner", "url_l")


def test_other_things_ids_and_upload_dates_are_not_the_photos():
    found = roles(origin_id=[2, 2], guid=["a", "b"], user_guid="u", loc_id=["x", "y"], uploaded="2020-01-01")
    assert found == {"id": "guid", "lat": "lat", "lon": "lon", "photographer": "user_guid"}


def test_columns_in_another_language_are_found_by_their_content():
    found = roles(data=["2012-05-04 12:12:10"], zdjecie="a.JPG", konto="12345@N00")
    assert (found["taken"], found["image"], found["photographer"]) == ("data", "zdjecie", "konto")


def test_vague_names_go_by_content():
    assert roles(name=["a.jpg"], url="https://example.org/a").items() >= {("image", "name"), ("page", "url")}
    assert roles(name=["Bridge"], url="https://example.org/a.png").items() >= {("title", "name"), ("image", "url")}
    assert "accuracy" not in roles(accuracy=[4.7, 65.0, 10.0])


def test_choices_override_and_can_leave_a_column_out(tmp_path):
    path = saved(tmp_path, "Survey\nP,Q,Who,title\n51.05,13.74,ana,x\n")
    photos = read(path, columns={"lat": "p", "lon": "Q", "photographer": "Who", "title": ""})
    assert records(photos, ["lat", "photographer", "title"]) == [{"lat": 51.05, "photographer": "ana", "title": None}]
    assert photos.reports[0].available == ["P", "Q", "Who", "title"]


@pytest.mark.parametrize(
    ("text", "columns", "error", "sentence"),
    [
        ("a,b\n1,2\n", {}, SourceError, "no position columns"),
        ("lat,b,tags\n1,2,x\n", {}, SourceError, "--column lon=NAME"),
        ("lat,lon\n1,2\n", {"title": "nope"}, SourceError, "no column 'nope'"),
        ("lat,lon\n1,2\n", {"colour": "lat"}, OptionError, "no column role 'colour'"),
        ("lat,lon\n1,2\n", {"dates": "iso"}, OptionError, "day-first or month-first"),
    ],
)
def test_what_cannot_be_understood_is_one_sentence(tmp_path, text, columns, error, sentence):
    with pytest.raises(error, match=sentence):
        read(saved(tmp_path, text), columns=columns)


def test_a_table_for_a_classifier_needs_no_position_and_keeps_its_tags_as_they_are(tmp_path):
    tags = [["New York", " x", "#y", "a,b", "NA"], [], None]
    pq.write_table(
        pa.table({"id": ["a", "b", "c"], "tags": tags, "landmark": [3.0, None, 4.0]}), tmp_path / "t.parquet"
    )
    assert records(read(tmp_path / "t.parquet"), ["id", "tags", "landmark"]) == [
        {"id": "a", "tags": tags[0], "landmark": "3"},
        {"id": "b", "tags": [], "landmark": None},
        {"id": "c", "tags": [], "landmark": "4"},
    ]
    assert read(saved(tmp_path, "id,tags\na,x;y\nb,\n")).texts("id") == ["a", "b"]


@pytest.mark.parametrize("group_rows", [1, 2, 100])
def test_parquet_and_frames(tmp_path, group_rows):
    frame = pd.DataFrame(EXPECTED).astype({"photographer": "category"}).set_index("id")
    frame.to_parquet(tmp_path / "t.parquet", row_group_size=group_rows)
    assert records(read(frame)) == records(read(tmp_path / "t.parquet")) == EXPECTED


def test_nested_parquet_with_zoned_times(tmp_path):
    noon = pd.Timestamp("2019-05-31 12:00", tz="UTC")
    row = {"geo": HERE, "owner": {"id": 7, "name": "Ana"}, "taken": noon, "tags": [{"raw": "Elbe", "id": 1}]}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "t.parquet")
    assert records(read(tmp_path / "t.parquet"), ["id", "lat", "photographer", "taken", "tags"]) == [
        {"id": "1", "lat": 51.05, "photographer": "7", "taken": datetime(2019, 5, 31, 14), "tags": ["Elbe"]}
    ]


def test_a_frame_of_mixed_objects():
    frame = pd.DataFrame({"lat": [51.05, "51,06", None], "lon": 13.74, "tags": [["a"], "b", float("nan")], 0: object()})
    photos = read(frame)
    assert photos.texts("lat") == [51.05, 51.06, None]
    assert [tags or [] for tags in photos.texts("tags")] == [["a"], ["b"], []]
