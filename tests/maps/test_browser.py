import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from maps import planted
from support.browser import PHONE, chromium, free_port, new_page, running

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return planted.pictured(tmp_path_factory.mktemp("photos"), len(planted.HOSTILE))


@pytest.fixture(scope="module")
def server(photos, tmp_path_factory):
    """It is its own tile server too, for which the browser answers."""
    photos.to_csv(table := tmp_path_factory.mktemp("table") / "photos.csv", index=False)
    here, port = Path(__file__).parent, free_port()
    command = [sys.executable, "-m", "streamlit", "run", here / "map_page.py", "--server.port", port]
    command += ["--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"]
    env = {"PYTHONPATH": str(here.parent), "PICTURED": str(table), "MAPMAKER_OFFLINE": "", "HF_HUB_OFFLINE": "1"}
    env |= {"MAPMAKER_TILES": f"http://127.0.0.1:{port}/tiles/{{z}}/{{x}}/{{y}}.png", "MAPMAKER_TILES_CREDIT": "© <Us>"}
    with running(command, port, env=env) as started:
        yield started


@pytest.fixture
def open_map(browser):
    pages = []

    def opened(url, **options):
        pages.append(page := new_page(browser, **options))
        page.goto(url)
        page.locator(".mm-map[data-ready]").wait_for()
        return page

    yield opened
    for page in pages:
        page.context.close()
        assert (page.errors, page.outside) == ([], [])


def names(page):
    return page.locator(".mm-name").evaluate_all("nodes => nodes.map(node => node.ariaLabel)")


def assert_nothing_overlaps(page):
    """As the browser drew it: the pictures, and the glyphs' own extent in the names' boxes."""
    boxes = page.locator(".mm-name, .mm-picture").evaluate_all(
        """nodes => nodes.map(node => {
            const [box, range] = [node.getBoundingClientRect(), document.createRange()];
            range.selectNodeContents(node);
            const ink = node.alt === "" ? box : range.getBoundingClientRect();
            return [Math.min(box.left, ink.left), box.top, Math.max(box.right, ink.right), box.bottom];
        })"""
    )
    boxes = np.array(boxes)
    meeting = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    assert np.count_nonzero(meeting & meeting.T) == len(boxes)


def zoom_to(page, zoom, lat, lon):
    """Open the page's own address for another view."""
    page.get_by_title("Zoom in").click()
    expect(page).to_have_url(re.compile("#map="))
    address = re.sub(r"#map=.*/", f"#map={zoom}/{lat}/{lon}/", page.url)
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator(".mm-map")).to_have_attribute("data-zoom", f"{zoom:.2f}")


def test_zooming_reveals_more_cities_and_then_landmarks(server, open_map):
    page = open_map(server.url)
    at_first = names(page)
    assert "Paris" in at_first and not page.locator(".mm-landmark").count()
    assert_nothing_overlaps(page)
    page.locator('.mm-label:has(.mm-name[aria-label="Paris"]) .mm-dot').hover()
    page.mouse.wheel(0, -400)
    expect(page).to_have_url(re.compile("#map="))
    assert set(names(page)) - set(at_first)
    assert_nothing_overlaps(page)
    zoom_to(page, 13, 48.86, 2.33)
    expect(page.locator(".mm-landmark .mm-name", has_text="Eiffel")).to_be_visible()
    assert "Paris" not in names(page)
    assert_nothing_overlaps(page)


def test_the_camera_survives_a_change_of_radius(server, open_map):
    page = open_map(server.url)
    zoom_to(page, 5, 48, 5)
    address = page.url
    page.get_by_text("10000", exact=True).click()
    page.locator('.mm-label[data-id^="10000m"]').first.wait_for(state="attached")
    assert page.url == address and page.locator(".mm-map").get_attribute("data-zoom") == "5.00"


