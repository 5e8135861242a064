import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks._tables import texts


def scores(page):
    values = page.locator(".st-key-build-score").get_by_test_id("stMetricValue")
    expect(values).to_have_count(2)
    return [float(value) for value in values.all_inner_texts()]


def test_circles_are_solved_by_building_and_by_hand(dashboard, page):
    dashboard.open("/build")
    built = page.locator(".st-key-built")
    expect(built).to_contain_text("Nothing was built")
    page.get_by_text("Circles", exact=True).first.click()
    expect(built).to_contain_text("x² + y²")
    before, after = scores(page)
    assert before < 0.65 and after > 0.93
    assert len(dashboard.traces("before")) == len(dashboard.traces("after")) >= 2

    page.get_by_text("XOR", exact=True).first.click()
    dashboard.choose("Choose features by", "Hand only")
    expect(built).to_contain_text("Compose a feature above")
    page.get_by_text("Compose a feature by hand").click()
    dashboard.press("Add")
    expect(built).to_contain_text("x × y")
    assert scores(page)[1] > 0.9
    dashboard.press("Remove")
    expect(built).to_contain_text("Nothing was built")


def test_built_features_reach_the_other_pages(dashboard, page, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (160, 6)), columns=list("abcdef"))
    table.assign(target=table.b ^ table.e).to_csv(tmp_path / "bits.csv", index=False)
    dashboard.open("/data")
    dashboard.upload(tmp_path / "bits.csv")
    dashboard.go_to("Build")
    expect(page.locator(".st-key-built")).to_contain_text("b xor e")
    dashboard.press("Use these on every page")
    subset = page.locator(".st-key-current-subset")

    dashboard.go_to("Search")
    expect(subset).to_contain_text("b xor e")
    expect(page.locator(".st-key-nested-score")).to_contain_text("1.000")
    dashboard.go_to("Embedded")
    expect(page.locator(".st-key-embedded-chosen")).to_contain_text("b xor e")
    dashboard.go_to("Rank")
    expect(page.get_by_test_id("stMain")).to_contain_text("b xor e")

    dashboard.go_to("Answer")
    expect(page.get_by_test_id("stMain")).to_contain_text("b xor e")
    for title in ("Space", "Boundaries"):
        dashboard.go_to(title)
        expect(page.get_by_text("The built features were found on all rows")).to_be_visible()

    dashboard.go_to("Build")
    dashboard.press("Stop using them")
    expect(subset).to_contain_text("none yet")
    dashboard.go_to("Space")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("b xor e")


def test_the_scores_of_a_text_heed_the_word_options(dashboard, page, tmp_path):
    X, y = texts(400, 12, 2000)
    X.join(y).to_csv(tmp_path / "texts.csv", index=False)
    dashboard.open("/data")
    dashboard.upload(tmp_path / "texts.csv")
    dashboard.go_to("Build")
    assert scores(page)[0] > 0.85
    dashboard.go_to("Rank")
    dashboard.press("Word options")
    field = dashboard.widget("At most this many words").get_by_role("spinbutton")
    field.fill("3")
    field.press("Enter")
    dashboard.settle()
    dashboard.go_to("Build")
    assert scores(page)[0] < 0.7
