"""The parts that make the batch evaluators quick, each against a plain way to the same result."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

import fselect_core as fs
from fselect_core.errors import Cancelled
from fselect_core.learners import neighbour_search, neighbours
from fselect_core.learners.logistic import Logistic
from fselect_core.metrics import FoldScoring, find_metric
from fselect_core.objectives import Resampled
from fselect_core.objectives.fast import logistic
from fselect_core.objectives.margin import HardMargin
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions
from fselect_core.preparation.levels import Levels
from fselect_core.preparation.steps import Bins, Scale
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint, listening
from fselect_core.splits import make_splits


def sorted_votes(train, y, test, k):
    distances = ((test[:, None] - train) ** 2).sum(axis=2)
    kth = np.sort(distances)[:, [k - 1]]
    level = np.isclose(distances, kth, rtol=1e-10, atol=0)
    nearer = (distances < kth) & ~level
    left = (k - nearer.sum(axis=1, keepdims=True)) / level.sum(axis=1, keepdims=True)
    return (nearer + level * left) @ y / k


@pytest.mark.parametrize("seed", range(80))
def test_neighbours_of_many_subsets_are_those_found_by_sorting(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    rows, width = rng.choice([3, 63, 64, 65, 200, 700]), rng.integers(1, 4)
    k = min(rng.choice([1, 5, 6, 11, 40]), rows)
    X = rng.normal(size=(rows + 19, 40)) * 10.0 ** rng.integers(-1, 2, 40)
    if seed % 3 == 0:
        X = np.round(X)
    if seed % 4 == 0:
        X[:, 0] *= 1e9
        X = X[np.argsort(X[:, 1])]
    if seed % 5 == 0:
        monkeypatch.setattr(neighbour_search, "_CELLS_AT_ONCE", 1)
        monkeypatch.setattr(neighbour_search, "_TERMS_BETWEEN_PAUSES", 3000)
    if seed >= 20:
        monkeypatch.setattr(neighbour_search, "_FEWEST_ROWS_TO_SORT", 3)
        monkeypatch.setattr(neighbour_search, "_ROWS_FOR_A_WINDOW", 1 + seed % 7)
    y, train, test = rng.normal(size=rows), X[:rows], X[rows:]
    model = neighbours.NeighboursRegressor(k).fit(train, y)
    adding = seed >= 20 or bool(seed % 2)
    base = np.arange(rng.choice([0, 1, 4]) if adding else 37)
    blocks = (4 * adding + rng.permutation(36)).reshape(-1, width)[: rng.choice([1, 9, 36])]
    for block, found in zip(blocks, model.vote(test, base, blocks, adding)[0].numbers, strict=True):
        used = np.setxor1d(base, block)
        np.testing.assert_allclose(found, sorted_votes(train[:, used], y, test[:, used], k), 1e-9)


@pytest.mark.parametrize("adding", [True, False])
@pytest.mark.parametrize(("rows", "classes", "width"), [(1300, 2, 1), (600, 3, 2), (90, 7, 3)])
def test_logistic_neighbours_reach_the_optimum(rows, classes, width, adding, monkeypatch):
    monkeypatch.setattr(logistic, "_TERMS_BETWEEN_PAUSES", 20_000)
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 12)) @ rng.normal(size=(12, 12))
    y = (X[:, :classes] + rng.normal(size=(rows, classes))).argmax(axis=1)
    base, blocks = np.arange(6 if adding else 12), np.arange(6, 12).reshape(-1, width)
    found = logistic.LogisticEvaluator(Logistic(), X, y, X[:20])(base, blocks, adding)
    for block, probabilities in zip(blocks, found.probabilities, strict=True):
        used = X[:, np.setxor1d(base, block)]
        theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(used, y)
        np.testing.assert_allclose(probabilities.T, theirs.predict_proba(used[:20]), atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_logistic_settles_on_huge_copied_and_skewed_columns(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(60) % (5, 20)[seed % 2]
    X = rng.normal(size=(60, 4))
    X[:, 1], X[:, 3] = X[:, 0], np.exp(3 * X[:, 3])
    X *= 10.0 ** rng.integers(3, 7, 4)
    model, every = Logistic(1e4), np.arange(4)
    evaluator = logistic.LogisticEvaluator(model, X, y, X)
    centred = X - X.mean(axis=0)
    for columns, probabilities in [
        (every, model.fit(X, y).predict_proba(X).T),
        (every, evaluator(every[1:], every[:1, None], True).probabilities[0]),
        (every[:3], evaluator(every, every[3:, None], False).probabilities[0]),
    ]:
        errors = probabilities - (y == np.unique(y)[:, None])
        slopes = errors @ (centred / centred.std(axis=0))[:, columns]  # the penalty is negligible
        np.testing.assert_allclose(slopes, 0, atol=1e-3)


@pytest.mark.parametrize("cost", [0, -1, np.nan])
def test_logistic_refuses_a_cost_that_is_not_positive(cost):
    with pytest.raises(fs.InputError, match="C must be"):
        Logistic(cost).fit(np.eye(4), [0, 1, 0, 1])


def test_r2_of_a_constant_fold_is_scikit_learns():
    y = np.r_[np.zeros(30), np.arange(30.0)]
    problem = Problem.of(np.eye(60), y, task="regression")
    splits = replace(make_splits(problem, KFold(2)), tiny=False)
    scoring = FoldScoring(find_metric("r2", "regression"), problem.target, splits)
    by_fold = scoring.with_losses([Predictions(y[None, None] + 1, "value")])[1]
    np.testing.assert_allclose(by_fold[0], [r2_score(half, half + 1) for half in np.split(y, 2)])


@pytest.mark.filterwarnings("error")
def test_one_class_leaves_no_margin():
    problem = Problem.of(np.eye(6), [0, 0, 0, 0, 1, 1]).take(np.arange(4))
    found = HardMargin(problem, list(np.arange(6)[:, None]))(frozenset(), np.arange(6))
    assert not found.scores.any()
    assert (found.losses == 1).all()


@pytest.mark.filterwarnings("ignore:.*(constant|too small)")
@pytest.mark.parametrize("bins", [2, 5, 10])
@pytest.mark.parametrize(
    ("way", "strategy"), [("equal_width", "uniform"), ("equal_frequency", "quantile")]
)
def test_bins_are_scikit_learns_in_any_units(way, strategy, bins):
    X = np.random.default_rng(bins).normal(size=(50, 4))
    X[:, 1], X[:, 2], X[:, 3] = X[:, 1].round(), X[:, 2] > 1, 7
    theirs = KBinsDiscretizer(bins, encode="ordinal", strategy=strategy).fit_transform(X)
    for values in (X, X * 2.0**-40):
        ours = Bins(values, None, fs.Preparation(discretise=way, bins=bins))
        np.testing.assert_array_equal(ours(values), theirs)


@pytest.mark.parametrize("cv", [5, "leave_one_out", "repeated"])
@pytest.mark.parametrize(
    ("learner", "scoring"),
    [
        *product(["naive_bayes", "lda", "logistic"], ["balanced_accuracy", "neg_log_loss"]),
        *product(["linear", "knn", "tree"], ["f1_macro", "r2"]),
    ],
)
def test_folds_score_the_same_together_as_apart(learner, scoring, cv):
    task = "regression" if scoring == "r2" else "classification"
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(43, 4))).assign(kind=list("abc") * 14 + ["a"])
    y = X[0] + rng.normal(size=43) if scoring == "r2" else np.digitize(X[0] + X[1], [-0.5, 0.6])
    problem, metric = Problem.of(X, y), find_metric(scoring, task)
    model, units = fs.make_learner(learner, task, scoring), list(np.arange(5)[:, None])
    objective = Resampled(problem, units, model, metric, make_splits(problem, cv))
    scoring, folds, y = objective.scoring, objective.scoring.folds, np.asarray(y)
    weights = 1 / np.bincount(y)[y[scoring.held_out]] if metric.balanced else None

    def misses(part, fold):
        if task == "regression":
            return (part.numbers - y[fold.test]) ** 2 / y.var()
        return ((part.probabilities - np.eye(3)[y[fold.test]].T) ** 2).sum(axis=1) / 2

    for base in ({}, {4}, {0, 2, 4}):
        moves = frozenset(base), np.arange(-1, 5)
        apart = objective.predict(*moves)
        errors = np.concatenate(
            [misses(part, fold) for part, fold in zip(apart, folds, strict=True)], 1
        )
        for predicted in (apart, [objective._join()(*moves)]):
            scores, by_fold, losses = scoring.with_losses(predicted)
            np.testing.assert_allclose(scores, scoring(apart)[0], atol=1e-9)
            np.testing.assert_allclose(by_fold, scoring(apart)[1], atol=1e-9)
            np.testing.assert_allclose(losses, np.average(errors, 1, weights), atol=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_levels_are_encoded_as_by_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    train, test = (rng.geometric([0.9, 0.6, 0.3, 0.1], (30, 4)) * 1.0 for _ in range(2))
    most, least = int(rng.integers(2, 8)), int(rng.integers(1, 5))
    bounds = {"max_categories": most, "min_frequency": least}
    choices = {"max_levels": most, "min_level_rows": least}

    ranks = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, **bounds)
    ours = Levels(train, fs.Preparation("ordinal", **choices))
    np.testing.assert_array_equal(ours(test), ranks.fit(train).transform(test))

    ours = Levels(train, fs.Preparation(**choices))
    for column in range(4):
        encoder = OneHotEncoder(handle_unknown="infrequent_if_exist", sparse_output=False, **bounds)
        theirs = encoder.fit(train[:, [column]]).transform(test[:, [column]])
        names = encoder.get_feature_names_out()
        if len(names) == 2:
            theirs, names = (1 + theirs[:, 1:] - theirs[:, :1]) / 2, names[1:]
        own = ours.sources == column
        np.testing.assert_array_equal(ours(test)[:, own], theirs)
        meant = [f"x0_{code}".replace("nan", "infrequent_sklearn") for code in ours.meanings]
        assert list(np.array(meant)[own]) == list(names)


def test_standardising_is_scikit_learns_even_for_constants():
    X = np.random.default_rng(0).normal(size=(70, 4)) * [1, 1e-9, 0, 0] + [5, 0, 0.1, 0]
    theirs = StandardScaler().fit(X).transform(X + 1e-9)
    np.testing.assert_allclose(Scale(X, "standardise")(X + 1e-9), theirs, atol=1e-12)


@pytest.mark.parametrize("failing", [0, 1, 7])
def test_threads_keep_the_order_and_pass_on_an_error(failing):
    assert map_in_threads(lambda n: n * n, range(50), 3) == [n * n for n in range(50)]
    with pytest.raises(IndexError):
        map_in_threads(lambda n: [0][n == failing], range(8), 3)


def test_blas_has_one_thread_only_while_ours_run():
    def limits(_=None):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def after_nested_work(_):
        map_in_threads(limits, range(2), 2)
        return limits()

    with threadpool_limits(2):
        assert map_in_threads(after_nested_work, range(3), 2) == [{1}] * 3
        assert limits() == {2}


def test_a_checkpoint_in_a_thread_hears_of_a_stop():
    with listening(lambda _: False, "", 0.0), pytest.raises(Cancelled):
        map_in_threads(lambda _: checkpoint(), range(4), 2)
