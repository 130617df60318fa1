import bz2
import csv
import gzip
import lzma
import random

import pyarrow as pa
import pytest

from mapmaker.errors import SourceError
from mapmaker.sources import read
from mapmaker.sources.tables import streams
from support.tables import EXPECTED, HEADER, ROWS, as_text, records, saved

CLEAN = as_text()
DECIMAL_COMMAS = [[*row[:2], row[2].replace(".", ","), row[3].replace(".", ","), *row[4:]] for row in ROWS]
FORMS = {
    "tabs": as_text(delimiter="\t"),
    "bars": as_text(delimiter="|"),
    "spaces": as_text(delimiter=" ", quoting=csv.QUOTE_ALL),
    "semicolons and decimal commas": as_text([HEADER, *DECIMAL_COMMAS], delimiter=";"),
    "quoted decimal commas": as_text([HEADER, *DECIMAL_COMMAS]),
    "space after the comma": as_text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "semicolons under a name with a comma": as_text([[*row, "Name, first"] for row in (HEADER, *ROWS)], delimiter=";"),
    "a remark in a name": CLEAN.replace("tags", "tags (a;b)"),
    "r's row numbers": as_text(
        [HEADER, *([at, *row[:-1], row[-1] or "NA"] for at, row in enumerate(ROWS, 1))],
        delimiter=" ",
        quoting=csv.QUOTE_ALL,
    ),
    "windows": as_text(lineterminator="\r\n"),
    "old mac": as_text(lineterminator="\r"),
    "doubled carriage returns": as_text(lineterminator="\r\r\n"),
    "no last line break": CLEAN.rstrip(),
    "excel's separator line": "sep=;\n" + as_text(delimiter=";"),
    "title": "Photos of 2019, exported by Ana\n\nSource:,Flickr,,,,,\n" + CLEAN,
    "comments": "# made on 2020-01-01; 3 rows\n" + CLEAN + "# end\n",
    "blank rows": CLEAN.replace("\na2", "\n\n,,,,,,\na2") + ",,,,,,\n\n",
    "units": CLEAN.replace("\na1", "\n,,deg,deg,,,\na1"),
    "total": CLEAN + "Total,,57.8843,90.9123,,,\n",
    "two files joined": CLEAN.replace("\na2", "\n" + ",".join(HEADER) + "\na2"),
    "short last row": CLEAN.rstrip(",\n"),
    "empty columns": as_text([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "pandas index": as_text([[at - 1 if at else "", *row] for at, row in enumerate((HEADER, *ROWS))]),
    "other names": as_text(
        [["Photo ID", "User", "Latitude (°N)", " LNG ", "Date Taken", "Caption", "Keywords"], *ROWS]
    ),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": as_text(delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_reads_like_the_clean_one(tmp_path, form):
    assert records(read(saved(tmp_path, FORMS[form]))) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1250", "Płyta kominkowa w Poznaniu, Łódź"),
        ("cp1251", "Красная площадь зимой"),
        ("cp932", "東京タワーの夜景"),
    ],
)
def test_national_encodings(tmp_path, encoding, title):
    path = saved(tmp_path, as_text([["lat", "lon", "title"], [50, 20, title]]).encode(encoding))
    assert read(path).texts("title") == [title]


def test_the_first_accent_may_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1024)
    text = "lat,lon,title\n" + "50,20,plain\n" * 500 + "50,20,Café près de la Brücke\n"
    assert read(saved(tmp_path, text.encode("cp1252"))).texts("title")[-1] == "Café près de la Brücke"


@pytest.mark.parametrize("seed", range(6))
def test_blocks_are_never_cut_inside_a_value(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 300)
    rng = random.Random(seed)
    titles = [
        "x" + "".join(rng.choices(['"', "\n", ",", "é", "a", '""', ',"'], k=rng.randrange(8))) + "x" for _ in range(99)
    ]
    rows = [[title, 50, number] for number, title in enumerate(titles)]
    text = as_text([["title", "lat", "lon"], *rows], quoting=csv.QUOTE_ALL if seed % 2 else csv.QUOTE_MINIMAL)
    photos = read(saved(tmp_path, text))
    assert photos.texts("title") == titles
    assert photos.texts("id") == [str(number) for number in range(1, 100)]


