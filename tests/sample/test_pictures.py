import cv2
import numpy as np
import pytest

from mapmaker.errors import SourceError
from mapmaker.sources.sample import Shot, draw, world
from mapmaker.sources.sample.art import pictures
from mapmaker.sources.sample.refs import LIGHTS, STRAYS


def grey(subject, view=0, light="day", flaw="sharp", number=1):
    return np.asarray(draw(Shot(subject, view, light, flaw, number).ref).convert("L"))


def matching_points(first, second):
    """OpenCV's SIFT matches that agree on one homography."""
    (points1, found1), (points2, found2) = (cv2.SIFT_create().detectAndCompute(each, None) for each in (first, second))
    pairs = [a for a, b in cv2.BFMatcher().knnMatch(found1, found2, k=2) if a.distance < 0.8 * b.distance]
    if len(pairs) < 4:
        return 0
    here, there = [points1[pair.queryIdx].pt for pair in pairs], [points2[pair.trainIdx].pt for pair in pairs]
    return int(cv2.findHomography(np.float32(here), np.float32(there), cv2.RANSAC, 3)[1].sum())


def test_every_drawing_is_used_and_four_cities_have_six():
    drawn = [[mark.picture for mark in city.landmarks if mark.picture] for city in world.cities()]
    assert {name for names in drawn for name in names} == set(pictures.LANDMARKS)
    assert [len(names) for names in drawn[:4]] == [6] * 4
    assert set(STRAYS) == set(pictures.STRAYS)


@pytest.mark.parametrize("subject", [*pictures.LANDMARKS, *STRAYS])
def test_no_two_shots_are_alike(subject):
    shots = [grey(subject, number % 3, LIGHTS[number // 3 % 4], number=number) for number in (0, 4, 8, 9, 12)]
    assert len({shot.tobytes() for shot in shots}) == len(shots)
    assert all(shot.shape == (400, 500) and shot.std() > 8 for shot in shots)


def test_a_reference_always_gives_the_same_picture():
    first = grey("louvre")
    pictures._landmark.cache_clear()
    assert np.array_equal(first, grey("louvre"))


@pytest.mark.parametrize("subject", ["eiffel-tower", "big-ben", "liberty", "golden-gate", "giza"])
def test_sift_matches_two_shots_from_one_viewpoint(subject):
    shot = grey(subject)
    same = matching_points(shot, grey(subject, light="golden", number=2))
    assert same >= 20
    assert same > 1.5 * max(matching_points(shot, grey(other)) for other in ("notre-dame", "pizza"))


def test_flawed_shots_are_blurred_or_dark():
    sharp, blurred, dark = (grey("notre-dame", flaw=flaw) for flaw in ("sharp", "blurred", "dark"))
    assert cv2.Laplacian(blurred, cv2.CV_32F).var() < cv2.Laplacian(sharp, cv2.CV_32F).var() / 20
    assert dark.mean() < sharp.mean() / 2


@pytest.mark.parametrize(
    "ref", ["sample:", "sample:atlantis/0/day/sharp/1", "sample:louvre/7/day/sharp/1", "sample:louvre/0/day/sharp/x"]
)
def test_a_bad_reference_gets_a_sentence(ref):
    with pytest.raises(SourceError, match="picture"):
        draw(ref)
