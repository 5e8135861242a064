"""Trees and forests are scikit-learn's, but for how ties and random draws fall."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification, make_regression
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import fselect_core as fs
from fselect_core.learners.cart import TreeClassifier, TreeRegressor
from fselect_core.learners.forest import ForestClassifier, ForestRegressor


def table(n_classes, rows=600, seed=0):
    if not n_classes:
        return make_regression(rows, 6, n_informative=3, noise=20, bias=500, random_state=seed)
    shares = [0.8] if n_classes == 2 else [0.4, 0.3, 0.2]
    shape = {"n_informative": 4, "n_redundant": 0, "n_classes": n_classes, "weights": shares}
    return make_classification(rows, 6, flip_y=0.1, random_state=seed, **shape)


def both(n_classes, **settings):
    if n_classes:
        return TreeClassifier(**settings), DecisionTreeClassifier(**settings)
    settings.pop("class_weight", None)
    return TreeRegressor(**settings), DecisionTreeRegressor(**settings)


@pytest.mark.parametrize("rows", [600, 9000])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_without_ties_the_tree_is_scikit_learns(n_classes, class_weight, rows):
    X, y = table(n_classes, rows)
    X = X.astype(np.float32)
    settings = {"max_depth": 3, "min_samples_leaf": 25, "class_weight": class_weight}
    ours, peer = (model.fit(X, y) for model in both(n_classes, **settings))
    assert sorted(ours.tree_.n_node_samples) == sorted(peer.tree_.n_node_samples)
    np.testing.assert_allclose(ours.feature_importances_, peer.feature_importances_, atol=1e-9)
    np.testing.assert_allclose(ours.tree_.value[0, 0], peer.tree_.value[0, 0])
    ask = "predict_proba" if n_classes else "predict"
    np.testing.assert_allclose(getattr(ours, ask)(X[::-1] / 2), getattr(peer, ask)(X[::-1] / 2))


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_a_full_tree_on_one_column_predicts_as_scikit_learns(n_classes):
    X, y = table(n_classes)
    ours, peer = (model.fit(X[:300, :1], y[:300]).predict(X[:, :1]) for model in both(n_classes))
    np.testing.assert_allclose(ours, peer)


@pytest.mark.parametrize("seed", range(10))
def test_on_a_grid_each_leaf_is_pure_or_one_point_whatever_the_order_of_rows(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(150, 3)), rng.integers(2 + seed % 3, size=150)
    shares = [np.bincount(y[(row == X).all(axis=1)], minlength=y.max() + 1) for row in X]
    model = TreeClassifier().fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), [s / s.sum() for s in shares], atol=1e-11)
    shuffle = rng.permutation(150)
    trees = [
        TreeClassifier(class_weight="balanced").fit(X[rows], y[rows]).tree_
        for rows in (shuffle, slice(None))
    ]
    np.testing.assert_array_equal(trees[0].feature, trees[1].feature)
    np.testing.assert_array_equal(trees[0].threshold, trees[1].threshold)


@pytest.mark.parametrize("unit", [1e-300, 0.1, 1 / 3, 7.7, 1e307])
def test_a_value_halfway_goes_left_in_any_units(unit):
    model = TreeClassifier().fit(np.array([[1], [5]]) * unit, ["low", "high"])
    assert model.predict(np.array([[3], [3.001]]) * unit).tolist() == ["low", "high"]


def test_adjacent_floats_are_told_apart():
    X = np.array([[1.0], [np.nextafter(1, 2)], [np.nextafter(np.nextafter(1, 2), 2)]])
    assert TreeClassifier().fit(X, [0, 1, 0]).predict(X).tolist() == [0, 1, 0]


def test_one_class_is_one_leaf():
    model = TreeClassifier().fit([[0], [1]], ["a", "a"])
    assert (model.tree_.node_count, model.predict([[2]])[0]) == (1, "a")


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_a_forest_is_as_good_as_scikit_learns_and_leans_on_the_same_columns(n_classes):
    X, y = table(n_classes, 1600)
    ours, peer, score = ForestRegressor(), RandomForestRegressor(random_state=0), r2_score
    if n_classes:
        ours, score = ForestClassifier(class_weight="balanced"), balanced_accuracy_score
        peer = RandomForestClassifier(class_weight="balanced", random_state=0)
    scores = [score(y[600:], m.fit(X[:600], y[:600]).predict(X[600:])) for m in (ours, peer)]
    assert scores[0] == pytest.approx(scores[1], abs=0.025)
    np.testing.assert_allclose(ours.feature_importances_, peer.feature_importances_, atol=0.02)


def test_a_forest_depends_on_its_seed_and_not_on_threads():
    X, y = table(2)
    first, threaded, other = (
        ForestClassifier(10, random_state=seed, n_jobs=jobs).fit(X, y).predict_proba(X)
        for seed, jobs in ((0, 1), (0, 2), (1, 1))
    )
    np.testing.assert_array_equal(first, threaded)
    assert (first != other).any()


@pytest.mark.parametrize("kind", [TreeClassifier, TreeRegressor, ForestClassifier, ForestRegressor])
def test_sparse_tables(kind):
    X = (np.random.default_rng(0).random((200, 6)) < 0.3) * 1.0
    y, thin = X[:, 2].astype(int), sparse.csr_array(X)
    for seen, unseen in ((thin, thin), (thin, X), (X, thin)):
        model = kind().fit(seen, y)
        np.testing.assert_allclose(model.predict(unseen), y)
        assert model.feature_importances_.argmax() == 2
        assert 2 in model.trees_[0].feature


@pytest.mark.parametrize(
    "setting", [{"max_depth": 0}, {"min_samples_leaf": 0.5}, {"max_features": "most"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(fs.InputError, match=next(iter(setting))):
        TreeClassifier(**setting).fit(*table(2))
