"""Ranking through the atlas: what it looks at, what it keeps, and the thumbnails that maps ask for."""

import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import save_file

import mapmaker
from mapmaker import settings
from mapmaker.atlas import build, pictures
from mapmaker.errors import DataError, OptionError, SourceError
from mapmaker.places.place import places_of
from mapmaker.sources.sample.refs import Shot
from mapmaker.vision import features
from support.scenes import SUBJECTS, drawn_table, encoded, remove_model, require_model, wall, write_walls
from support.services import serving


def top(atlas, radius="100m"):
    return places_of(atlas.places(radius, top=1))[0]


def subjects(picks):
    return [name.partition("-")[0] for name in picks]


@pytest.fixture
def walls(tmp_path):
    return write_walls(tmp_path / "drive", (12, 7, 1, 1, 1, 1, 1, 1, 1, 1))


@pytest.fixture
def stored(walls, tmp_path):
    require_model()
    atlas = build(walls.assign(author="Ann", licence="CC BY 4.0"), output=tmp_path / "atlas")
    assert pictures.prepare(atlas, 3) == 2
    return atlas


def test_the_model_finds_one_sharp_picture_of_each_drawn_landmark():
    require_model()
    shots = [Shot.parse(ref) for ref in pictures.rank(mapmaker.load(drawn_table(strays=8)), top=3).image]
    assert {shot.subject for shot in shots} == set(SUBJECTS)
    assert {shot.flaw for shot in shots} == {"sharp"}


@pytest.mark.parametrize("method", ["density-tree", "canonical"])
def test_without_the_model_visual_words_serve_and_the_user_is_told(walls, method, monkeypatch, caplog):
    remove_model(monkeypatch)
    picks = pictures.rank(mapmaker.load(walls), top=2, method=method)
    assert sorted(subjects(picks.id)) == ["0", "1"]
    assert not picks.guess.any()
    assert "visual words" in caplog.text


@pytest.mark.parametrize("method", ["density-tree", "canonical", "greedy"])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_unrelated_photos_are_all_ranked(tmp_path, method, count, monkeypatch):
    remove_model(monkeypatch)
    picks = pictures.rank(mapmaker.load(write_walls(tmp_path, [1] * count)), top=9, method=method)
    assert picks.id.nunique() == len(picks) == count
    assert method != "canonical" or picks.guess.all()


@pytest.mark.parametrize("method", ["density-tree", "canonical", "greedy"])
def test_identical_blank_photos_give_one_pick(tmp_path, method, monkeypatch):
    remove_model(monkeypatch)
    Image.new("RGB", (50, 50)).save(tmp_path / "a.png")
    atlas = mapmaker.load(pd.DataFrame({"id": list("abcde"), "image": str(tmp_path / "a.png")}))
    assert pictures.rank(atlas, method=method).group_size.tolist() == [5]


def test_dead_links_are_replaced(monkeypatch, caplog):
    remove_model(monkeypatch)
    monkeypatch.setenv("MAPMAKER_ALLOW_PRIVATE", "1")
    served = []

    def respond(path, *_):
        served.append(number := int(path[1:-4]))
        return (200, {}, encoded(wall(number))) if number % 3 else (404, {}, b"")

    with serving(respond) as address:
        atlas = mapmaker.load(pd.DataFrame({"image": [f"{address}/{n}.jpg" for n in range(90)]}))
        assert len(pictures.rank(atlas, top=50, most=20)) == 20
    assert sum(number % 3 > 0 for number in served) == 20
    assert f"{len(served) - 20} with a dead or refused link" in caplog.text


def test_nothing_to_rank_gets_a_sentence(walls, monkeypatch):
    remove_model(monkeypatch)
    with pytest.raises(DataError, match="have no images"):
        pictures.rank(mapmaker.load(walls.drop(columns="image")))
    with pytest.raises(DataError, match="27 with a missing file"):
        pictures.rank(mapmaker.load(walls.assign(image=walls.image + ".gone.jpg")))


def test_own_embeddings_decide_the_groups(walls, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(walls), 16))
    vectors[-8:] = 9 + vectors[-8:] / 50  # eight unrelated walls, which these embeddings call alike
    np.save(tmp_path / "own.npy", vectors)
    pd.DataFrame({"id": walls.id, "embedding": list(vectors)})[::-1].to_parquet(tmp_path / "own.parquet")
    for table in (walls, walls.drop(columns="image")):
        for given in (vectors, tmp_path / "own.npy", str(tmp_path / "own.parquet")):
            assert pictures.rank(mapmaker.load(table), top=1, embeddings=given).id[0] in set(walls.id[-8:])


def test_embeddings_that_do_not_fit_get_a_sentence(walls, tmp_path):
    atlas = mapmaker.load(walls)
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)
    pd.DataFrame({"id": ["0-0"], "embedding": [[1.0]]}).to_parquet(tmp_path / "one.parquet")
    for given, error, says in [
        (np.ones((3, 4)), OptionError, "3 embeddings for 27 photos"),
        (tmp_path / "one.parquet", OptionError, "26 of the 27 photos have no embedding"),
        (tmp_path / "objects.npy", SourceError, "neither"),
        (walls.image[0], SourceError, "neither"),
        (tmp_path / "none.npy", SourceError, "no file"),
    ]:
        with pytest.raises(error, match=says):
            pictures.rank(atlas, embeddings=given)


