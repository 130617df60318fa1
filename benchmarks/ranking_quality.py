"""How good the picks are: the top five of mixtures with known subjects, and the first pick of noisy search results."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageEnhance, ImageFilter

from benchmarks.harness import QUICK, data_folder, record
from mapmaker.photos import Photos
from mapmaker.ranking import METHODS, methods
from mapmaker.ranking.candidates import line_up
from mapmaker.ranking.gallery import gather

TRIALS = 1 if QUICK else 12
SIZES, STRAYS = ((8, 6, 5, 4, 4), 8) if QUICK else ((40, 28, 20, 14, 10), 48)
RANDOM_DRAWS = 200


def rankings(files: list[Path], top: int) -> Iterator[tuple[str, list[int]]]:
    """Each method's picks, as indices into `files`."""
    lined_up = line_up(Photos({"id": list(map(str, range(len(files)))), "image": list(map(str, files))}), None)
    by_model, by_words = gather(lined_up, None, "model"), gather(lined_up, None, "words")
    ways = [(method, by_model, method, False) for method in METHODS]
    ways += [
        ("density-tree, published", by_model, METHODS[0], True),
        ("density-tree, words", by_words, METHODS[0], False),
    ]
    for name, gallery, method, published in ways:
        yield (
            name,
            [gallery.photos[group.pick].row for group in methods.roster(gallery, method, top, published=published)],
        )
    rng = np.random.default_rng(0)
    for _ in range(RANDOM_DRAWS):
        yield "random", rng.choice(len(files), top, replace=False).tolist()


def spoil(file: Path, target: Path, *, blur: bool) -> Path:
    image = Image.open(file).convert("RGB")
    (image.filter(ImageFilter.GaussianBlur(2)) if blur else ImageEnhance.Brightness(image).enhance(0.25)).save(target)
    return target


def mixtures(photos: Path) -> None:
    """Five subjects and 30% strays, with a fifth of all photos blurred or darkened."""
    subjects = [
        files for folder in sorted(photos.glob("provence/*")) if len(files := sorted(folder.glob("*.jpg"))) >= 40
    ]
    rng, scores = np.random.default_rng(2020), defaultdict(list)
    for _ in range(TRIALS):
        pools = [
            *(subjects[n] for n in rng.choice(len(subjects), 5, replace=False)),
            sorted(photos.glob("strays/*.jpg")),
        ]
        files = [
            pool[n]
            for pool, size in zip(pools, (*SIZES, STRAYS), strict=True)
            for n in rng.permutation(len(pool))[:size]
        ]
        subject, spoiled = np.repeat([0, 1, 2, 3, 4, -1], (*SIZES, STRAYS)), rng.permutation(len(files)) % 5 == 0
        with tempfile.TemporaryDirectory() as folder:
            for n in np.flatnonzero(spoiled):
                files[n] = spoil(files[n], Path(folder, f"{n}.jpg"), blur=n % 2 == 0)
            for name, picks in rankings(files, 5):
                scores[name].append((sum(subject[picks] >= 0), len(set(subject[picks]) - {-1}), sum(~spoiled[picks])))
    for name, rows in scores.items():
        relevance, coverage, unspoiled = (np.mean(rows, axis=0) / 5).tolist()
        record(f"top five, {name}", mixtures=TRIALS, relevance=relevance, coverage=coverage, unspoiled=unspoiled)


def search_results(oxford: Path) -> None:
    truth, hits = pd.read_csv(oxford / "truth.csv"), defaultdict(list)
    landmarks = truth[truth.landmark == "hertford"] if QUICK else truth
    for landmark, photos in landmarks.groupby("landmark"):
        for name, (pick,) in rankings([oxford / str(landmark) / file for file in photos.file], 1):
            hits[name].append(photos.shows_it.iloc[pick])
    count = landmarks.landmark.nunique()
    for name, shown in hits.items():
        record(f"first pick, {name}", landmarks=count, shown=float(np.mean(shown) * count))


if __name__ == "__main__":
    mixtures(data_folder() / "photos")
    search_results(data_folder() / "photos" / "oxford")
