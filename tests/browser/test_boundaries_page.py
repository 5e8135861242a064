import re

import pytest
from playwright.sync_api import expect


def switch(dashboard, name):
    dashboard.page.get_by_role("radio", name=name, exact=True).click()
    dashboard.settle()


def panel(page, name):
    return page.locator(f".st-key-panel-{name}")


def picture(page, name):
    return panel(page, name).locator(".imagelayer image").last


def read(page, name, what):
    return panel(page, name).locator(".js-plotly-plot").first.evaluate(f"chart => chart.{what}")


def test_a_slider_redraws_its_own_learner_and_a_zoom_moves_all(dashboard, page):
    dashboard.open("/boundaries")
    expect(page.get_by_text(re.compile(r"Held out \d"))).to_have_count(9)
    expect(page.locator(".imagelayer image")).to_have_count(9)
    assert dashboard.traces("boundary-tree")
    untouched = picture(page, "logistic").element_handle()

    panel(page, "knn").get_by_role("slider").press("Home")
    expect(panel(page, "knn")).to_contain_text("Training 1.000")
    expect(panel(page, "knn").locator(".js-line").first).to_be_attached()
    assert dashboard.traces("linked-knn")[0]["name"] == "Voronoi cells"
    assert untouched.evaluate("image => image.isConnected")

    dashboard.settle()
    whole = read(page, "tree", "layout.xaxis.range")
    box = panel(page, "knn").locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + 140, box["y"] + 160, steps=3)
    page.mouse.up()
    dashboard.settle()
    zoomed = read(page, "knn", "layout.xaxis.range")
    assert zoomed != whole
    assert read(page, "tree", "layout.xaxis.range") == pytest.approx(zoomed)


def test_a_slice_moves_without_refitting(dashboard, page):
    dashboard.open("/boundaries")
    page.locator(".st-key-enlarge-logistic button").click()
    expect(page.locator(".imagelayer image")).to_have_count(1)
    switch(dashboard, "Slice the full model")
    expect(panel(page, "logistic")).to_contain_text("Training 1.000")
    before = picture(page, "logistic").get_attribute("href")
    dashboard.widget("alcohol").get_by_role("slider").press("End")
    expect(picture(page, "logistic")).not_to_have_attribute("href", before)
    expect(panel(page, "logistic")).to_contain_text("Training 1.000")


def test_painted_points_are_a_dataset_and_the_earlier_data_comes_back(dashboard, page):
    dashboard.open("/boundaries")
    switch(dashboard, "Paint")
    canvas, current = page.locator("canvas"), page.locator(".st-key-current-data")
    side = canvas.bounding_box()["width"]
    for brush, spots in (("● A", [(0.2, 0.2), (0.8, 0.8)]), ("■ B", [(0.2, 0.8), (0.8, 0.2)])):
        page.get_by_role("button", name=brush).click()
        for across, down in spots:
            canvas.click(position={"x": across * side, "y": down * side})
    expect(current).to_contain_text("4 rows")
    expect(panel(page, "rbf_svm")).to_contain_text("Training 1.000")
    expect(page.get_by_text("too few rows")).to_be_visible()
    expect(panel(page, "rbf_svm")).not_to_contain_text("Held out")

    canvas.hover(position={"x": 0.1 * side, "y": 0.5 * side})
    page.mouse.down()
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 0.9 * side, box["y"] + 0.5 * side, steps=12)
    page.mouse.up()
    expect(panel(page, "knn")).to_contain_text("Held out")
    page.get_by_role("button", name="Undo").click()
    expect(current).to_contain_text("4 rows")

    for title in ("Space", "Data", "Boundaries"):
        dashboard.go_to(title)
        expect(current).to_contain_text("Painted points")
    switch(dashboard, "Your data")
    expect(current).to_contain_text("Wine")


def test_generated_rows_have_their_concept_and_noise_columns(dashboard, page):
    dashboard.open("/boundaries")
    page.locator(".st-key-enlarge-knn button").click()
    switch(dashboard, "Generate")
    expect(panel(page, "knn")).to_contain_text("true concept")
    expect(panel(page, "knn")).to_contain_text("Held out 0.9")
    dashboard.widget("Noise columns").get_by_role("slider").press("End")
    expect(page.locator(".st-key-current-data")).to_contain_text("102 columns")
    expect(panel(page, "knn")).to_contain_text(re.compile(r"Held out 0\.[4-7]"))


def test_3d_has_planes_for_a_linear_learner_and_isosurfaces_for_another(dashboard, page):
    dashboard.open("/boundaries")
    switch(dashboard, "3D")
    for name, surface in (("svm", "plane"), ("rbf_svm", "isosurface")):
        expect(panel(page, name).locator(".gl-container canvas").first).to_be_visible()
        traces = dashboard.traces(f"linked-{name}")
        assert {trace["name"] for trace in traces if trace["type"] == "mesh3d"} == {surface}
    expect(page.get_by_text("WebGL is not supported")).to_have_count(0)
