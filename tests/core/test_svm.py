"""The linear SVM reaches liblinear's optimum, and its evaluator equals refitting."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification, make_regression
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC, LinearSVR

import fselect_core as fs
from fselect_core.learners.svm import SvmClassifier, SvmRegressor

TIGHT = {"tol": 1e-12, "max_iter": 100_000}


def classes(rows, columns, n_classes=2, seed=0):
    shares = [0.7] if n_classes == 2 else [0.5, 0.3]
    shape = {"n_informative": 4, "n_classes": n_classes, "weights": shares, "flip_y": 0.05}
    return make_classification(rows, columns, random_state=seed, **shape)


def tight_svr():
    return LinearSVR(loss="squared_epsilon_insensitive", epsilon=0.1, dual=False, **TIGHT)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("shape", [(200, 8), (30, 90), (30, 29), (30, 30)])
def test_weights_are_liblinears(shape, n_classes, class_weight):
    X, y = classes(*shape, n_classes)
    ours = SvmClassifier(0.5, class_weight).fit(X, y)
    peer = LinearSVC(C=0.5, class_weight=class_weight, dual=False, **TIGHT).fit(X, y)
    np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-5)
    np.testing.assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)
    np.testing.assert_array_equal(ours.predict(X), peer.predict(X))


@pytest.mark.parametrize("shape", [(200, 8), (30, 90)])
def test_regression_is_liblinears_on_a_standardised_target(shape):
    X, y = make_regression(*shape, noise=40, bias=1e4, random_state=0)
    expected = tight_svr().fit(X, scale(y)).predict(X + 0.1) * y.std() + y.mean()
    np.testing.assert_allclose(SvmRegressor().fit(X, y).predict(X + 0.1), expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_no_step_could_gain_anything(seed):
    rng = np.random.default_rng(seed)
    rows, columns, C = rng.integers(4, 120), rng.integers(1, 120), 10.0 ** rng.integers(-3, 4)
    X = rng.normal(size=(rows, columns)).round(rng.integers(3)) * 10.0 ** rng.integers(-2, 2)
    X[:, -1], X[-1] = X[:, 0], X[0]
    y = np.append([0, 1], X[2:, 0] + rng.normal(size=rows - 2) * (seed % 2) > 0)
    model, signs = SvmClassifier(C).fit(X, y), 2 * y - 1
    weights, design = np.append(model.coef_, model.intercept_), np.column_stack([X, np.ones(rows)])
    misses = np.maximum(1 - signs * (design @ weights), 0)
    slope, missing = weights - 2 * C * (signs * misses) @ design, design[misses > 0]
    gain = slope @ np.linalg.solve(np.eye(columns + 1) + 2 * C * missing.T @ missing, slope)
    assert gain < 1e-10 * (weights @ weights / 2 + C * misses @ misses)


@pytest.mark.parametrize("size", [1e-200, 1e9, 1e50])
def test_copied_columns_in_extreme_units_give_finite_scores(size):
    X, y = classes(60, 8)
    for wide in (np.tile(X, 2), np.tile(X, 10)):
        model = SvmClassifier().fit(wide * size, y)
        assert np.isfinite(model.decision_function(wide * size)).all()
        assert model.score(wide * size, y) >= 0.65


def test_bad_input_is_named():
    X, y = classes(60, 8)
    with pytest.raises(fs.InputError, match="too large"):
        SvmClassifier().fit(X * 1e200, y)
    with pytest.raises(fs.InputError, match="C must be"):
        SvmClassifier(C=0).fit(X, y)


def test_sparse_tables_give_the_same_model():
    X, y = classes(200, 8, 3)
    X[X < 0.5] = 0
    for model in (SvmClassifier(class_weight="balanced"), SvmRegressor()):
        dense = model.fit(X, y).coef_
        np.testing.assert_allclose(model.fit(sparse.csr_array(X), y).coef_, dense, atol=5e-3)
        np.testing.assert_allclose(model.predict(sparse.csr_array(X)), model.predict(X))


@pytest.mark.parametrize("preparation", [None, fs.Preparation(scale="whiten")])
def test_margins_are_no_probabilities(preparation):
    assert not hasattr(fs.make_learner("svm"), "predict_proba")
    search = fs.SearchSelector("svm", scoring="neg_log_loss", preparation=preparation)
    with pytest.raises(fs.InputError, match="needs probabilities"):
        search.fit(*classes(60, 8))


@pytest.mark.parametrize("shape", [(80, 10), (20, 30)])
def test_elimination_for_a_number_is_scikit_learns(shape):
    X, y = make_regression(*shape, noise=30, random_state=0)
    ranks = RFE(tight_svr(), n_features_to_select=1).fit(scale(X), scale(y)).ranking_
    expected = [f"x{column}" for column in np.argsort(ranks)]
    assert fs.EliminationSelector("svm", 1, 1).fit(X, y).order_ == expected
