import numpy as np
import pytest
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict

import fselect_core as fs
from fselect_core.metrics import METRICS
from fselect_core.metrics.replay import Replay
from fselect_core.metrics.scoring import blend_632_plus
from fselect_core.predictions import Predictions
from fselect_core.problem import Problem
from fselect_core.splits import RESAMPLINGS, Resampling, make_splits
from fselect_core.targets import Target


def table(rows=90, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    return X, (X[:, 0] + rng.normal(size=rows) > 0.4) * 1


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", METRICS)
def test_metrics_equal_scikit_learns(name, weighted):
    metric, rng = METRICS[name], np.random.default_rng(0)
    if metric.tasks == ("regression",):
        truth, predicted = Target.of(rng.random(50)), Predictions(rng.random((4, 1, 50)), "value")
    else:
        classes = 2 if metric.two_classes else 3
        truth = Target.of(rng.integers(classes, size=50))
        predicted = Predictions(rng.normal(size=(4, classes - 1, 50)).round(1), "log_odds")
    weights = rng.random(50) if weighted else np.ones(50)
    expected = Replay(get_scorer(name))(truth, predicted, weights)
    np.testing.assert_allclose(metric(truth, predicted, weights), expected, rtol=1e-9)


@pytest.mark.parametrize("method", RESAMPLINGS)
def test_a_group_is_never_split(method):
    X, y = table()
    groups = np.random.default_rng(1).choice(list("abcdefghijkl"), 90)
    folds = make_splits(Problem.of(X, y, groups), method).folds
    assert folds
    assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("method", sorted(set(RESAMPLINGS) - {"bootstrap"}))
def test_a_time_order_trains_on_the_past(method, grouped):
    X, y = table()
    time, groups = np.random.default_rng(1).integers(20, size=90), np.arange(90) % 9
    folds = make_splits(Problem.of(X, y, groups if grouped else None, time), method).folds
    assert folds
    for train, test in folds:
        assert time[train].max() < time[test].min()
        assert not (grouped and set(groups[train]) & set(groups[test]))


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_a_splitter_that_would_leak_is_refused():
    X, y = table()
    with pytest.raises(fs.InputError, match="splits a group"):
        make_splits(Problem.of(X, y, groups=np.arange(90) % 9), KFold())
    with pytest.raises(fs.InputError, match="future"):
        make_splits(Problem.of(X, y, time=np.arange(90)), KFold())


def test_25_folds_spread_a_small_class_and_say_so():
    X, _ = table()
    y = (np.arange(90) < 3) * 1
    splits = make_splits(Problem.of(X, y), Resampling(folds=25))
    assert sorted(np.concatenate([test for _, test in splits.folds])) == list(range(90))
    assert max(y[test].sum() for _, test in splits.folds) == 1
    assert "only 3 row" in splits.notes[0]


def test_copied_rows_do_not_inflate_the_score_of_noise():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(60, 40)), (4, 1)), np.tile(np.arange(60) % 2, 4)
    result = fs.evaluate(fs.SearchSelector("knn", n_features=3), X, y)
    assert max(result.score, result.all_features_score) < 0.68
    assert "180 rows repeat others" in result.notes[0]


def test_repeats_in_a_truth_table_stay_separate_examples():
    X = np.tile((np.arange(8)[:, None] >> np.arange(3)) % 2, (10, 1))
    result = fs.evaluate(fs.SearchSelector("knn", n_features=3), X, X.sum(axis=1) % 2)
    assert result.score == 1


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_leave_one_out_pools_its_predictions(task):
    X, y = table(30)
    y = y if task == "classification" else X[:, 0] + X[:, 1] ** 2
    selector = fs.SearchSelector("linear", n_features=4, cv=LeaveOneOut()).fit(X, y)
    predicted = cross_val_predict(fs.make_learner("linear", task), X, y, cv=LeaveOneOut())
    expected = get_scorer(METRICS.suited_to(task)[0])._score_func(y, predicted)
    assert selector.trace_.score.iloc[-1] == pytest.approx(expected)


def test_the_632_plus_of_a_memoriser_is_chance():
    assert blend_632_plus(np.array([1.0]), np.array([0.5]), np.array([0.5])) == pytest.approx(0.5)


def test_the_bootstrap_follows_its_definition():
    X, y = table(40, 2)
    selector = fs.SearchSelector("lda", n_features=2, cv="bootstrap", scoring="accuracy").fit(X, y)
    learner, errors = fs.make_learner("lda", scoring="accuracy"), np.full((25, 40), np.nan)
    for row, (train, test) in zip(
        errors, make_splits(Problem.of(X, y), "bootstrap").folds, strict=True
    ):
        row[test] = learner.fit(X[train], y[train]).predict(X[test]) != y[test]
    fitted = learner.fit(X, y).predict(X)
    training, left_out = np.mean(fitted != y), np.nanmean(errors, axis=0).mean()
    overfit = (left_out - training) / (np.mean(fitted[:, None] != y) - training)
    weight = 0.632 / (1 - 0.368 * overfit)
    expected = 1 - (1 - weight) * training - weight * left_out
    assert selector.trace_.score.iloc[-1] == pytest.approx(expected)
