import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from mlxtend.feature_selection import SequentialFeatureSelector as Floating
from scipy import sparse
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import fselect_core as fs
from fselect_core.objectives import OBJECTIVES
from fselect_core.searches import SEARCHES
from fselect_core.splits import RESAMPLINGS

CV = KFold(4, shuffle=True, random_state=0)
DIABETES = load_diabetes(return_X_y=True, as_frame=True)
WINE = load_wine(return_X_y=True, as_frame=True)


def search(*args, **settings):
    return fs.SearchSelector("linear", *args, cv=CV, **settings).fit(*DIABETES)


@parametrize_with_checks([fs.SearchSelector("lda", n_features=1, cv=2, n_jobs=1)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_greedy_searches_equal_scikit_learns(direction):
    theirs = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=4, direction=direction, cv=CV
    )
    expected = theirs.fit(*DIABETES).get_support()
    np.testing.assert_array_equal(search(direction, 4).get_support(), expected)


def test_floating_takes_back_an_early_choice_as_mlxtend_does():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(200, 5)), columns=list("abcde"))
    y = X.a + X.b + X.c + 0.2 * X.d + 0.1 * rng.normal(size=200)
    X["decoy"] = X.a + X.b + X.c + rng.normal(size=200)
    assert "decoy" in fs.SearchSelector("linear", "forward", 4, CV).fit(X, y).selected_
    ours = fs.SearchSelector("linear", "floating_forward", 4, CV).fit(X, y)
    theirs = Floating(LinearRegression(), 4, floating=True, cv=CV, scoring="r2").fit(X, y)
    assert set(ours.selected_) == set(theirs.k_feature_names_) == set("abcd")
    assert ("decoy",) in set(ours.trace_.dropped)


def test_exhaustive_finds_the_best_of_each_size_at_the_stated_cost():
    X, y = DIABETES
    selector = search("exhaustive", 2)
    for row in selector.trace_.itertuples():
        scores = [
            cross_val_score(LinearRegression(), X[list(subset)], y, cv=CV).mean()
            for subset in combinations(X, row.size)
        ]
        assert row.score == pytest.approx(max(scores))
    assert selector.evaluations_ == selector.cost(X) == 55


def test_an_impossible_exhaustive_search_is_refused_at_once():
    X = np.random.default_rng(0).normal(size=(20, 300))
    with pytest.raises(fs.InputError, match="limit is 5,000,000"):
        fs.SearchSelector("lda", "exhaustive").fit(X, np.arange(20) % 2)


def test_best_first_tries_good_moves_together():
    selector = search("best_first")
    assert selector.candidates(0)["size"].max() > 1
    assert selector.trace_.score.max() >= search("forward").trace_.score.max() - 0.002


def test_stepwise_ends_where_no_single_move_helps():
    selector = search("stepwise", start=["age", "s4"])
    X, y = DIABETES
    best = selector.trace_.score.iloc[-1]
    assert selector.trace_.score.is_monotonic_increasing
    for column in X:
        neighbour = list(set(selector.selected_) ^ {column})
        assert cross_val_score(LinearRegression(), X[neighbour], y, cv=CV).mean() <= best + 1e-7


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("name", SEARCHES)
def test_every_search_with_every_objective_heeds_constraints(name, objective):
    X, y = WINE[0].iloc[:130, :8], WINE[1][:130]
    rules = {"keep": ["ash"], "exclude": ["alcohol"], "bundles": [["flavanoids", "magnesium"]]}
    selector = fs.SearchSelector("lda", name, 4, objective=objective, **rules).fit(X, y)
    assert len(selector.selected_) <= 4
    for subset in selector.trace_.subset:
        assert "ash" in subset
        assert "alcohol" not in subset
        assert ("flavanoids" in subset) == ("magnesium" in subset)


@pytest.mark.parametrize("name", SEARCHES)
def test_the_order_of_columns_and_the_cores_change_nothing(name):
    X, y = WINE[0].iloc[:, :6].assign(copy=WINE[0].alcohol, flat=1, level=2), WINE[1]
    one = fs.SearchSelector("knn", name, 4, n_jobs=1).fit(X, y)
    other = fs.SearchSelector("knn", name, 4, n_jobs=2).fit(X[X.columns[::-1]], y)
    assert one.selected_ == other.selected_
    assert one.trace_.score.tolist() == other.trace_.score.tolist()


def test_equal_columns_win_about_equally_often_across_seeds():
    X, y = pd.DataFrame(dict.fromkeys("ab", WINE[0].alcohol)), WINE[1]
    picks = [fs.SearchSelector("lda", n_features=1, random_state=s).fit(X, y) for s in range(30)]
    assert 8 <= sum(pick.selected_ == ["a"] for pick in picks) <= 22


