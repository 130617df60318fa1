"""Small classifiers to try photos on: trained on an atlas with some photos held out, or taught from uploads."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import ExifTags, Image

from mapmaker import progress
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.core import Atlas
from mapmaker.atlas.learning.classes import is_pictured, labelled_photos, origin_of
from mapmaker.classify import splits, training
from mapmaker.classify.classes import Labelled, by_name, folder_names, has_image
from mapmaker.classify.evaluation import Plan, run_evaluation
from mapmaker.classify.examples import clock_seconds, read_examples
from mapmaker.classify.guesses import Guess, Guesser
from mapmaker.classify.protocol import choose_sides, parse_ranks, same_reference
from mapmaker.classify.results import Evaluation
from mapmaker.classify.streams import whole_streams
from mapmaker.classify.uploads import File, Uploads, read_uploads, typed_tags
from mapmaker.errors import DataError
from mapmaker.geo import LANDMARK_M
from mapmaker.memo import remember
from mapmaker.photos import Photos
from mapmaker.places.place import Place, place_id
from mapmaker.sources.tables.joining import concat
from mapmaker.store.corrections import Correction, Corrections
from mapmaker.vision import embedding, features, images

SAMPLE_EACH, IMAGES_EACH, TAGGED_EACH = 10, 40, 300  # training photos a landmark
COUNTS = (2, 5, 10, 20, 50, 100, 200, 500)
HELD_OUT, WALKS, WALK = 12, 4, 8
MAX_TRIED, MAX_TAUGHT, MAX_TAUGHT_LANDMARKS = 50, 1000, 100


class Tried(NamedTuple):
    """Photos and what a classifier made of them."""

    photos: Photos
    guesses: list[Guess]
    pictures: list[bytes | None]
    truth: list[int] | None = None  # for held-out photos


@dataclass(frozen=True, eq=False)
class Demo:
    guesser: Guesser
    atlas: Atlas  # on whose map the landmarks lie
    held_out: Labelled  # single photos, then some photographers' walks
    singles: np.ndarray  # rows of `held_out`
    walks: Sequence[np.ndarray] = ()
    of_places: bool = False

    def place_of(self, label: int) -> Place | None:
        """The atlas's place that is this landmark, if the landmarks are its places."""
        landmarks = self.guesser.model.landmarks
        if not self.of_places:
            return None
        return self.atlas.place(place_id(LANDMARK_M, landmarks.lat[label], landmarks.lon[label]))

    def thumbnails(self, rows: np.ndarray) -> list[bytes | None]:
        refs = self.held_out.photos.take(rows).texts("image")
        if set(self.guesser.model.experts) == {"tags"}:
            return [None] * len(refs)
        return features.extract_one(features.THUMBNAIL, refs, cache=not self.atlas.summary.transient)

    def try_held_out(self, rows: np.ndarray, *, tags: bool = True) -> Tried:
        photos, labels, _ = self.held_out.take(rows)
        photos = photos if tags else photos.replace(tags=[None] * len(rows))
        examples = read_examples(photos, self.guesser.model.experts, cache=not self.atlas.summary.transient)
        refs = zip(photos.texts("image"), examples.pictured, strict=True)
        pictures = [images.to_jpeg(images.open_image(ref), images.WORKING_SIZE) if ok else None for ref, ok in refs]
        return Tried(photos, self.guesser.guess(examples), pictures, labels.tolist())

    def try_uploads(self, uploads: Uploads, tags: str = "") -> Tried:
        """The photos in order of time, each with the typed tags as well as its own. With no photo, the tags alone."""
        order = np.argsort(uploads.photos.taken, kind="stable")
        photos = uploads.photos.take(order) if len(order) else Photos({"id": ["tags"]})
        photos = photos.replace(tags=[(own or []) + typed_tags(tags) for own in photos.texts("tags")])
        pictures = [uploads.images[row] for row in order] or [None]
        examples = read_examples(photos, self.guesser.model.experts, images=pictures, thumbnails=False)
        return Tried(photos, self.guesser.guess(examples), pictures)

    def held_out_files(self) -> list[File]:
        """The held-out pictures as a camera would save them, with time and position, under names that tell nothing."""
        photos = self.held_out.photos
        names = [f"photo-{row + 1:02}.jpg" for row in self.singles]
        names += [f"walk-{n}/{step + 1}.jpg" for n, walk in enumerate(self.walks, 1) for step in range(len(walk))]
        shots = zip(names, photos.texts("image"), photos.texts("taken"), photos.lat, photos.lon, strict=True)
        return [(name, _camera_file(*shot)) for name, *shot in shots]


def demo_of(atlas: Atlas, landmarks: int = 10) -> Demo:
    """A classifier of the atlas's top landmarks, trained once for all visitors."""
    return _demo_of(atlas.collection, atlas.corrections.all(), landmarks)


