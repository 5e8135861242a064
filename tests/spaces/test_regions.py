import numpy as np
import pandas as pd
import pytest

from fselect_core import make_learner
from fselect_core.spaces import axis_of, decision_regions, sample_rows
from fselect_core.targets import Target

ROWS = 300


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "tiny": random.normal(0, 1e-4, ROWS),
            "huge": random.normal(5e6, 1e6, ROWS),
            "gappy": np.where(random.random(ROWS) < 0.2, np.nan, random.normal(size=ROWS)),
            "kind": pd.Categorical(random.choice(["a", "b", "c", None], ROWS)),
            "bit": random.integers(0, 2, ROWS),
        }
    )
    signal = X.tiny * 1e4 + X.huge / 1e6 - 5 + X.gappy.fillna(2) + (X.kind == "b") * 2 + X.bit
    return X, signal


def cells_of_rows(axes):
    return tuple(np.searchsorted(axis.edges, axis.positions) - 1 for axis in axes)


@pytest.mark.parametrize("learner", ["lda", "naive_bayes", "tree"])
@pytest.mark.parametrize(
    "names", [["tiny", "huge"], ["gappy", "kind"], ["bit", "huge"], ["kind"], ["gappy"]]
)
def test_each_row_lies_in_the_region_that_the_model_predicts_for_it(table, learner, names):
    X, y = table[0][names], pd.cut(table[1], [-np.inf, 0, 2, np.inf], labels=["z", "m", "a"])
    settings = {"max_depth": 4} if learner == "tree" else {}  # no slivers thinner than a cell
    model = make_learner(learner, "classification", **settings).fit(X, y)
    axes = [axis_of(X[name], cells=20_000 if len(names) == 1 else 500) for name in names]
    target = Target.of(y)
    drawn = decision_regions(model, axes, target)[cells_of_rows(axes)].astype(int)
    # A row within half a cell of a boundary may lie across it.
    assert (target.classes[drawn] == model.predict(X)).mean() > 0.96


def test_a_fitted_surface_is_the_models_own(table):
    X, y = table[0][["tiny", "gappy"]], table[1]
    model = make_learner("linear", "regression").fit(X, y)
    axes = [axis_of(X[name]) for name in X]
    drawn = decision_regions(model, axes, Target.of(y))[cells_of_rows(axes)]
    np.testing.assert_allclose(drawn, model.predict(X), atol=0.06)


def test_gaps_get_a_labelled_strip_apart_from_the_numbers(table):
    column = table[0].gappy
    axis = axis_of(column)
    np.testing.assert_array_equal(axis.positions[column.notna()], column.dropna())
    assert axis.positions[column.isna()].max() < column.min()
    assert [name for at, name in axis.ticks.items() if at < column.min()] == ["missing"]


def test_rare_levels_share_a_slot_for_which_nothing_is_predicted():
    column = pd.Series([f"level {n}" for n in range(100)] + ["level 77"] * 9, dtype="category")
    axis = axis_of(column)
    assert axis.ticks[round(axis.positions[-1])] == "level 77"
    assert [axis.ticks[slot] for slot in np.flatnonzero(axis.blank)] == ["(others)"]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([3.0] * 5),
        pd.Series([3.0]),
        pd.Series([np.nan] * 4),
        pd.Series([True, False, None], dtype="boolean"),
        pd.Series([*range(20), None], dtype="Int64"),
        pd.Series([*range(20), np.inf]),
        pd.Series([*pd.date_range("2020-01-01", periods=40), pd.NaT]),
    ],
)
def test_every_row_of_an_odd_column_lies_on_its_axis(column):
    axis = axis_of(column)
    assert ((axis.edges[0] < axis.positions) & (axis.positions < axis.edges[-1])).all()
    assert len(axis.values) == len(axis.blank) == len(axis.edges) - 1


def test_a_sample_keeps_rare_classes_and_the_proportions_of_the_rest():
    target = Target.of(np.repeat(["common", "half", "rare"], [40_000, 20_000, 3]))
    rows = sample_rows(target, most=900)
    assert len(set(rows)) == 900
    np.testing.assert_allclose(target.take(rows).counts(), [598, 299, 3], atol=1)
    np.testing.assert_array_equal(rows, sample_rows(target, most=900))
