import pandas as pd
import pytest

from support.browser import PHONE, choose, expect, serve, settle, visit
from support.scenes import write_walls

pytestmark = pytest.mark.browser
AUTHOR = "<b>Ann</b> *&* Bo"


@pytest.fixture(scope="module")
def walls(tmp_path_factory):
    return write_walls(tmp_path_factory.mktemp("walls"), (12, 8, *[1] * 10))


def test_a_visitor_sees_why_each_photo_was_chosen(walls, tmp_path):
    second = walls[12:20].assign(id=lambda rows: "b" + rows.id, lat=45.44512, tags="bridge", page="javascript:alert(1)")
    table = pd.concat([walls.assign(tags="tower", page="https://example.org/photo"), second])
    table.assign(author=AUTHOR, licence="CC BY 4.0").to_csv(tmp_path / "photos.csv", index=False)
    with serve(tmp_path / "photos.csv") as server, visit(server.url + "/landmark") as page:
        cards = page.locator(".roster button.frame")
        expect(cards).to_have_count(5)
        expect(page.locator(".roster .credit").first).to_contain_text(f"{AUTHOR} · CC BY 4.0")
        expect(page.locator(".roster a").first).to_have_attribute("href", "https://example.org/photo")
        cards.first.click()
        expect(page.locator(".why")).to_contain_text("within the median distance")
        expect(page.locator(".member.pick")).to_have_count(1)
        expect(page.locator(".network .node")).to_have_count(30)
        assert page.locator("line.cut").count() + page.locator("line.kept").count() == 29
        assert all(
            source.startswith("data:")
            for source in page.locator(".figure img").evaluate_all("all => all.map(i => i.src)")
        )

        tree = page.locator(".network svg").inner_html()
        page.get_by_role("slider").press("End")
        page.wait_for_url("**kernel=1.5**")
        settle(page)
        assert page.locator(".network svg").inner_html() != tree

        page.get_by_text("Canonical view", exact=True).click()
        expect(page.locator(".roster figcaption").first).to_contain_text("12 photographers")
        expect(page.locator(".pair h3")).to_contain_text("matching points")
        expect(page.locator(".pair line").first).to_be_attached()
        shown = page.locator(".pair image").first.get_attribute("href")
        page.locator(".node.g1").last.click()
        expect(page.locator(".pair image").first).not_to_have_attribute("href", shown)

        page.get_by_text("Three methods side by side").click()
        expect(page.locator(".method h3")).to_have_text(["Density tree", "Canonical view", "Greedy"])

        choose(page, "Landmark", "2. Bridge")
        expect(page.locator(".heading h1")).to_have_text("Bridge")
        expect(page.locator(".roster figcaption").first).to_contain_text("8 photographers")
        settle(page)
        expect(page.locator(".figure a")).to_have_count(0)
        assert not page.errors
        assert not page.outside


def test_two_images_without_positions_open_on_this_page(tmp_path):
    write_walls(tmp_path / "two", (1, 1))
    with serve(tmp_path / "two") as server, visit(server.url, size=PHONE) as page:
        expect(page.locator(".roster button.frame")).to_have_count(2)
        assert sorted(page.locator(".roster .title").all_text_contents()) == ["0-0.jpg", "1-0.jpg"]
        page.get_by_text("Canonical view", exact=True).click()
        expect(page.get_by_text("share no canonical view")).to_be_visible()
        expect(page.get_by_text("No two of these photos")).to_be_visible()
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
        assert not page.errors
