import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fselect_core as fs
from fselect_core.learners import LEARNERS
from fselect_core.learners.neighbours import NeighboursClassifier, NeighboursRegressor


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "stock"),
    [
        ("knn", KNeighborsClassifier()),
        ("naive_bayes", GaussianNB()),
        ("lda", LinearDiscriminantAnalysis()),
        ("logistic", LogisticRegression(tol=1e-10, max_iter=5000)),
        ("linear", RidgeClassifier(alpha=1e-9)),
    ],
)
def test_classifiers_agree_with_stock_ones_on_plain_data(name, stock, classes):
    X, y = make_classification(
        400, 8, n_informative=5, n_redundant=0, n_classes=classes, random_state=1
    )
    ours = fs.make_learner(name, scoring="accuracy").fit(X[:300], y[:300])
    theirs = make_pipeline(StandardScaler(), stock).fit(X[:300], y[:300])
    np.testing.assert_array_equal(ours.predict(X[300:]), theirs.predict(X[300:]))
    if name != "linear":
        np.testing.assert_allclose(
            ours.predict_proba(X[300:]), theirs.predict_proba(X[300:]), atol=1e-5
        )


@pytest.mark.parametrize(
    ("name", "stock"), [("knn", KNeighborsRegressor()), ("linear", LinearRegression())]
)
def test_regressors_agree_with_stock_ones(name, stock):
    X, y = load_diabetes(return_X_y=True)
    ours = fs.make_learner(name, "regression").fit(X[:300], y[:300])
    theirs = make_pipeline(StandardScaler(), stock).fit(X[:300], y[:300])
    np.testing.assert_allclose(ours.predict(X[300:]), theirs.predict(X[300:]), rtol=1e-5)


def test_naive_bayes_is_bernoulli_on_bits():
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(80, 6)), rng.integers(3, size=80)
    ours = fs.make_learner("naive_bayes", scoring="accuracy").fit(X, y)
    np.testing.assert_allclose(
        ours.predict_proba(X), BernoulliNB().fit(X, y).predict_proba(X), atol=1e-6
    )


@pytest.mark.parametrize("k", [1, 3, 5, 40, 700])
@pytest.mark.parametrize("rows", [3, 70, 900])
def test_neighbours_follow_the_tie_rule_on_a_grid(k, rows):
    rng = np.random.default_rng(rows)
    X, y, queries = rng.integers(6, size=(rows, 3)), rng.random(rows), rng.integers(6, size=(30, 3))
    expected, count = [], min(k, rows)
    for query in queries:
        distances = ((X - query) ** 2).sum(axis=1)
        kth = np.sort(distances)[count - 1]
        nearer = distances < kth
        expected.append(
            (y[nearer].sum() + (count - nearer.sum()) * y[distances == kth].mean()) / count
        )
    np.testing.assert_allclose(NeighboursRegressor(k).fit(X, y).predict(queries), expected)


def test_equidistant_rows_share_the_last_vote():
    model = NeighboursClassifier(2).fit([[0], [1], [-1], [1]], ["a", "b", "a", "b"])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("name", ["knn", "naive_bayes", "lda", "logistic", "linear"])
def test_a_copy_of_the_target_predicts_it(name):
    y = np.arange(60) % 2
    assert cross_val_score(fs.make_learner(name), y[:, None], y).mean() == 1


@pytest.mark.parametrize("name", ["naive_bayes", "lda", "logistic", "linear", "svm"])
def test_a_rare_class_is_not_hidden(name):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.03
    X = rng.normal(size=(3000, 1)) + 2 * y[:, None]
    assert cross_val_score(fs.make_learner(name), X, y, scoring="balanced_accuracy").mean() > 0.8


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for name in LEARNERS for task in LEARNERS[name].tasks]
)
def test_every_learner_takes_raw_columns_in_any_order(name, task):
    X, y = load_wine(return_X_y=True, as_frame=True)
    X = X.assign(hue=X.hue.where(X.index % 7 > 0), kind=np.where(X.ash > 2.4, "high", "low"))
    y = y.map(dict(enumerate("abc"))) if task == "classification" else X.pop("flavanoids") * 1e4
    before, flipped = X.copy(), X[X.columns[::-1]]
    model = fs.make_learner(name, task).fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) > 0.6
    again = fs.make_learner(name, task).fit(flipped[::2], y[::2])
    np.testing.assert_array_equal(model.predict(X), again.predict(flipped))
    pd.testing.assert_frame_equal(X, before)


def test_an_unsuitable_learner_names_those_that_would_do():
    with pytest.raises(fs.InputError, match=r"does not apply to regression.*linear"):
        fs.make_learner("lda", "regression")
