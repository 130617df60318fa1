"""The generator, and the pipeline against the truth that it plants."""

import numpy as np
import pytest

from mapmaker.atlas import Atlas
from mapmaker.errors import OptionError
from mapmaker.geo import great_circle_m
from mapmaker.places.selection import Selection
from mapmaker.sources.folding import fold
from mapmaker.sources.sample import Shot, simulate, world
from mapmaker.sources.sample.refs import STRAYS


@pytest.fixture(scope="module")
def sample():
    return simulate()


@pytest.fixture(scope="module")
def atlas(sample):
    return Atlas(sample.photos)


def test_the_table_has_enough_distinct_places():
    cities = world.cities()
    assert len(cities) >= 40
    assert sum(len(city.landmarks) for city in cities) >= 250
    for city in cities:
        lat, lon = np.array([(mark.lat, mark.lon) for mark in city.landmarks]).T
        gaps = great_circle_m(lat[:, None], lon[:, None], lat, lon)[np.triu_indices(len(lat), 1)]
        assert gaps.min() > 150 and gaps.max() < 30_000, city.name


@pytest.mark.parametrize("size", [1, 2, 300, 2_345, 30_000])
def test_any_size_is_exact(size):
    photos, truth = simulate(size, seed=size)
    assert len(set(photos.texts("id"))) == len(truth.city) == size
    assert photos.located.all() and photos.timed.all()


@pytest.mark.parametrize("size", [0, -5, 10**9])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(OptionError, match="The sample can have"):
        simulate(size)


def test_a_seed_decides_everything():
    first, again, other = (simulate(2_000, seed).photos.to_frame() for seed in (1, 1, 2))
    assert first.equals(again)
    assert not np.array_equal(first.lat, other.lat)


def test_the_photos_do_not_carry_the_answer(sample):
    photos, truth = sample
    assert not photos.has("landmark")
    rows = np.flatnonzero(truth.landmark == 0)
    tagged = np.mean(["eiffeltower" in (tags or []) for tags in photos.take(rows).texts("tags")])
    assert 0.3 < tagged < 0.7


def test_walks_go_at_a_human_pace(sample):
    photos, _ = sample
    seconds = np.diff(photos.taken).astype(int)
    linked = (np.diff(photos.photographer) == 0) & (seconds > 60) & (seconds <= 1800)
    speed = great_circle_m(photos.lat[1:], photos.lon[1:], photos.lat[:-1], photos.lon[:-1])[linked] / seconds[linked]
    assert linked.mean() > 0.4
    assert np.quantile(speed, 0.99) < 5


def test_summer_is_the_high_season_of_each_hemisphere(sample):
    photos, truth = sample
    month = photos.taken.astype("datetime64[M]").astype(int) % 12 + 1
    for city, high, low in (("Paris", 7, 1), ("Sydney", 1, 7)):
        visits = month[(truth.city == truth.cities.index(city)) & ~truth.local]
        assert np.sum(visits == high) > 1.5 * np.sum(visits == low)


def test_pictures_show_their_landmark_or_a_stray(sample):
    photos, truth = sample
    for ref, landmark in zip(photos.texts("image")[:20_000], truth.landmark, strict=False):
        drawing = truth.landmarks[landmark].picture if landmark >= 0 else ""
        assert Shot.parse(ref).subject in (drawing, *STRAYS) if drawing else ref is None


def test_the_top_cities_are_found_in_order(sample, atlas):
    found = atlas.places("100km", top=4)
    assert all(name.startswith(city) for name, city in zip(found.name, sample.truth.cities, strict=False))


def test_the_planted_landmarks_are_found_and_named(sample, atlas):
    photos, truth = sample
    at_landmark = truth.landmark >= 0
    visits = np.unique(np.c_[truth.landmark, photos.photographer][at_landmark], axis=0)
    visitors = np.bincount(visits[:, 0])
    found = atlas.places("100m", top=400)
    named = []
    for index in np.argsort(-visitors)[:100]:
        planted = truth.landmarks[index]
        distance = great_circle_m(found.lat, found.lon, planted.lat, planted.lon)
        place = found.iloc[distance.argmin()]
        assert distance.min() < 50, planted.name
        assert place.votes >= 0.85 * visitors[index], planted.name
        named.append(fold(place["name"]) in (fold(planted.name), fold(planted.alias)))
    assert np.mean(named) >= 0.9


def test_a_heavy_users_home_leads_by_photos_but_is_no_place_by_people(sample, atlas):
    home = atlas.counting("photo").places("100m", top=1).iloc[0]
    assert sample.truth.heavy[atlas.counting("photo").labels("100m") == 0].mean() > 0.95
    top = atlas.places("100m", top=200)
    assert great_circle_m(top.lat, top.lon, home.lat, home.lon).min() > 100


def test_the_rule_for_locals_finds_the_planted_ones(sample, atlas):
    photos, truth = sample
    local = Selection(who="locals").mask(photos, lambda: atlas.labels("100km"))
    assert local[truth.local].mean() > 0.97
    assert truth.local[local].mean() > 0.95
