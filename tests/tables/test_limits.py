import gzip
import io
import random
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mapmaker import memory
from mapmaker.errors import DataError, MapmakerError, SourceError
from mapmaker.sources import read
from mapmaker.sources.tables import limits, reading, streams
from support.tables import EXPECTED, as_text, saved


@pytest.mark.parametrize(
    "text", ["[" * 100_000, '{"a":' * 65 + "1" + "}" * 65, '{"lat":1,"lon":2}\n{"a":' + "[" * 9000 + "]" * 9000 + "}"]
)
def test_over_deep_json_is_refused(tmp_path, text):
    with pytest.raises(SourceError, match="more than 64 levels"):
        read(saved(tmp_path, text, "t.json"))


def test_brackets_in_text_are_no_nesting(tmp_path):
    assert len(read(saved(tmp_path, '[{"lat": 1, "lon": 2, "title": "\\"' + "[" * 200 + '"}]'))) == 1


def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 1 << 20)
    path = saved(tmp_path, gzip.compress(b"lat,lon\n") + gzip.compress(b"5,5\n" * (1 << 20)) * 500)
    with pytest.raises(SourceError, match="over 100 times its size"):
        read(path)


def test_a_workbook_bomb_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * (4 << 20))
    with pytest.raises(SourceError, match="over 100 times its size"):
        read(tmp_path / "t.xlsx")


def test_a_cell_in_a_sheets_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["lat", "lon"])
    book.active["XFD1000"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(SourceError, match="5,000 columns"):
        read(tmp_path / "t.xlsx")


def test_an_endless_row_is_refused(tmp_path):
    with pytest.raises(SourceError, match="16 MiB"):
        read(saved(tmp_path, b"lat,lon\n1,2\n" + b"x" * (30 << 20)))


@pytest.fixture
def one_mebibyte(monkeypatch):
    monkeypatch.setattr(memory, "SMALL_BYTES", 0)
    monkeypatch.setattr(memory, "available_bytes", lambda: 1 << 20)


def test_a_table_that_cannot_fit_is_refused_after_its_first_rows(tmp_path, monkeypatch, one_mebibyte):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 4096)
    cleaned, clean_chunk = [], reading.clean_chunk
    monkeypatch.setattr(reading, "clean_chunk", lambda *given: cleaned.append(1) or clean_chunk(*given))
    monkeypatch.setenv("MAPMAKER_THREADS", "1")
    with pytest.raises(DataError, match="GiB of memory"):
        read(saved(tmp_path, "lat,lon\n" + "50.1,20.1\n" * 100_000))
    assert len(cleaned) < 4


def test_parquet_text_that_would_expand_past_memory_is_refused(tmp_path, one_mebibyte):
    titles = pa.DictionaryArray.from_arrays([0] * 1000, ["x" * 3000])
    pq.write_table(pa.table({"lat": [50] * 1000, "lon": [20] * 1000, "title": titles}), tmp_path / "t.parquet")
    with pytest.raises(DataError, match="GiB of memory"):
        read(tmp_path / "t.parquet")


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "it is empty"),
        (b"lat,lon\n", "no rows"),
        (b"[]", "no rows"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (b"\xd0\xcf\x11\xe0rest", "old or password-protected Excel"),
        (b"PAR1 and no more", "damaged"),
        (gzip.compress(as_text().encode())[:-20], "damaged"),
    ],
)
def test_a_file_that_is_no_table_gets_one_sentence(tmp_path, content, sentence):
    with pytest.raises(SourceError, match=sentence) as raised:
        read(saved(tmp_path, content))
    assert "photos.csv" in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("kind", ["csv", "json", "parquet", "excel"])
def test_damaged_files_never_give_a_traceback(tmp_path, kind):
    stream, rng = io.BytesIO(), random.Random(0)
    getattr(pd.DataFrame(EXPECTED).astype({"taken": str}), f"to_{kind}")(stream)
    refused = 0
    for _ in range(60):
        data = bytearray(stream.getvalue())
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.choice([*b'",[{\n\0', rng.randrange(256)])
        try:
            read(saved(tmp_path, bytes(data))).to_frame()
        except MapmakerError:
            refused += 1
    assert refused
