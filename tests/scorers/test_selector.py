"""How many columns are kept, and the objectives that need no learner."""

import pickle
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import fselect_core as fs
from fselect_core.objectives import OBJECTIVES, STAY, moved
from fselect_core.problem import Problem


def planted(rows=300, noise=37, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    X = rng.normal(size=(rows, 3 + noise))
    X[:, :3] += 1.3 * y[:, None]
    return X, y


@parametrize_with_checks([fs.RankSelector(), fs.RankSelector("f_test", 1)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_count_share_and_threshold():
    X, y = planted()
    order = list(fs.rank(X, y, "f_test").index)
    assert fs.RankSelector("f_test", 4).fit(X, y).selected_ == order[:4]
    assert fs.RankSelector("f_test", 0.25).fit(X, y).selected_ == order[:10]
    assert fs.RankSelector("f_test", threshold=30).fit(X, y).selected_ == order[:3]
    assert fs.RankSelector("f_test", 2, threshold=30).fit(X, y).selected_ == order[:2]
    none = fs.RankSelector("f_test", threshold=1e9).fit(X, y)
    assert none.selected_ == []
    assert "none is kept" in none.notes_[0]
    with pytest.raises(fs.InputError, match="one_se"):
        fs.RankSelector(n_features="elbow").fit(X, y)


@pytest.mark.parametrize("scorer", ["f_test", "roc", "mutual_information", "relieff"])
def test_the_gap_lies_between_signal_and_noise_and_noise_has_none(scorer):
    X, y = planted(rows=400)
    assert set(fs.RankSelector(scorer, "gap").fit(X, y).selected_) == {"x0", "x1", "x2"}
    assert "No gap" in fs.RankSelector(scorer, "gap").fit(X[:, 3:], y).notes_[0]


def test_the_curve_redoes_the_ranking_in_each_fold():
    X, y = load_breast_cancer(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    best = fs.RankSelector("f_test", scoring="accuracy").fit(X, y)
    for size in (2, 7, 15, 30):
        steps = SelectKBest(k=size), StandardScaler(), KNeighborsClassifier()
        scores = cross_val_score(make_pipeline(*steps), X, y, cv=folds)
        expected = scores.mean(), scores.std(ddof=1) / np.sqrt(5)
        np.testing.assert_allclose(best.curve_.loc[size], expected)
    scores, errors = best.curve_["inner_score"], best.curve_["standard_error"]
    assert len(best.selected_) == scores.idxmax()
    fewest = fs.RankSelector("f_test", "one_se", scoring="accuracy").fit(X, y)
    assert len(fewest.selected_) == (scores >= scores.max() - errors[scores.idxmax()]).idxmax()


def test_weights_scale_the_columns_and_help_knn():
    X, y = planted(noise=100)
    selector = fs.RankSelector("f_test", weighted=True, scoring="accuracy").fit(X[:200], y[:200])
    ours = selector.learner_.fit(X[:200], y[:200])
    scaled = StandardScaler().fit(X[:200]).transform(X) * selector.scores_
    theirs = KNeighborsClassifier().fit(scaled[:200], y[:200])
    assert (ours.predict(X[200:]) == theirs.predict(scaled[200:])).all()
    plain = fs.evaluate(fs.RankSelector("f_test", 1.0), X, y)
    assert fs.evaluate(selector, X, y).score > plain.score + 0.08
    assert pickle.loads(pickle.dumps(selector)).ranking_.equals(selector.ranking_)


def test_a_filter_can_start_a_search(shared_data):
    data = fs.load(shared_data / "parity5+5_test.csv")
    start = fs.RankSelector("relieved", threshold=0.1)
    search = fs.SearchSelector("tree", "backward", start=start).fit(data.X, data.y)
    assert set(search.selected_) == set(start.fit(data.X, data.y).selected_)
    assert len(search.selected_) == 5


def merit(X, y, columns):
    shared = normalized_mutual_info_score
    pairs = sum(shared(X[:, a], X[:, b]) for a, b in combinations(columns, 2))
    return sum(shared(X[:, c], y) for c in columns) / np.sqrt(len(columns) + 2 * pairs or 1)


def consistency(X, y, columns):
    patterns = [str(row) for row in X[:, columns]]
    return pd.Series(y).groupby(patterns).agg(lambda part: np.bincount(part).max()).sum() / len(y)


@pytest.mark.parametrize(("name", "plainly"), [("cfs", merit), ("consistency", consistency)])
def test_filter_objectives_follow_their_definitions(name, plainly):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=60)
    X = np.where(rng.random((60, 5)) < 0.4, y[:, None], rng.integers(3, size=(60, 5)))
    units = [np.array(unit) for unit in ([3], [0, 2], [1], [4])]
    objective, moves = OBJECTIVES[name].build(Problem.of(X, y), units), np.array([STAY, 0, 1, 2, 3])
    for base in map(frozenset, ([], [0], [1, 2, 3], [0, 2])):
        expected = [plainly(X, y, objective.columns_of(moved(base, move))) for move in moves]
        np.testing.assert_allclose(objective(base, moves).scores, expected, atol=1e-12)


def test_focus_stops_at_the_first_consistent_size():
    X = np.random.default_rng(0).integers(2, size=(300, 40))
    y = X[:, 3] ^ X[:, 17] ^ X[:, 30]
    focus = fs.SearchSelector(search="exhaustive", objective="consistency").fit(X, y)
    assert set(focus.selected_) == {"x3", "x17", "x30"}
    assert focus.evaluations_ < 12_000


def test_focus_with_contradictory_rows_matches_all_columns():
    X = np.array(list(product([0, 1], repeat=4)) * 3)
    y = X[:, 0] & X[:, 1]
    y[0] = 1
    focus = fs.SearchSelector(search="exhaustive", objective="consistency").fit(X, y)
    assert set(focus.selected_) == {"x0", "x1"}


def test_cfs_drops_noise_and_copies():
    X, y = planted()
    X[:, 3] = X[:, 0]
    kept = fs.SearchSelector(search="best_first", objective="cfs").fit(X, y).selected_
    assert set(kept) in ({"x0", "x1", "x2"}, {"x3", "x1", "x2"})
