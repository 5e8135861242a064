from playwright.sync_api import expect


def select(dashboard, chart):
    dashboard.press("Select")
    expect(dashboard.page.locator(f".st-key-{chart} .main-svg").first).to_be_visible()
    expect(dashboard.page.locator(".st-key-embedded-score")).to_contain_text("95% interval")


def test_each_method_draws_its_figure_and_sets_the_subset(dashboard, page):
    dashboard.open("/embedded")
    subset = page.locator(".st-key-current-subset")
    expect(subset).to_contain_text("Recursive elimination (Linear SVM)")
    assert len(dashboard.traces("elimination")) == 13

    dashboard.choose("Method", "Lasso")
    expect(page.get_by_text("for earlier settings")).to_be_visible()
    dashboard.choose("Columns to keep", "4")
    select(dashboard, "path")
    expect(subset).to_contain_text("4 columns")
    expect(subset).to_contain_text("Lasso")

    dashboard.choose("Method", "A tree's columns")
    dashboard.choose("Tree", "ID3 tree")
    select(dashboard, "tree")
    expect(page.locator(".st-key-tree")).to_contain_text("flavanoids")
    expect(subset).to_contain_text("ID3 tree")


def test_relevance_is_labelled_an_estimate_and_can_become_the_subset(dashboard, page):
    dashboard.open("/embedded")
    page.get_by_role("tab", name="Relevance").click()
    dashboard.press("Judge every column")
    expect(page.get_by_text("An estimate from a sample")).to_be_visible()
    assert [trace["name"] for trace in dashboard.traces("evidence")][:2] == ["strong", "weak"]
    dashboard.press("Use the strong and weak columns")
    expect(page.locator(".st-key-current-subset")).to_contain_text("strong and weak (estimated)")
