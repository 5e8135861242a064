"""The Rank page, as a visitor uses it."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_wine
from sklearn.feature_selection import f_classif


def test_rank_cut_adopt_and_download(dashboard, page):
    X, y = load_wine(return_X_y=True)
    f = np.sort(f_classif(X, y)[0])[::-1]
    dashboard.open("/rank")
    expect(page.locator(".st-key-nested-score")).to_contain_text("Honest score")
    expect(page.get_by_text("This curve is used to choose")).to_be_visible()
    assert len(dashboard.traces("rank-grid")[0]["text"][0]) == 4
    assert dashboard.traces("rank-mrmr")[0]["name"] == "Relevance"

    dashboard.choose("Rank by", "F-test")
    dashboard.choose("Keep", "A percentage")
    expect(page.locator(".st-key-kept")).to_contain_text("F-test keeps 3 of 13 columns")
    expect(page.locator(".st-key-nested-score")).to_be_visible()
    dashboard.press("Make it the current subset")
    assert dashboard.traces("rank-bars")[0]["x"] == pytest.approx(f[:3])
    expect(page.locator(".st-key-current-subset")).to_contain_text("Ranking by F-test")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the ranking").click()
    table = pd.read_csv(download.value.path())
    assert table["F-test score"].tolist() == pytest.approx(f)
    assert table["kept"].sum() == 3
    assert table["F-test q"].max() < 0.001
    assert table["direction"][0].startswith("higher → less often")


def test_a_wide_table_and_stopping_a_slow_scorer(dashboard, page, shared_data):
    dashboard.open("/data")
    dashboard.upload(shared_data / "golub.csv.gz")
    expect(page.locator(".st-key-current-data")).to_contain_text("golub")
    dashboard.go_to("Rank")
    expect(page.locator(".st-key-kept")).to_contain_text("of 7,1")
    assert sum(len(bars["x"]) for bars in dashboard.traces("rank-bars")) == 20
    dashboard.choose("Rank by", "Permutation importance")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("button", name="Rank the columns")).to_be_visible()
