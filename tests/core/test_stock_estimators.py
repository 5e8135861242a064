"""scikit-learn's estimators keep their own scores on the fast path."""

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.datasets import load_diabetes, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import fselect_core as fs
from fselect_core.objectives import refits
from fselect_core.objectives.fast.stock import has_twin

CV = KFold(3, shuffle=True, random_state=0)
MODELS = [
    (GaussianNB(), "neg_log_loss"),
    (make_pipeline(StandardScaler(), GaussianNB(var_smoothing=0.1)), "accuracy"),
    (KNeighborsClassifier(3), "accuracy"),
    (make_pipeline(MinMaxScaler(), KNeighborsRegressor()), "r2"),
    (LinearDiscriminantAnalysis(), "f1_macro"),
    (make_pipeline(StandardScaler(), LogisticRegression(C=0.3, tol=1e-9)), "neg_log_loss"),
    (LinearRegression(), "r2"),
    (Ridge(0.5), "r2"),
    (RidgeClassifier(class_weight="balanced"), "balanced_accuracy"),
]


def table(model, awkward):
    X, y = (load_wine if is_classifier(model) else load_diabetes)(return_X_y=True)
    X = X[:, [0, 1, 2, 4, 9]]
    if not awkward:
        return X * np.random.default_rng(0).normal(1, 1e-3, X.shape), y
    half = (y == y[0]) & (np.arange(len(y)) % 2 == 0)  # constant within all other classes
    return np.column_stack([X[:, :3], X[:, 0], X[:, 1] > np.median(X[:, 1]), half]), y


@pytest.mark.parametrize("awkward", [False, True])
@pytest.mark.parametrize("search", ["forward", "backward"])
@pytest.mark.parametrize(("model", "scoring"), MODELS, ids=str)
def test_scores_equal_cross_val_score(model, scoring, search, awkward, monkeypatch):
    X, y = table(model, awkward)
    if not awkward:
        monkeypatch.delattr(refits.Refits, "__call__")  # plain data must need no refit
    selector = fs.SearchSelector(model, search, 3, CV, scoring).fit(X, y)
    for step in (0, 2):
        for row in selector.candidates(step).itertuples():
            columns = [int(name[1:]) for name in row.subset]
            expected = cross_val_score(model, X[:, columns], y, cv=CV, scoring=scoring).mean()
            assert row.score == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(
    "model",
    [
        KNeighborsClassifier(weights="distance"),
        KNeighborsClassifier(p=1),
        GaussianNB(priors=[0.5, 0.5]),
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
        LogisticRegression(solver="liblinear"),
        LogisticRegression(class_weight={0: 3}),
        LinearRegression(fit_intercept=False),
        Ridge(positive=True),
    ],
    ids=str,
)
def test_other_settings_are_refitted(model):
    assert not has_twin(model)


@pytest.mark.parametrize("size", [1e-200, 1e-9, 1e200])
@pytest.mark.parametrize(
    "learner", ["knn", "naive_bayes", "lda", "logistic", "tree", "extra_trees"]
)
def test_a_columns_units_do_not_matter(learner, size):
    X, y = load_wine(return_X_y=True)
    plain, scaled = (
        fs.SearchSelector(learner, n_features=1, cv=CV).fit(X[:, :2] * unit, y).trace_.score[0]
        for unit in (1, size)
    )
    assert scaled == pytest.approx(plain, abs=0.02)
