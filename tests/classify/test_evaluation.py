import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image
from scipy.stats import binomtest

import mapmaker
from mapmaker.atlas.learning.classes import labelled_photos
from mapmaker.classify import splits, training
from mapmaker.classify.evaluation import accuracy_interval
from mapmaker.classify.protocol import divide
from mapmaker.cli import commands
from mapmaker.errors import DataError, OptionError
from mapmaker.vision.images import open_image, to_jpeg
from support.landmarks import SUBJECTS, picture, picture_ref, walks, write_folders


def halves_of(source, features=("tags",), most=100, seed=0, origin="column"):
    return divide(labelled_photos(mapmaker.load(source), origin, None), features, most, seed)


@pytest.mark.parametrize("seed", range(4))
def test_halves_are_balanced_and_share_no_photographer(seed):
    train, test, apart_by = halves_of(walks(landmarks=8).sample(500, random_state=seed), most=25, seed=seed)
    assert apart_by == "photographer" and not set(train.examples.people) & set(test.examples.people)
    for half in train, test:
        assert len(set(np.bincount(half.labels, minlength=8))) == 1 and 15 * 8 <= len(half.labels) <= 25 * 8


@pytest.mark.parametrize(("seconds", "photographers"), [(np.arange(60.0), 2), (np.full(60, np.nan), 6)])
def test_photographers_take_turns_in_runs_only_where_there_are_streams(seconds, photographers):
    people = np.arange(60) // 10
    assert len(set(people[splits.turn_order(np.zeros(60, int), people, seconds) < 10])) == photographers


def test_a_personal_library_is_divided_by_day():
    train, test, apart_by = halves_of(walks(30).assign(photographer="me"))
    assert apart_by == "day" and not set(train.examples.seconds // 86_400) & set(test.examples.seconds // 86_400)


def smaller(content):
    file = io.BytesIO()
    Image.open(io.BytesIO(content)).resize((350, 280)).save(file, "JPEG", quality=60)
    return file.getvalue()


def test_a_resized_copy_is_a_copy_and_another_view_is_not():
    first, second = picture("big-ben", 1), picture("big-ben", 2)
    thumbnails = [to_jpeg(open_image(content)) for content in (first, smaller(first), second)]
    copies = splits.find_copies([*thumbnails, None, None])
    assert copies[0] == copies[1] and len(set(copies)) == 4


def test_copies_of_an_image_stay_on_one_side(tmp_path):
    write_folders(tmp_path, range(6))
    for file in sorted(tmp_path.glob("*/[01].jpg")):
        for copy in range(2):
            file.with_name(f"{file.stem}-{copy}.jpg").write_bytes(smaller(file.read_bytes()) + b"\0" * copy)
    labelled = labelled_photos(mapmaker.load(tmp_path), "folders", None)
    train, test, _ = divide(labelled, ["words"], 100)
    sides = [
        {name[:-4].split("-")[0] for name in labelled.photos.take(half.rows).texts("id")} for half in (train, test)
    ]
    assert sides[1] and not sides[0] & sides[1]


def test_folds_keep_images_apart_where_all_photographers_share_them():
    train, _, _ = halves_of(walks())
    copies = train.labels * 10 + np.random.default_rng(0).integers(10, size=len(train.labels))
    folds = splits.make_folds(train.examples, train.labels, copies, 5)
    assert len(set(folds)) == 5 and pd.Series(folds).groupby(copies).nunique().max() == 1


def test_the_test_half_reaches_no_part_of_the_model(monkeypatch):
    table, models, assemble = walks(), [], training.assemble
    monkeypatch.setattr(training, "assemble", lambda *parts: models.append(assemble(*parts)) or models[-1])
    tested = table.index.isin(halves_of(table, most=1000).test.rows)
    for tags in table.tags, table.tags.where(~tested, "secret;" + table.landmark):
        mapmaker.load(table.assign(tags=[";".join(t) if isinstance(t, list) else t for t in tags])).evaluate(4)
    first, second = (model.experts["tags"] for model in models)
    assert first.encoder.terms == second.encoder.terms and first.floor == second.floor
    np.testing.assert_array_equal(first.linear.weights, second.linear.weights)
    np.testing.assert_array_equal(*(model.blends["tags",] for model in models))
    np.testing.assert_array_equal(*(model.chain.weights for model in models))


def test_coordinates_in_tags_give_nothing_away():
    table = walks(telling=0)
    located = [[*tags, f"geo:lat=41.9{ord(name[0])}"] for tags, name in zip(table.tags, table.landmark, strict=True)]
    without, with_them = (mapmaker.load(one).evaluate(4).frame for one in (table, table.assign(tags=located)))
    pd.testing.assert_frame_equal(with_them, without)


def test_the_interval_is_wilsons_and_widens_when_photographers_fare_alike():
    right = np.repeat(np.arange(40) < 28, 10)
    wilson = binomtest(280, 400).proportion_ci(method="wilson")
    np.testing.assert_allclose(accuracy_interval(right, np.arange(400)), (0.7, *wilson), atol=1e-3)
    by_person = binomtest(28, 40).proportion_ci(method="wilson")
    np.testing.assert_allclose(accuracy_interval(right, np.arange(400) // 10), (0.7, *by_person), atol=5e-3)


def test_the_command_prints_the_tables_and_says_what_is_missing(tmp_path):
    walks(landmarks=8).to_parquet(tmp_path / "walks.parquet")
    arguments = ["evaluate", str(tmp_path / "walks.parquet"), "--landmarks", "4,5-8,200-209", "--codebooks", "1000"]
    printed = CliRunner().invoke(commands(), arguments, catch_exceptions=False).stdout
    for words in "Single photos", "Photo streams", "Top 4", "5-8", "have no images", "only 8 landmarks":
        assert words in printed
    rows = pd.DataFrame(json.loads(CliRunner().invoke(commands(), [*arguments, "--format", "json"]).stdout))
    assert (rows.accuracy.isna() == rows.note.notna()).all()
    measured = rows.dropna(subset="accuracy").set_index(["landmarks", "streams"]).accuracy
    assert len(measured) == 4 and measured["5-8", True] > measured["5-8", False] + 15


def test_visual_textual_combined_and_codebooks():
    rows = [(picture_ref(s, n), [s] * (n % 2), name) for name, s in SUBJECTS.items() for n in range(6)]
    atlas = mapmaker.load(pd.DataFrame(rows, columns=["image", "tags", "landmark"]))
    evaluation = atlas.evaluate(3, features="tags,words", words=500, codebooks=[200, 50_000])
    single = evaluation.frame.query("not streams")
    assert single.view.tolist() == ["visual", "textual", "combined", "codebook", "codebook"]
    assert single.accuracy.iloc[2] >= max(single.accuracy.iloc[1], 85) and "support only" in single.note.iloc[4]
    assert evaluation.confusion().sum(axis=1).tolist() == [3, 3, 3]


def test_too_little_to_divide_or_a_bad_range_gets_a_sentence():
    table = walks(30)
    table.loc[table.landmark == "harbour", "photographer"] = "the only one"
    with pytest.raises(DataError, match="“harbour” does not have enough"):
        mapmaker.load(table).evaluate(4)
    for ranks in "ten", "9-3", "0-5", "1":
        with pytest.raises(OptionError, match="landmarks"):
            mapmaker.load(table).evaluate(ranks)
