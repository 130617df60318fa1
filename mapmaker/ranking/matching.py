"""The points that two photos share: SIFT matches that pass Lowe's ratio test and fit one homography."""

import numpy as np

from mapmaker.vision.keypoints import Keypoints
from mapmaker.vision.words import root_sift

RATIO = 0.85
LEAST_MATCHES = 8  # any four points fit a homography, and a few more do by chance
TOLERANCE = 0.015  # of the image's longer side: loose, since buildings are not flat
MOST_TURN = np.radians(30)  # both photos are upright


def match(a: Keypoints, b: Keypoints) -> np.ndarray:
    """The verified matches, as rows of (point in `a`, point in `b`). None at all if they are too few to trust."""
    return verify(a, b, candidates(a, b))


def candidates(a: Keypoints, b: Keypoints) -> np.ndarray:
    """Each point of `a` whose nearest descriptor in `b` is clearly nearer than the second nearest."""
    if min(len(a.frames), len(b.frames)) < LEAST_MATCHES:
        return np.zeros((0, 2), int)
    cosine = root_sift(a.descriptors) @ root_sift(b.descriptors).T  # 1 - cosine is half the squared distance
    every, nearest = np.arange(len(cosine)), cosine.argmax(axis=1)
    first = cosine[every, nearest]
    cosine[every, nearest] = -1
    clear = 1 - first < RATIO**2 * (1 - cosine.max(axis=1))
    return np.c_[every[clear], nearest[clear]]


def verify(a: Keypoints, b: Keypoints, pairs: np.ndarray) -> np.ndarray:
    import cv2

    pairs = pairs[np.cos(a.frames[pairs[:, 0], 3] - b.frames[pairs[:, 1], 3]) > np.cos(MOST_TURN)]
    for side, frames in enumerate((a.frames, b.frames)):  # SIFT lists a spot once for each of its orientations
        pairs = pairs[np.unique(frames[pairs[:, side], 0] + 1j * frames[pairs[:, side], 1], return_index=True)[1]]
    if len(pairs) >= LEAST_MATCHES:
        here, there = a.frames[pairs[:, 0], :2], b.frames[pairs[:, 1], :2]
        homography, fits = cv2.findHomography(here, there, cv2.RANSAC, TOLERANCE, maxIters=300)
        if homography is not None and fits.sum() >= LEAST_MATCHES and _is_scene(here[fits.ravel() > 0]):
            return pairs[fits.ravel() > 0]
    return pairs[:0]


def _is_scene(points: np.ndarray) -> bool:
    """A watermark or a date stamp matches too, but only along a thin strip."""
    low, high = np.percentile(points, [15, 85], axis=0)
    return bool((high - low).min() > 0.04)
