import math

import numpy as np
import pytest

from mapmaker.geo import Box
from mapmaker.maps import marks, text
from mapmaker.maps.layout import Picture, Spot, lay_out
from mapmaker.maps.view import MAX_ZOOM, View

NAMES = ["Ur", "Zwinger", "Basilica di Santa Maria Gloriosa dei Frari", "東京タワー", "برج خليفة", "วัดพระแก้ว", "W" * 90]


def random_spots(seed, count):
    """Clusters within clusters, with repeats, around a centre that may be 180° or near a pole."""
    rng = np.random.default_rng(seed)
    centre = np.array([rng.choice([0, 51, -78]), rng.choice([0, 13.7, 180])])
    spread = 10 ** rng.uniform(-2, 1.2)
    points = centre + rng.normal(size=(6, 2))[rng.integers(6, size=count)] * spread
    points += rng.normal(size=(count, 2)) * spread * 10 ** rng.uniform(-4, 0, (count, 1))
    points[rng.integers(count, size=count // 20)] = points[0]
    lat, lon = np.clip(points[:, 0], -90, 90), (points[:, 1] + 180) % 360 - 180
    home = View.fitting(Box.of_points(lat, lon), *rng.choice([(390, 500), (1400, 800)]), 40)
    spots = [
        Spot(
            str(n),
            NAMES[rng.integers(len(NAMES))],
            lat[n],
            lon[n],
            pictures=(Picture(b""),) * int(rng.random() < 0.4),
            prominence=1 / (1 + n / 5),
            earliest=home.zoom + rng.uniform(-2, 4) if rng.random() < 0.2 else -math.inf,
            until=home.zoom + rng.uniform(1, 6) if rng.random() < 0.2 else math.inf,
        )
        for n in range(count)
    ]
    return spots, home


def boxes_at(labels, home, zoom):
    """Every dot, name and picture that shows, in pixels, and the label that each belongs to."""
    boxes, owners = [], []
    for label in labels:
        if label.zoom <= zoom < label.until:
            x, y = home._replace(zoom=zoom).pixels(label.spot.lat, label.spot.lon)
            dot = (-label.dot_px, -label.dot_px, label.dot_px, label.dot_px)
            for box in filter(None, (dot, label.name, label.picture)):
                boxes.append(np.add(box, [x, y, x, y]))
                owners.append(label.spot.id)
    return np.reshape(boxes, (-1, 4)), np.array(owners)


@pytest.mark.parametrize("seed", range(12))
def test_no_two_boxes_overlap_at_any_zoom(seed):
    spots, home = random_spots(seed, 120)
    labels = lay_out(spots, home)
    assert len({label.spot.id for label in labels}) > 40
    changes = [zoom for label in labels for zoom in (label.zoom, label.until) if 0 <= zoom <= MAX_ZOOM]
    for zoom in {*changes, *np.random.default_rng(seed).uniform(max(home.zoom - 5, 0), MAX_ZOOM, 25)}:
        boxes, owners = boxes_at(labels, home, zoom)
        meeting = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
        assert np.count_nonzero(meeting & meeting.T) == len(boxes), f"at zoom {zoom}"
        assert max(np.unique(owners, return_counts=True)[1], default=0) <= 3, "a place shows twice"


@pytest.mark.parametrize("seed", range(4))
def test_labels_keep_to_their_zooms_and_to_the_home_frame(seed):
    spots, home = random_spots(seed, 80)
    labels = lay_out(spots, home)
    for label in labels:
        assert label.spot.earliest - 1e-9 <= label.zoom < label.until <= label.spot.until + 1e-9
    boxes, _ = boxes_at([label for label in labels if home.holds(label.spot.lat, label.spot.lon)], home, home.zoom)
    assert (boxes >= 0).all() and (boxes[:, 2] <= home.width).all() and (boxes[:, 3] <= home.height).all()


def test_zooming_in_reveals_every_place_and_the_best_shows_always():
    spots = [Spot(str(n), f"Place {n}", 50 + n // 10 * 0.002, 10 + n % 10 * 0.002) for n in range(100)]
    home = View.fitting(Box(9.9, 49.9, 10.1, 50.1), 800, 600)
    labels = lay_out(spots, home)
    showing = [sum(label.zoom <= zoom < label.until for label in labels) for zoom in range(20)]
    assert showing == sorted(showing) and showing[0] == 1 and showing[-1] == 100
    assert labels[0].spot.id == "0" and labels[0].zoom == -math.inf


def test_pictures_step_aside_on_leader_lines_so_that_close_neighbours_all_show():
    ring = np.exp(2j * np.pi * np.arange(6) / 6) * 0.01
    spots = [Spot(str(n), "Tower", at.imag, at.real, pictures=(Picture(b""),)) for n, at in enumerate(ring)]
    home = View.fitting(Box(-0.5, -0.3, 0.5, 0.3), 1400, 800)
    labels = [label for label in lay_out(spots, home) if label.zoom <= home.zoom and label.picture]
    assert len(labels) >= 5
    assert max(math.hypot(*label.leader) for label in labels) > 20


def test_a_place_beyond_the_window_sends_no_scrap_of_its_name_into_it():
    home = View.fitting(Box(-0.5, -0.3, 0.5, 0.3), 800, 600)
    (label,) = lay_out([Spot("0", "Royal Albert Hall", 0, home.box.west - 0.03)], home)
    assert boxes_at([label], home, home.zoom)[0][:, 2].max() < 0


def test_the_ends_of_flows_are_named_and_names_keep_off_the_arrows():
    home = View.fitting(Box(-0.5, -0.3, 0.5, 0.3), 800, 600)
    spots = [Spot("0", "Pantheon", 0, -0.1), Spot("1", "Trevi", 0.03, 0.2, earliest=home.zoom + 2)]
    flows = np.array([[0, -0.1, 0.03, 0.2, 5]])
    inked = marks.inked(flows, home)[:, None]

    def hidden(labels):
        names = boxes_at(labels, home, home.zoom)[0][1::2]
        return len(names), ((inked > names[:, :2]) & (inked < names[:, 2:])).all(axis=2).any()

    assert hidden(lay_out(spots, home)) == (1, True)
    assert hidden(lay_out(spots, home, flows=flows)) == (2, False)
    hemmed = [*spots, Spot("2", "A long name between the arrows", 0.01, 0.05)]
    fan = np.array([[0.01 + away, -0.3, 0.01 + away, 0.4, 1] for away in np.arange(-0.15, 0.2, 0.015)])
    (label,) = (label for label in lay_out(hemmed, home, flows=fan) if label.spot.id == "2")
    assert label.zoom > home.zoom


def test_a_long_name_breaks_evenly_and_an_endless_one_is_cut():
    assert text.break_lines("Piazza di Spagna") == ("Piazza di Spagna",)
    assert text.break_lines("Basilica di Santa Maria Maggiore") == ("Basilica di Santa", "Maria Maggiore")
    lines = text.break_lines("word " * 10_000)
    assert lines[1].endswith("…") and all(text.width_em(line) <= text.MAX_LINE_EM + 1 for line in lines)
    assert text.break_lines("Cafe\u0301\x00\nA") == ("Café A",)
