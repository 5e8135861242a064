import numpy as np
import pandas as pd
import pytest

import fselect_core as fs
from fselect_core.plots.embedded import elimination_plot, path_plot
from fselect_core.plots.tree import tree_plot

RNG = np.random.default_rng(0)
PLAIN = pd.DataFrame(RNG.normal(size=(12, 3)), columns=["a", "<b>", "c"])
TABLES = {
    "one column": PLAIN[["a"]],
    "constant": PLAIN * 0,
    "all gaps": PLAIN * np.nan,
    "huge and tiny": PLAIN * [1e30, 1e-30, 1],
    "copies": PLAIN.assign(again=PLAIN["a"]),
    "mixed": PLAIN.assign(day=pd.date_range("2020", periods=12), kind=["u", "v", None] * 4),
}
TARGETS = {"classes": list("xy" * 6), "a lone row": list("x" * 11 + "y"), "number": RNG.random(12)}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("table", TABLES)
def test_every_method_answers_and_can_be_drawn(table, target):
    X, y = TABLES[table], TARGETS[target]
    elimination, lasso = fs.EliminationSelector(cv=2).fit(X, y), fs.LassoSelector(cv=2).fit(X, y)
    trees = ["tree"] if target == "number" else ["tree", "id3"]
    grown = [fs.TreeSelector(tree, cv=2).fit(X, y) for tree in trees]
    for selector in (elimination, lasso, *grown):
        assert set() < set(selector.selected_) <= set(X)
    assert elimination_plot(elimination.importances_, elimination.selected_).data
    assert len(path_plot(lasso.path_, lasso.selected_, lasso.penalty_).data) == lasso.path_.shape[1]
    assert all(tree_plot(selector.model_).layout.annotations for selector in grown)
    assert np.isfinite(fs.relevance_report(X, y).columns["evidence"]).all()
