import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

import fselect_core as fs
from fselect_core.plots.tree import tree_plot
from fselect_core.plots.tree_reading import read_tree

DAYS = pd.to_datetime(["2020-03-01", "2020-03-01", "2022-03-01", "2022-03-01"])
SIZES = pd.Categorical(["S", "M", "L", "L"], ["S", "M", "L"], ordered=True)


@pytest.mark.parametrize(
    ("learner", "choices", "values", "question"),
    [
        ("id3", {}, [10, 100, 400, 900], ("x", ["≤ 250", "> 250"])),
        ("id3", {}, ["a", "b", None, None], ("x", ["a", "b", "missing"])),
        ("id3", {}, DAYS, ("x", ["≤ 2021-03-01", "> 2021-03-01"])),
        ("id3", {}, SIZES, ("x", ["≤ M", "> M"])),
        ("tree", {}, SIZES, ("x", ["≤ M", "> M"])),
        ("tree", {"scale": "standardise"}, [10, 100, 400, 900], ("x", ["≤ 250", "> 250"])),
        ("tree", {"log": True}, [10, 100, 400, 900], ("x", ["≤ 200", "> 200"])),
        ("tree", {}, [5, 5, np.nan, np.nan], ("x", ["known", "missing"])),
        ("tree", {}, ["a", "a", "b", "b"], ("x", ["a", "b"])),
        ("tree", {"encoding": "ordinal"}, ["a", "a", "b", "b"], ("x", ["a", "b"])),
        (
            "tree",
            {"discretise": "equal_width", "bins": 2},
            [0, 1, 9, 10],
            ("x", ["under 5", "from 5"]),
        ),
    ],
)
def test_questions_are_in_the_users_units(learner, choices, values, question):
    model = fs.make_learner(learner, preparation=fs.Preparation(**choices))
    assert read_tree(model.fit(pd.DataFrame({"x": values}), list("nnyy"))).question(0) == question


def test_a_dates_part_is_unscaled():
    model = fs.make_learner("tree", preparation=fs.Preparation(scale="standardise"))
    days = pd.to_datetime(["2020-03-01", "2020-03-02", "2022-03-01", "2022-03-02", "2022-03-06"])
    tree = read_tree(model.fit(pd.DataFrame({"x": days}), list("nnyyy")))
    assert tree.question(0) == ("x year", ["≤ 2021", "> 2021"])


def test_users_text_stays_text():
    X = pd.DataFrame({"<i>x": ["<a>", "<a>", "%{y}", "%{y}"]})
    figure = tree_plot(fs.make_learner("id3").fit(X, ["<u>", "<u>", "v", "v"]))
    texts = {note.text for note in figure.layout.annotations}
    assert texts == {"<b>&lt;i&gt;x</b>", "&lt;a&gt;", "&#37;{y}", "&lt;u&gt; (2)", "v (2)"}


def test_a_large_tree_is_cut_short_and_says_where():
    X = np.random.default_rng(0).normal(size=(300, 3))
    figure = tree_plot(DecisionTreeRegressor().fit(X, X[:, 0]), max_depth=2)
    assert sum(note.text.endswith("…") for note in figure.layout.annotations) == 4


def test_only_trees_are_drawn():
    with pytest.raises(fs.InputError, match="not a fitted tree"):
        tree_plot(fs.make_learner("knn"))