def test_a_thumbnail_is_the_first_pick_and_a_citys_is_its_top_landmarks(stored):
    landmark, city = top(stored), top(stored, "100km")
    found = pictures.thumbnails(stored, [landmark, city])
    assert found[landmark.id] == found[city.id]
    assert [pick.id for pick in found[city.id]] == pictures.rank(stored, landmark).id.tolist()
    assert found[city.id][0][1:3] == ("Ann", "CC BY 4.0")


def test_a_moved_atlas_keeps_its_pictures_when_the_drive_is_unplugged(stored, tmp_path, monkeypatch):
    before, ranked = pictures.thumbnails(stored, [top(stored)]), pictures.rank(stored, top(stored))
    shutil.rmtree(tmp_path / "drive")
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "another-machine"))
    moved = mapmaker.load(stored.folder.rename(tmp_path / "moved"))
    assert pictures.thumbnails(moved, [top(moved)]) == before
    assert pictures.rank(moved, top(moved)).equals(ranked)
    assert subjects(pictures.rank(moved, top(moved), 1, "canonical").id) == ["0"]


def test_an_edited_photo_replaces_what_the_atlas_kept(stored, walls):
    old = pictures.thumbnails(stored, [top(stored)])[top(stored).id][0]
    wall(99).save(walls.set_index("id").image[old.id])
    assert old.jpeg not in [pick.jpeg for pick in pictures.thumbnails(stored, [top(stored)])[top(stored).id]]


def test_a_filtered_view_shows_only_its_own_photos_and_writes_nothing(stored):
    (file,) = (stored.folder / "pictures").iterdir()
    kept, view = file.read_bytes(), stored.subset(np.array(subjects(stored.photos.texts("id"))) != "0")
    assert "0" not in subjects(pick.id for pick in pictures.thumbnails(view, [top(view)])[top(view).id])
    assert file.read_bytes() == kept


@pytest.mark.parametrize(
    "damage",
    [
        {"picks": np.array([999])},
        {"picks": np.array([0.5])},
        {"offsets": np.zeros(3, int)},
        {"thumbnails": np.zeros(10**6, np.uint8)},
        {"embeddings": np.full((27, 384), np.nan, np.float32)},
        {"images": '{"a": 1}'},
        {"stamps": "[" * 100_000},
        {"version": "2"},
        None,
    ],
    ids=lambda damage: next(iter(damage or ["text"])),
)
def test_damaged_stored_pictures_are_computed_again(stored, damage):
    before = pictures.thumbnails(stored, [top(stored)])
    (file,) = (stored.folder / "pictures").iterdir()
    with safe_open(file, "numpy") as opened:
        about, tensors = opened.metadata(), {name: opened.get_tensor(name) for name in opened.keys()}  # noqa: SIM118
    for name, value in (damage or {}).items():
        (about if name in about else tensors)[name] = value
    save_file(tensors, file, about) if damage else file.write_text("no tensors")
    assert pictures.thumbnails(stored, [top(stored)]) == before


def test_pictures_are_not_written_through_a_link(stored, tmp_path):
    shutil.rmtree(stored.folder / "pictures")
    (tmp_path / "elsewhere").mkdir()
    (stored.folder / "pictures").symlink_to(tmp_path / "elsewhere")
    assert pictures.thumbnails(stored, [top(stored)])
    assert not list((tmp_path / "elsewhere").iterdir())


def test_an_uploads_features_stay_off_the_disk(tmp_path, monkeypatch):
    remove_model(monkeypatch)
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    atlas = mapmaker.Atlas(mapmaker.load(drawn_table((5,), 0)).photos, transient=True)
    assert len(pictures.rank(atlas, method="canonical"))
    assert not list(settings.home().rglob("*"))


def test_the_background_ends_with_the_picks_that_waiting_gives(walls, monkeypatch):
    remove_model(monkeypatch)
    atlas = mapmaker.load(walls)
    places = [top(atlas), top(atlas, "100km")]
    pictures.thumbnails(atlas, places, wait=False)
    deadline = time.monotonic() + 120
    while pictures.pending(atlas, places) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert pictures.thumbnails(atlas, places, wait=False) == pictures.thumbnails(atlas, places) != {}


def test_a_cluster_gives_the_same_picks_and_fills_the_cache(walls, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from mapmaker import cluster

    require_model()
    atlas = mapmaker.load(walls)
    here = pictures.thumbnails(atlas, [top(atlas)]), features.extract_one(features.THUMBNAIL, walls.image)
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "shared"))
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as workers, cluster.connect(workers.scheduler_address):
        assert (pictures.thumbnails(atlas, [top(atlas)]), features.extract_one(features.THUMBNAIL, walls.image)) == here
    assert len(list(Path(tmp_path, "shared").glob(f"cache/features/{features.EMBEDDING}/*/*"))) == len(walls)
