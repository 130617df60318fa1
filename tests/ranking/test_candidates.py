import numpy as np
import pytest

from mapmaker.photos import Photos
from mapmaker.ranking.candidates import count_voters, line_up, merit


def photos(count, **columns):
    return Photos({"id": [str(n) for n in range(count)], "image": [f"/{n}.jpg" for n in range(count)]} | columns)


def at(*seconds):
    return np.datetime64("2020-01-01T12:00:00") + np.array(seconds, "timedelta64[s]")


def test_everyone_is_heard_before_anyone_twice_in_any_row_order():
    crowd = photos(1020, photographer=["heavy"] * 1000 + [f"p{n}" for n in range(20)])
    lined = line_up(crowd, 30)
    assert (lined.total, lined.voter) == (1020, "photographer")
    assert len({each.voter for each in lined.listed[:21]}) == 21
    assert line_up(crowd.take(np.random.default_rng(0).permutation(1020)), 30).key == lined.key


def test_photos_without_an_image_are_not_listed():
    assert [each.row for each in line_up(photos(3, image=[None, "/a.jpg", None]), None).listed] == [1]


@pytest.mark.parametrize(
    ("columns", "voter", "count"),
    [
        ({"photographer": ["a", "b", "c", "d", "e", None]}, "photographer", 6),
        ({"photographer": ["a"] * 6, "taken": at(0, 50, 100, 500, 510, 9000)}, "burst", 3),
        ({"photographer": ["a", "b"] * 3, "taken": at(0, 1, 2, 3, 4, 500)}, "burst", 3),
        ({"taken": at(*[0] * 6)}, "photo", 6),
        ({"taken": at(*[0] * 6), "date_only": [True] * 6}, "photo", 6),
        ({}, "photo", 6),
    ],
)
def test_voters_are_photographers_else_bursts_else_photos(columns, voter, count):
    codes, found = count_voters(photos(6, **columns))
    assert (found, len(set(codes))) == (voter, count)


def test_metadata_moves_a_photos_merit():
    one, unrated, unknown, five = merit(photos(4, rating=[1, 0, None, 5]))
    assert one < unrated == unknown < five
    few, unknown, many = merit(photos(3, views=[2, None, 9000]))
    assert few <= unknown < many
    named = photos(4, title=["Selfie!", None, None, "Tower"], tags=[[], ["selfie"], [], []])
    named = named.replace(image=["/a.jpg", "/b.jpg", "/Screenshot_1.png", "/selfies/d.jpg"])
    assert merit(named).tolist() == [0.3, 0.3, 0.3, 1]
