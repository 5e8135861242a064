import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import fractional_matrix_power
from sklearn.datasets import load_iris

import fselect_core as fs
from fselect_core.metrics import METRICS
from fselect_core.objectives import Resampled
from fselect_core.preparation import DISCRETISATIONS, IMPUTATIONS, SCALINGS, Preparer
from fselect_core.preparation.discretise import mdl_cuts
from fselect_core.problem import Problem
from fselect_core.splits import make_splits

CHOICES = [
    *({"scale": name} for name in SCALINGS),
    *({"impute": name} for name in IMPUTATIONS),
    *({"discretise": name} for name in DISCRETISATIONS),
    {"encoding": "ordinal", "log": True, "missing_indicator": False},
]


def mixed(rows=60):
    rng = np.random.default_rng(0)
    size = rng.lognormal(size=rows)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.2, np.nan, size),
            "weight": size + rng.normal(size=rows),
            "empty": np.nan,
            "colour": rng.choice(["red", "green", "blue", None], rows),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
        }
    )
    return X, size > 1


def prepared(train, test=None, y=None, **choices):
    preparer = Preparer(fs.Preparation(**choices), standardise=False).set_output(transform="pandas")
    return preparer.fit(train, y).transform(train if test is None else test)


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_changing_held_out_cells_changes_nothing_fitted_in_that_fold(choices):
    X, y = mixed()
    splits = make_splits(Problem.of(X, y))
    changed, *untouched = splits.folds[0].test
    learner = fs.make_learner("logistic", preparation=fs.Preparation(**choices))

    def predictions(X, y):
        units = list(np.arange(5)[:, None])
        objective = Resampled(Problem.of(X, y), units, learner, METRICS["accuracy"], splits)
        return objective.predict(frozenset(range(5)), np.arange(-1, 5))

    before = predictions(X, y)
    X.loc[changed] = [1e9, np.nan, 5.0, "amber", pd.Timestamp("1900-01-01")]
    y[changed] ^= True
    after = predictions(X, y)
    np.testing.assert_allclose(after[0].values[..., 1:], before[0].values[..., 1:], atol=1e-9)
    assert len(untouched) > 5
    assert not np.allclose(after[1].values, before[1].values)  # there the row is trained on


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_output_is_complete_named_and_survives_pickling(choices):
    X, y = mixed()
    preparer = Preparer(fs.Preparation(**choices)).fit(X[:40], y[:40])
    output = pickle.loads(pickle.dumps(preparer)).transform(X[X.columns[::-1]][40:])
    assert np.isfinite(output).all()
    np.testing.assert_array_equal(output, preparer.transform(X[40:]))
    assert len(set(preparer.get_feature_names_out())) == output.shape[1]
    assert set(preparer.owners_) == set(range(5))


@pytest.mark.parametrize(("impute", "fill"), [("mean", 4), ("median", 2), ("mode", 1)])
def test_gaps_are_filled_and_flagged(impute, fill):
    output = prepared(pd.DataFrame({"x": [1, 1, 2, 3, 13, np.nan, np.inf]}), impute=impute)
    assert output["x"].tolist()[-2:] == [fill, fill]
    assert output["x missing"].tolist() == [0] * 5 + [1, 1]


def test_a_model_fills_a_gap_from_the_other_columns():
    X = pd.DataFrame({"a": np.arange(30.0), "b": [*np.arange(29) * 2.0, np.nan]})
    assert prepared(X, impute="model")["b"].iloc[-1] == pytest.approx(58, abs=0.1)


def test_rare_and_unseen_levels_share_a_column():
    train = pd.DataFrame({"c": list("aaabbbxy")})
    output = prepared(train, pd.DataFrame({"c": ["a", "x", "new"]}))
    assert output.to_dict("list") == {
        "c = a": [1, 0, 0],
        "c = b": [0, 0, 0],
        "c = (rare)": [0, 1, 1],
    }


def test_two_levels_make_one_column_and_thousands_a_bounded_number():
    output = prepared(pd.DataFrame({"c": list("aabb")}), pd.DataFrame({"c": list("abz")}))
    assert output.to_dict("list") == {"c = b": [0, 1, 0.5]}
    assert prepared(pd.DataFrame({"c": (np.arange(9000) // 3).astype(str)})).shape[1] == 32


def test_an_ordered_category_keeps_its_order_and_a_date_becomes_parts():
    X = pd.DataFrame(
        {
            "size": pd.Categorical(["big", "small"], ["small", "medium", "big"], ordered=True),
            "when": pd.to_datetime(["2024-02-29 13:00", "1969-12-31 00:00"]),
        }
    )
    first = prepared(X).iloc[0].to_dict()
    parts = {"year": 2024, "month": 2, "day": 29, "day_of_week": 3, "hour": 13}
    assert first == {"size": 2, **{f"when {part}": value for part, value in parts.items()}}


def test_the_log_has_a_floor_and_spares_signed_columns():
    output = prepared(pd.DataFrame({"a": [0, 2, 8], "b": [-1, 0, 1]}), log=True)
    np.testing.assert_allclose(output[["a", "b"]].T, [np.log([1, 2, 8]), [-1, 0, 1]])


def test_whitening_is_the_inverse_square_root_even_when_singular():
    X = load_iris().data
    root = fractional_matrix_power(np.cov(X.T, bias=True), -0.5)
    np.testing.assert_allclose(prepared(X, scale="whiten"), (X - X.mean(0)) @ root, atol=1e-9)
    white = prepared(np.column_stack([X, X[:, 0] + X[:, 1], np.ones(150)]), scale="whiten")
    spectrum = np.linalg.eigvalsh(np.cov(white.T, bias=True))
    np.testing.assert_allclose(spectrum, [0, 0, 1, 1, 1, 1], atol=1e-9)


def test_mdl_finds_the_known_cuts_of_iris_and_none_in_noise():
    X, y = load_iris(return_X_y=True)
    known = [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]  # as Weka's Discretize gives
    np.testing.assert_allclose([mdl_cuts(column, y) for column in X.T], known)
    assert not len(mdl_cuts(np.random.default_rng(0).normal(size=150), y))


def test_equal_width_and_equal_frequency_differ_on_a_skewed_column():
    X = pd.DataFrame({"x": [1, 2, 3, 100]})
    bins = {"bins": 2, "encoding": "ordinal", "min_level_rows": 1}
    assert prepared(X, discretise="equal_width", **bins)["x bin"].tolist() == [0, 0, 0, 1]
    assert prepared(X, discretise="equal_frequency", **bins)["x bin"].tolist() == [0, 0, 1, 1]


def test_an_unselected_column_is_not_needed_to_predict():
    X, y = mixed()
    whiten = fs.Preparation(scale="whiten", impute="model")
    selector = fs.SearchSelector("lda", n_features=2, preparation=whiten).fit(X, y)
    kept = X[selector.selected_]
    assert fs.make_learner("lda", preparation=whiten).fit(kept, y).score(kept, y) > 0.7
