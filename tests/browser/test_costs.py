"""Long work says what it will cost, waits to be asked, and stops."""

import pytest
from playwright.sync_api import expect

from benchmarks._tables import made_up


@pytest.fixture
def server(start_server):
    """Its own, so that the abandoned fit ends with this test."""
    with start_server() as address:
        yield address


def test_long_work_waits_to_be_asked_and_stops_inside_one_fit(dashboard, page, tmp_path):
    X, y = made_up(40_000, 30)
    X.join(y).to_csv(tmp_path / "tall.csv", index=False)
    dashboard.open("/data")
    dashboard.upload(tmp_path / "tall.csv")
    expect(page.locator(".st-key-current-data")).to_contain_text("40,000 rows")
    likely = page.get_by_test_id("stCaptionContainer").filter(has_text="Likely time")
    expect(likely).to_have_count(1)
    dashboard.go_to("Compare")
    expect(page.get_by_text("With Linear discriminant as the learner")).to_be_visible()
    for title in ("Embedded", "Build", "Search"):
        dashboard.go_to(title)
        expect(likely).to_have_count(1)
    dashboard.choose("Learner", "RBF SVM")
    expect(likely).to_contain_text("hour")
    dashboard.press("Run search")
    page.wait_for_timeout(4000)  # for the first fit to begin
    page.locator(".st-key-stop").get_by_role("button").click()
    expect(page.locator(".st-key-stop")).to_have_count(0)
    expect(page.get_by_text("you need not wait for it")).to_be_visible()
