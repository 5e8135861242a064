"""News stories, from upload to an answer in words, the study and a search."""

import re

from playwright.sync_api import expect


def test_reuters_from_upload_to_words(dashboard, page, shared_data):
    dashboard.open("/data")
    dashboard.upload(shared_data / "reuters.csv.gz")
    expect(page.locator(".st-key-current-data")).to_contain_text("reuters")
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Answer").click()

    # The last label is the target, and the other is offered for leaving out.
    beside = page.locator(".st-key-beside-words")
    expect(beside).to_contain_text("grain")
    beside.get_by_role("button", name="Use only the words").click()
    expect(page.get_by_text("Adjusted: never use")).to_be_visible()
    expect(page.get_by_role("tab", name="Take it away")).to_be_visible()
    expect(page.locator(".st-key-answer")).to_contain_text("text: corn")
    expect(page.locator(".st-key-answer")).to_contain_text("text: maize")
    dashboard.settle()

    dashboard.go_to("Rank")
    expect(page.locator(".st-key-best-words")).to_contain_text("maize")
    expect(page.locator(".st-key-study-result")).to_contain_text("The best 50 words")
    curves = {each["name"]: each for each in dashboard.traces("word-study")}
    assert len(curves) == 13
    fifty = curves["Random"]["x"].index(50)
    assert curves["Information gain"]["y"][fifty] > curves["Document frequency"]["y"][fifty] + 0.3
    contours, _, _, best = dashboard.traces("word-rates")
    assert (contours["type"], len(best["text"])) == ("contour", 50)

    page.get_by_role("tab", name="Rank and keep columns").click()
    expect(page.locator(".st-key-kept")).to_contain_text("text: corn")
    dashboard.press("Word options")
    dashboard.choose("Phrases", "Words and pairs")
    expect(page.locator(".st-key-kept")).to_contain_text(re.compile(r"of \d\d,\d\d\d columns"))

    dashboard.go_to("Search")
    dashboard.press("Run search")
    expect(page.locator(".st-key-current-subset")).to_contain_text("text: ")
    dashboard.settle()
