import errno
import json
import shutil
import subprocess
import sys

import pandas as pd
import pyarrow.parquet as pq
import pytest

import mapmaker
from mapmaker import geo, memory, sources
from mapmaker.atlas import open_automatic, recent, stored
from mapmaker.errors import DataError, StoreError
from mapmaker.store import parts
from support.planted import crowd, two_towns

DIE_AT_RENAME = """
import os, pathlib, sys, mapmaker
left, replace = [int(sys.argv[1])], pathlib.Path.replace
def dying(self, target):
    left[0] -= 1
    return os._exit(9) if left[0] < 0 else replace(self, target)
pathlib.Path.replace = dying
mapmaker.build(sys.argv[2], output=sys.argv[3])
"""


@pytest.fixture
def source(tmp_path):
    two_towns().to_csv(tmp_path / "photos.csv", index=False)
    return tmp_path / "photos.csv"


@pytest.fixture
def more(tmp_path):
    crowd(10.123, 10.123, 40, first=900).to_csv(tmp_path / "more.csv", index=False)
    return tmp_path / "more.csv"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "atlas"


def test_a_stored_atlas_holds_the_same_photos_and_places(folder):
    sample = mapmaker.sample(5000)
    mapmaker.build(sample, output=folder)
    opened = mapmaker.load(shutil.move(folder, folder.with_name("moved")))
    pd.testing.assert_frame_equal(opened.photos.to_frame(), sample.photos.to_frame())
    for radius in (*geo.SCALES_M, 250):
        pd.testing.assert_frame_equal(opened.places(radius), sample.places(radius))
    assert opened.summary == sample.summary


def test_a_large_atlas_answers_for_a_city_without_loading_the_rest(folder, monkeypatch):
    monkeypatch.setattr(parts, "LARGE_PHOTOS", 1000)
    monkeypatch.setattr(parts, "PART_PHOTOS", 400)
    sample = mapmaker.sample(10_000)
    large = mapmaker.build(sample, output=folder)
    monkeypatch.setattr(stored.StoredCollection, "photos", lambda _: pytest.fail("loaded everything"))

    pd.testing.assert_frame_equal(large.cities(3), sample.cities(3))
    city = large.place(large.places("100km", top=2).id[1])
    for radius in (60, 100, 2000, 15_000):
        inside = large.places(radius, inside=city, top=10)
        pd.testing.assert_frame_equal(inside, sample.places(radius, inside=city, top=10))
    assert len(large.photos_of(inside.id[0])) == inside.photos[0]
    assert large.density_points()[2].sum() == 10_000


@pytest.mark.parametrize("renames", [0, 3, 6])
def test_a_killed_build_leaves_the_previous_atlas(source, more, folder, renames):
    before = mapmaker.build(source, output=folder).places()
    killed = subprocess.run([sys.executable, "-c", DIE_AT_RENAME, str(renames), more, folder], check=False)
    assert killed.returncode == 9
    pd.testing.assert_frame_equal(mapmaker.load(folder).places(), before)
    assert mapmaker.build(more, output=folder).summary.photos == 40
    assert len(list(folder.glob("data-*"))) == 1


def test_a_killed_first_build_can_be_run_again(source, folder):
    subprocess.run([sys.executable, "-c", DIE_AT_RENAME, "6", source, folder], check=False)
    assert not (folder / "atlas.json").exists()
    assert len(mapmaker.build(source, output=folder).places()) == 4


def test_a_full_disk_leaves_the_previous_atlas(source, more, folder, monkeypatch):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    mapmaker.build(source, output=folder)
    monkeypatch.setattr(pq, "write_table", no_space)
    with pytest.raises(StoreError, match="No space left"):
        mapmaker.build(source, more, output=folder)
    assert len(mapmaker.load(folder).places()) == 4


@pytest.mark.parametrize("name", ["thesis.docx", "atlas.json"])
def test_a_folder_that_is_not_an_atlas_is_left_alone(source, folder, name):
    folder.mkdir()
    (folder / name).write_text("{}")
    with pytest.raises(StoreError, match="not an atlas"):
        mapmaker.build(source, output=folder)
    assert [path.name for path in folder.iterdir()] == [name]


@pytest.mark.parametrize(("change", "message"), [({"version": 2}, "newer Mapmaker"), ({"data": "../.."}, "damaged")])
def test_a_newer_or_tampered_atlas_is_refused(source, folder, change, message):
    mapmaker.build(source, output=folder)
    manifest = folder / "atlas.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(StoreError, match=message):
        mapmaker.load(folder)


def test_a_damaged_atlas_says_so_and_is_repaired_by_building(source, folder):
    mapmaker.build(source, output=folder)
    next(folder.glob("data-*/places-100m.parquet")).write_bytes(b"PAR1")
    with pytest.raises(StoreError, match="damaged"):
        mapmaker.load(folder).places()
    assert len(mapmaker.build(source, output=folder).places()) == 4


def test_building_again_reads_only_what_changed(source, more, folder, monkeypatch):
    first = mapmaker.build(source, output=folder)
    read, opened = sources.read, []
    monkeypatch.setattr(sources, "read", lambda *given, **options: opened.extend(given) or read(*given, **options))
    assert mapmaker.build(source, output=folder).key == first.key
    assert mapmaker.build(source, more, output=folder).summary.photos == 260
    assert [each for each in opened if not isinstance(each, mapmaker.Photos)] == [more]
    assert mapmaker.build(source, more, output=folder, within="Rome").summary.photos == 25


def test_an_unplugged_source_is_reported_and_its_photos_stay(source, more, folder, caplog):
    mapmaker.build(source, more, output=folder)
    more.unlink()
    assert mapmaker.build(source, more, output=folder).summary.photos == 260
    assert "more.csv cannot be reached" in caplog.text


def test_photos_can_be_added_to_an_atlas_alone(source, more, folder):
    mapmaker.build(source, output=folder)
    source.unlink()
    for _ in range(2):
        assert mapmaker.build(folder, more, output=folder).summary.photos == 260


def test_opening_a_source_keeps_an_atlas_for_next_time(source):
    assert open_automatic(source).folder == recent()[0].folder
    assert (recent()[0].title, recent()[0].photos) == ("photos.csv", 220)


def test_a_job_that_cannot_fit_is_refused_before_it_starts(source, folder, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 1000)
    monkeypatch.setattr(memory, "SMALL_BYTES", 0)
    with pytest.raises(DataError, match="GiB of memory"):
        mapmaker.build(two_towns(), output=folder)
    assert not folder.exists()
