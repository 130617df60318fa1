"""Every page makes sense on every collection."""

import html
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import mapmaker
from mapmaker.atlas import build
from mapmaker.atlas.stored import StoredCollection
from mapmaker.ui.downloads import file_stem
from mapmaker.ui.shell import PAGES, opening_page
from support.sparse import SPARSE, hostile_table, lacking

UNFOLDED = dict.fromkeys(("filters", "explanation", "rhythm", "privacy", "download_panel"), True)


@cache
def collection(name):
    return SPARSE[name]()


def heading(app):
    """The page's title and its sentence."""
    found = (re.search(r"<h1[^>]*>(.*)</h1><p>(.*)</p>", each.proto.body) for each in app.get("html"))
    return next((tuple(map(html.unescape, match.groups())) for match in found if match), ("", ""))


def said(app):
    texts = (each.value for each in (*app.caption, *app.warning, *app.markdown))
    return re.sub(r"[\\\u2060]", "", " ".join(texts))


@pytest.mark.parametrize("name", SPARSE)
@pytest.mark.parametrize("page", [page.lower() for page in PAGES])
def test_a_page_says_what_it_shows_or_why_it_cannot(open_page, page, name):
    app = open_page(page, collection(name), UNFOLDED)
    assert heading(app)[1].endswith(".") or said(app).endswith(".")


@pytest.mark.parametrize("name", ["no tags", "positions alone", "three photos", "scattered", "personal"])
@pytest.mark.parametrize("table", ["Top cities", "Saliency"])
def test_the_world_tables_on_sparse_collections(open_page, table, name):
    app = open_page("world", collection(name), {"table": table})
    assert not app.warning
    assert "landmarks" in said(app) or "No city" in said(app)


@pytest.mark.parametrize(
    ("name", "page"),
    [("no images", "world"), ("personal", "city"), ("images alone", "landmark"), ("no positions or images", "data")],
)
def test_the_opening_page_suits_the_collection(name, page):
    assert opening_page(collection(name)) == page


@pytest.mark.parametrize(
    ("name", "words"), [("no images", "how many people"), ("personal", "by days"), ("positions alone", "of photos")]
)
def test_the_kind_of_voter_is_said(open_page, name, words):
    assert words in said(open_page("world", collection(name)))


@pytest.mark.parametrize("page", ["world", "city"])
@pytest.mark.parametrize("scale", ["100km", "10km", "1km", "100m"])
@pytest.mark.parametrize("bandwidth", ["0.3", "3"])
def test_every_end_of_both_sliders(open_page, page, scale, bandwidth):
    app = open_page(page, collection("no images"), scale=scale, bandwidth=bandwidth)
    radius = mapmaker.geo.format_length(mapmaker.geo.parse_radius(scale) * float(bandwidth))
    assert f"radius of {radius}." in heading(app)[1]
    assert not app.warning


def test_nonsense_in_a_link_opens_the_usual_view(open_page):
    atlas = collection("no images")
    app = open_page("city", atlas, place="7m_99_0", scale="-1", bandwidth="nan", labels="x", votes="y")
    assert heading(app) == heading(open_page("city", atlas))
    assert "not in this collection" in app.toast[0].value


def test_a_filter_that_leaves_nothing_gives_its_sentence_and_a_way_back(open_page):
    for page in ("world", "city", "paths"):
        app = open_page(page, collection("no images"), tag="nosuchtag")
        assert "There are no photos" in said(app)
        assert not app.button(key="clear_filters").click().run().warning


def test_a_filter_that_empties_the_top_city_opens_another(open_page):
    atlas = collection("no images")
    top = atlas.places("100km", top=1).iloc[0]
    assert top["name"] != "Paris"
    assert heading(open_page("city", atlas, tag="paris"))[0] == "Paris"
    assert heading(open_page("paths", atlas, tag="paris"))[0] == "Paths in Paris"
    assert f"Nothing to show in {top['name']}." in said(open_page("city", atlas, place=top["id"], tag="paris"))
    assert heading(open_page("landmark", collection("three photos"), tag="nosuchtag"))[0] == "Landmark"


@pytest.mark.parametrize(
    ("page", "name", "words"),
    [("city", "no tags", "no tags or titles"), ("classify", "no photographers", "Type a photo's tags")],
)
def test_a_page_says_what_a_missing_column_changes(open_page, page, name, words):
    app = open_page(page, collection(name))
    assert words in said(app) + "".join(each.value for each in app.info)


def test_paths_without_flows_promise_no_arrows(open_page):
    assert "Arrows" in heading(open_page("paths", collection("no images")))[1]
    assert "Arrows" not in heading(open_page("paths", collection("three photos")))[1]


def test_counting_photos_and_the_talks_labels(open_page):
    atlas = collection("no images")
    city = atlas.places("100km", top=1, labels="ratio").iloc[0]
    assert heading(open_page("city", atlas, labels="ratio"))[0] == city["name"]
    assert "number of photos" in said(open_page("city", atlas, votes="photo"))


