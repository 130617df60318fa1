"""Each kind of wrong name, planted in a small collection."""

import re

import numpy as np
import pandas as pd
import pytest

import mapmaker
from mapmaker.places.naming.spelling import capitalise, split_words
from support.planted import crowd, table

ROME, NEXT_DOOR, VENICE = (41.9061, 12.4823), (41.9061, 12.4849), (45.4396, 12.3363)


def names(*crowds, radius="100m", **options):
    return list(mapmaker.load(table(*crowds)).places(radius, **options).name)


def with_tags(photos, *tags):
    """Give each (tag, n) to the first n photos."""
    return photos.assign(tags=[";".join(tag for tag, n in tags if row < n) for row in range(len(photos))])


def elsewhere(tag=""):
    return crowd(48.8584, 2.2945, 20, tag=tag, first=500)


def test_titles_spell_a_tag():
    titles = ["Piazza di Spagna, Rome", "PIAZZA DI SPAGNA", "IMG_0042"] + [""] * 27
    assert names(crowd(*ROME, 30, tag="piazzadispagna").assign(title=titles)) == ["Piazza di Spagna"]


@pytest.mark.parametrize("name", ["Fontana di Trevi", "Красная площадь", "浅草寺", "วัดพระแก้ว", "برج خليفة"])
def test_titles_stand_in_for_tags_in_any_script(name):
    titles = [name, f"{name} (2019)", "DSC_1234", "2019-05-04 12.00.01", "Untitled"] * 6
    assert names(crowd(*ROME, 30).assign(title=titles)) == [name]


@pytest.mark.parametrize(
    "wrong",
    [
        "rome",
        "roma",
        "рим",
        "italia",
        "lazio",
        "europe",
        "instagramapp",
        "uploaded:by=instagram",
        "travelphoto",
        "2019",
    ],
)
def test_a_more_used_tag_of_the_surroundings_or_an_app_is_not_the_name(wrong):
    assert names(with_tags(crowd(*ROME, 30), (wrong, 30), ("obelisco", 9)), elsewhere())[0] == "Obelisco"


def test_a_yearly_event_is_not_the_name():
    square = with_tags(crowd(*ROME, 40), ("winterfair", 16), ("obelisco", 9))
    square.loc[:8, "tags"], square.loc[31:, "tags"] = "winterfair", "obelisco"
    square["taken"] = [f"{2000 + row}-12-10" if row < 16 else f"2019-{row % 12 + 1:02}-10" for row in range(40)]
    assert names(square)[0] == "Obelisco"


def test_one_persons_tag_is_not_the_name():
    keen = crowd(*ROME, 1, each=200, tag="grandmabirgit", first=100)
    assert names(keen, with_tags(crowd(*ROME, 30), ("obelisco", 6))) == ["Obelisco"]


def test_a_neighbour_takes_neither_the_name_nor_its_synonym():
    first = with_tags(crowd(*ROME, 40), ("obelisco", 30), ("obelisk", 20))
    second = with_tags(crowd(*NEXT_DOOR, 10, first=50), ("obelisco", 5), ("obelisk", 4))
    assert names(first, second) == ["Obelisco", "Obelisco, 200 m E"]


def test_a_city_is_named_by_its_town_and_its_child_is_not():
    photos = with_tags(crowd(55.9533, -3.1883, 40), ("scotland", 40), ("oldreekie", 10), ("edinburgh", 8))
    assert names(photos, radius="100km") == ["Edinburgh"]
    assert names(photos, radius="10km") == ["Central Edinburgh"]


def test_a_few_scattered_voters_are_named_after_the_largest_town_among_them():
    spots = [(47.6062, -122.3321), (47.2529, -122.4443), (47.9790, -122.2021), (47.5673, -122.6326)]
    scattered = [crowd(*spot, 1 + (n == 1), first=5 * n) for n, spot in enumerate(spots)]
    assert names(*scattered, elsewhere(), radius="100km") == ["Paris", "Seattle"]


def test_a_park_is_not_named_after_a_far_village():
    photos = crowd(42.94, -122.10, 30, tag="oregon;bluecalderanationalpark").assign(title="Blue Caldera National Park")
    assert names(photos, radius="100km") == ["Blue Caldera National Park"]


def test_a_park_is_not_named_after_a_village_at_its_gate_or_a_sight_in_it():
    springdale = crowd(37.1889, -112.9986, 40)
    gate = with_tags(springdale, ("springdale", 20), ("Red Gorge National Park", 12))
    sight = with_tags(crowd(42.94, -122.10, 40), ("Fort Adams", 20), ("Blue Caldera", 23))
    assert names(gate, radius="100km") == ["Red Gorge National Park"]
    assert names(sight, radius="100km") == ["Blue Caldera"]


def test_a_title_used_everywhere_does_not_beat_a_tag():
    spots = [crowd(41.9061, 12.4823 + n / 100, 30 - n, first=50 * n) for n in range(2)]
    tagged = [with_tags(spot, (tag, 6)) for spot, tag in zip(spots, ("obelisco", "aqueduct"), strict=True)]
    assert names(*(spot.assign(title="Grand Adventure") for spot in tagged)) == ["Obelisco", "Aqueduct"]


@pytest.mark.parametrize("name", ["Road to Nowhere", "The Pickle", "MOCA", "San Paolo in Catene"])
def test_titles_spell_a_tag_that_is_no_plain_phrase(name):
    titles = [name, f"At {name}, again"] + [""] * 28
    assert names(crowd(*ROME, 30, tag=name.lower().replace(" ", "")).assign(title=titles)) == [name]