@pytest.mark.parametrize("cv", RESAMPLINGS)
def test_every_resampling_finds_the_planted_column(cv):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 5))
    assert fs.SearchSelector("lda", n_features=1, cv=cv).fit(X, X[:, 3] > 0).selected_ == ["x3"]


@pytest.mark.parametrize("name", SEARCHES)
def test_a_budget_is_never_exceeded(name):
    assert search(name, budget=17).evaluations_ == 17


def test_stops_and_penalties():
    whole = search("forward", 10).trace_
    gains = whole.score.diff()
    assert len(search(min_gain=0.01).selected_) == (gains < 0.01).idxmax()
    assert len(search(patience=2).trace_) == whole.score.idxmax() + 3
    close = whole.score >= whole.score.max() - 0.03
    assert len(search(tolerance=0.03).selected_) == close.idxmax() + 1
    assert len(search(penalty=0.05).selected_) == (whole.score - 0.05 * whole["size"]).idxmax() + 1
    assert len(search("backward", max_features=3).selected_) == 3


def test_a_penalty_on_nodes_gives_a_smaller_tree():
    plain, penalised = (
        fs.SearchSelector("tree", n_features=1, tree_penalty=price).fit(*WINE) for price in (0, 1)
    )
    assert penalised.trace_.nodes[0] < plain.trace_.nodes[0]
    with pytest.raises(fs.InputError, match="needs a tree"):
        search(tree_penalty=0.1)


def test_a_start_can_be_another_selectors_pick():
    first = fs.SearchSelector("knn", n_features=4)
    assert set(search("backward", 2, start=first).trace_.subset[0]) == set(
        first.fit(*DIABETES).selected_
    )


def test_stopping_keeps_the_steps_so_far():
    rows = []

    def progress(now):
        rows.extend([now.partial] if now.partial else [])
        return len(rows) < 3

    selector = fs.SearchSelector("linear", n_features=8, cv=CV).fit(*DIABETES, progress=progress)
    assert selector.stopped_
    assert selector.selected_ == search("forward", 3).selected_


def test_own_estimators_objectives_and_searches():
    X, y = WINE
    own = fs.SearchSelector(SVC(), n_features=1, cv=CV, scoring="accuracy").fit(X, y)
    expected = cross_val_score(SVC(), X[own.selected_], y, cv=CV)
    np.testing.assert_allclose(own.trace_.fold_scores[0], expected)
    mixed = X.iloc[:, :2].assign(name=y.map(str), gap=np.nan)
    assert fs.SearchSelector(SVC(), n_features=1).fit(mixed, y).selected_ == ["name"]

    widest = fs.SearchSelector(n_features=1, objective=lambda X, y: X.std().sum())
    assert widest.fit(X, y).selected_ == ["proline"]

    def one_step(start, space, judge):
        yield judge(start, space.additions(start)).best()

    assert search(one_step).selected_ == search("forward", 1).selected_


def test_it_lives_in_pipelines_and_returns_columns_raw():
    X, y = WINE[0].assign(note=WINE[1].map(str).where(WINE[0].index % 9 > 0)), WINE[1]
    pipeline = make_pipeline(fs.SearchSelector("lda"), fs.make_learner("lda"))
    grid = GridSearchCV(pipeline, {"searchselector__n_features": [1, 2]}, cv=CV).fit(X, y)
    selector = pickle.loads(pickle.dumps(grid.best_estimator_[0]))
    assert "note" in selector.selected_
    pd.testing.assert_frame_equal(selector.transform(X), X[selector.get_feature_names_out()])
    matrix = sparse.csr_array(WINE[0].to_numpy())
    assert sparse.issparse(fs.SearchSelector("lda", n_features=2).fit_transform(matrix, y))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learner": "oracle"}, "no learner called"),
        ({"search": "sideways"}, "no search called"),
        ({"scoring": "roc_auc"}, "for two classes"),
        ({"n_features": 0}, "whole number"),
        ({"keep": ["colour"]}, "not a column"),
        ({"keep": ["ash"], "exclude": ["ash"]}, "both kept and excluded"),
        ({"keep": ["ash", "hue"], "n_features": 1}, "must be kept"),
        ({"cv": 1}, "2 or more folds"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(fs.InputError, match=message):
        fs.SearchSelector(**settings).fit(*WINE)


@pytest.mark.parametrize(
    ("y", "message"), [(None, "target"), (np.ones(178), "one class"), (np.arange(5), "178 rows")]
)
def test_a_bad_target_names_its_cause(y, message):
    with pytest.raises(fs.InputError, match=message):
        fs.SearchSelector().fit(WINE[0], y)
