"""Training a landmark classifier on an atlas, using it, and measuring it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mapmaker import progress
from mapmaker.classify import DEFAULT_WORDS
from mapmaker.errors import DataError, OptionError

if TYPE_CHECKING:
    import pandas as pd

    from mapmaker.atlas import Atlas
    from mapmaker.classify.model import Model
    from mapmaker.classify.results import Evaluation

TOP_PLACES = 10
PHOTOS_EACH, IMAGES_EACH = 1000, 100  # a landmark; a place's images may each cost a download


def train(
    atlas: "Atlas",
    features: str | Sequence[str] | None = None,
    *,
    landmarks: int | None = None,
    classes: str = "auto",
    per_landmark: int | None = None,
    words: int = DEFAULT_WORDS,
    tag_rule: str = "pieces",
) -> "Model":
    """A classifier of the landmarks in a `landmark` column, else of the subfolders, else of the top ten places.

    `features` are among "tags", "words" and "embedding"; the default is the best that the photos allow.
    `landmarks` keeps that many, `classes` is "column", "folders" or "places", `words` is the codebook's size, and
    `tag_rule="talk"` uses the tags that occur more than three times, as published.
    """
    from mapmaker.atlas.learning.classes import labelled_photos, origin_of
    from mapmaker.classify import training
    from mapmaker.classify.classes import MAX_LANDMARKS

    asked, origin = training.parse_features(features), origin_of(atlas, classes)
    training.check_options(tag_rule, per_landmark, words)
    if landmarks is not None and not 2 <= landmarks <= MAX_LANDMARKS:
        raise OptionError(f"Choose 2 to {MAX_LANDMARKS:,} landmarks, not {landmarks:,}.")
    count = landmarks or (TOP_PLACES if origin == "places" else None)
    labelled = labelled_photos(atlas, origin, count, pictured=bool(asked) and "tags" not in asked)
    if len(labelled.landmarks) > MAX_LANDMARKS:
        raise DataError(f"There are {len(labelled.landmarks):,} landmarks: keep at most {MAX_LANDMARKS:,} of them.")
    if landmarks and len(labelled.landmarks) < landmarks:
        progress.notice(f"There are only {len(labelled.landmarks):,} landmarks.")
    photos = labelled.photos
    chosen = asked or training.best_features(tags=photos.has("tags"), images=photos.has("image"))
    visual = chosen != ("tags",)
    most = per_landmark or (IMAGES_EACH if visual and origin == "places" else PHOTOS_EACH)
    taught = training.sample(labelled, most, images_first=visual)
    if len(taught.labels) < len(photos):
        progress.notice(f"Using {len(taught.labels):,} of {len(photos):,} photos: at most {most:,} a landmark.")
    cache = not atlas.summary.transient
    return training.learn(taught, chosen, insist=bool(asked), cache=cache, words=words, tag_rule=tag_rule).model


def classify(atlas: "Atlas", model: "Model | str | Path", *, streams: bool | None = None) -> "pd.DataFrame":
    """Each photo's likeliest landmark, from its tags and pixels; never from its position or its file's name.

    `none_of_these` marks a photo unlike all the landmarks. With `streams`, the default where the model learned them,
    a photo's `neighbours` within 15 minutes inform it, and `alone` is the answer without them.
    """
    from mapmaker.classify.answering import classify_photos
    from mapmaker.classify.storage import load_model

    model = load_model(model) if isinstance(model, str | Path) else model
    return classify_photos(model, atlas.photos, streams, cache=not atlas.summary.transient)


def evaluate(
    atlas: "Atlas",
    landmarks: str | int | Iterable[str | int] | None = None,
    *,
    features: str | Sequence[str] | None = None,
    classes: str = "auto",
    per_landmark: int | None = None,
    words: int = DEFAULT_WORDS,
    codebooks: Iterable[int] = (),
    tag_rule: str = "pieces",
    strays: "Atlas | None" = None,
    pictured: bool = False,
    seed: int = 0,
) -> "Evaluation":
    """Run the talk's protocol on sets of landmarks such as "10,50,200-209"; by default on those of its tables.

    `codebooks` adds visual words of each size. `strays` are photos of none of the landmarks, to see how many are
    refused. `pictured` skips the places without images. The other options are those of `train`.
    """
    from mapmaker.atlas.learning.classes import labelled_photos, origin_of
    from mapmaker.classify import protocol, training
    from mapmaker.classify.evaluation import Plan, run_evaluation
    from mapmaker.classify.examples import read_examples

    asked, codebooks = training.parse_features(features), tuple(dict.fromkeys(codebooks))
    training.check_options(tag_rule, per_landmark, words, *codebooks)
    rows = protocol.parse_ranks(protocol.TALK_ROWS if landmarks is None else landmarks)
    pictured = pictured or (bool(asked) and "tags" not in asked)
    labelled = labelled_photos(atlas, origin_of(atlas, classes), max(row.last for row in rows), pictured=pictured)
    training.check_enough(labelled)
    photos = labelled.photos
    chosen = asked or training.best_features(tags=photos.has("tags"), images=photos.has("image"))
    visual = chosen != ("tags",) or bool(codebooks)
    if landmarks is None:
        rows = protocol.usual_rows(len(labelled.landmarks), visual=visual)
    plan = Plan(
        features=chosen,
        per_landmark=per_landmark or (IMAGES_EACH if visual else PHOTOS_EACH),
        words=words,
        codebooks=codebooks,
        tag_rule=tag_rule,
        seed=seed,
        cache=not atlas.summary.transient,
        strays=read_examples(strays.photos, chosen, thumbnails=False) if strays else None,
    )
    return run_evaluation(labelled, rows, plan)
