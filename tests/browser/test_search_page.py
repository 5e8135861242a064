import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect


def part(dashboard, key):
    return dashboard.page.locator(f".st-key-{key}")


def run_search(dashboard, title):
    dashboard.press("Run search")
    expect(part(dashboard, "chosen")).to_contain_text(title)
    expect(dashboard.page.get_by_text("is for earlier settings")).to_have_count(0)
    dashboard.settle()


def chosen(dashboard):
    return part(dashboard, "chosen").locator("code").all_inner_texts()


def drawn(dashboard, key, name):
    """The trace of this name as Plotly drew it, with its arrays decoded."""
    dashboard.traces(key)
    script = """(chart, name) => {
        const trace = chart._fullData.find(trace => trace.name.includes(name));
        return {x: Array.from(trace.x), y: Array.from(trace.y)};
    }"""
    return part(dashboard, key).locator(".js-plotly-plot").evaluate(script, name)


def type_in(dashboard, label, value):
    field = dashboard.widget(label).locator("input")
    field.fill(str(value))
    field.press("Enter")
    dashboard.settle()


def load(dashboard, file, target):
    dashboard.open("/data")
    dashboard.upload(file)
    dashboard.choose("Target", target)
    dashboard.go_to("Search")


def csv(frame):
    return {
        "name": "made.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv(index=False).encode(),
    }


@pytest.mark.parametrize(
    ("file", "target", "classes", "telling", "least"),
    [
        ("penguins.csv", "species", ["Adelie", "Chinstrap", "Gentoo"], "bill_length_mm", 0.95),
        ("crx.csv", "class", ["+", "-"], "A9", 0.8),
    ],
)
def test_from_an_upload_to_a_trace_an_honest_score_and_a_picture(
    dashboard, shared_data, file, target, classes, telling, least
):
    load(dashboard, shared_data / file, target)
    dashboard.choose("Learner", "Logistic regression")
    run_search(dashboard, "Forward search (Logistic regression) chose")
    columns = chosen(dashboard)
    assert telling in columns[:2]

    curve = drawn(dashboard, "trace", "optimistic")
    assert curve["x"] == list(range(1, len(curve["x"]) + 1))
    assert drawn(dashboard, "trace", "chosen") == {"x": [len(columns)], "y": [max(curve["y"])]}
    expect(part(dashboard, "trace")).to_contain_text(f"+ {telling}")

    panel = part(dashboard, "nested-score")
    score, low, high = map(float, re.findall(r"\d\.\d{3}", panel.inner_text())[:3])
    assert least < score < 1.0001 and low < score <= high
    expect(panel).to_contain_text("All columns")
    expect(panel).to_contain_text(f"{1 / len(classes):.3f}")

    points = dashboard.traces("picture")
    expect(part(dashboard, "picture").locator(".imagelayer image")).to_have_count(1)
    assert [trace["name"] for trace in points] == classes
    expect(part(dashboard, "picture").locator(".xtitle")).to_have_text(columns[0])

    dashboard.go_to("Data")
    dashboard.go_to("Search")
    expect(dashboard.widget("Learner").get_by_role("combobox")).to_have_value("Logistic regression")
    assert chosen(dashboard) == columns


def test_the_first_screen_has_a_result_that_can_be_walked_through(dashboard):
    dashboard.open("/search")
    story, subset = part(dashboard, "step-story"), part(dashboard, "current-subset")
    expect(subset).to_contain_text("Forward search")
    dashboard.page.get_by_role("slider", name="Step").press("Home")
    expect(story).to_contain_text("Step 1 added flavanoids")
    dashboard.press("Make this the current subset")
    expect(subset).to_contain_text("1 column")
    dashboard.press("Next candidate")
    dashboard.press("Next candidate")
    expect(story).to_contain_text("Step 2, candidate 2 of 12")
    assert len(drawn(dashboard, "search-tree", "scored")["x"]) == 13 + 2
    dashboard.press("Replay")
    expect(story).to_contain_text(re.compile(r"Step [3-9] added"))
    dashboard.press("Pause")
    expect(part(dashboard, "replay")).to_contain_text("Replay")
    dashboard.page.get_by_text("3D", exact=True).click()
    expect(dashboard.page.get_by_text("Drag to turn")).to_be_visible()
    expect(part(dashboard, "picture").locator(".gl-container canvas").first).to_be_visible()


def test_stop_keeps_the_steps_and_new_data_drops_them(dashboard, shared_data):
    dashboard.open("/search")
    dashboard.choose("Learner", "Neural network")
    dashboard.press("Run search")
    assert drawn(dashboard, "live-trace", "optimistic")["x"][0] == 1
    dashboard.press("Stop")
    expect(part(dashboard, "chosen")).to_contain_text("was stopped")
    expect(part(dashboard, "nested-score")).to_contain_text("No honest score")
    assert 1 <= len(drawn(dashboard, "trace", "optimistic")["x"]) < 6
    dashboard.go_to("Data")
    dashboard.upload(shared_data / "penguins.csv")
    dashboard.go_to("Search")
    expect(dashboard.page.get_by_test_id("stAlert")).to_contain_text("Press Run search")
    expect(part(dashboard, "current-subset")).to_contain_text("none yet")


def test_constraints_reach_the_search_and_a_contradiction_loses_nothing(dashboard):
    dashboard.open("/search")
    dashboard.choose("Search", "Exhaustive")
    expect(dashboard.page.get_by_text("8,191 subsets")).to_be_visible()
    dashboard.page.get_by_text("More options").click()
    dashboard.settle()
    dashboard.choose("Always in", "ash")
    dashboard.choose("Never in", "flavanoids")
    dashboard.choose("Bundle 1", "ash")
    dashboard.choose("Bundle 1", "magnesium")
    type_in(dashboard, "Columns to choose", 3)
    run_search(dashboard, "Exhaustive search")
    columns = chosen(dashboard)
    assert len(columns) == 3 and {"ash", "magnesium"} < set(columns)
    assert "flavanoids" not in columns
    dashboard.choose("Never in", "ash")
    expect(dashboard.page.get_by_test_id("stAlert")).to_contain_text("both kept and excluded")
    assert chosen(dashboard) == columns


def test_names_stay_text(dashboard):
    names = ["![x](pixel.png) `**b**` :smile:", "<b>a</b> %{x} $x$ &amp;"]
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(80, 2)), columns=names)
    frame["y"] = np.where(frame.sum(axis=1) > 0, "<i>up</i>", "down")
    load(dashboard, csv(frame), "y")
    expect(part(dashboard, "nested-score")).to_be_visible()
    expect(part(dashboard, "chosen").locator("code")).to_have_count(2)
    assert sorted(chosen(dashboard)) == names
    picture = part(dashboard, "picture")
    for written in [*names, "<i>up</i>"]:
        expect(picture).to_contain_text(written)
    expect(dashboard.page.locator("img[src*='pixel']")).to_have_count(0)
