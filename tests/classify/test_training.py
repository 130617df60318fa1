import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from safetensors import safe_open
from safetensors.numpy import save_file

import mapmaker
from mapmaker.classify.calibration import calibration_error
from mapmaker.cli import commands
from mapmaker.errors import DataError, OptionError, StoreError
from mapmaker.vision import embedding
from support.landmarks import SUBJECTS, need_embedding, picture, picture_ref, walks, write_folders


def run(*arguments):
    return CliRunner().invoke(commands(), list(map(str, arguments)), catch_exceptions=False)


def accuracy(model, table, **options):
    return np.mean(mapmaker.load(table.drop(columns="landmark")).classify(model, **options).landmark == table.landmark)


def pictured(numbers):
    rows = [(picture_ref(subject, n), [subject], name) for name, subject in SUBJECTS.items() for n in numbers]
    return pd.DataFrame(rows, columns=["image", "tags", "landmark"])


@pytest.fixture(scope="module")
def tag_model():
    return mapmaker.load(walks()).train()


@pytest.fixture(scope="module")
def full_model():
    need_embedding()
    return mapmaker.load(pictured(range(6))).train("tags,words,embedding", words=1000)


def test_streams_label_the_photos_whose_tags_say_nothing(tag_model):
    test = walks(seed=1)
    assert 0.55 < accuracy(tag_model, test, streams=False) < 0.7
    assert accuracy(tag_model, test) > 0.93


@pytest.mark.parametrize("streams", [False, True])
def test_confidence_is_the_chance_of_being_right(tag_model, streams):
    test = walks(200, seed=2)
    said = mapmaker.load(test).classify(tag_model, streams=streams)
    assert calibration_error(said.confidence.to_numpy(), (said.landmark == test.landmark).to_numpy()) < 0.05


