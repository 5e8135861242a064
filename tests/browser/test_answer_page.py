"""The Answer page, as a visitor uses it."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from fselect_core.loading import EXAMPLES

HOSTILE = "![x](/stray.png) <b>dose</b>"


def picture(page, name):
    """Set SCREENSHOTS to a folder to look at each state."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=Path(folder) / f"{name}.png")


def tab(dashboard, name):
    dashboard.page.get_by_role("tab", name=name).click()
    dashboard.settle()


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def load(dashboard, table, path):
    table.to_csv(path, index=False)
    dashboard.open("/data")
    dashboard.upload(path)
    expect(dashboard.page.locator(".st-key-current-data")).to_contain_text(path.name)
    dashboard.go_to("Answer")


def trial(rows, width=3):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, width)).round(3)).add_prefix("noise ")
    table[HOSTILE] = random.normal(size=rows).round(3)
    return table, table[HOSTILE] + 0.5 * random.normal(size=rows)


def test_it_starts_by_itself_and_shows_its_evidence(dashboard, page):
    dashboard.open("/")
    expect(page.locator(".st-key-answer")).to_contain_text("of 13 columns predict cultivar")
    expect(page.locator(".st-key-current-subset")).to_contain_text("From: the Answer")
    assert [trace["type"] for trace in dashboard.traces("column-0")] == ["box"] * 3
    picture(page, "answer")
    page.locator(".st-key-column-0").scroll_into_view_if_needed()
    page.mouse.wheel(0, 300)
    picture(page, "columns")

    tab(dashboard, "How many")
    page.get_by_role("tabpanel").locator("button").get_by_text("2", exact=True).click()
    expect(page.locator(".st-key-exploratory")).to_contain_text("Exploratory")
    dashboard.press("Make these the current subset")
    expect(page.locator(".st-key-current-subset")).to_contain_text("2 columns")
    expect(page.locator(".st-key-current-subset")).to_contain_text("exploratory")
    picture(page, "curve")
    tab(dashboard, "Stability")
    assert dashboard.traces("folds")[0]["type"] == "heatmap"
    picture(page, "stability")
    tab(dashboard, "Mistakes")
    assert sum(int(cell) for row in dashboard.traces("mistakes")[0]["text"] for cell in row) == 178
    picture(page, "confusion")

    tab(dashboard, "Your own list")
    page.get_by_label("Your columns").fill("alcohol, hew")
    dashboard.press("Score my list")
    expect(page.get_by_text("Did you mean 'hue'?")).to_be_visible()
    page.get_by_label("Your columns").fill("alcohol, hue")
    dashboard.press("Score my list")
    expect(page.locator(".st-key-answer")).to_contain_text("Your own list scores")
    picture(page, "list")
    tab(dashboard, "Checks")
    dashboard.press("Show the leaky score")
    expect(page.locator(".st-key-leaky")).to_contain_text("The honest score is")
    dashboard.press("Run the shuffled control")
    expect(page.locator(".st-key-shuffled")).to_contain_text("does not beat it")
    picture(page, "checks")


