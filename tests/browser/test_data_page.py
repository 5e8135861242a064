from playwright.sync_api import expect


def summary(dashboard):
    return dashboard.page.locator(".st-key-data-summary")


def open_tab(dashboard, name):
    dashboard.page.get_by_role("tab", name=name).click()
    dashboard.settle()


def file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_settings_survive_a_page_switch(dashboard, shared_data):
    dashboard.open("/data")
    dashboard.upload(shared_data / "titanic.csv")
    expect(summary(dashboard)).to_contain_text("row counter: 'PassengerId'")
    dashboard.choose("Target", "Pclass")
    expect(summary(dashboard)).to_contain_text("3 classes")
    dashboard.page.get_by_test_id("stRadio").get_by_text("Regression").click()
    expect(summary(dashboard)).to_contain_text("Regression: predict")
    open_tab(dashboard, "Columns")
    dashboard.choose("Leave out", "Cabin")
    dashboard.choose("Look at", "SibSp")
    dashboard.choose("Kind", "Identifier")
    open_tab(dashboard, "Preparation")
    dashboard.choose("Scaling", "Scale to [0, 1]")
    dashboard.go_to("Search")
    dashboard.go_to("Data")
    expect(summary(dashboard)).to_contain_text(
        "Regression: predict Pclass (a number) from 6 columns"
    )
    open_tab(dashboard, "Preparation")
    axis = "chart => chart._fullLayout.xaxis.range"
    dashboard.traces("after")
    low, high = dashboard.page.locator(".st-key-after .js-plotly-plot").evaluate(axis)
    assert -0.2 < low <= 0 and 1 <= high < 1.2


def test_a_file_that_cannot_be_read_loses_nothing_and_can_be_mended(dashboard):
    dashboard.open("/data")
    dashboard.upload(file("uneven.csv", "a,b,y\n1.5,2,p\n3,4,5,q\n6,7,p\n8,3,q\n"))
    expect(dashboard.page.get_by_test_id("stAlert")).to_contain_text("Line 3")
    expect(dashboard.page.locator(".st-key-current-data")).to_contain_text("Wine")
    dashboard.widget("Uneven lines").get_by_role("combobox").click()
    dashboard.page.get_by_role("option", name="Skip them").click()
    expect(summary(dashboard)).to_contain_text("2 columns and 3 rows")
    expect(dashboard.page.locator(".st-key-current-data")).to_contain_text("uneven.csv")
    with dashboard.page.expect_download() as download:
        dashboard.page.get_by_role("button", name="Download the table as read").click()
    assert download.value.path().read_text("utf-8-sig").split()[:2] == ["a,b,y", "1.5,2,p"]


def test_a_gene_table_with_labels_in_a_second_file(dashboard):
    genes = [f"![g{at}](http://x.invalid/),{at}.5,1,{at % 7},2" for at in range(7000)]
    dashboard.open("/data")
    dashboard.upload(file("genes.csv", "\n".join(["gene,S1,S2,S3,S4", *genes])))
    open_tab(dashboard, "File")
    dashboard.page.get_by_text("Transpose: each column").click()
    dashboard.settle()
    labels = file("labels.csv", "id,cancer\nS3,AML\nS1,ALL\nS2,ALL\nS9,AML\n")
    dashboard.widget("Labels file").locator("input[type=file]").set_input_files(labels)
    expect(summary(dashboard)).to_contain_text("(2 classes) from 7,000 columns and 3 rows")
    expect(summary(dashboard)).to_contain_text("Labels without a sample: 'S9'")
    open_tab(dashboard, "Columns")
    assert dashboard.traces("column-relation")
