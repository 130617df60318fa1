"""The Classify page in a real browser."""

import re
import zipfile

import pandas as pd
import pytest

from mapmaker.sources.services.famous import famous_landmarks
from mapmaker.vision.images import open_image, to_jpeg
from support.browser import expect, sample_server, serve, settle, visit
from support.landmarks import need_embedding, picture, picture_ref, walks
from support.services import StandIn

pytestmark = pytest.mark.browser


def drop(page, area, files):
    payloads = [{"name": name, "mimeType": "application/octet-stream", "buffer": content} for name, content in files]
    page.locator(f".st-key-{area} input[type=file]").set_input_files(payloads)
    expect(page.locator(f".st-key-{area}")).to_contain_text(files[-1][0][:4])
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def test_the_sample_answers_at_once_and_its_pictures_can_be_dropped_back_in():
    with visit(sample_server().url + "/classify") as page:
        expect(page.locator(".answer li")).to_have_count(5)
        expect(page.locator(".answer")).to_contain_text("The collection has it at")
        expect(page.locator(".mm-map[data-ready]")).to_be_visible()
        expect(page.locator(".st-key-similar img")).to_have_count(6)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            walk = [(name[7:], archive.read(name)) for name in archive.namelist() if name.startswith("walk-1/")][:3]
        drop(page, "drop", walk)
        expect(page.get_by_text("3 photos were taken within 15 minutes")).to_be_visible()
        expect(page.locator(".answer")).to_contain_text("Without its stream")
        expect(page.locator(".answer")).to_contain_text("As a check only: its own GPS")
        press(page, "Held-out photo: 2")
        expect(page.locator(".answer")).to_contain_text("The collection has it at")
        assert not page.errors and not page.outside


def test_a_photo_of_something_else_leads_to_teaching():
    need_embedding()
    with visit(sample_server().url + "/classify") as page:
        drop(page, "drop", [("notes.jpg", b"hello"), ("mine.heic", picture("colosseum", 9, "HEIF"))])
        expect(page.get_by_text("is not a photo that can be read")).to_be_visible()
        expect(page.locator(".answer h2")).to_have_text("None of these")
        press(page, "Teach it your own landmarks")
        press(page, "Teach")
        expect(page.get_by_text("needs photos of at least two landmarks")).to_be_visible()
        for row, (name, subject) in enumerate({"<b>Arena</b>": "colosseum", "Mill": "moulin-rouge"}.items(), 1):
            page.get_by_role("textbox", name=f"Landmark {row}").fill(name)
            page.keyboard.press("Enter")
            drop(page, f"teach-{row}", [(f"shot{number}.jpg", picture(subject, number)) for number in range(3)])
        press(page, "Teach")
        expect(page.locator(".answer h2")).to_have_text("<b>Arena</b>")
        assert not page.errors and not page.outside


def test_another_collection_trains_on_a_click_evaluates_and_fetches_famous_landmarks(tmp_path):
    walks(landmarks=6).to_parquet(tmp_path / "walks.parquet")
    famous = pd.DataFrame(
        {"lat": area.disc[0], "lon": area.disc[1], "photographer": f"P{n}", "image": picture_ref(subject, n)}
        for area, subject in zip(famous_landmarks(), ("eiffel-tower", "big-ben"), strict=False)
        for n in range(6)
    )
    with (
        StandIn(famous, picture=lambda ref: to_jpeg(open_image(ref))) as commons,
        serve(
            tmp_path / "walks.parquet",
            offline=False,
            env=commons.environment | {"MAPMAKER_TILES": "off", "HF_HUB_OFFLINE": "1"},
        ) as server,
        visit(server.url + "/classify") as page,
    ):
        expect(page.locator(".answer")).to_have_count(0)
        press(page, "Train")
        page.get_by_role("textbox", name="Tags").fill("pagoda")
        page.keyboard.press("Enter")
        expect(page.locator(".answer")).to_contain_text("Judged by its tags (pagoda)")
        expect(page.locator(".answer h2")).to_have_text("pagoda")

        page.get_by_role("tab", name="Evaluation").click()
        settle(page)
        press(page, "Run the evaluation")
        charts = page.get_by_test_id("stVegaLiteChart")
        expect(charts.first).to_contain_text("The talk, on other data")
        expect(charts.last).to_contain_text("pagoda")
        expect(page.get_by_text(re.compile("The photos have no images"))).to_be_visible()

        page.get_by_role("tab", name="Try a photo").click()
        expect(page.locator(".answer h2")).to_have_text("pagoda")
        page.get_by_text("Famous ones").click()
        press(page, "Fetch and train")
        drop(page, "drop", [("mine.jpg", picture("big-ben", 30))])
        expect(page.locator(".answer li").first).to_contain_text(famous_landmarks()[1].name)
        assert not page.errors and not page.outside


def test_guests_cannot_fetch():
    with visit(sample_server().url + "/classify", extra_http_headers={"X-Forwarded-For": "203.0.113.9"}) as page:
        expect(page.get_by_text("Teach your own")).to_be_visible()
        expect(page.get_by_text("Famous ones")).to_have_count(0)
