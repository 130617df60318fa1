"""The World and City pages in Chromium."""

import re

import pytest

import mapmaker
from support.browser import PHONE, chromium, expect, new_page, sample_server, serve, settle, visit
from support.sparse import HOSTILE, hostile_table, lacking, personal_library

pytestmark = pytest.mark.browser


def title(page):
    return page.locator(".heading h1")


def listed(page):
    return page.get_by_role("table", name="Ranked places").get_by_role("button")


def label(page, name):
    return page.locator(".mm-name", has_text=re.compile(r"\s*".join(map(re.escape, name.split())))).first


def slide(page, name, key):
    page.get_by_role("slider", name=name).press(key)
    settle(page)


def click(page, text):
    page.get_by_text(text, exact=True).click()
    settle(page)


def correct(page, *, name=None, tick=None):
    click(page, "Rename or hide")
    if name is not None:
        page.get_by_role("textbox", name="Name").fill(name)
    if tick:
        page.get_by_text(tick).click()
    click(page, "Save")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "photos.parquet"
    lacking("image", photos=3000).to_frame().drop(columns="source").to_parquet(path)
    return path


def test_from_the_world_to_a_landmark_and_back_with_no_outside_request():
    with visit(sample_server().url) as page:
        expect(page.get_by_text("These photos are simulated")).to_be_visible()
        label(page, "London").click()
        expect(title(page)).to_have_text("London")
        expect(label(page, "Tower Bridge")).to_be_visible()
        landmarks = listed(page).all_inner_texts()

        slide(page, "Scale", "ArrowLeft")
        expect(page.locator(".heading")).to_contain_text("radius of 1 km")
        expect(listed(page)).not_to_have_count(len(landmarks))
        districts = listed(page).count()
        slide(page, "Bandwidth", "End")
        expect(page.locator(".heading")).to_contain_text("radius of 3 km")
        expect(page).to_have_url(re.compile("scale=1km.*bandwidth=3"))
        expect(listed(page).nth(districts - 1)).to_have_count(0)

        page.go_back()
        page.go_back()
        expect(listed(page)).to_have_text(landmarks)
        listed(page).first.click()
        expect(title(page)).to_have_text(landmarks[0])
        click(page, "How it was found")
        expect(page.get_by_role("table", name="The scores of its tags")).to_be_visible()

        page.locator(".st-key-breadcrumb").get_by_role("link", name="World").click()
        expect(title(page)).to_have_text("World")
        click(page, "South America")
        expect(listed(page).filter(has_text="Rio de Janeiro")).to_be_visible()
        expect(listed(page).filter(has_text="London")).to_have_count(0)
        click(page, "Top cities")
        expect(page.get_by_role("table", name="Top cities")).to_contain_text("Rio de Janeiro")
        expect(page.get_by_role("table", name="Top cities")).not_to_contain_text("Paris")
        click(page, "Europe")
        expect(page.get_by_role("table", name="Top cities")).to_contain_text("Eiffel Tower ·")
        click(page, "Saliency")
        expect(page.get_by_role("table", name="Least salient")).to_contain_text("%")

        page.get_by_placeholder("Find a place or a tag").fill("eiffel tower")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The map marks the")).to_be_visible()
        page.get_by_role("table", name="Places found").get_by_role("button", name="Eiffel Tower", exact=True).click()
        click(page, "See its best photos →")
        expect(page).to_have_url(re.compile("/landmark"))
        expect(title(page)).to_have_text("Eiffel Tower")
        assert (page.outside, page.errors) == ([], [])


def test_a_phone_shows_the_map_first_and_nothing_sticks_out():
    with visit(sample_server().url, size=PHONE, dark=True) as page:
        expect(label(page, "Paris")).to_be_visible()
        area = page.locator(".mm-map").bounding_box()
        assert area["width"] == PHONE[0]
        assert area["y"] + area["height"] <= title(page).bounding_box()["y"] < PHONE[1]
        assert page.locator(".stMain").evaluate("main => main.scrollWidth") == PHONE[0]


def test_a_deep_link_on_a_fresh_server_then_corrections_that_outlast_it(table):
    atlas = mapmaker.load(table)
    city = atlas.places("100km").iloc[1]
    first, second, *_ = atlas.places("1km", inside=city["id"])["name"]
    link = f"/city?place={city['id']}&scale=1km"
    with serve(table) as server, visit(server.url + link) as page:
        expect(title(page)).to_have_text(city["name"])
        expect(listed(page).first).to_have_text(first)
        correct(page, name="**Our** town")
        expect(title(page)).to_have_text("**Our** town")
        listed(page).first.click()
        expect(title(page)).to_have_text(first)
        correct(page, tick="Hide from the map")
        expect(page.get_by_text("Hidden from maps and exports.")).to_be_visible()
    with serve(table) as server, visit(server.url + link) as page:
        expect(title(page)).to_have_text("**Our** town")
        expect(listed(page).first).to_have_text(second)
        click(page, "Street tiles and hidden places")
        page.get_by_role("link", name=first).click()
        click(page, "Show it again")
        page.goto(server.url + link)
        expect(listed(page).first).to_have_text(first)


def test_a_personal_library_is_private_until_its_owner_says_otherwise(tmp_path):
    personal_library().to_csv(library := tmp_path / "library.csv", index=False)
    tiles = {"MAPMAKER_TILES": "http://tiles.invalid/{z}/{x}/{y}.png", "MAPMAKER_HOME": str(tmp_path / "home")}
    with serve(library, offline=False, env=tiles) as server, chromium() as browser:
        guest = new_page(browser, extra_http_headers={"X-Forwarded-For": "192.0.2.7"})
        guest.goto(server.url)
        expect(listed(guest)).to_have_count(1)

        page = new_page(browser)
        page.goto(server.url)
        expect(listed(page)).to_have_count(2)
        expect(page.locator(".mark")).to_have_text("private")
        expect(page.locator(".mm-name").first).to_be_visible()
        assert not page.outside
        listed(page).first.click()
        click(page, "It is not private")
        expect(page.locator(".mark")).to_have_count(0)
        with page.expect_request(re.compile("tiles.invalid")):
            page.get_by_role("button", name="Show streets").click()


def test_hostile_text_stays_text_and_errors_are_sentences(tmp_path):
    hostile_table().to_parquet(source := tmp_path / "<b>:red[x] $1$.parquet")
    with serve(source) as server, visit(server.url + "/city?labels=ratio") as page:
        expect(page.locator(".collection")).to_contain_text(source.name)
        for text in HOSTILE:
            expect(listed(page).filter(has_text=text).first).to_be_visible()
        markdown = ":smile: :material/home: www.x.example a@b.example http://x.example -> -- $x$ ![a](b) `c` # :red[d]"
        for text in (" ".join(HOSTILE), markdown):
            page.get_by_placeholder("Find a place or a tag").fill(text)
            page.keyboard.press("Enter")
            answer = page.get_by_test_id("stCaptionContainer").filter(has_text="No place has").locator("p")
            expect(answer).to_contain_text(text[-5:].partition(":")[0])
            settle(page)
            assert f"“{text}”" in answer.inner_text().replace("\u2060", "")
            assert answer.locator("*").count() == 0
        page.goto(server.url + "/city?who=locals")
        expect(page.get_by_test_id("stAlert")).to_contain_text("no dates")
        settle(page)
        assert (page.outside, page.errors) == ([], [])
