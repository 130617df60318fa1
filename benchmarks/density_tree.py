"""The density tree on simulated embeddings: time and memory up to a million, and the approximation's agreement."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import QUICK, record, run_process
from mapmaker.ranking import density_tree
from mapmaker.ranking.arrays import rank_embeddings
from mapmaker.ranking.space import Space

SMALL, LARGE, COMPARED = (4_000, 40_000, 5_000) if QUICK else (100_000, 1_000_000, 30_000)
WIDTH, SUBJECTS, VIEWS, FREEDOM, STRAY_SHARE = 384, 40, 5, 12, 0.3


def simulate(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors and their subjects, -1 for a stray. Subjects follow Zipf's law; a view varies in 12 ways."""
    rng = np.random.default_rng(0)
    popularity = np.outer(1 / np.arange(1, SUBJECTS + 1), 1 / np.arange(1, VIEWS + 1)).ravel()
    view = rng.choice(len(popularity), count, p=popularity / popularity.sum())
    view[rng.random(count) < STRAY_SHARE] = -1
    subjects, anywhere = rng.normal(size=(SUBJECTS, WIDTH)), rng.normal(size=(64, WIDTH)) / 6
    vectors = np.empty((count, WIDTH), np.float32)
    for each in range(-1, len(popularity)):
        centre = 0 if each < 0 else subjects[each // VIEWS] + 0.5 * rng.normal(size=WIDTH)
        axes = anywhere if each < 0 else rng.normal(size=(FREEDOM, WIDTH)) / 7
        for rows in np.array_split(np.flatnonzero(view == each), count // 50_000 + 1):
            part = centre + rng.normal(size=(len(rows), len(axes))) @ axes + 0.3 * rng.normal(size=(len(rows), WIDTH))
            vectors[rows] = part / np.linalg.norm(part, axis=1, keepdims=True)
    return vectors, view // VIEWS


def in_a_process(count: int) -> float:
    """The peak memory includes the array; the time is the ranking's alone."""
    with tempfile.TemporaryDirectory() as folder:
        run = run_process(
            sys.executable, "-m", "benchmarks.density_tree", "--rank", count, file := Path(folder, "took")
        )
        took, processor, subjects = map(float, file.read_text().split())
    record(
        "density tree",
        embeddings=count,
        seconds=took,
        processor_seconds=processor,
        peak_gib=run.peak_mib / 1024,
        subjects_in_top_five=int(subjects),
    )
    return took


def rank(count: int, report: Path) -> None:
    vectors, subject = simulate(count)
    rank_embeddings(vectors[:10])
    start = time.perf_counter(), time.process_time()
    picks = rank_embeddings(vectors, exact=False).row
    report.write_text(
        f"{time.perf_counter() - start[0]} {time.process_time() - start[1]} {len(set(subject[picks]) - {-1})}"
    )


def agreement() -> None:
    from sklearn.metrics import adjusted_rand_score

    (vectors, subject), voters = simulate(COMPARED), np.arange(COMPARED)
    space = Space(vectors, voters)
    exact, rough = forests = [density_tree.plant(space, exact=exact) for exact in (True, False)]
    theirs, ours = (density_tree.rank(forest, np.ones(COMPARED), voters, 5) for forest in forests)
    listed = np.concatenate([group.members for group in theirs])
    record(
        "approximate against exact",
        embeddings=COMPARED,
        same_parent=float(np.mean(exact.tree.parent == rough.tree.parent)),
        clusters_adjusted_rand=float(adjusted_rand_score(exact.root, rough.root)),
        picks_in_exact_top_five=int(sum(group.pick in listed for group in ours)),
        same_subjects=len({subject[group.pick] for group in ours} & {subject[group.pick] for group in theirs}),
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rank"]:
        rank(int(sys.argv[2]), Path(sys.argv[3]))
    else:
        small, large = in_a_process(SMALL), in_a_process(LARGE)
        record("ten times the embeddings", time_ratio=large / small)
        agreement()