def test_the_app_draws_marks_pictures_and_hostile_names_and_reports_a_click(server, open_map):
    page = open_map(server.url + "?atlas=ring")
    expect(page.locator("img.mm-picture")).to_have_count(len(planted.HOSTILE))
    assert sorted(names(page)) == sorted(planted.HOSTILE)
    for mark in ("disc", "steps", "flow", "trails", "highlight", "density", "selected"):
        expect(page.locator(f".mm-{mark}")).to_have_count(1)
    assert_nothing_overlaps(page)
    page.locator(".mm-name").get_by_text("{{ 2+2 }}").click()
    expect(page.get_by_text("Picked {{ 2+2 }}")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Places (GeoJSON)").click()
    assert len(json.loads(download.value.path().read_text())["features"]) == len(planted.HOSTILE)


def test_the_map_keeps_asking_for_pictures_while_its_frames_stay_the_same(server, open_map):
    status = open_map(server.url + "?atlas=slow").get_by_text("Choosing pictures")
    expect(status).to_be_visible()
    expect(status).to_be_hidden(timeout=30_000)


def test_the_map_follows_the_theme_and_fits_a_phone(server, open_map):
    page = open_map(server.url, size=PHONE, dark=True)
    expect(page.locator(".mm-map")).to_have_attribute("data-theme", "dark")
    assert len(names(page)) >= 5
    assert_nothing_overlaps(page)


def test_street_tiles_come_from_the_chosen_server_with_its_credit(server, browser):
    page, tiles = new_page(browser), f"{server.url}/tiles/**"
    tile = "<svg xmlns='http://www.w3.org/2000/svg'/>"
    page.route(tiles, lambda route: route.fulfill(body=tile, content_type="image/svg+xml"))
    with page.expect_request(tiles) as request:
        page.goto(server.url + "?atlas=plain")
    assert request.value.headers["referer"] == server.url + "/"
    expect(page.locator(".leaflet-tile-loaded").first).to_be_attached()
    expect(page.locator(".mm-credits")).to_contain_text("© <Us>")
    assert not page.outside
    page.context.close()


def test_the_html_export_draws_from_a_file_with_no_network(photos, open_map, tmp_path):
    atlas = planted.named(planted.HOSTILE, photos.assign(tags=np.where(photos["licence"].notna(), "lighthouse", "")))
    page = open_map(atlas.export(tmp_path / "map.html", ranked_on=2).as_uri())
    assert sorted(names(page)) == sorted(planted.HOSTILE) and not page.locator("#broken").count()
    assert page.locator(".mm-picture").evaluate_all("nodes => nodes.filter(node => node.naturalWidth).length") == 8
    lit = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"
    assert page.locator("canvas.mm-density").evaluate(lit)
    assert_nothing_overlaps(page)

    page.get_by_placeholder("Find a place or a tag").fill("Light House")
    expect(page.locator(".mm-found")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".mm-card h2")).to_have_text(planted.HOSTILE[0])
    expect(page.locator(".mm-card figcaption").first).to_have_text("Ada </script>{{ 3+3 }}, CC BY 4.0")
    assert not page.locator('a[href^="javascript"]').count()


def test_zooming_the_html_export_reveals_labels_in_any_script(open_map, tmp_path):
    crowd = [(51.5 + n // 5 * 0.003, -0.1 + n % 5 * 0.005) for n in range(25)]
    atlas = planted.named(planted.SCRIPTS * 5, planted.table(crowd))
    page = open_map(atlas.export(tmp_path / "map.html", radius="100m", region="-0.2,51.45,0,51.55").as_uri())
    counts = [len(names(page))]
    for _ in range(2):
        zoom = float(page.locator(".mm-map").get_attribute("data-zoom"))
        page.get_by_title("Zoom in").click()
        expect(page.locator(".mm-map")).to_have_attribute("data-zoom", f"{zoom + 1:.2f}")
        assert_nothing_overlaps(page)
        counts.append(len(names(page)))
    assert counts == sorted(counts) and counts[0] < counts[-1]
