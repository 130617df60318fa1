import numpy as np
import pytest

from mapmaker.errors import OptionError
from mapmaker.geo import Box
from mapmaker.places.naming.towns import TOWNS, nearby_towns
from mapmaker.sources import gazetteer
from mapmaker.sources.areas import parse_area


def holds(text, lat, lon):
    return parse_area(text).contains(np.array([lat, np.nan]), np.array([lon, np.nan])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "lat", "lon"),
    [
        ("Paris", 48.8584, 2.2945),
        ("paris, texas", 33.66, -95.55),
        ("Venice", 45.4341, 12.3388),
        ("München", 48.1374, 11.5755),
        ("nyc", 40.758, -73.9855),
        ("東京", 35.6586, 139.7454),
        ("Cambridge, UK", 52.2044, 0.1165),
        ("Cambridge MA", 42.3736, -71.1097),
        ("Rome, 30km", 41.7569, 12.2911),
        ("Singapore", 1.2868, 103.8545),
        ("12.4,41.8,12.6,42", 41.9, 12.5),
        ("[12.4, 41.8, 12.6, 42]", 41.9, 12.5),
        ("170 -20 -170 -10", -15, -175),
        ("-33.86, 151.21, 2 km", -33.8568, 151.2153),
        (Box(1, 2, 3, 4), 3, 2),
    ],
)
def test_areas_as_people_type_them(text, lat, lon):
    assert holds(text, lat, lon)
    assert not holds(text, lat + 8, lon)


def test_a_disc_leaves_out_the_corners_of_its_box():
    assert not holds("0,0,10km", 0.08, 0.08)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Springfield", "Springfield, Illinois"),
        ("Italy", "is a region"),
        ("Nowhereatall", "No town"),
        ("", "No town"),
        ("1,2", "not an area"),
        ("0,50,10,40", "south edge"),
        ("151.2,-33.9,1km", "latitude first"),
    ],
)
def test_unusable_areas_name_the_cause(text, says):
    with pytest.raises(OptionError, match=says):
        parse_area(text)


def test_the_suggested_choices_can_be_typed_back():
    for town in gazetteer.towns_called("Springfield")[:5]:
        assert parse_area(town.full_name).disc[:2] == (town.lat, town.lon)


def test_nearby_towns_agree_with_a_search_of_all_towns():
    towns, rng = gazetteer.towns(), np.random.default_rng(0)
    picked = rng.integers(len(towns.lat), size=25)
    lat, lon = np.r_[towns.lat[picked] + 0.01, -16.8], np.r_[towns.lon[picked], -179.99]
    for one_lat, one_lon, found in zip(lat, lon, nearby_towns(lat, lon, 1112), strict=True):
        gap = np.hypot(((towns.lon - one_lon + 180) % 360 - 180) * np.cos(np.radians(one_lat)), towns.lat - one_lat)
        near = np.flatnonzero(gap <= (0.5 if gap.min() <= 0.5 else 4))
        assert found == near[np.argsort(-towns.weight[near] / (gap[near] + 0.01) ** 3)][:TOWNS].tolist()
