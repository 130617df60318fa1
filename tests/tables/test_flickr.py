import bz2
import json
import random
from datetime import datetime
from urllib.parse import unquote_plus

import pyarrow as pa
import pytest

from mapmaker.sources import read
from mapmaker.sources.tables.flickr import form_decoded
from support.tables import as_text, records, saved, yfcc_row, yfcc_text

FIRST = {
    "id": "6985418900",
    "photographer": "39089490@N00",
    "lat": 41.9058,
    "lon": 12.4823,
    "taken": datetime(2012, 2, 16, 9, 56, 37),
    "title": "Café di Spagna, 1+1",
    "tags": ["piazza di spagna", "rome, italy"],
    "image": "http://farm8.staticflickr.com/7205/6985418900_df7747990d.jpg",
    "page": "http://www.flickr.com/photos/39089490@N00/6985418900/",
    "author": "nino 63",
    "licence": "Attribution License",
    "accuracy": 16,
    "service": "flickr",
}
RECORD = {"id": "15795807041", "owner": "10000063@N00", "secret": "04c2", "server": "7502", "ownername": "Ana"}
RECORD |= {"latitude": 38.85, "longitude": "-77.11", "accuracy": "15", "license": "4", "views": "12"}
RECORD |= {"datetaken": "2014-11-14 14:33:52", "datetakenunknown": "0", "tags": "bridge uploaded:by=instagram brick"}


@pytest.mark.parametrize("fields", [23, 25])
def test_both_yfcc_layouts(tmp_path, fields):
    rows = [yfcc_row(0, fields), yfcc_row(1, fields, video="1"), yfcc_row(2, fields, lon="-1.0", lat="-1.0")]
    photos = read(saved(tmp_path, yfcc_text(rows), "yfcc100m_dataset-0"))
    assert records(photos, FIRST)[0] == FIRST
    assert photos.located.tolist() == [True, False]
    assert photos.reports[0].skipped == {"videos": 1}


def test_yfcc_under_an_invented_header(tmp_path):
    row = yfcc_row(0)
    row[1] += ".jpg"
    header = ["id", "name", *(f"field{number}" for number in range(23))]
    assert records(read(saved(tmp_path, as_text([header, row]))), FIRST) == [FIRST]


def test_a_few_columns_cut_from_yfcc_are_still_decoded(tmp_path):
    rows = [[41.9, 12.5, title] for title in ("Caf%C3%A9", "Via+Roma", "Old+town", "IMG_1")]
    assert read(saved(tmp_path, as_text([["lat", "lon", "title"], *rows]))).texts("title")[:2] == ["Café", "Via Roma"]
    rows[3][2] = "100%25 real"
    assert read(saved(tmp_path, as_text([["lat", "lon", "title"], *rows]))).texts("title")[1] == "Via+Roma"


@pytest.mark.parametrize("pattern", ["", "*.bz2"])
def test_compressed_shards_are_one_source(tmp_path, pattern):
    for shard in range(3):
        rows = [yfcc_row(number) for number in range(4 * shard, 4 * shard + 5)]
        saved(tmp_path, bz2.compress(yfcc_text(rows).encode()), f"yfcc100m_dataset-{shard}.bz2")
    saved(tmp_path, "The shards of our study.", "README.txt")
    photos = read(tmp_path / pattern)
    (report,) = photos.reports
    assert photos.texts("id") == [str(6985418900 + number) for number in range(13)]
    assert (report.format, report.photos, report.skipped["repeated ids"]) == ("3 files, YFCC100M", 13, 2)
    assert len(photos.column("photographer").dictionary) == 3


def test_form_decoding_agrees_with_the_standard_library():
    rng = random.Random(0)
    pieces = ["%", "%2", "%2B", "%c3%A9", "%C3", "+", "a", "4", "é", "%zz"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(6))) for _ in range(2000)]
    decoded = form_decoded(pa.array([None, *texts, None], pa.large_string())[1:]).to_pylist()
    assert decoded == [*(unquote_plus(text).strip() or None for text in texts), None]


def test_api_records(tmp_path):
    others = [
        RECORD | {"id": 15795807041},
        RECORD | {"id": "15795807042", "datetakenunknown": 1, "latitude": 0, "longitude": 0, "accuracy": 0},
        RECORD | {"id": "15795807043", "media": "video"},
    ]
    photos = read(saved(tmp_path, "\n".join(map(json.dumps, [RECORD, *others])), "search.jsonl"))
    first, second = records(photos, ["lon", "taken", "tags", "licence", "author", "accuracy", "page", "image"])
    assert first == {
        "lon": -77.11,
        "taken": datetime(2014, 11, 14, 14, 33, 52),
        "tags": ["bridge", "brick"],
        "licence": "CC BY 2.0",
        "author": "Ana",
        "accuracy": 15,
        "page": "https://www.flickr.com/photos/10000063@N00/15795807041/",
        "image": "https://live.staticflickr.com/7502/15795807041_04c2.jpg",
    }
    assert (second["lon"], second["taken"], second["accuracy"]) == (None, None, None)
    assert photos.reports[0].skipped == {"videos": 1, "repeated ids": 1}
