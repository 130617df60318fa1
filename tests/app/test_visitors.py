"""Who may do what, and what visitors share."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import mapmaker
from mapmaker.atlas.mapping.live import Extras, frame
from mapmaker.atlas.mapping.scene import Scene
from mapmaker.geo import CITY_M
from mapmaker.maps.theme import LIGHT
from mapmaker.ui import hosting, state
from mapmaker.ui.state import is_direct_loopback
from mapmaker.ui.view import BANDWIDTHS
from support.sparse import personal_library


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:8501", "[::1]:8501", "LOCALHOST"])
def test_a_direct_request_is_local(host):
    assert is_direct_loopback(None, {"Host": host, "Origin": f"http://{host}"})


@pytest.mark.parametrize(
    ("peer", "headers"),
    [
        ("192.0.2.7", {"Host": "localhost"}),
        (None, {}),
        (None, {"Host": "maps.example"}),
        (None, {"Host": "localhost.example"}),
        (None, {"Host": "[::1"}),
        *((None, {"Host": "localhost", name: "x"}) for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")),
    ],
)
def test_any_other_request_is_not(peer, headers):
    assert not is_direct_loopback(peer, headers)


def test_visitors_who_arrive_together_get_one_sample():
    host = hosting.Host()
    with ThreadPoolExecutor(8) as visitors:
        atlases = list(visitors.map(lambda _: host.atlas, range(8)))
    assert len(set(map(id, atlases))) == 1


def test_eight_visitors_moving_sliders_at_once_see_what_each_would_see_alone():
    def labels(atlas, bandwidth):
        scene = Scene(atlas, 600, 400, CITY_M * bandwidth)
        return frame(scene, scene.home, Extras(pictures=False), LIGHT, camera="", sharpness=1)["labels"]

    shared, alone = (mapmaker.sample(3000) for _ in range(2))
    with ThreadPoolExecutor(8) as visitors:
        together = list(visitors.map(partial(labels, shared), BANDWIDTHS[:8]))
    assert all(together) and together == [labels(alone, bandwidth) for bandwidth in BANDWIDTHS[:8]]


def test_guests_share_the_photos_but_not_their_corrections(open_page, monkeypatch):
    served = mapmaker.sample(600)
    monkeypatch.setattr(hosting, "host", hosting.Host(served, public=True))
    first, second = (open_page("world").session_state["atlas"] for _ in range(2))
    assert first.photos is second.photos is served.photos
    first.rename(first.places("100km", top=1)["id"][0], "Mine")
    assert [atlas.places("100km", top=1)["name"][0] == "Mine" for atlas in (first, second, served)] == [1, 0, 0]


def test_a_guest_gets_no_photo_of_a_private_spot(open_page, monkeypatch):
    monkeypatch.setattr(hosting, "host", hosting.Host(mapmaker.load(personal_library()), public=True))
    assert open_page("city").session_state["atlas"].summary.photos == 6


def test_tiles_stay_off_in_a_personal_library_until_one_remembered_click(open_page, monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr("mapmaker.ui.map_view.show_map", lambda *_, tiles, **__: asked.append(tiles))
    monkeypatch.setattr(state, "is_local", lambda: True)
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path))
    monkeypatch.delenv("MAPMAKER_OFFLINE")
    library = mapmaker.load(personal_library())

    def next_visit(atlas=library):
        open_page("city", atlas)
        return asked[-1]

    assert next_visit(mapmaker.sample(600))
    assert not next_visit()
    next(button for button in open_page("city", library).button if button.label == "Show streets").click().run()
    assert asked[-1]
    assert next_visit()
    monkeypatch.setattr(state, "is_local", lambda: False)
    assert not next_visit(), "the owner's consent is not a guest's"
    monkeypatch.setenv("MAPMAKER_OFFLINE", "1")
    assert not next_visit(mapmaker.sample(600))
