"""Links in a real browser. tests/dashboard/test_frozen_links.py covers every page's settings."""

import re

from playwright.sync_api import expect


def problems(dashboard):
    return dashboard.page.locator(".st-key-link-problems")


def test_a_reload_gives_the_same_picture_and_back_undoes_a_setting(dashboard):
    page = dashboard.page
    dashboard.open("/data")
    dashboard.choose("Or try an example", "Iris")
    dashboard.go_to("Space")
    dashboard.choose("Across", "sepal width (cm)")
    expect(page).to_have_url(re.compile(r"/space\?v=1&example=iris&space-2d-Across=sepal\+width"))
    chart = page.locator(".js-plotly-plot").first
    picture = "chart => JSON.stringify([chart.data.map(t => [t.x, t.y]), chart.layout.xaxis.title])"
    expect(chart.locator(".xtitle")).to_contain_text("sepal width")
    before, link = chart.evaluate(picture), page.url
    page.reload()
    expect(chart.locator(".xtitle")).to_contain_text("sepal width")
    dashboard.settle()
    assert (chart.evaluate(picture), page.url) == (before, link)
    dashboard.choose("Across", "sepal length (cm)")
    expect(chart.locator(".xtitle")).to_contain_text("sepal length")
    page.go_back()
    expect(chart.locator(".xtitle")).to_contain_text("sepal width")
    expect(problems(dashboard)).to_have_count(0)


def test_nothing_of_an_upload_reaches_the_address(dashboard, tmp_path):
    page, addresses = dashboard.page, []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    rows = "".join(f"{n},{n * 7 % 11},{n * 5 % 13},secret{n % 2}\n" for n in range(40))
    file = tmp_path / "secret.csv"
    file.write_text("secret a,secret b,secret c,secret label\n" + rows, encoding="utf-8")
    dashboard.open("/data")
    dashboard.upload(file)
    dashboard.go_to("Space")
    dashboard.choose("Across", "secret c")
    dashboard.choose("Across", "secret b")
    assert page.url.endswith("/space?v=1&without=data")
    page.go_back()
    page.go_back()
    page.go_back()  # to the address of the example
    dashboard.settle()
    expect(page.locator(".st-key-current-data")).to_contain_text("secret.csv")
    page.reload()
    expect(problems(dashboard)).to_contain_text("never in a link")
    assert len(addresses) > 3
    assert "secret" not in "".join(addresses)


def test_a_bad_link_falls_back_with_a_message_that_is_only_text(dashboard):
    page = dashboard.page
    dashboard.open(
        "/search?v=1&example=iris&search-folds=100000&prepare-scale=huge&subset=absent"
        "&search-learner=![x](/fetched.png)<b>y</b>"
    )
    expect(problems(dashboard)).to_contain_text("“search-folds” cannot be “100000”")
    expect(problems(dashboard)).to_contain_text("![x](/fetched.png)<b>y</b>")
    expect(problems(dashboard).locator("img, b")).to_have_count(0)
    expect(page.locator(".st-key-current-data")).to_contain_text("Iris")
    expect(page.locator(".st-key-nested-score")).to_be_visible()
    dashboard.press("Dismiss")
    expect(problems(dashboard)).to_have_count(0)
    assert "100000" not in page.url
