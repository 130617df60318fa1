import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import mapmaker
from mapmaker.settings import bundled
from support.browser import expect, sample_server, settle, visit
from support.planted import family_library, two_towns


@pytest.mark.parametrize(
    ("photos", "says"),
    [
        (two_towns().drop(columns="taken"), "Paths need the time at which"),
        (two_towns().assign(taken="2019-05-04"), "at most a date"),
        (two_towns().head(3), "There are none here"),
        (two_towns().head(3).drop(columns="photographer"), "No photo names its photographer"),
        (family_library().assign(taken=pd.date_range("2019-05-04 08:00", periods=98, freq="5min")), "Each faint line"),
    ],
)
def test_the_page_says_what_it_shows_on_any_collection(photos, says):
    app = AppTest.from_file(str(bundled("app.py")), default_timeout=120)
    app.session_state["atlas"] = mapmaker.load(photos)
    app.switch_page("pages/paths.py").run()
    assert not app.exception
    assert any(says in element.proto.body for element in app.get("html"))


@pytest.mark.browser
def test_paths_flows_and_sequences_in_a_browser():
    with visit(sample_server().url + "/paths") as page:
        page.locator(".mm-map[data-ready]").wait_for()
        rows, arrows = page.get_by_role("row").filter(has_text="→"), page.locator(".mm-flow")
        expect(page.get_by_text("typically").first).to_be_visible()
        expect(arrows.nth(5)).to_be_attached()

        page.get_by_text("Sequences of 3").click()
        settle(page)
        assert rows.first.inner_text().count("→") == 2
        rows.first.click()
        expect(arrows).to_have_count(2)

        page.get_by_role("combobox", name="City").fill("Rome")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Paths in Rome")).to_be_visible()
        settle(page)
        assert not page.errors
        assert not page.outside
