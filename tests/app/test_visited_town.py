"""Freeing a town's private spots on the City page."""

import mapmaker
from mapmaker.ui import hosting, state
from support.sparse import personal_library


def offers(app):
    return [button for button in app.button if button.label == "Put 1 spot in exports"]


def test_the_owner_frees_a_visited_town(open_page, monkeypatch):
    monkeypatch.setattr(state, "is_local", lambda: True)
    atlas = mapmaker.load(personal_library())
    assert not offers(offers(open_page("city", atlas))[0].click().run())
    assert atlas.shareable()[1] == (0, 0)


def test_a_guest_is_not_told_which_town_holds_a_home(open_page, monkeypatch):
    monkeypatch.setattr(hosting, "host", hosting.Host(mapmaker.load(personal_library()), public=True))
    assert not offers(open_page("city"))
