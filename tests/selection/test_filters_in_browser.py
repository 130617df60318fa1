import re

import pytest

from support.browser import expect, sample_server, settle, visit

pytestmark = pytest.mark.browser


def photos_shown(page):
    settle(page)
    return int(re.match(r"[\d,]+", page.locator(".heading p").inner_text())[0].replace(",", ""))


def test_filters_narrow_a_city_and_live_in_the_url():
    with visit(sample_server().url + "/city") as page:
        everyone = photos_shown(page)
        page.get_by_text("Whose map, and when").click()
        expect(page.get_by_text("at least 3 different months")).to_be_visible()
        page.get_by_text("Visitors", exact=True).click()
        expect(page.get_by_text("Only photos by visitors.")).to_be_visible()
        visitors = photos_shown(page)
        page.get_by_text("Jul", exact=True).click()
        expect(page).to_have_url(re.compile("who=visitors.*month=7"))
        in_july = photos_shown(page)
        assert everyone > visitors > in_july > 0

        page.reload()
        assert photos_shown(page) == in_july
        page.get_by_text("Its year and its day").click()
        expect(page.locator(".rhythm .year")).to_contain_text("busiest in July")
        expect(page.locator(".rhythm .day .bars div")).to_have_count(24)

        page.get_by_role("button", name="Clear").click()
        expect(page).not_to_have_url(re.compile("who=|month="))
        assert photos_shown(page) == everyone

        page.goto(sample_server().url + "/city?month=**b**")
        expect(page.get_by_text("'**b**' is not a month")).to_be_visible()


def test_the_rule_is_adjustable_and_filters_follow_the_visitor():
    with visit(sample_server().url + "/world?who=locals") as page:
        page.get_by_text("Whose map, and when").click()
        page.get_by_role("slider", name="Months that make a local").press("ArrowRight")
        expect(page.get_by_text("at least 4 different months")).to_be_visible()
        settle(page)
        page.get_by_role("textbox", name="Hours").fill("6-9pm")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("local_months=4.*hour=6-9pm"))
        settle(page)
        page.get_by_role("link", name="City").first.click()
        expect(page).to_have_url(re.compile("/city.*local_months=4"))
        expect(page.get_by_text("by locals, at 18")).to_be_visible()