def test_a_place_that_only_counting_photos_makes_can_be_entered(open_page):
    lone = pd.DataFrame({"lat": 45.47123, "lon": 12.37456, "photographer": ["busy"] * 60})
    atlas = mapmaker.load(pd.concat([hostile_table(), lone]))
    home = atlas.counting("photo").places("100m", top=1).iloc[0]
    assert home["photos"] == 60 and home["id"] not in set(atlas.places("100m")["id"])
    app = open_page("city", atlas, place=home["id"], votes="photo")
    assert heading(app)[1].startswith("60 photos") and not app.toast


@pytest.mark.parametrize("view", [{"votes": "photo"}, {"tag": "lone"}])
def test_a_place_that_only_a_view_makes_keeps_its_photos_and_its_city(open_page, tmp_path, view):
    Image.effect_noise((64, 64), 60).save(image := tmp_path / "photo.jpg")
    crowd = pd.DataFrame({"lat": 45.43412, "lon": 12.33856, "photographer": [f"p{n}" for n in range(30)]})
    lone = pd.DataFrame({"lat": 45.47123, "lon": 12.37456, "photographer": ["a", "b"] * 3, "tags": "lone"})
    if "votes" in view:
        lone["photographer"] = "busy"
    else:  # a neighbour that swallows it until the filter is on
        crowd["lat"], crowd["lon"] = 45.47183, 12.37456
    atlas = mapmaker.load(pd.concat([crowd, lone]).assign(image=str(image)))
    places = atlas.select(tag=view.get("tag")).counting(view.get("votes", "auto")).places("100m")
    place = places[places["photos"] == 6].iloc[0]
    app = open_page("city", atlas, place=place["id"], **view)
    next(button for button in app.button if "best photos" in button.label).click().run()
    assert heading(app)[1].startswith("The best of 6 photos")
    for each in (app, open_page("paths", atlas, place=place["id"], **view)):
        assert not any("not in this collection" in toast.value for toast in each.toast)


def test_the_trail_repeats_no_name(open_page):
    atlas = mapmaker.load(pd.DataFrame({"lat": 45.43412, "lon": 12.33856, "photographer": range(30)}))
    landmark = atlas.place(atlas.places("100m")["id"][0])

    def trail(*names):
        for place, name in zip([*atlas.ancestors(landmark), landmark], names, strict=True):
            atlas.rename(place, name)
        labels = [link.proto.label for link in open_page("city", atlas, place=landmark.id).get("page_link")]
        return labels[len(PAGES) :]

    assert trail("Venice", "Centre", "Centre", "Square") == ["World", "Venice", "Centre"]
    assert trail("Venice", "Venice", "Square", "Square") == ["World", "Venice"]


def test_a_landmark_without_images_offers_no_empty_page(open_page):
    atlas = collection("no images")
    app = open_page("city", atlas, place=atlas.places("100m", top=1)["id"][0])
    assert not [button for button in app.button if button.label.startswith("See its")]


def test_the_files_of_two_views_have_different_names():
    atlas = collection("no images")
    views = [(atlas, 100), (atlas, 1000), (atlas.select(who="visitors"), 100)]
    stems = [file_stem(view, None, radius_m, flows=False) for view, radius_m in views]
    assert len(set(stems)) == 3 and stems[2].endswith("100m-photos-by-visitors")


def test_a_city_without_landmarks_offers_a_larger_scale(open_page):
    apart = pd.DataFrame({"lat": 45.00123 + 0.004 * np.arange(25), "lon": 7.00456, "photographer": range(25)})
    app = open_page("city", mapmaker.load(apart))
    assert "No place here at 100 m" in said(app)
    next(button for button in app.button if button.label == "Try 1 km").click().run()
    assert "radius of 1 km" in heading(app)[1] and "No place" not in said(app)


def test_a_large_stored_atlas_is_never_loaded_whole(open_page, monkeypatch, tmp_path):
    for module in ("store.parts", "atlas.overview"):
        monkeypatch.setattr(f"mapmaker.{module}.LARGE_PHOTOS", 1000)
    build(lacking("image", photos=3000), output=tmp_path / "atlas")
    atlas = mapmaker.load(tmp_path / "atlas")
    monkeypatch.setattr(StoredCollection, "photos", None)  # so that calling it is a traceback
    screen = {"screen": {"width": 900, "height": 600, "dark": False, "sharpness": 1}}
    landmark = atlas.places("100m", top=1)["id"][0]
    views = [
        ("home", {"table": "Top cities"}, {"q": "tower", "region": "europe"}),
        ("world", {"table": "Saliency"}, {"scale": "100m"}),
        ("city", {}, {"q": "tower", "scale": "1km", "bandwidth": "2"}),
        ("city", {}, {"place": landmark, "who": "visitors", "votes": "photo"}),
    ]
    for page, state, query in views:
        assert not open_page(page, atlas, UNFOLDED | state | {"world": screen, "city": screen}, **query).warning
