"""A model's answer for every photo of a collection, a batch at a time."""

import numpy as np
import pandas as pd

from mapmaker import progress
from mapmaker.classify.encoders import holders
from mapmaker.classify.examples import clock_seconds, read_examples
from mapmaker.classify.model import Model
from mapmaker.classify.streams import neighbour_counts, whole_streams
from mapmaker.errors import DataError
from mapmaker.photos import Photos

BATCH = 5000


def classify_photos(model: Model, photos: Photos, streams: bool | None = None, *, cache: bool = True) -> pd.DataFrame:
    """One row a photo, in order. With `streams=None` they are used if the model learned them."""
    if not len(photos):
        raise DataError("There are no photos to classify.")
    people, seconds = _stream_owners(model, photos, streams), clock_seconds(photos)
    best, alone, confidence = np.zeros(len(photos), int), np.zeros(len(photos), int), np.zeros(len(photos))
    familiar, blank = np.zeros(len(photos), bool), 0
    batches = whole_streams(people, seconds, BATCH)
    for rows in progress.track(batches, "Classifying", len(batches)):
        examples = read_examples(photos.take(rows), model.experts, thumbnails=False, cache=cache)
        blank += int(np.sum(~np.any([holders(name, examples) for name in model.experts], axis=0)))
        single = model.predict(examples)
        answers = model.in_streams(single, people[rows], seconds[rows])
        best[rows], confidence[rows], alone[rows] = answers.best, answers.confidence, single.best
        familiar[rows] = answers.familiar
    if blank:
        lacking = " or ".join(dict.fromkeys("tags" if name == "tags" else "readable image" for name in model.experts))
        progress.notice(f"{blank:,} of {len(photos):,} photos have no {lacking}, so their landmark is a guess.")
    names = np.array(model.landmarks.names, object)
    return pd.DataFrame(
        {
            "id": photos.texts("id"),
            "landmark": names[best],
            "confidence": confidence.round(4),
            "none_of_these": ~familiar,
            "alone": names[alone],
            "neighbours": neighbour_counts(people, seconds),
            "image": photos.texts("image"),
        }
    )


def _stream_owners(model: Model, photos: Photos, streams: bool | None) -> np.ndarray:
    """Whose stream each photo is in; -1 for nobody's."""
    if not (model.chain.windows if streams is None else streams):
        return np.full(len(photos), -1)
    if streams and not photos.timed.any():
        progress.notice("The photos have no times of day, so each is classified alone.")
    elif streams and not photos.has("photographer"):
        progress.notice("The photos name no photographer, so they are taken as one person's stream.")
        return np.zeros(len(photos), int)
    return photos.photographer
