from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import mapmaker
from mapmaker import geo
from mapmaker.errors import DataError, OptionError
from mapmaker.places.place import places_of
from support.planted import crowd, family_library, table, two_towns


@pytest.fixture(scope="module")
def towns():
    return mapmaker.load(two_towns())


@pytest.fixture(scope="module")
def sample():
    return mapmaker.sample(20_000)


def test_places_are_ranked_by_people_not_photos(towns):
    places = towns.places("100m")
    assert places.name.tolist() == ["Lighthouse", "Windmill", "Obelisk", "Aqueduct"]
    assert places.photographers.tolist() == places.votes.tolist() == [60, 30, 25, 15]
    assert places.photos.tolist() == [60, 120, 25, 15]
    assert towns.counting("photo").places("100m").name[0] == "Windmill"


def test_a_city_holds_its_landmarks_and_their_share_of_its_people(towns):
    paris = towns.place("paris")
    inside = towns.places("100m", inside=paris)
    assert (paris.radius_m, paris.votes) == (100_000, 70)
    assert inside["rank"].tolist() == [1, 2, 3]
    assert inside.share.tolist() == pytest.approx([60 / 70, 30 / 70, 15 / 70], abs=1e-4)
    assert set(inside.parent) == {paris.id}
    assert [each.radius_m for each in towns.ancestors(inside.id[0])] == [100_000, 10_000, 1000]


def test_each_parent_is_the_nearest_place_one_scale_up(sample):
    for small, large in zip(geo.SCALES_M[1:], geo.SCALES_M, strict=False):
        children, parents = sample.places(small, top=60), sample.places(large)
        for child in children.itertuples():
            distance = geo.great_circle_m(parents.lat, parents.lon, child.lat, child.lon)
            if distance.min() <= large:
                assert child.parent == parents.id[distance.argmin()]


def test_a_place_is_the_same_however_it_is_reached(sample):
    everywhere = sample.places("100m", top=40)
    for place in places_of(everywhere)[::8]:
        again = mapmaker.Atlas(sample.photos).place(place.id)
        assert (again.name, again.votes, again.lat) == (place.name, place.votes, place.lat)
        assert len(sample.photos_of(place)) == place.photos
    city = places_of(sample.places("100km", top=1))[0]
    assert len(sample.photos_of(city)) == city.photos


def test_saliency_is_the_share_of_photos_in_the_top_ten_landmarks(sample):
    salient = sample.saliency()
    assert salient.saliency.is_monotonic_decreasing
    assert (salient.photos >= 200).all()
    for city in salient.head(3).itertuples():
        top_ten = sample.places("100m", top=10, inside=city.id)
        assert city.saliency == pytest.approx(top_ten.photos.sum() / city.photos)


def test_one_photographer_alone_makes_no_place():
    places = mapmaker.load(table(crowd(10.123, 10.123, 25), crowd(20.123, 20.123, 1, each=500))).places()
    assert places.votes.tolist() == [25]


def test_few_photographers_vote_by_day_and_undated_photos_vote_each():
    by_day = mapmaker.load(family_library())
    assert (by_day.summary.voter, by_day.places().votes.tolist()) == ("day", [8, 1, 1])
    by_photo = mapmaker.load(family_library().drop(columns="taken"))
    assert (by_photo.summary.voter, by_photo.places().votes.tolist()) == ("photo", [48, 30, 20])


def test_coarse_positions_vote_for_cities_but_not_landmarks():
    real = crowd(41.8902, 12.4922, 90).assign(accuracy=16)
    stack_on_a_precise_point = crowd(41.8986, 12.4769, 21, spread_m=0, first=300).assign(accuracy=16)
    rounded = crowd(41.9, 12.5, 40, spread_m=0, first=100).assign(accuracy=16)
    vague = crowd(41.9031, 12.4963, 30, first=200).assign(accuracy=11)
    atlas = mapmaker.load(table(real, stack_on_a_precise_point, rounded, vague))
    assert atlas.places("100m").votes.tolist() == [90, 21]
    assert atlas.places("100km").votes.tolist() == [181]


def test_a_table_rounded_throughout_still_has_landmarks():
    assert len(mapmaker.load(two_towns().round({"lat": 2, "lon": 2})).places("100m")) == 4


def test_a_city_across_180_degrees_is_one_city():
    atlas = mapmaker.load(table(crowd(-16.8123, 179.9512, 30), crowd(-16.8123, -179.9512, 20, first=50)))
    assert atlas.places("100m", inside=atlas.only_city()).votes.tolist() == [30, 20]


def test_a_filter_finds_places_again_but_all_photos_name_them():
    december = crowd(48.8584, 2.2945, 5, taken="2021-12-01", first=300)
    winter = mapmaker.load(table(two_towns(), december)).select(start="2021")
    for places in (winter.places(), winter.places(inside="Paris"), winter.shareable()[0].places()):
        assert (places.name.tolist(), places.votes.tolist()) == (["Lighthouse"], [5])


def test_three_photos_have_places():
    atlas = mapmaker.load(pd.DataFrame({"lat": [1.2345, 1.2345, 50.4321], "lon": [2.3456, 2.3456, 8.7654]}))
    assert atlas.places().photos.tolist() == [2, 1]
    assert atlas.places().name.str.len().min() > 0
    assert atlas.saliency().empty


def test_eight_threads_get_the_answers_of_one(sample):
    radii = [80, 100, 130, 900, 1000, 9000, 70_000, 100_000] * 2
    alone, shared = mapmaker.Atlas(sample.photos), mapmaker.Atlas(sample.photos)
    with ThreadPoolExecutor(8) as pool:
        for radius, found in zip(radii, pool.map(lambda radius: shared.places(radius, top=20), radii), strict=True):
            pd.testing.assert_frame_equal(found, alone.places(radius, top=20))


def test_photo_table_gives_each_photo_its_place(towns):
    photos = towns.photo_table("100m")
    assert (photos.place_name.str.lower() == photos.tags.str[0]).all()
    assert photos.taken[0] == "2019-05-04T12:00:00"


def test_questions_without_an_answer_say_so(towns):
    with pytest.raises(OptionError, match="100m or"):
        towns.places("wide")
    with pytest.raises(DataError, match="no place 'Atlantis'"):
        towns.place("Atlantis")
    with pytest.raises(DataError, match="There are no photos"):
        towns.select(start="2031")
    with pytest.raises(DataError, match="has a position"):
        mapmaker.Atlas(mapmaker.Photos({"id": ["a"], "lat": [np.nan]})).places()


def test_a_family_that_mostly_stays_at_home_keeps_its_trips_on_the_map():
    home = crowd(51.5413, -0.1425, 1, each=300)
    assert mapmaker.load(table(home, crowd(45.4341, 12.3388, 1, each=12))).only_city() is None
    assert mapmaker.load(table(home, crowd(45.4341, 12.3388, 1, each=2))).only_city().photos == 300