def test_stray_quotes_in_an_unquoted_file_swallow_no_rows(tmp_path):
    titles = ['"Open', "plain", 'a 5" lens', '"Again']
    text = "lat\ttitle\tlon\n" + "".join(f"50\t{title}\t20\n" for title in titles)
    assert read(saved(tmp_path, text)).texts("title") == titles


def test_a_quote_that_never_closes_is_named(tmp_path):
    with pytest.raises(SourceError, match="never closed in the row that starts '51,20"):
        read(saved(tmp_path, 'lat,lon,title\n50,20,"a, b"\n51,20,"open, x\n52,20,lost\n'))


def test_a_row_with_too_many_values_is_counted_not_shifted(tmp_path):
    photos = read(saved(tmp_path, "title,lat,lon\nok,50,20\nflat 3,4,51,21\n"))
    assert photos.lat.tolist() == [50]
    assert photos.reports[0].skipped == {"rows with more values than the header": 1}


def test_a_table_without_a_header_needs_its_columns_named(tmp_path):
    path = saved(tmp_path, "51.05,13.73\n51.06,13.74\n")
    with pytest.raises(SourceError, match="'column 1', 'column 2'"):
        read(path)
    assert read(path, columns={"lat": "column 1", "lon": "column 2"}).lat.tolist() == [51.05, 51.06]


def test_a_single_column_of_images(tmp_path):
    photos = read(saved(tmp_path, "File name\nmy photo, 1.jpg\nb.jpg\n"))
    assert photos.texts("image") == [str(tmp_path / "my photo, 1.jpg"), str(tmp_path / "b.jpg")]


def test_exiftool(tmp_path):
    header = "SourceFile,GPSLatitude,GPSLatitudeRef,GPSLongitude,GPSLongitudeRef,"
    header += "DateTimeOriginal,CreateDate,Keywords,Subject"
    rows = [
        [
            "./a.jpg",
            "33 deg 51' 24.48\" S",
            "South",
            "70 deg 30' 0.00\"",
            "West",
            "2019:05:31 14:05:09+02:00",
            "",
            "a b, c",
            "",
        ],
        ["sub/b.jpg", "-", "-", "-", "-", "-", "2003:12:14 12:01:44", "-", "Places|Rome"],
    ]
    photos = read(saved(tmp_path, as_text([header.split(","), *rows])))
    assert (photos.lat[0], photos.lon[0]) == pytest.approx((-33.8568, -70.5))
    assert photos.taken.astype(str).tolist() == ["2019-05-31T14:05:09", "2003-12-14T12:01:44"]
    assert photos.texts("tags") == [["a b", "c"], ["Places", "Rome"]]
    assert photos.texts("image") == [str(tmp_path / "a.jpg"), str(tmp_path / "sub" / "b.jpg")]
    assert photos.reports[0].format == "ExifTool"


def test_exiftool_with_groups_takes_each_files_position_from_the_group_that_has_it(tmp_path):
    header = "SourceFile,File:MIMEType,EXIF:GPSLatitude,EXIF:GPSLatitudeRef,EXIF:GPSLongitude,XMP:GPSLatitude"
    rows = "a.jpg,image/jpeg,33.5,S,20,,\nb.jpg,image/jpeg,,,,-10,30\nb.xmp,application/rdf+xml,,,,-10,30\n"
    photos = read(saved(tmp_path, f"{header},XMP:GPSLongitude\n{rows}"))
    assert (photos.lat.tolist(), photos.lon.tolist()) == ([-33.5, -10], [20, 30])
    assert photos.reports[0].skipped == {"files of another kind than photos": 1}


def test_commas_in_text_do_not_outvote_tabs(tmp_path):
    path = saved(tmp_path, "51.05\t13.73\ta,b,c,d\n51.06\t13.74\te,f,g,h\n")
    photos = read(path, columns={"lat": "column 1", "lon": "column 2", "tags": "column 3"})
    assert photos.texts("tags") == [list("abcd"), list("efgh")]