def test_a_flag_the_downloads_and_saved_settings(dashboard, page, browser, tmp_path):
    table, risk = trial(320)
    table["refund"] = np.where(risk > 0, "paid", "none")
    table["outcome"] = np.where(risk > 0, "ill", "well")
    table.loc[:4, "outcome"] = None
    load(dashboard, table, tmp_path / "trial.csv")
    expect(page.locator(".st-key-flag")).to_contain_text("was this known beforehand?")
    expect(page.locator(".st-key-without-flagged")).to_contain_text(HOSTILE)
    expect(page.locator("img[src*=stray]")).to_have_count(0)
    picture(page, "flag")
    page.get_by_text("No, go on without").click()
    expect(page.locator(".st-key-current-subset")).to_contain_text(HOSTILE)

    tab(dashboard, "Take it away")
    expect(page.locator(".st-key-predictions")).to_contain_text("Predicted 5 rows")
    page.locator(".st-key-predictions").scroll_into_view_if_needed()
    picture(page, "downloads")
    assert len(pd.read_csv(download(page, "Download the predictions", tmp_path))) == 5
    assert list(pd.read_csv(download(page, "Reduced table", tmp_path))) == [HOSTILE, "outcome"]
    assert "exclude=['refund']" in download(page, "Python script", tmp_path).read_text("utf-8")
    report = download(page, "Report", tmp_path)
    saved = download(page, "Results and settings", tmp_path)
    document = json.loads(saved.read_text("utf-8"))
    assert document["selected"] == [HOSTILE]

    dashboard.press("Open saved settings")
    page.locator("input[accept*=json]").set_input_files(saved)
    expect(page.get_by_text("the table is the same")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-answer")).to_contain_text(f"{document['score']:.2f}")
    expect(page.locator(".st-key-flag")).to_have_count(0)
    dashboard.press("Adjust")
    expect(dashboard.widget("Never use")).to_contain_text("refund")
    picture(page, "adjust")

    with browser.new_context(offline=True, viewport={"width": 1280, "height": 2500}) as offline:
        reader, requests = offline.new_page(), []
        reader.on("request", lambda request: requests.append(request.url))
        reader.goto(report.as_uri())
        expect(reader.locator(".js-plotly-plot")).to_have_count(4)
        expect(reader.locator(".methods")).to_contain_text(HOSTILE)
        assert requests == [report.as_uri()]
        picture(reader, "report")


def test_a_wide_table_keeps_its_first_look_on_stop(dashboard, page, tmp_path):
    table, amount = trial(60, 7000)
    load(dashboard, table.assign(outcome=amount), tmp_path / "wide.csv")
    expect(page.locator(".st-key-provisional")).to_contain_text("of 7,001 columns")
    picture(page, "provisional")
    dashboard.press("Stop")
    expect(page.get_by_text("Stopped before the full answer")).to_be_visible()
    expect(page.locator(".st-key-provisional")).to_contain_text(HOSTILE)
    picture(page, "stopped")
    dashboard.press("Start again")
    expect(page.locator(".st-key-answer")).to_contain_text("typically")
    picture(page, "wide")
    tab(dashboard, "Mistakes")
    assert dashboard.traces("mistakes")[0]["mode"] == "markers"
    picture(page, "residuals")


def test_adjusting_and_a_second_file(dashboard, page, tmp_path):
    dashboard.open("/data")
    dashboard.choose("Or try an example", "Customers (made up)")
    dashboard.go_to("Answer")
    dashboard.press("Adjust")
    dashboard.choose("Must keep", "contract")
    if not page.get_by_label("At most this many columns").is_visible():
        dashboard.press("Adjust")
    page.get_by_label("At most this many columns").fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("heading", level=1).click()
    expect(page.locator(".st-key-answer")).to_contain_text(re.compile(r" [12] of 9 columns"))
    expect(page.get_by_text("Adjusted: at most 2 columns; must keep")).to_be_visible()
    expect(page.locator(".st-key-current-subset")).to_contain_text("contract")
    page.locator(".st-key-column-0").scroll_into_view_if_needed()
    picture(page, "adjusted")

    tab(dashboard, "Take it away")
    (wrong := tmp_path / "wrong.csv").write_text("age,region\n30,north\n41,south\n")
    dashboard.widget("A second file of rows to predict").locator("input").set_input_files(wrong)
    expect(page.get_by_text("The file to predict lacks")).to_be_visible()
    EXAMPLES["customers"].frame().head(7).to_csv(new := tmp_path / "new.csv", index=False)
    dashboard.widget("A second file of rows to predict").locator("input").set_input_files(new)
    expect(page.locator(".st-key-predictions")).to_contain_text("Predicted 7 rows")


def test_noise_gets_no_columns(dashboard, page, tmp_path):
    table, amount = trial(320)
    load(dashboard, table.drop(columns=HOSTILE).assign(outcome=amount), tmp_path / "noise.csv")
    expect(page.locator(".st-key-answer")).to_contain_text("There is no evidence")
    expect(page.locator(".st-key-current-subset")).to_contain_text("0 columns")
    picture(page, "nothing")
    for name in ("How many", "Stability", "Mistakes", "Checks", "Take it away"):
        tab(dashboard, name)
