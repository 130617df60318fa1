"""Training: from labelled photos to a `Model`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mapmaker import progress
from mapmaker.classify import DEFAULT_WORDS, experts, splits
from mapmaker.classify.calibration import fit_blend
from mapmaker.classify.classes import Labelled, has_image
from mapmaker.classify.examples import FEATURES, Examples, clock_seconds, read_examples
from mapmaker.classify.experts import Trained
from mapmaker.classify.model import Landmarks, Model, combine, holders_of, views_of
from mapmaker.classify.streams import fit_chain
from mapmaker.classify.tags import RULES
from mapmaker.errors import DataError, OptionError
from mapmaker.vision import embedding
from mapmaker.vision.words import MAX_WORDS

MIN_CODEBOOK = 100
MIN_PHOTOS = 2  # a landmark: one to learn from and one to check on


def parse_features(features: str | Sequence[str] | None) -> tuple[str, ...]:
    """The features named, as in "tags,embedding", in their usual order; none if the choice is left to the data."""
    names = features.replace(",", " ").split() if isinstance(features, str) else features or ()
    asked = {name.lower() for name in names}
    if unknown := sorted(asked.difference(FEATURES)):
        raise OptionError(f"There is no feature {unknown[0]!r}: choose among {', '.join(FEATURES)}.")
    if "embedding" in asked and not embedding.available():
        raise DataError(f"The image model {embedding.MODEL} is not on this machine: use the feature words instead.")
    return tuple(name for name in FEATURES if name in asked)


def best_features(*, tags: bool, images: bool) -> tuple[str, ...]:
    if not images:
        return ("tags",)
    if embedding.available():
        return ("tags",) * tags + ("embedding",)
    progress.notice(f"The image model {embedding.MODEL} is not on this machine, so visual words stand in for it.")
    return ("tags",) * tags + ("words",)


def check_options(tag_rule: str, per_landmark: int | None, *codebooks: int) -> None:
    if per_landmark is not None and per_landmark < MIN_PHOTOS:
        raise OptionError(f"A landmark needs at least {MIN_PHOTOS} photos, not {per_landmark}.")
    if tag_rule not in RULES:
        raise OptionError(f"There is no tag rule {tag_rule!r}: choose {' or '.join(RULES)}.")
    for size in codebooks:
        if not MIN_CODEBOOK <= size <= MAX_WORDS:
            raise OptionError(f"A codebook holds {MIN_CODEBOOK} to {MAX_WORDS:,} words, not {size:,}.")


def shortfall(feature: str, examples: Examples, labels: np.ndarray) -> str:
    """Why these photos cannot teach this feature, or nothing."""
    having, what = (examples.tagged, "usable tags") if feature == "tags" else (examples.pictured, "a readable image")
    if not having.any():
        return f"no photo has {what}"
    return f"only the photos of one landmark have {what}" if len(np.unique(labels[having])) < 2 else ""


class Lesson(NamedTuple):
    """A model, with the photos that it was trained on."""

    model: Model
    labelled: Labelled
    examples: Examples


def sample(labelled: Labelled, most: int, *, images_first: bool) -> Labelled:
    """At most `most` photos of each landmark, from as many photographers as there are."""
    photos, labels = labelled.photos, labelled.labels
    later = ~has_image(photos) & images_first
    turns = splits.turn_order(2 * labels + later, photos.photographer, clock_seconds(photos))
    return labelled.take(splits.place_in_group(labels, later, turns) < most)


def check_enough(labelled: Labelled) -> None:
    names = labelled.landmarks.names
    if len(names) < 2:
        found = f"all of these are of “{names[0]}”" if names else "there are none"
        raise DataError(f"A classifier needs photos of at least two landmarks, and {found}.")
    if np.count_nonzero(labelled.counts >= MIN_PHOTOS) < 2:
        raise DataError(f"There are too few photos: at least two landmarks need {MIN_PHOTOS} different photos each.")


def learn(
    labelled: Labelled,
    features: Sequence[str],
    *,
    insist: bool = True,
    images: Sequence[bytes] | None = None,
    cache: bool = True,
    words: int = DEFAULT_WORDS,
    tag_rule: str = RULES[0],
) -> Lesson:
    """Train on the features. One that these photos cannot teach is an error if `insist`, and else is left out."""
    check_enough(labelled)
    examples = read_examples(labelled.photos, features, images=images, cache=cache)
    lacking = {name: reason for name in features if (reason := shortfall(name, examples, labelled.labels))}
    if lacking and (insist or len(lacking) == len(features)):
        raise DataError(f"Cannot learn from {' or '.join(lacking)}: {', and '.join(dict.fromkeys(lacking.values()))}.")
    for name, reason in lacking.items():
        progress.notice(f"Not learning from {name}: {reason}.")
    features = [name for name in features if name not in lacking]
    if "tags" not in features:
        labelled, examples = _only_pictured(labelled, examples)
    labels, landmarks = labelled.labels, labelled.landmarks
    copies = splits.find_copies(examples.thumbnails.tolist())
    check_enough(labelled.take(np.unique(splits.codes_of(copies, labels), return_index=True)[1]))
    trained = {
        name: fit_feature(name, examples, labels, len(landmarks), copies, words=words, tag_rule=tag_rule)
        for name in features
    }
    return Lesson(assemble(trained, examples, labels, landmarks), labelled, examples)


def _only_pictured(labelled: Labelled, examples: Examples) -> tuple[Labelled, Examples]:
    labelled, examples = labelled.take(examples.pictured), examples.take(examples.pictured)
    if len(unseen := np.flatnonzero(labelled.counts == 0)):
        first = labelled.landmarks.names[unseen[0]]
        progress.notice(f"Landmarks left out for want of a readable image: {len(unseen):,}, such as “{first}”.")
    return labelled.only(np.flatnonzero(labelled.counts)), examples


def fit_feature(
    name: str, examples: Examples, labels: np.ndarray, count: int, copies: np.ndarray, *, words: int, tag_rule: str
) -> Trained:
    if name == "tags":
        return experts.train_tags(examples, labels, count, tag_rule)
    if name == "words":
        return experts.train_words(examples, labels, count, copies, words)
    return experts.train_embedding(examples, labels, count, copies)


def assemble(trained: Mapping[str, Trained], examples: Examples, labels: np.ndarray, landmarks: Landmarks) -> Model:
    """Learn the calibration, and then the streams, from the experts' out-of-fold scores."""
    opinions = {name: one.held_out for name, one in trained.items()}
    blends = {}
    for view in views_of(trained):
        rows = holders_of(view, opinions) & np.all([trained[name].scored for name in view], axis=0)
        blends[view] = fit_blend([opinions[name].scores[rows] for name in view], labels[rows])
    rows = np.all([one.scored for one in trained.values()], axis=0) & ~np.isnan(examples.seconds)
    log_p = combine({name: opinion.take(rows) for name, opinion in opinions.items()}, blends).log_p
    chain = fit_chain(log_p, labels[rows], examples.people[rows], examples.seconds[rows], landmarks.apart)
    return Model(landmarks, {name: one.expert for name, one in trained.items()}, blends, chain, len(labels))
