"""What each of the classifier's departures from the talk is worth, in percent of test photos answered rightly."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import mapmaker
from benchmarks.harness import QUICK, data_folder, record
from mapmaker.atlas.learning.classes import labelled_photos, origin_of
from mapmaker.classify import DEFAULT_WORDS, experts, splits, training
from mapmaker.classify.calibration import calibration_error
from mapmaker.classify.classes import Labelled
from mapmaker.classify.examples import Examples, read_examples
from mapmaker.classify.protocol import Half, divide, same_reference
from mapmaker.vision import words

SEEDS = range(1 if QUICK else 5)
SMALL_CODEBOOK = 2000  # cheap to search in full
Figures = dict[str, float]


def landmarks_of(atlas: mapmaker.Atlas, count: int) -> Labelled:
    return labelled_photos(atlas, origin_of(atlas), 3 if QUICK else count)


def compare(
    name: str,
    labelled: Labelled,
    features: Sequence[str],
    most: int,
    measure: Callable[[Labelled, Half, Half], Figures],
    seeds: range = SEEDS,
) -> None:
    halves = (divide(labelled, features, most, seed)[:2] for seed in seeds)
    record(name, splits=len(seeds), **pd.DataFrame(measure(labelled, *pair) for pair in halves).mean())


def fit(name: str, train: Half, tag_rule: str = "pieces") -> experts.Trained:
    count = train.labels.max() + 1
    return training.fit_feature(
        name, train.examples, train.labels, count, train.copies, words=DEFAULT_WORDS, tag_rule=tag_rule
    )


def ours(labelled: Labelled, train: Half, test: Half, **trained: experts.Trained) -> float:
    model = training.assemble(trained, train.examples, train.labels, labelled.landmarks)
    return 100 * np.mean(model.predict(test.examples).best == test.labels)


def plain(encode: Callable[[Examples], sparse.csr_array], train: Half, test: Half, **options: object) -> float:
    known, new = (sparse.csr_matrix(sparse.coo_matrix(encode(half.examples))) for half in (train, test))  # int32
    return 100 * LinearSVC(random_state=0, **options).fit(known, train.labels).score(new, test.labels)


def tags(labelled: Labelled, train: Half, test: Half) -> Figures:
    talk = fit("tags", train, "talk")
    return {
        "talk_rule_crammer_singer": plain(talk.expert.encoder.encode, train, test, multi_class="crammer_singer"),
        "talk_rule": ours(labelled, train, test, tags=talk),
        "pieces": ours(labelled, train, test, tags=fit("tags", train)),
    }


def bags(codebook: words.Codebook, photos: Examples) -> sparse.csr_array:
    return normalize(words.count_words(codebook, photos.descriptors.tolist()))


def visual_words(labelled: Labelled, train: Half, test: Half) -> Figures:
    weighted, in_cells = fit("words", train), words.learn_codebook(train.examples.descriptors.tolist(), SMALL_CODEBOOK)
    flat = words.Codebook(in_cells.cells[:1], np.array([0, in_cells.size]), in_cells.words)
    return {
        "counts": plain(partial(bags, weighted.expert.encoder.codebook), train, test, C=10),
        "weighted": ours(labelled, train, test, words=weighted),
        "small_full_search": plain(partial(bags, flat), train, test, C=10),
        "small_in_cells": plain(partial(bags, in_cells), train, test, C=10),
    }


def embedding(labelled: Labelled, train: Half, test: Half) -> Figures:
    return {
        "plain": plain(lambda photos: photos.embedding, train, test),
        "with_kernel": ours(labelled, train, test, embedding=fit("embedding", train)),
    }


def combined(labelled: Labelled, train: Half, test: Half) -> Figures:
    both = {name: fit(name, train) for name in ("tags", "embedding")}
    encoders = [one.expert.encoder for one in both.values()]
    return {
        "one_vector": plain(lambda photos: sparse.hstack([one.encode(photos) for one in encoders]), train, test),
        "blended": ours(labelled, train, test, **both),
    }


def streams(seed: int) -> Figures:
    """Real visits in Melbourne. They have no images, so each stop gets a photo of a stand-in from Venice."""
    rng, venice = np.random.default_rng(seed), data_folder() / "photos" / "venice"
    visits = pd.read_csv(data_folder() / "tables" / "melbourne-visits.csv.gz").sort_values(["photographer", "taken"])
    photos = pd.read_csv(venice / "top10.csv").groupby("landmark").head(4 if QUICK else 34)
    pools = [rng.permutation([str(venice / name) for name in own.image]) for _, own in photos.groupby("landmark")]
    pool_of = dict(zip(visits.landmark.value_counts().index, pools, strict=False))
    visits = visits.loc[visits.landmark.isin(pool_of), ["photographer", "taken", "landmark"]]
    visits = visits.groupby("photographer").head(30)
    sides = splits.deal(pd.factorize(visits.photographer)[0], pd.factorize(visits.landmark)[0], 2, seed)
    visits["image"] = [rng.choice(pool_of[name][side::2]) for name, side in zip(visits.landmark, sides, strict=True)]
    labelled = labelled_photos(mapmaker.load(visits), "column", None)
    examples, images = read_examples(labelled.photos, ["embedding"]), same_reference(labelled.photos)
    train, test = (
        Half(examples.take(rows), labelled.labels[rows], np.unique(images[rows], return_inverse=True)[1], rows)
        for rows in (np.flatnonzero(sides == side) for side in (0, 1))
    )
    held_out, figures = fit("embedding", train), {}
    seen = held_out._replace(held_out=held_out.expert.judge(train.examples))
    for name, trained in ("from_seen_photos", seen), ("out_of_fold", held_out):
        model = training.assemble({"embedding": trained}, train.examples, train.labels, labelled.landmarks)
        alone = model.predict(test.examples)
        together = model.in_streams(alone, test.examples.people, test.examples.seconds)
        figures[f"streams_{name}"] = np.mean(together.best == test.labels)
        figures[f"calibration_error_{name}"] = calibration_error(together.confidence, together.best == test.labels)
    return {name: 100 * share for name, share in {"single": np.mean(alone.best == test.labels), **figures}.items()}


def main() -> None:
    data = data_folder()
    parks = landmarks_of(mapmaker.load(data / "tables" / "parks.parquet"), 50)
    compare("tags, parks", parks, ["tags"], 150, tags, SEEDS[:2])
    for name, source, count in ("Venice", "venice/photos.csv", 10), ("Provence", "provence", 23):
        labelled = landmarks_of(mapmaker.load(data / "photos" / source), count)
        compare(f"words, {name}", labelled, ["words"], 20, visual_words, SEEDS[:3])
        compare(f"embedding, {name}", labelled, ["embedding"], 20, embedding)
    compare("combined, simulated", landmarks_of(mapmaker.sample(), 10), ["tags", "embedding"], 12, combined, SEEDS[:2])
    record("streams, stand-in photos", splits=len(SEEDS), **pd.DataFrame(map(streams, SEEDS)).mean())


if __name__ == "__main__":
    main()
