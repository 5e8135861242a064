import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_selection import SelectKBest, VarianceThreshold
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

import fselect_core as fs
from fselect_core.evaluation.intervals import wilson
from fselect_core.evaluation.stability import stability

CV = KFold(4, shuffle=True, random_state=0)
WINE = load_wine(return_X_y=True, as_frame=True)


@pytest.mark.parametrize(
    ("selector", "learner"),
    [
        (fs.SearchSelector("lda", n_features=2), None),
        (SelectKBest(k=2), "lda"),
        (make_pipeline(VarianceThreshold(0.1), fs.SearchSelector("knn", n_features=2)), "lda"),
    ],
)
def test_the_score_is_that_of_a_cross_validated_pipeline(selector, learner):
    X, y = WINE
    result = fs.evaluate(selector, X, y, learner, CV)
    whole = make_pipeline(selector, fs.make_learner("lda"))
    expected = cross_val_score(whole, X, y, cv=CV, scoring="balanced_accuracy")
    np.testing.assert_allclose(result.fold_scores, expected)
    np.testing.assert_array_equal(result.predictions, cross_val_predict(whole, X, y, cv=CV))
    assert result.interval[0] < result.score < result.interval[1]
    assert result.chance_score == pytest.approx(1 / 3)
    assert [len(subset) for subset in result.subsets] == [2] * 4
    assert set(result.subsets[0]) <= set(X)


def test_regression_beside_all_columns_and_chance():
    X, y = load_diabetes(return_X_y=True)
    result = fs.evaluate(fs.SearchSelector("linear", n_features=3), X, y, cv=CV)
    everything = cross_val_score(fs.make_learner("linear", "regression"), X, y, cv=CV)
    assert result.all_features_score == pytest.approx(everything.mean())
    assert -0.05 < result.chance_score <= 0 < result.interval[0]


def test_on_wide_noise_the_nested_score_is_chance_and_the_leaky_one_is_not():
    selector, y = fs.SearchSelector("naive_bayes", n_features=8), np.arange(50) % 2
    results = [
        fs.evaluate(selector, np.random.default_rng(seed).normal(size=(50, 5000)), y, leaky=True)
        for seed in range(10)
    ]
    assert np.mean([result.score for result in results]) == pytest.approx(0.5, abs=0.06)
    assert np.mean([result.leaky_score for result in results]) > 0.9


def test_groups_reach_the_inner_folds_too():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 8)
    y = patient % 2
    fingerprint = rng.permutation(40)[patient] + 0.01 * rng.normal(size=320)
    X = np.column_stack([fingerprint, y + 0.5 * rng.normal(size=320)])
    selector = fs.SearchSelector("knn", n_features=1)
    assert fs.evaluate(selector, X, y).subsets == [["x0"]] * 5
    assert fs.evaluate(selector, X, y, groups=patient).subsets == [["x1"]] * 5


def test_the_earliest_rows_are_never_predicted():
    X, y = load_diabetes(return_X_y=True)
    result = fs.evaluate(fs.SearchSelector("linear", n_features=2), X, y, time=-np.arange(len(y)))
    assert result.predictions.iloc[-70:].isna().all()
    assert result.predictions.iloc[:360].notna().all()


def test_a_test_set_is_scored_and_affects_nothing_else():
    X, y = WINE
    selector = fs.SearchSelector("lda", n_features=2, scoring="accuracy")
    result = fs.evaluate(selector, X[::2], y[::2], test=(X[1::2], y[1::2]))
    whole = make_pipeline(selector, fs.make_learner("lda", scoring="accuracy")).fit(X[::2], y[::2])
    assert result.test_score == pytest.approx(whole.score(X[1::2], y[1::2]))
    assert result.score == fs.evaluate(selector, X[::2], y[::2]).score


def test_a_class_with_fewer_rows_than_folds_is_scored_and_noted():
    X, y = WINE[0][:132], WINE[1][:132]
    result = fs.evaluate(fs.SearchSelector("lda", n_features=2), X, y)
    assert 0.5 < result.score <= 1
    assert "'2' has only 2 row" in result.notes[0]


def test_progress_rises_and_can_cancel():
    seen = []
    selector = fs.SearchSelector("lda", n_features=2, n_jobs=1)
    fs.evaluate(selector, *WINE, progress=lambda now: seen.append(now.fraction))
    assert seen == sorted(seen)
    assert seen[-1] == 1
    with pytest.raises(fs.Cancelled):
        fs.evaluate(selector, *WINE, progress=lambda now: now.fraction < 0.5)


def test_worked_values():
    assert stability([{"a", "b"}, {"a", "b"}, {"a", "c"}], 4) == pytest.approx(1 / 3)
    assert wilson(0.9, 50) == pytest.approx(binomtest(45, 50).proportion_ci(method="wilson"))


@pytest.mark.parametrize("name", ["titanic.csv", "ames.csv", "adult.csv.gz"])
def test_real_tables_go_through_a_search_untouched(shared_data, name):
    target = {"titanic.csv": "Survived", "ames.csv": "SalePrice", "adult.csv.gz": "income"}[name]
    data = fs.load(shared_data / name, target=target)
    selector = fs.SearchSelector("linear", n_features=4).fit(data.X, data.y)
    assert selector.trace_.score.iloc[-1] > 0.75
    assert not {"PassengerId", "Name", "Order", "PID"} & set(data.X)
