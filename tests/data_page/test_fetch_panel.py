"""From a town's name to its map and its classifier, in a real browser, with a stand-in for Commons."""

import threading

import pytest

import mapmaker
from mapmaker.vision.images import open_image, to_jpeg
from support.browser import expect, serve, settle, visit
from support.services import StandIn

pytestmark = pytest.mark.browser


def paris():
    """A few photos of each of the sample's top three landmarks there."""
    photos = mapmaker.load(mapmaker.sample(20_000).photos, within="Paris").photo_table("100m")
    visits = photos.drop_duplicates(["place", "photographer"])
    chosen = visits[visits.place.isin(visits.place.value_counts().index[:3])].groupby("place").head(12)
    return chosen[["lat", "lon", "photographer", "taken", "title", "tags", "image"]]


def fetch(page, area):
    page.get_by_role("textbox", name="Town or area").fill(area)
    page.get_by_role("button", name="Fetch", exact=True).click()


def test_a_typed_name_becomes_a_map_with_thumbnails_and_a_classifier(tmp_path):
    table, cancelled = paris(), threading.Event()
    env = {"MAPMAKER_HOME": str(tmp_path), "MAPMAKER_TILES": "off", "HF_HUB_OFFLINE": "1"}
    with (
        StandIn(table, picture=lambda ref: to_jpeg(open_image(ref))) as commons,
        serve(offline=False, env=commons.environment | env) as server,
        visit(server.url + "/data") as page,
    ):
        page.get_by_role("tab", name="Fetch a town").click()
        fetch(page, "Springfield")
        expect(page.get_by_text("Several towns are called")).to_be_visible()
        settle(page)

        throttled = 429, {"Retry-After": "200"}, b""
        commons.interfere = lambda number, _: throttled if number > 1 and not cancelled.is_set() else None
        fetch(page, "Paris")
        expect(page.get_by_text("Fetching Paris from Wikimedia Commons (requests): 1 of")).to_be_visible()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The fetch was stopped")).to_be_visible()
        cancelled.set()
        assert not commons.thumbnails

        fetch(page, "Paris")
        expect(page.locator(".collection")).to_contain_text(f"Paris on Wikimedia Commons · {len(table)} photos")
        expect(page.locator(".mm-map")).to_contain_text("Eiffel")
        expect(page.locator(".mm-map img[src^='data:image/jpeg']").first).to_be_visible()
        assert commons.requests.count(commons.requests[0]) == 1

        page.get_by_role("link", name="Landmark", exact=True).click()
        expect(page.locator(".roster .credit").first).to_contain_text("CC BY-SA 4.0")
        page.get_by_role("link", name="Classify", exact=True).click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.locator(".answer li")).to_have_count(3)
        assert not page.errors and not page.outside
