import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect


def switch(dashboard, name):
    dashboard.page.get_by_role("radio", name=name, exact=True).click()
    dashboard.settle()


def test_it_opens_on_the_best_view_and_a_lasso_explains_its_rows(dashboard, page, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 20))).add_prefix("c")
    table["class"] = np.where(table.c3 * table.c14 > 0, "same", "different")
    table.to_csv(tmp_path / "xor.csv", index=False)
    dashboard.open("/data")
    dashboard.upload(tmp_path / "xor.csv")
    dashboard.go_to("Space")
    chart = page.locator(".st-key-space")
    expect(chart.locator(".xtitle")).to_have_text("c3")
    expect(chart.locator(".ytitle")).to_have_text("c14")
    expect(page.get_by_text("used to choose among 190 views")).to_be_visible()

    box = chart.locator(".nsewdrag").bounding_box()
    left, right = chart.locator(".js-plotly-plot").evaluate("chart => chart.layout.xaxis.range")
    cut = np.sort(table.c3)[-9:-7].mean()
    start = (cut - left) / (right - left)
    corners = [(start, 0.01), (0.99, 0.01), (0.99, 0.99), (start, 0.99), (start, 0.02)]
    for turn, (across, down) in enumerate(corners):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
        if not turn:
            page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("heading", name="8 rows in the lasso")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame").first.locator("td").first).to_have_text("c3")

    second = page.locator(".st-key-best-view-1 button").first
    across = second.inner_text().split()[1].rstrip(",")
    second.click()
    expect(chart.locator(".xtitle")).to_have_text(across)
    expect(page.get_by_role("heading", name="in the lasso")).to_have_count(0)


def test_3d_the_matrix_and_projections_follow_the_subset(dashboard, page):
    dashboard.open("/search")
    expect(page.locator(".st-key-current-subset")).to_contain_text("From:")
    dashboard.go_to("Space")
    for picture, kind in (("3D", "scatter3d"), ("Matrix", "splom")):
        switch(dashboard, picture)
        page.wait_for_function(
            "kind => document.querySelector('.js-plotly-plot')?.data?.[0].type == kind",
            arg=kind,
        )
    switch(dashboard, "Projections")
    expect(page.get_by_text("new axes, not selected columns")).to_be_visible()
    expect(page.locator(".st-key-projection-all .xtitle")).to_contain_text("36% of variance")
    assert len(dashboard.traces("loadings-subset")) == 2
    switch(dashboard, "LDA")
    expect(page.get_by_text("89 held-out rows are drawn")).to_have_count(2)
    switch(dashboard, "t-SNE")
    expect(page.locator(".st-key-projection-subset .xtitle")).to_have_text("t-SNE axis 1")


@pytest.mark.parametrize(
    ("kind", "content"), [("PNG", b"\x89PNG"), ("SVG", b"flavanoids</text>"), ("HTML", b"newPlot")]
)
def test_a_figure_downloads(dashboard, page, kind, content):
    dashboard.open("/space")
    page.locator(".st-key-space .nsewdrag").hover()
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download as {kind}").click()
    assert download.value.suggested_filename == f"space.{kind.lower()}"
    saved = download.value.path().read_bytes()
    assert content in saved
    assert b'<script charset="utf-8" src=' not in saved