def test_a_sight_keeps_the_name_that_its_district_borrowed():
    assert (
        names(crowd(48.8462, 2.3464, 30, tag="Panthéon"), crowd(*ROME, 40, tag="Pantheon", first=50))[1] == "Panthéon"
    )


def test_a_landmark_column_names_its_place():
    assert names(crowd(*ROME, 30, tag="steps").assign(landmark="Scalinata")) == ["Scalinata"]


def test_without_words_names_are_still_filled_and_distinct():
    spots = [crowd(45.43 + n // 12 * 0.0025, 12.32 + n % 12 * 0.0035, 3, first=3 * n, spread_m=3) for n in range(96)]
    found = names(*spots, crowd(-50.0, -140.0002, 2), crowd(89.9991, 10.1234, 2))
    assert len(set(found)) == len(found) == 98
    assert all(re.search(r"Venice|Giudecca|Murano|°[NS] ", name) for name in found)


class TestPersonalLibrary:
    def spot(self, **columns):
        return crowd(*VENICE, 1, each=12, spread_m=5).assign(**columns)

    def test_tags_come_first(self):
        assert names(self.spot(tags="Rialto", album="Summer with Ada")) == ["Rialto"]

    def test_then_the_album(self):
        other = crowd(45.4341, 12.3388, 1, each=5, spread_m=5).assign(album="Summer with Ada")
        first, second = names(self.spot(album="Summer with Ada"), other)
        assert first == "Summer with Ada"
        assert second.startswith("Summer with Ada (Venice, ")

    def test_an_album_that_names_the_town_says_it_once(self):
        other = crowd(45.4341, 12.3388, 1, each=5, spread_m=5).assign(album="Venice with Ada")
        assert re.fullmatch(r"Venice with Ada \(\d+ m SE\)", names(self.spot(album="Venice with Ada"), other)[1])

    def test_a_spot_of_many_years_has_no_date(self):
        assert names(self.spot(taken=pd.date_range("2014-05-04", periods=12, freq="90D"))) == ["Venice, 400 m NE"]

    def test_not_an_album_of_a_few_of_its_photos(self):
        spot = self.spot(album=None)
        spot.loc[0, "album"] = "Grandma"
        assert names(spot) == ["Venice, 400 m NE, May 2019"]

    @pytest.mark.parametrize(
        "album",
        [
            *(None, "DCIM", "2019", "Photos from 2019", "Fotos von 2019", "2019-05-04", "05 May", "100CANON"),
            *("101MSDCF", "Camera Roll", "Camera Uploads", "Google Photos", "WhatsApp Images", "New folder (2)"),
        ],
    )
    def test_then_the_town_with_a_bearing_and_a_date(self, album):
        assert names(self.spot(album=album, title="IMG_0042.JPG")) == ["Venice, 400 m NE, May 2019"]

    @pytest.mark.parametrize(
        "title",
        [
            "WhatsApp Image 2019-05-04 at 12.00.01",
            "PXL_20190504_120001.MP",
            "FullSizeRender",
            "P1010203",
            "my_pier.jpg",
        ],
    )
    def test_never_a_file_name(self, title):
        days = pd.date_range("2019-05-04", periods=12)
        assert names(self.spot(title=title, taken=days)) == ["Venice, 400 m NE, May 2019"]


def test_names_depend_neither_on_row_order_nor_on_how_many_are_asked_for():
    photos = mapmaker.sample(photos=8000).photos
    shuffled = pd.DataFrame(photos.to_frame()).sample(frac=1, random_state=0).drop(columns="image")
    for radius in ("100km", "100m"):
        whole = mapmaker.Atlas(photos).places(radius, top=200)
        again = mapmaker.load(shuffled).places(radius, top=15)
        assert list(again.name) == list(whole.name[:15])
        assert list(again.tags) == list(whole.tags[:15])


def test_a_great_many_photos_on_one_spot():
    size = 100_000
    photos = mapmaker.photos.Photos(
        {"lat": np.full(size, ROME[0]), "lon": np.full(size, ROME[1]), "title": np.full(size, "Obelisco")}
    )
    assert list(mapmaker.Atlas(photos).places("100m").name) == ["Obelisco"]


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("piazzadellarotonda", "Piazza della Rotonda"),
        ("trafalgarsquare", "Trafalgar Square"),
        ("ruederivoli", "Rue de Rivoli"),
        ("goldenerreiter", "Goldener Reiter"),
        ("pragerstrase", "Prager Straße"),
        ("frauenkirche", "Frauenkirche"),
        ("theaterplatz", "Theaterplatz"),
        ("museumsinsel", "Museumsinsel"),
        ("stonehenge", "Stonehenge"),
        ("montmartre", "Montmartre"),
        ("lighthouse", "Lighthouse"),
        ("knightsbridge", "Knightsbridge"),
        ("taxidriver", "Taxidriver"),
        ("hiddenvalleytrail", "Hidden Valley Trail"),
        ("stonetown", "Stonetown"),
        ("millenniumbridge", "Millennium Bridge"),
    ],
)
def test_run_together_tags_get_their_spaces(tag, name):
    known = {"frauen", "kirche", "theater", "prager", "stone", "light", "knights"}
    assert capitalise(split_words(tag, set(), known.__contains__)) == name
