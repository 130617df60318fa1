import numpy as np
import pytest

import mapmaker
from mapmaker import geo
from mapmaker.atlas import open_automatic
from mapmaker.errors import StoreError
from support.planted import crowd, family_library, table, two_towns

HOME = 51.5413, -0.1425


@pytest.fixture
def source(tmp_path):
    two_towns().to_csv(tmp_path / "photos.csv", index=False)
    return tmp_path / "photos.csv"


def test_corrections_survive_a_rebuild_added_photos_and_another_bandwidth(source, tmp_path):
    atlas = mapmaker.build(source, output=tmp_path / "atlas")
    atlas.rename("Windmill", "Le Moulin")
    atlas.hide("Obelisk")
    table(two_towns(), crowd(48.8608, 2.3378, 50, tag="windmill", first=500)).to_csv(source, index=False)
    rebuilt = mapmaker.build(source, output=tmp_path / "atlas")
    for radius in ("80m", "100m", "150m"):
        assert rebuilt.places(radius).name.tolist() == ["Le Moulin", "Lighthouse", "Aqueduct"]
    assert rebuilt.places(hidden=True).hidden.tolist() == [False, False, True, False]
    assert rebuilt.labels("100m").max() == 2


def test_the_last_word_counts(source):
    atlas = mapmaker.load(source)
    place = atlas.place("Obelisk")
    for hidden in (True, False, True, False):
        atlas.hide(place, hidden)
        assert len(mapmaker.load(source).places()) == 4 - hidden
    atlas.rename(place, "Needle")
    atlas.rename(place, "")
    assert atlas.place(place.id).name == "Obelisk"


def test_what_was_hidden_in_the_app_stays_hidden_in_commands_and_other_atlases(source, tmp_path):
    open_automatic(source).hide("Lighthouse")
    crowd(10.123, 10.123, 5).to_csv(tmp_path / "more.csv", index=False)
    for atlas in (
        mapmaker.load(source),
        mapmaker.load(source, tmp_path / "more.csv"),
        mapmaker.build(source, output=tmp_path / "atlas"),
    ):
        assert "Lighthouse" not in atlas.places().name.tolist()


def test_hiding_a_city_hides_its_landmarks_and_withholds_its_photos(source):
    atlas = mapmaker.load(source)
    atlas.hide("Paris")
    shareable, left_out = atlas.shareable()
    assert atlas.places().name.tolist() == ["Obelisk"]
    assert (left_out, len(shareable.photos)) == ((1, 195), 25)


def test_a_visitors_corrections_are_theirs_alone(source):
    atlas = mapmaker.load(source)
    visitor = atlas.private_copy()
    visitor.hide("Obelisk")
    assert (len(visitor.places()), len(atlas.places()), len(mapmaker.load(source).places())) == (3, 4, 4)


def test_home_is_private_until_the_user_says_otherwise():
    stragglers = crowd(*HOME, 1, each=30, spread_m=70, taken="2020-01-10")
    atlas = mapmaker.load(table(family_library(), stragglers))
    home = atlas.place(atlas.places().id[0])
    assert home.private
    for view in (atlas, atlas.select(start="2019", end="2020-01"), atlas.counting("photo")):
        shareable, left_out = view.shareable()
        assert left_out.places == 1
        assert np.min(geo.great_circle_m(shareable.photos.lat, shareable.photos.lon, *HOME)) > 1000
    atlas.mark_private(home, False)
    assert not atlas.places().private.any()
    assert atlas.shareable()[1] == (0, 0)


@pytest.fixture
def returning_visitor():
    """A home, and three sights 250 m apart that were seen on six trips."""
    sights = [
        crowd(45.4341 + 0.00225 * sight, 12.3388, 1, each=3, spread_m=5, taken=f"{year}-05-01")
        for sight in range(3)
        for year in range(2010, 2016)
    ]
    home = [crowd(*HOME, 1, each=5, spread_m=5, taken=f"2020-{month:02}-01") for month in range(1, 13)]
    garden = crowd(HOME[0] + 0.002, HOME[1], 1, each=2, spread_m=5, taken="2020-01-01")
    return mapmaker.load(table(*sights, *home, garden))


def test_one_word_frees_a_town_that_was_only_visited(returning_visitor):
    atlas = returning_visitor
    assert (atlas.presumed_homes("Venice"), atlas.shareable()[1].photos) == (3, 116)
    atlas.mark_visited("Venice")
    assert (atlas.presumed_homes("Venice"), atlas.shareable()[1]) == (0, (1, 62))


@pytest.mark.parametrize("marked_first", [True, False])
def test_a_spot_that_the_user_withheld_keeps_its_surroundings_in_a_visited_town(returning_visitor, marked_first):
    atlas = returning_visitor
    steps = [lambda: atlas.mark_private("100m_45.43410_12.33880"), lambda: atlas.mark_visited("Venice")]
    for step in steps if marked_first else reversed(steps):
        step()
    assert len(atlas.shareable()[0].photos) == 18
    assert atlas.places(inside="Venice").private.sum() == 2


def test_a_town_that_is_no_longer_private_keeps_the_surroundings_of_its_homes(returning_visitor):
    atlas, before = returning_visitor, returning_visitor.shareable()[1]
    for private in (True, False):
        atlas.mark_private("London", private)
    assert atlas.shareable()[1] == before


def test_a_landmark_that_a_crowd_photographs_all_year_is_not_private():
    assert not mapmaker.load(two_towns()).places().private.any()


def test_a_table_without_photographers_is_personal_until_it_is_called_a_crowds(tmp_path):
    table(crowd(*HOME, 90)).drop(columns="photographer").to_csv(source := tmp_path / "anonymous.csv")
    stored = mapmaker.build(source, output=tmp_path / "atlas")
    assert stored.places().private.all()
    assert not mapmaker.load(stored.folder, crowd=True).places().private.any()
    assert mapmaker.build(source, output=stored.folder, crowd=True).shareable()[1] == (0, 0)


def test_damaged_corrections_stop_rather_than_uncover(source, tmp_path):
    mapmaker.build(source, output=tmp_path / "atlas").hide("Obelisk")
    (tmp_path / "atlas" / "corrections.json").write_text('{"version": 1, "corr')
    with pytest.raises(StoreError, match="damaged"):
        mapmaker.load(tmp_path / "atlas").places()
