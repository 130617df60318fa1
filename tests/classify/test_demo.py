import numpy as np
import pytest

import mapmaker
from mapmaker import settings
from mapmaker.atlas.learning.demo import demo_of, teach
from mapmaker.classify.uploads import read_uploads, typed_tags, zipped
from mapmaker.errors import DataError, SourceError
from support.landmarks import SUBJECTS, picture, walks


def files_of(subject, numbers=range(4), folder=""):
    return [(f"{folder}{number}.jpg", picture(subject, number)) for number in numbers]


def stored():
    return {path for path in settings.home().rglob("*") if path.is_file() and path.suffix != ".onnx"}


def answers(demo, files, tags=""):
    tried = demo.try_uploads(read_uploads(files, 50), tags)
    return [demo.guesser.model.landmarks.names[guess.top[0]] for guess in tried.guesses], tried


def test_teaching_from_a_zip_and_classifying_a_heic_keep_nothing():
    before = stored()
    members = [file for name, subject in SUBJECTS.items() for file in files_of(subject, folder=f"trip/{name}/")]
    demo = teach({}, [("mine.zip", zipped([*members, ("__MACOSX/trip/._0.jpg", b"x"), ("notes.txt", b"x")]))])
    said, tried = answers(demo, [("a.heic", picture("big-ben", 9, "HEIF", position=(48.858, 2.294)))])
    assert said == ["Big Ben"] and tried.photos.lat[0] == pytest.approx(48.858)
    assert demo.guesser.taught.labels[tried.guesses[0].similar[0]] == tried.guesses[0].top[0]
    assert stored() == before


@pytest.mark.parametrize(
    ("named", "zips", "sentence"),
    [
        ({"A": [0, 1], "B": []}, [], "all of these are of “A”"),
        ({"A": [], "B": []}, [], "there are none"),
        ({"A": [0], "B": [1]}, [], "too few photos"),
        ({"A": [0, 0], "B": [1, 1]}, [], "too few photos"),
        ({}, [0, 1], "a folder of photos for each"),
    ],
)
def test_too_little_to_teach_gets_a_sentence(named, zips, sentence):
    zips = [("flat.zip", zipped(files_of("big-ben", zips)))] if zips else []
    with pytest.raises(DataError, match=sentence):
        teach({name: files_of("big-ben", numbers) for name, numbers in named.items()}, zips)


def test_files_that_are_no_photos_are_named_and_the_rest_are_read():
    uploads = read_uploads([("notes.jpg", b"hello"), ("empty.png", b""), *files_of("big-ben", [0])], 50)
    assert len(uploads.images) == 1 and "“notes.jpg” is not a photo" in uploads.refused[0] and len(uploads.refused) == 2


@pytest.mark.parametrize(
    ("files", "sentence"),
    [
        ([("a.zip", b"PK")], "not a whole zip"),
        ([("a.zip", zipped([("a.txt", b"")]))], "holds no photos"),
        ([("a.zip", zipped([(f"{n}.jpg", b"") for n in range(4)]))], "holds too much"),
        ([("a.jpg", b"")] * 4, "limit of 3"),
    ],
)
def test_bad_zips_and_too_many_files_are_refused(files, sentence):
    with pytest.raises(SourceError, match=sentence):
        read_uploads(files, 3)


def test_typed_tags():
    assert typed_tags("eiffel tower") == ["eiffel tower", "eiffel", "tower"]
    assert typed_tags("big ben, night,") == ["big ben", "night"]


def test_a_collection_with_only_tags_holds_out_photographers_and_answers_typed_tags():
    demo = demo_of(mapmaker.load(walks()))
    assert not set(demo.held_out.photos.texts("photographer")) & set(demo.guesser.taught.photos.texts("photographer"))
    assert answers(demo, [], "the old windmill")[0] == ["windmill"]
    walk = demo.try_held_out(np.concatenate(demo.walks))
    alone, together = np.transpose([(guess.alone, guess.top[0]) for guess in walk.guesses]) == np.array(walk.truth)
    assert together.mean() > alone.mean() + 0.1


def test_the_sample_works_offline_without_the_image_model(monkeypatch):
    monkeypatch.setenv("MAPMAKER_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    demo = demo_of(mapmaker.sample(4000), 3)
    assert list(demo.guesser.model.experts) == ["tags", "words"]
    singles = demo.held_out_files()[: len(demo.singles)]
    said, tried = answers(demo, singles)
    truth = dict(zip(dict(singles), demo.held_out.labels, strict=False))
    right = [
        demo.held_out.landmarks.names[truth[name]] == answer
        for name, answer in zip(tried.photos.texts("image"), said, strict=True)
    ]
    assert np.mean(right) > 0.6 and tried.photos.located.all() and tried.photos.timed.all()
