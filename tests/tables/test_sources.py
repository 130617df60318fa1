import functools
import http.server
import random
import subprocess
import sys
import threading
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from PIL import Image

from mapmaker.errors import SourceError
from mapmaker.sources import read
from mapmaker.sources.areas import parse_area
from mapmaker.sources.tables import hashing, raw
from support.tables import EXPECTED, as_text, records, saved, yfcc_row, yfcc_text

IMAGES = "lat,lon,image,page\n" + "".join(
    f"50,20,{image},javascript:alert(1)\n"
    for image in ("a.jpg", "../b.jpg", "{secret}", "file://{secret}", "x.zip!/c.jpg", "https://example.org/d.jpg")
)


def test_rows_merge_by_id_never_by_image_or_position(tmp_path):
    photos = read(saved(tmp_path, "id,lat,lon,image\n1,50,20,a.jpg\n2,50,20,a.jpg\n1,51,21,b.jpg\n,50,20,a.jpg\n"))
    assert photos.texts("id") == ["1", "2", "row 4"]
    assert photos.reports[0].lines()[2] == "Skipped: 1 repeated id."


def test_two_sources_share_only_a_services_ids(tmp_path):
    first = saved(tmp_path, yfcc_text(map(yfcc_row, [0, 1])), "a.tsv")
    second = saved(tmp_path, yfcc_text(yfcc_row(number, 23) for number in (1, 2)), "b.tsv")
    own = saved(tmp_path, "id,lat,lon\n6985418900,41.9058,12.4823\n")
    photos = read(first, second, own, first)
    assert len(set(photos.texts("id"))) == len(photos) == 4
    assert [report.photos for report in photos.reports] == [2, 1, 1]
    assert photos.texts("source") == list(map(str, (first, first, second, own)))


def test_photos_read_before_merge_with_their_own_file_but_frames_never_merge(tmp_path):
    path, frame = saved(tmp_path, as_text()), pd.DataFrame(EXPECTED)
    assert records(read(read(path), path)) == EXPECTED
    assert len(read(read(frame), read(frame))) == 6


def test_shards_that_each_count_from_one_lose_nothing(tmp_path):
    saved(tmp_path, "id,lat,lon\n1,50,20\n2,50,21\n", "a.csv")
    saved(tmp_path, "id,lat,lon,tags\n1,40,20,x\n2,50,21,y\n", "b.csv")
    photos = read(tmp_path)
    assert photos.lat.tolist() == [50, 50, 40]
    assert len(set(photos.texts("id"))) == 3
    assert [tags or [] for tags in photos.texts("tags")] == [[], [], ["x"]]


def test_chunks_join_into_the_same_photos(monkeypatch):
    rng = random.Random(0)
    words = [None, "", " a", "a", "b", "é", "a long text " * 30]
    rows = [
        {"lat": 50, "lon": 20, "photographer": rng.choice(words), "title": rng.choice(words)}
        | {"tags": rng.sample(words, rng.randrange(3))}
        for _ in range(100)
    ]
    monkeypatch.setattr(raw, "CHUNK_ROWS", 3)
    photos = read(pd.DataFrame(rows))
    assert records(photos, ["photographer", "title", "tags"]) == [
        {name: (row[name] or "").strip() or None for name in ("photographer", "title")}
        | {"tags": [tag for tag in row["tags"] if tag]}
        for row in rows
    ]
    assert len(photos.column("photographer").dictionary) == 4


@pytest.mark.parametrize("hashed_bytes", [256, 0])
def test_equal_texts_are_found_exactly_even_when_hashes_collide(monkeypatch, hashed_bytes):
    monkeypatch.setattr(hashing, "_HASHED_BYTES", hashed_bytes)
    rng = random.Random(1)
    texts = [rng.choice([None, "".join(rng.choices("ab", k=rng.randrange(20)))]) for _ in range(1500)]
    rows, firsts = hashing.first_equal(pa.array(["x", *texts], pa.large_string())[1:])
    expected = [
        (row, texts.index(text)) for row, text in enumerate(texts) if text is not None and texts.count(text) > 1
    ]
    assert list(zip(rows.tolist(), firsts.tolist(), strict=True)) == expected


def test_within_narrows_while_reading_and_keeps_row_numbers(tmp_path):
    path = saved(tmp_path, "lat,lon,tags\n40,20,a\n51.05,13.74,b\n,,c\n")
    photos = read(path, within=parse_area("13,51,14,52"))
    assert records(photos, ["id", "tags"]) == [{"id": "2", "tags": ["b"]}]
    assert sum(photos.reports[0].skipped.values()) == 2
    assert len(read(path, within=parse_area("1,1,2,2"))) == 0


def test_images_are_relative_to_the_table(tmp_path):
    secret = tmp_path / "secret.jpg"
    photos = read(saved(tmp_path, IMAGES.format(secret=secret), "in/t.csv"))
    local = (tmp_path / "in/a.jpg", tmp_path / "b.jpg", secret, secret, tmp_path / "in/x.zip!/c.jpg")
    assert photos.texts("image") == [*map(str, local), "https://example.org/d.jpg"]
    assert not photos.has("page")


@pytest.mark.parametrize("zipped", [False, True])
def test_an_untrusted_table_names_no_local_file(tmp_path, zipped):
    path = saved(tmp_path, IMAGES.format(secret=tmp_path / "secret.jpg"))
    if zipped:
        with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
            archive.write(path, "inner/t.csv")
    photos = read(tmp_path / "t.zip" if zipped else path, trusted=False)
    assert photos.texts("image") == [None] * 5 + ["https://example.org/d.jpg"]
    assert photos.reports[0].emptied == {"images with a path on this computer": 5}


def test_a_table_at_a_url_has_its_images_beside_it(tmp_path):
    saved(tmp_path, "lat,lon,image\n50,20,a.jpg\n50,20,/b.jpg\n50,20,file:///c.jpg\n", "in/t.csv")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        try:
            photos = read(f"{site}/in/t.csv")
        finally:
            server.shutdown()
    assert photos.texts("image") == [f"{site}/in/a.jpg", f"{site}/b.jpg", None]
    assert photos.texts("source")[0] == f"{site}/in/t.csv"


def test_a_folder_with_photos_is_read_as_photos(tmp_path):
    saved(tmp_path, as_text())
    Image.new("RGB", (8, 8)).save(tmp_path / "z.jpg")
    assert read(tmp_path).texts("image") == [str(tmp_path / "z.jpg")]
    assert len(read(tmp_path, tmp_path / "photos.csv")) == 4


def test_an_unplugged_source_keeps_its_photos(tmp_path):
    path = saved(tmp_path, as_text())
    before = read(path)
    path.unlink()
    photos = read(path, previous=before)
    assert records(photos) == EXPECTED
    assert "not reachable" in photos.reports[0].format
    with pytest.raises(SourceError, match="no such file"):
        read(path)


def test_reading_a_csv_loads_no_library_that_it_does_not_need(tmp_path):
    script = "import sys; from mapmaker.sources import read; read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, saved(tmp_path, as_text())], text=True).split()
    assert not {"numba", "scipy", "PIL", "httpx", "openpyxl", "pyarrow.parquet"} & set(loaded)
