"""The Compare page, as a visitor uses it."""

import os
from pathlib import Path

from playwright.sync_api import expect


def look_at(dashboard, tab):
    dashboard.page.get_by_role("tab", name=tab).click()
    dashboard.settle()
    if folder := os.environ.get("SCREENSHOTS"):
        dashboard.page.wait_for_timeout(700)
        dashboard.page.screenshot(path=Path(folder) / f"compare {tab}.png")


def test_methods_are_compared_and_the_test_set_opens_once(dashboard, page):
    dashboard.open("/compare")
    page.get_by_text("of the rows aside").click()
    dashboard.settle()
    dashboard.press("Compare")
    expect(page.locator(".st-key-comparison")).to_contain_text("scores highest")
    expect(page.get_by_text("folds of 142 rows")).to_be_visible()
    expect(page.get_by_text("settled by the first comparison")).to_be_visible()
    assert len(dashboard.traces("scores")) == 2 * 5
    look_at(dashboard, "Scores")
    look_at(dashboard, "Differences")
    expect(page.get_by_text("testing 10 pairs")).to_be_visible()
    look_at(dashboard, "Overlap")
    assert dashboard.traces("overlap")[0]["text"][0][0] == "100%"

    look_at(dashboard, "Test set")
    dashboard.choose("My final method", "Lasso")
    dashboard.press("Open the test set")
    expect(page.locator(".st-key-verdict")).to_contain_text("on 36 rows")
    dashboard.choose("Learner", "Linear discriminant")
    dashboard.press("Compare")
    expect(page.get_by_text("earlier settings")).to_have_count(0)
    look_at(dashboard, "Test set")
    expect(page.locator(".st-key-verdict")).to_contain_text("Lasso")
    expect(page.get_by_role("button", name="Open the test set")).to_have_count(0)
