"""How good the picks are: the top five of mixtures with known subjects, and the first pick of noisy search results.

It also takes each of our departures from the density tree's paper away in turn, on many draws from the same photos.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from PIL import Image, ImageEnhance, ImageFilter

from benchmarks.harness import QUICK, data_folder, record
from mapmaker.photos import Photos
from mapmaker.ranking import METHODS, density_tree, methods
from mapmaker.ranking.arrays import rank_embeddings
from mapmaker.ranking.candidates import line_up
from mapmaker.ranking.gallery import Embedder, Gallery, gather

TRIALS, DRAWS, RANDOM_DRAWS = (1, 2, 200) if QUICK else (12, 4, 200)
SIZES, STRAYS = ((8, 6, 5, 4, 4), 8) if QUICK else ((40, 28, 20, 14, 10), 48)
VARIANTS = {
    "the default": {"RELATED": density_tree.RELATED},
    "the median edge as minimum distance": {"RELATED": 0},
    "no discount for repeats": {"SAME_SUBJECT": 0},
    "no discount for loose clusters": {"TIGHT": 0.999},
    "no discount for poor picks": {"soundness": np.ones_like},
    "no ties in quality": {"QUALITY_TIE": 0},
}
Picks = Iterator[tuple[str, np.ndarray]]


def gallery_of(files: list[Path], embedder: Embedder) -> Gallery:
    """Row `n` is `files[n]`."""
    lined_up = line_up(Photos({"id": list(map(str, range(len(files)))), "image": list(map(str, files))}), None)
    return gather(lined_up._replace(listed=sorted(lined_up.listed)), None, embedder)


def by_method(files: list[Path], top: int) -> Picks:
    by_model = gallery_of(files, "model")
    ways = [(method, by_model, method, False) for method in METHODS]
    ways += [(f"{method}, published", by_model, method, True) for method in METHODS[:2]]
    ways += [("density-tree, visual words", gallery_of(files, "words"), METHODS[0], False)]
    for name, gallery, method, published in ways:
        yield name, np.array([group.pick for group in methods.roster(gallery, method, top, published=published)])
    rng = np.random.default_rng(0)
    for _ in range(RANDOM_DRAWS):
        yield "random", rng.choice(len(files), top, replace=False)


def by_variant(files: list[Path], among: np.ndarray, top: int, draws: int) -> Picks:
    """The tree's picks from random three quarters of the rows `among`."""
    gallery, rng = gallery_of(files, "model"), np.random.default_rng(0)
    for _ in range(draws):
        rows = rng.permutation(among)[: len(among) * 3 // 4]
        for name, constants in VARIANTS.items():
            with patch.multiple(density_tree, **constants):
                yield name, rows[rank_embeddings(gallery.vectors()[rows], top, quality=gallery.quality()[rows]).row]


def spoil(file: Path, target: Path, *, blur: bool) -> Path:
    image = Image.open(file).convert("RGB")
    (image.filter(ImageFilter.GaussianBlur(2)) if blur else ImageEnhance.Brightness(image).enhance(0.25)).save(target)
    return target


def mixtures(photos: Path) -> None:
    """Five subjects and 30% strays, with a fifth of all photos blurred or darkened."""
    folders = (sorted(folder.glob("*.jpg")) for folder in sorted(photos.glob("provence/*")))
    subjects, strays = [files for files in folders if len(files) >= 40], sorted(photos.glob("strays/*.jpg"))
    subject = np.repeat([0, 1, 2, 3, 4, -1], (*SIZES, STRAYS))
    rng, scores = np.random.default_rng(2020), defaultdict(list)
    for _ in range(TRIALS):
        pools = zip([*(subjects[n] for n in rng.permutation(len(subjects))[:5]), strays], (*SIZES, STRAYS), strict=True)
        files = [pool[n] for pool, size in pools for n in rng.permutation(len(pool))[:size]]
        spoiled = rng.permutation(len(files)) % 5 == 0
        with tempfile.TemporaryDirectory() as folder:
            for n in np.flatnonzero(spoiled):
                files[n] = spoil(files[n], Path(folder, f"{n}.jpg"), blur=n % 2 == 0)
            cases = {
                "top five": by_method(files, 5),
                "draws with strays": by_variant(files, np.arange(len(files)), 5, DRAWS),
                "draws without strays": by_variant(files, np.flatnonzero(subject >= 0), 5, DRAWS),
            }
            for case, results in cases.items():
                for name, picks in results:
                    found = subject[picks]
                    scores[f"{case}, {name}"].append((sum(found >= 0), len({*found} - {-1}), sum(~spoiled[picks])))
    for name, rows in scores.items():
        relevance, coverage, quality = (np.mean(rows, axis=0) / 5).tolist()
        record(name, trials=len(rows), relevance=relevance, coverage=coverage, quality=quality)


def search_results(oxford: Path) -> None:
    truth, hits = pd.read_csv(oxford / "truth.csv"), defaultdict(list)
    for landmark, photos in (truth[truth.landmark == "hertford"] if QUICK else truth).groupby("landmark"):
        files = [oxford / str(landmark) / file for file in photos.file]
        cases = {
            "first pick": by_method(files, 1),
            "first pick of draws": by_variant(files, np.arange(len(files)), 1, 4 * DRAWS),
        }
        for case, results in cases.items():
            for name, (pick,) in results:
                hits[f"{case}, {name}"].append(photos.shows_it.iloc[pick])
    for name, shown in hits.items():
        record(name, trials=len(shown), shows_the_landmark=float(np.mean(shown)))


if __name__ == "__main__":
    mixtures(data_folder() / "photos")
    search_results(data_folder() / "photos" / "oxford")
