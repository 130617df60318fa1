import numpy as np
import pytest
from matplotlib.path import Path
from PIL import ImageColor

from mapmaker.geo import Box, great_circle_m
from mapmaker.maps import density, marks, outlines, web
from mapmaker.maps.sheet import Points
from mapmaker.maps.theme import DARK, LIGHT
from mapmaker.maps.trails import trails
from mapmaker.maps.view import View

PACIFIC = View.fitting(Box(170, -25, -165, -10), 800, 500)


def opacity(image):
    return np.asarray(image.convert("RGBA"))[..., 3]


def on_land(view, lat, lon):
    point = tuple(map(float, view.pixels(lat, lon)))
    return sum(Path(ring).contains_point(point) for ring in outlines.outlines(view)["land"]) % 2 == 1


def test_the_projection_agrees_with_openstreetmaps_tile_numbers():
    x, y = View(0.5, 0.5, 10, 2**18, 2**18).pixels(51.5074, -0.1278)
    assert (x // 256, y // 256) == (511, 340)


@pytest.mark.parametrize(
    ("box", "land", "sea"),
    [
        (Box(-180, -80, 180, 80), [(25, 10), (-82, 0), (67, -177), (-25, 135)], [(0, -140), (40, -40), (75, 0)]),
        (Box(10, 40, 16, 44), [(42.5, 12.8), (41.5, 15)], [(41, 11), (43, 15.3)]),
        (PACIFIC.box, [(-17.8, 178), (-13.6, -172.45)], [(-20, 180), (-14, 175)]),
    ],
)
def test_land_is_where_it_should_be(box, land, sea):
    view = View.fitting(box, 900, 900)
    assert all(on_land(view, *point) for point in land)
    assert not any(on_land(view, *point) for point in sea)


def test_outlines_are_gone_at_the_zoom_of_streets():
    assert outlines.strength(6) == 1 and outlines.strength(12) == 0


def test_photos_on_both_sides_of_180_lie_side_by_side():
    lat, lon = np.array([-17.0, -17.0]), np.array([179.0, -179.0])
    rows, columns = np.nonzero(density.count_photos(Points(lat, lon), PACIFIC))
    assert rows[0] == rows[1] and columns[1] - columns[0] == pytest.approx(800 * 2 / 25, abs=1)
    drawn = np.flatnonzero(opacity(trails(np.array([[-17, 179, -17, -179.0]]), PACIFIC, LIGHT.marked)).any(axis=0))
    assert columns[0] - 3 <= drawn[0] and drawn[-1] <= columns[1] + 3 and len(drawn) > 60


def test_a_lone_photo_shows_beside_a_million_on_one_point_and_nothing_else_does():
    points = Points(np.array([-17.0, -20]), np.array([175.0, -170]), np.array([1e6, 1]))
    seen = opacity(density.backdrop(points, PACIFIC, LIGHT.ember))
    x, y = (axis.astype(int) for axis in PACIFIC.pixels(points.lat, points.lon))
    assert seen[y[0], x[0]] == 255 and 100 < seen[y[1], x[1]] < 255
    assert np.count_nonzero(seen) < 5000
    assert not opacity(density.backdrop(Points(np.empty(0), np.empty(0)), PACIFIC, LIGHT.ember)).any()


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_ramps_run_one_way_in_lightness_so_that_no_hue_has_to_be_told_apart(theme):
    for ramp in (theme.ember, theme.marked):
        steps = np.diff([ImageColor.getcolor(colour, "L") for colour in (theme.land, *ramp)])
        assert (steps > 10).all() if theme is DARK else (steps < -10).all()


def test_an_arrow_stays_whole_across_180():
    ((curve, _),) = marks.arrows(np.array([[-17, 179.5, -17, -179.5, 9]]), PACIFIC)
    assert np.ptp(curve[:, 1]) < 1 and great_circle_m(-17, -179.5, *curve[-1]) < 10_000


def test_street_tiles_are_a_setting_and_never_used_offline(monkeypatch):
    monkeypatch.delenv("MAPMAKER_OFFLINE", raising=False)
    assert "OpenStreetMap" in web.street_tiles()["credit"]
    monkeypatch.setenv("MAPMAKER_TILES", "off")
    assert web.street_tiles() is None
    monkeypatch.setenv("MAPMAKER_TILES", "http://localhost/{z}/{x}/{y}.png")
    assert web.street_tiles()["url"].startswith("http://localhost/")
    monkeypatch.setenv("MAPMAKER_OFFLINE", "1")
    assert web.street_tiles() is None
