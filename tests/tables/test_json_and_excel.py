import json
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest

from mapmaker.errors import SourceError
from mapmaker.sources import read
from support.tables import EXPECTED, HEADER, records, saved

PLAIN = [row | {"taken": row["taken"].isoformat()} for row in EXPECTED]
NESTED = [
    {"id": row["id"], "owner": {"id": row["photographer"], "url": "https://example.org/"}}
    | {"geoData": {"latitude": str(row["lat"]), "longitude": row["lon"]}, "dates": {"taken": row["taken"]}}
    | {"title": {"_content": row["title"]}, "tags": {"tag": [{"id": 1, "raw": tag} for tag in row["tags"]]}}
    for row in PLAIN
]
FEATURES = [
    {"type": "Feature", "id": row["id"], "geometry": {"type": "Point", "coordinates": [row["lon"], row["lat"], 5]}}
    | {"properties": {key: row[key] for key in ("photographer", "taken", "title", "tags")}}
    for row in PLAIN
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


FORMS = {
    "array": json.dumps(PLAIN),
    "indented utf-16": json.dumps(PLAIN, indent=2, ensure_ascii=False).encode("utf-16"),
    "lines": lines(PLAIN),
    "nested lines": lines(NESTED),
    "documents in a row": "".join(json.dumps(row, indent=1) + "\n" for row in PLAIN),
    "envelope": json.dumps({"links": [{"a": 1}] * 9, "result": {"count": 3, "items": NESTED}}),
    "envelope with a centre": json.dumps({"lat": 1, "lon": 2, "tags": "query", "photos": PLAIN}),
    "pages": lines({"photos": {"photo": page}, "stat": "ok"} for page in (PLAIN[:2], PLAIN[2:], [])),
    "by id": json.dumps({row["id"]: {key: row[key] for key in HEADER[1:]} for row in PLAIN}),
    "by column": json.dumps({key: [row[key] for row in PLAIN] for key in HEADER}),
    "rows": json.dumps([HEADER, *([row[key] for key in HEADER] for row in PLAIN)]),
    "geojson": json.dumps({"type": "FeatureCollection", "features": FEATURES}),
    "geojson sequence": "".join("\x1e" + json.dumps(feature) + "\n" for feature in FEATURES),
} | {f"pandas {o}": pd.DataFrame(PLAIN).to_json(orient=o) for o in ("columns", "index", "split", "table")}


@pytest.mark.parametrize("form", FORMS)
def test_layouts_of_json(tmp_path, form):
    assert records(read(saved(tmp_path, FORMS[form], "photos.json"))) == EXPECTED


def test_one_record_with_lists_of_its_own(tmp_path):
    record = NESTED[0] | {"comments": [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]}
    assert records(read(saved(tmp_path, json.dumps(record)))) == EXPECTED[:1]


def test_features_that_are_no_points_have_no_position(tmp_path):
    shapes = [None, {"type": "LineString", "coordinates": [[1, 2], [3, 4]]}]
    features = [FEATURES[0], *({"type": "Feature", "geometry": shape, "properties": None} for shape in shapes)]
    photos = read(saved(tmp_path, json.dumps({"type": "FeatureCollection", "features": features})))
    assert photos.located.tolist() == [True, False, False]


def test_a_cut_line_is_counted_and_a_cut_document_is_refused(tmp_path):
    photos = read(saved(tmp_path, lines(PLAIN)[:-20]))
    assert (len(photos), photos.reports[0].skipped) == (2, {"lines that are not valid JSON": 1})
    with pytest.raises(SourceError, match=r"not valid JSON.*line 1"):
        read(saved(tmp_path, json.dumps(PLAIN)[:-20]))


def test_half_an_emoji(tmp_path):
    assert read(saved(tmp_path, '[{"lat": 50, "lon": 20, "title": "a\\ud83d"}]')).texts("title") == ["a?"]


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "photos.xlsx")
    return folder / "photos.xlsx"


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    rows = [[None, *(";".join(row[key]) if key == "tags" else row[key] for key in HEADER)] for row in EXPECTED]
    table = [["Our photos"], [], [None, *HEADER], rows[0], [], *rows[1:]]
    photos = read(workbook(tmp_path, Empty=[], About=[["Title", "Author"], ["Survey", "Ana"]], Photos=table))
    assert records(photos) == EXPECTED
    assert photos.reports[0].format == "Excel, sheet Photos"


def test_a_workbooks_cells_keep_their_meaning(tmp_path):
    rows = [[15795807041, "51,05", 13.74, date(2019, 5, 31)], [2.0, 51.06, "#N/A", datetime(2019, 6, 1, 12)]]
    photos = read(workbook(tmp_path, Sheet=[["id", "lat", "lon", "date"], *rows]))
    assert photos.texts("id") == ["15795807041", "2"]
    assert photos.texts("lat") == [51.05, None]
    assert photos.timed.tolist() == [False, True]