def evaluate_demo(atlas: Atlas, most: int, per_landmark: int) -> Evaluation:
    """The protocol on ever more of the top landmarks, up to `most`."""
    pictured = is_pictured(atlas)
    labelled = labelled_photos(atlas, origin_of(atlas), most, pictured=pictured)
    training.check_enough(labelled)
    counts = [count for count in COUNTS if count < len(labelled.landmarks)] + [len(labelled.landmarks)]
    if pictured:  # all sets draw on one pool, so that few images have to be looked at
        labelled = training.sample(labelled, 5 * per_landmark // 2 + 2, images_first=True)
    plan = Plan(_features(atlas, labelled, pictured), per_landmark, cache=not atlas.summary.transient)
    return run_evaluation(labelled, parse_ranks(counts), plan)


def teach(named: Mapping[str, Sequence[File]], zips: Sequence[File] = ()) -> Demo:
    """A classifier of the visitor's own landmarks: files by name, and zips with a folder for each."""
    parts = []
    names: list[str | None] = []
    for name, files in [*named.items(), (None, zips)]:
        part = read_uploads(files, MAX_TAUGHT - len(names))
        parts.append(part)
        names += [name] * len(part.images) if name else folder_names(part.photos)
    for sentence in [sentence for part in parts for sentence in part.refused][:3]:
        progress.notice(sentence)
    pictures = [image for part in parts for image in part.images]
    photos = concat(part.photos for part in parts)
    labelled = by_name(photos.replace(id=list(map(str, range(len(photos))))), names)
    if parts[-1].images and not len(labelled.labels):
        raise DataError("The zip needs a folder of photos for each of two or more landmarks.")
    if len(labelled.landmarks) > MAX_TAUGHT_LANDMARKS:
        raise DataError(f"The page learns at most {MAX_TAUGHT_LANDMARKS} landmarks; `mapmaker train` takes more.")
    training.check_enough(labelled)
    chosen = training.best_features(tags=False, images=True)
    lesson = training.learn(labelled, chosen, images=[pictures[int(row)] for row in labelled.photos.texts("id")])
    positions = Photos({"id": labelled.photos.texts("id"), "lat": labelled.photos.lat, "lon": labelled.photos.lon})
    atlas = Atlas(positions, title="your photos", transient=True)
    return Demo(Guesser(lesson), atlas, labelled.take(np.arange(0)), np.arange(0))


@remember(3)
def _demo_of(collection: Collection, corrections: tuple[Correction, ...], landmarks: int) -> Demo:
    atlas = Atlas(collection, corrections=Corrections(None, corrections))
    pictured, simulated = is_pictured(atlas), atlas.summary.simulated
    origin = origin_of(atlas)
    labelled = labelled_photos(atlas, origin, landmarks, pictured=pictured)
    training.check_enough(labelled)
    held = _held_out(labelled)
    each = TAGGED_EACH if not pictured else SAMPLE_EACH if simulated else IMAGES_EACH
    taught = training.sample(labelled.take(~held), each, images_first=pictured)
    lesson = training.learn(
        taught, _features(atlas, labelled, pictured), insist=False, cache=not atlas.summary.transient
    )
    learned = np.flatnonzero(np.isin(labelled.landmarks.names, lesson.model.landmarks.names))
    spare = labelled.take(held).only(learned)
    by_tags_alone = set(lesson.model.experts) == {"tags"}
    spare = spare.take(np.diff(spare.photos.tags.offsets) > 0 if by_tags_alone else has_image(spare.photos))
    parts = _showpieces(spare, "tags" if by_tags_alone else "image")
    singles, *walks = np.split(
        np.arange(sum(map(len, parts))), np.cumsum([len(part) for part in parts[:-1]], dtype=int)
    )
    return Demo(Guesser(lesson), atlas, spare.take(np.concatenate(parts)), singles, walks, origin == "places")


def _features(atlas: Atlas, labelled: Labelled, pictured: bool) -> tuple[str, ...]:
    if atlas.summary.simulated and pictured and not embedding.on_disk():
        return "tags", "words"  # the sample does not wait for a download
    return training.best_features(tags=labelled.photos.has("tags"), images=pictured)


def _held_out(labelled: Labelled) -> np.ndarray:
    """About a fifth of the photographers, but never so that a landmark is left with too little to learn from."""
    held = choose_sides(labelled, 5)[0] == 4
    held &= np.bincount(labelled.labels, ~held)[labelled.labels] >= training.MIN_PHOTOS
    references = same_reference(labelled.photos)
    return held & ~np.isin(references, references[~held])


def _showpieces(spare: Labelled, shown: str) -> list[np.ndarray]:
    """Photos of each landmark in turn, unlike in the `shown` column; then the starts of the most varied streams."""
    if not len(spare.labels):
        return [np.arange(0)]
    seconds = clock_seconds(spare.photos)
    turns = splits.turn_order(spare.labels, np.full(len(seconds), -1), seconds)
    singles = np.lexsort((spare.labels, turns))
    faces = pd.Series(map(str, spare.photos.texts(shown)))
    walks = [rows[:WALK] for rows in whole_streams(spare.photos.photographer, seconds, 1) if len(rows) >= 3]
    walks.sort(key=lambda rows: -len(rows) - len(set(spare.labels[rows].tolist())))
    return [singles[~faces[singles].duplicated()][:HELD_OUT], *walks[:WALKS]]


def _camera_file(ref: str, taken: object, lat: float, lon: float) -> bytes:
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.ImageDescription] = "A simulated photo from Mapmaker's sample"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(
        {
            ExifTags.GPS.GPSLatitudeRef: "NS"[int(lat < 0)],
            ExifTags.GPS.GPSLatitude: (abs(float(lat)), 0, 0),
            ExifTags.GPS.GPSLongitudeRef: "EW"[int(lon < 0)],
            ExifTags.GPS.GPSLongitude: (abs(float(lon)), 0, 0),
        }
    )
    images.open_image(ref).save(file, "JPEG", quality=92, exif=exif)
    return file.getvalue()