def test_a_photographers_own_tags_do_not_inflate_the_confidence():
    def with_private_tags(table):
        """One tag a visit: it separates the training photos perfectly, and says nothing of anyone else's."""
        words = np.random.default_rng(len(table)).choice(list("abcdefgh"), (len(table) // 6, 9))
        return table.assign(tags=np.repeat(["".join(word) for word in words], 6))

    model = mapmaker.load(with_private_tags(walks())).train()
    assert mapmaker.load(with_private_tags(walks(20))).classify(model, streams=False).confidence.mean() < 0.33


def test_every_row_is_answered_in_order_and_unknown_tags_are_none_of_these(tag_model, tmp_path):
    tag_model.save(tmp_path / "model")
    (tmp_path / "new.csv").write_text("id,tags\nz,grumpycat\ny,\nx,Citadel\nw,citadel\n")
    done = run("classify", tmp_path / "model", tmp_path / "new.csv", "--format", "json")
    said = pd.DataFrame(json.loads(done.stdout))
    assert said.id.tolist() == list("zyxw") and said.none_of_these.tolist() == [True, True, False, False]
    assert said.landmark.notna().all() and said.landmark[2] == "citadel" and said.confidence[2] > 0.9
    assert "1 of 4 photos have no tags" in done.stderr


def test_a_photo_is_classified_on_what_it_has(full_model):
    test = pictured([10, 11])
    for table in test, test.drop(columns="tags"), test.drop(columns="image"), test.assign(image="/missing.jpg"):
        assert accuracy(full_model, table) == 1


def test_a_photo_of_something_else_is_none_of_these(full_model):
    images = [picture_ref(subject, 12) for subject in ("pizza", "cat", "coffee", *SUBJECTS.values())]
    said = mapmaker.load(pd.DataFrame({"image": images})).classify(full_model)
    assert said.none_of_these.tolist() == [True] * 3 + [False] * 3
    assert set(said.landmark) <= set(SUBJECTS)


def test_a_saved_model_answers_alike(full_model, tag_model, tmp_path):
    for model, table in (full_model, pictured([10])), (tag_model, walks(5, seed=1)):
        model.save(tmp_path / "model")
        atlas = mapmaker.load(table)
        pd.testing.assert_frame_equal(atlas.classify(mapmaker.load_model(tmp_path / "model")), atlas.classify(model))


def test_folders_are_classes_and_names_and_positions_tell_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "available", lambda: False)
    done = run("train", write_folders(tmp_path / "known", range(5)), "-o", tmp_path / "model")
    assert "visual words stand in" in done.stderr and "3 landmarks" in done.stderr
    (folder := tmp_path / "new" / "Eiffel Tower").mkdir(parents=True)
    (folder / "Eiffel Tower.jpg").write_bytes(picture("big-ben", 20, position=(48.858, 2.294)))
    (folder / "x.jpg").write_bytes(picture("big-ben", 20))
    first, second = json.loads(run("classify", tmp_path / "model", tmp_path / "new", "--format", "json").stdout)
    assert first["landmark"] == second["landmark"] == "Big Ben" and first["confidence"] == second["confidence"]


def test_the_top_places_are_the_classes_but_for_private_ones():
    atlas = mapmaker.sample(4000).private_copy()
    places = atlas.places("100m", top=6)
    model = atlas.train("tags", landmarks=5)
    assert model.landmarks.names == places.name[:5].tolist()
    np.testing.assert_array_equal(model.landmarks.lat, places.lat[:5])
    atlas.mark_private(places.id[0])
    assert places.name[0] not in atlas.train("tags", landmarks=5).landmarks.names


def test_labels_that_differ_in_case_or_spacing_are_one():
    table = walks(20)
    table.loc[::5, "landmark"] = table.landmark[::5].str.upper() + " "
    assert sorted(mapmaker.load(table).train().landmarks.names) == ["citadel", "harbour", "obelisk", "windmill"]


@pytest.mark.parametrize(
    ("change", "options", "error", "sentence"),
    [
        (lambda t: t.assign(landmark="Pier"), {}, DataError, "at least two landmarks, and all of these are of “Pier”"),
        (lambda t: t.drop_duplicates("landmark"), {}, DataError, "too few photos"),
        (lambda t: t.drop(columns="landmark"), {}, DataError, "single class"),
        (lambda t: t.assign(tags="geo:lat=41.9"), {}, DataError, "no photo has usable tags"),
        (lambda t: t, {"features": "words"}, DataError, "no photo has a readable image"),
        (lambda t: t.assign(tags=t.id), {"tag_rule": "talk"}, DataError, "more than three times"),
        (lambda t: t, {"features": "tags,colour"}, OptionError, "no feature 'colour'"),
        (lambda t: t, {"landmarks": 1}, OptionError, "Choose 2 to"),
        (lambda t: t, {"words": 0}, OptionError, "codebook holds"),
    ],
)
def test_what_cannot_be_learned_gets_a_sentence(change, options, error, sentence):
    with pytest.raises(error, match=sentence):
        mapmaker.load(change(walks(6))).train(**options)


def test_two_photos_of_each_of_two_landmarks_are_enough():
    table = pd.DataFrame({"id": list("abcd"), "tags": ["pier", "pier", "mill", "mill"], "landmark": list("PPMM")})
    assert accuracy(mapmaker.load(table).train(), table) == 1


def test_only_a_model_is_overwritten(tmp_path):
    walks(6).to_parquet(table := tmp_path / "walks.parquet")
    before = table.read_bytes()
    assert "is not a model" in run("train", table, "-o", table).stderr and table.read_bytes() == before
    assert [run("train", table, "-o", tmp_path / "model").exit_code for _ in range(2)] == [0, 0]


def test_a_damaged_or_newer_model_is_refused(tag_model, tmp_path):
    tag_model.save(path := tmp_path / "model")
    whole = path.read_bytes()
    with safe_open(path, "numpy") as file:
        header, arrays = json.loads(file.metadata()["mapmaker-model"]), {k: file.get_tensor(k) for k in file.keys()}  # noqa: SIM118
    for changed, tensors, sentence in (
        ({"version": 2}, {}, "format 2"),
        ({"landmarks": ["a", "b"]}, {}, "damaged"),
        ({}, {"chain": np.zeros(3)}, "damaged"),
        ({}, {"tags/bias": np.full(4, np.nan)}, "damaged"),
    ):
        save_file(arrays | tensors, path, {"mapmaker-model": json.dumps(header | changed)})
        with pytest.raises(StoreError, match=sentence):
            mapmaker.load_model(path)
    for content in whole[:-9], b"", b"id,lat\n":
        path.write_bytes(content)
        with pytest.raises(StoreError, match="not a Mapmaker model"):
            mapmaker.load_model(path)
