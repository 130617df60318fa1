import pandas as pd
import pytest

from mapmaker.sources.areas import parse_area
from mapmaker.sources.services import commons


@pytest.fixture
def read(stand_in):
    """The photos that files with this extended metadata become."""

    def read(*metadata, **columns):
        stand_in({"lat": [50.0] * len(metadata), "lon": 10.0, "extmetadata": metadata} | columns)
        return commons.fetch_photos(parse_area("50,10,1km"), None).to_frame()

    return read


def test_credit_is_kept_as_plain_text(read):
    artist = '<a href="//commons.wikimedia.org/wiki/User:J%C3%B6rg_B">J&ouml;rg <b>B.</b></a><style>a{}</style>'
    photo = read({"Artist": artist, "Assessments": "quality|featured"}, file="Zwinger, Dresden.JPG").iloc[0]
    assert photo[["title", "author", "photographer", "licence"]].tolist() == [
        *("Zwinger, Dresden", "Jörg B.", "Jörg B", "CC BY-SA 4.0")
    ]
    assert photo.rating == 5 and photo.page.startswith("https://commons.wikimedia.org/wiki/File:")


def test_housekeeping_categories_are_no_tags(read):
    subjects = ["Frauenkirche, Dresden", "Falkland Islands", "Media City", "Works of art in Rome"]
    chores = ["CC-BY-2.0", "Files with coordinates missing SDC location of creation", "Photographs by Ana", "GFDL"]
    chores += ["Germany photographs taken on 2019-05-24", "Images from Wiki Loves Monuments 2013", "Pages with maps"]
    assert read({"Categories": "|".join(subjects + chores)}).tags[0] == subjects


def test_categories_that_commons_hides_are_no_tags(read):
    assert read({"Categories": "Zwinger|Ana's backlog"}, tags=[["Zwinger"]]).tags[0] == ["Zwinger"]


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("2019-05-24 15:06:38", "2019-05-24 15:06:38"),
        ('<time class="dtstart" datetime="2019-05-24">24 May 2019</time>', "2019-05-24"),
        ("Taken on\xa024 May 2019, 15:06", "2019-05-24 15:06"),
        ("24 May 2019 (original upload date)", None),
        ('circa 1900<div style="display: none;">date QS:P,+1900-00-00T00:00:00Z/9</div>', None),
        ("2019-05", None),
    ],
)
def test_dates_are_free_text(read, written, taken):
    found = read({"DateTimeOriginal": written}).taken[0]
    assert found == pd.Timestamp(taken) if taken else pd.isna(found)


@pytest.mark.parametrize(
    ("source", "voters"),
    [
        ({"Credit": '<a href="https://www.fotothek.example/obj/1">Fotothek</a>'}, 1),
        ({"Credit": "State Archive, box 12"}, 1),
        ({"Categories": "Media contributed by the City Museum"}, 1),
        ({"Credit": '<a href="https://www.flickr.com/photos/1@N00/2/">Flickr</a>'}, 12),
        ({"Credit": '<span class="int-own-work" lang="de">Eigenes Werk</span>'}, 12),
        ({}, 12),
    ],
)
def test_an_institution_is_one_voter_but_a_bot_is_not(read, source, voters):
    photos = read(*({"Artist": f"Person {number}"} | source for number in range(12)))
    assert (photos.photographer.nunique(), photos.author.nunique()) == (voters, 12)


def test_sounds_and_drawings_are_not_asked_about(read):
    assert read({}, {}, {}, file=["a.ogg", "b.svg", "c.jpg"]).title.tolist() == ["c"]
