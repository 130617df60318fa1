"""500 landmarks learned from tags, beside scikit-learn's LinearSVC; and how soon an uploaded photo is answered.

Both sides start from the same tags and are tested on the same photos, whose photographers neither has seen. Our time
includes the calibration and the streams, which LinearSVC does not learn. `--quick` takes 50 landmarks, too few to
repay those.
"""

import io
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from PIL import Image
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import mapmaker
from benchmarks.harness import QUICK, data_folder, record, seconds
from mapmaker.atlas.learning.classes import labelled_photos
from mapmaker.atlas.learning.demo import MAX_TRIED, demo_of
from mapmaker.classify import training
from mapmaker.classify.answering import classify_photos
from mapmaker.classify.classes import Labelled
from mapmaker.classify.protocol import choose_sides
from mapmaker.classify.tags import RULES
from mapmaker.classify.uploads import read_uploads

LANDMARKS, PHOTOS_EACH = (50 if QUICK else 500), 150
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, np.ndarray]:
    """The result, and the wall and processor seconds that it took."""
    start = np.array([time.perf_counter(), time.process_time()])
    return work(), (time.perf_counter(), time.process_time()) - start


def tags_of(half: Labelled) -> list[list[str]]:
    return [tags or [] for tags in half.photos.texts("tags")]


def against_linear_svc() -> None:
    labelled = labelled_photos(mapmaker.load(data_folder() / "tables" / "parks.parquet"), "places", LANDMARKS)
    sides = choose_sides(labelled, 2)[0]
    train, test = (training.sample(labelled.take(sides == side), PHOTOS_EACH, images_first=False) for side in (0, 1))

    plain = make_pipeline(TfidfVectorizer(analyzer=list, min_df=4, use_idf=False, binary=True), LinearSVC())
    tags = tags_of(train)
    _, theirs = timed(lambda: plain.fit(tags, train.labels))
    accuracy = 100 * plain.score(tags_of(test), test.labels)
    record("LinearSVC", landmarks=LANDMARKS, photos=len(tags), seconds=theirs[0], accuracy=accuracy)

    training.learn(train.only(np.arange(10)), ["tags"])  # loads the compiled kernels
    truth = np.array(test.landmarks.names)[test.labels]
    for rule in RULES:
        lesson, ours = timed(lambda: training.learn(train, ["tags"], tag_rule=rule))  # noqa: B023
        said = classify_photos(lesson.model, test.photos, streams=False)["landmark"]
        record(
            f"training, tag rule {rule}",
            seconds=ours[0],
            accuracy=100 * np.mean(said == truth),
            ratio=theirs[0] / ours[0],
            processor_time_ratio=theirs[1] / ours[1],
        )


def uploads() -> None:
    """From a file's bytes to the top five and the most similar training photos, as on the Classify page."""
    venice = data_folder() / "photos" / "venice"
    demo = demo_of(mapmaker.load(venice / "photos.csv"), 3 if QUICK else 10)
    photo = Image.open(venice / "images" / "0.jpg").resize((4000, 3000))
    for format in "JPEG", "HEIF":
        photo.save(file := io.BytesIO(), format, quality=90 if format == "JPEG" else 50)
        files = [("photo", file.getvalue())]
        took = seconds(lambda: demo.try_uploads(read_uploads(files, MAX_TRIED)))  # noqa: B023
        record(f"upload, 12-megapixel {format}", features="+".join(demo.guesser.model.experts), seconds=took)


if __name__ == "__main__":
    against_linear_svc()
    uploads()
