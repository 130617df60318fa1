"""The canonical view of 500 photos of San Marco, beside matching all pairs with OpenCV.

OpenCV is timed on a random sample of the pairs and scaled up, and the all-pairs view comes from our own matcher, which
is checked against OpenCV's on that sample. `--full` has OpenCV match every pair, which takes many minutes.
"""

import sys
import time

import cv2
import numpy as np
import pandas as pd

from benchmarks.harness import QUICK, data_folder, record
from mapmaker import geo, workers
from mapmaker.ranking import canonical, matching
from mapmaker.ranking.space import Space
from mapmaker.vision import embedding, features
from mapmaker.vision.keypoints import Keypoints
from mapmaker.vision.quality import ASPECTS, score
from mapmaker.vision.words import root_sift

COUNT, SAMPLED_PAIRS = (40, 60) if QUICK else (500, 1500)
SAN_MARCO = 45.4342, 12.3390


def by_opencv(a: Keypoints, b: Keypoints, descriptors: tuple[np.ndarray, np.ndarray]) -> int:
    if min(map(len, descriptors)) < matching.LEAST_MATCHES:
        return 0
    nearest = cv2.BFMatcher().knnMatch(*descriptors, 2)
    clear = [(one.queryIdx, one.trainIdx) for one, two in nearest if one.distance < matching.RATIO * two.distance]
    return len(matching.verify(a, b, np.array(clear, int).reshape(-1, 2)))


def main() -> None:
    venice = data_folder() / "photos" / "venice"
    table = pd.read_csv(venice / "photos.csv")
    nearest = np.argsort(geo.great_circle_m(table.lat, table.lon, *SAN_MARCO), kind="stable")[:COUNT]
    files, voters = [str(venice / name) for name in table.image[nearest]], np.arange(COUNT)
    quality = score(features.stack(features.extract_one(features.QUALITY, files), len(ASPECTS)))
    points = [Keypoints.from_bytes(found or b"") for found in features.extract_one(features.SIFT, files)]

    start = time.perf_counter()  # both sides need SIFT; only ours needs the embeddings, so they are timed
    vectors = features.stack(features.extract_one(features.EMBEDDING, files, cache=False), embedding.WIDTH)
    ours = canonical.rank(canonical.match_graph(points, Space(vectors, voters), voters), quality, voters)
    our_seconds = time.perf_counter() - start

    pairs, rooted = np.transpose(np.triu_indices(COUNT, 1)), [root_sift(each.descriptors) for each in points]
    sample = pairs if "--full" in sys.argv else np.random.default_rng(0).permutation(pairs)[:SAMPLED_PAIRS]
    cv2.setNumThreads(1)  # pairs side by side use the cores better
    start = time.perf_counter()
    counts = workers.in_threads(
        lambda ab: by_opencv(points[ab[0]], points[ab[1]], (rooted[ab[0]], rooted[ab[1]])), sample
    )
    their_seconds = (time.perf_counter() - start) * len(pairs) / len(sample)
    record(
        "canonical view",
        photos=COUNT,
        seconds=our_seconds,
        opencv_seconds=their_seconds,
        opencv_pairs_timed=len(sample),
        ratio=their_seconds / our_seconds,
    )

    graph = (
        canonical.symmetric(pairs, np.array(counts, float), COUNT)
        if sample is pairs
        else canonical.weigh(points, pairs)
    )
    if not ours or not (theirs := canonical.rank(graph, quality, voters)):
        record("against all pairs", views_of_ours=len(ours))
        return
    mine, full = set(ours[0].members.tolist()), set(theirs[0].members.tolist())
    record(
        "against all pairs",
        pick_in_their_cluster=ours[0].pick in full,
        same_pick=ours[0].pick == theirs[0].pick,
        our_cluster=len(mine),
        their_cluster=len(full),
        shared=len(mine & full),
        counts_equal_to_opencvs=float(np.mean(graph.toarray()[tuple(sample.T)] == counts)),
    )


if __name__ == "__main__":
    main()
