import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import LinearSVC

import fselect_core as fs


def tight_svm():
    return LinearSVC(class_weight="balanced", tol=1e-10, dual=False, max_iter=100_000)


def tight_logistic():
    return LogisticRegression(class_weight="balanced", solver="newton-cholesky", tol=1e-11)


def classes(rows, columns, n_classes=2):
    shares = [0.7] if n_classes == 2 else [0.5, 0.3]
    shape = {"n_informative": 5, "n_redundant": 0, "n_classes": n_classes, "weights": shares}
    return make_classification(rows, columns, random_state=1, **shape)


def order_of(peer, X, y):
    return [
        f"x{column}" for column in np.argsort(RFE(peer, n_features_to_select=1).fit(X, y).ranking_)
    ]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("shape", [(30, 60), (150, 15)])
@pytest.mark.parametrize(("name", "peer"), [("svm", tight_svm), ("logistic", tight_logistic)])
def test_the_whole_order_is_scikit_learns(name, peer, shape, n_classes):
    X, y = classes(*shape, n_classes)
    assert fs.EliminationSelector(name, 1, 1).fit(X, y).order_ == order_of(peer(), scale(X), y)


def test_least_squares_and_lda_match_too():
    X, y = make_regression(80, 12, noise=30, random_state=0)
    ours = fs.EliminationSelector("linear", 1, 1).fit(X, y)
    assert ours.order_ == order_of(LinearRegression(), scale(X), y)
    X, y = classes(150, 12)
    ours = fs.EliminationSelector("lda", 1, 1).fit(X, y)
    assert ours.order_ == order_of(LinearDiscriminantAnalysis(), scale(X), y)


def test_a_users_own_forest():
    X, y = classes(100, 8)
    forest = ExtraTreesClassifier(5, random_state=0)
    assert fs.EliminationSelector(forest, 1, 1).fit(X, y).order_ == order_of(forest, X, y)


def test_a_users_own_pipeline():
    X, y = classes(100, 8)
    scaled = make_pipeline(StandardScaler(), tight_svm())
    assert fs.EliminationSelector(scaled, 1, 1).fit(X, y).order_ == order_of(
        tight_svm(), scale(X), y
    )
    with pytest.raises(fs.InputError, match="changes the columns"):
        fs.EliminationSelector(make_pipeline(PCA(), tight_svm()), 2).fit(X, y)


def test_a_share_is_of_the_columns_still_in():
    selector = fs.EliminationSelector("svm", 10, 0.5).fit(*classes(40, 128))
    assert selector.importances_.index.tolist() == [128, 64, 32, 16, 10]
    assert len(selector.selected_) == 10
    assert selector.importances_.loc[10].sum() == pytest.approx(1)


def customers():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(150, 4)), columns=list("abcd")).assign(same=1.0)
    X["plan"], X["town"] = rng.choice(list("pqrs"), 150), rng.choice(list("tuv"), 150)
    y = np.where(3 * X["plan"].isin(["p", "q"]) + 1.5 * X["a"] > 1.5, "stay", "go")
    X.loc[::9, "b"] = np.nan
    return X, y


@pytest.mark.parametrize(
    "learner", ["svm", "logistic", "linear", "lda", "perceptron", "tree", "id3"]
)
def test_a_category_leaves_whole_whatever_the_order_of_columns(learner):
    X, y = customers()
    selector = fs.EliminationSelector(learner, 2).fit(X, y)
    assert set(selector.selected_) == {"plan", "a"}
    assert selector.order_ == fs.EliminationSelector(learner, 2).fit(X.iloc[:, ::-1], y).order_


def test_coupled_preparation_is_redone_in_each_round():
    whitened = fs.EliminationSelector(n_features=2, preparation=fs.Preparation(scale="whiten"))
    assert set(whitened.fit(*customers()).selected_) == {"plan", "a"}


def test_the_automatic_size_is_not_flattered_by_noise():
    assert set(fs.EliminationSelector(n_features="one_se").fit(*customers()).selected_) == {
        "plan",
        "a",
    }
    noise = np.random.default_rng(0).normal(size=(60, 500))
    curve = fs.EliminationSelector(step=0.5).fit(noise, np.arange(60) % 2).curve_
    assert curve["inner_score"].mean() < 0.62


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"step": 0}, "step"), ({"step": 1.5}, "step"), ({"learner": "knn"}, "no weights")],
)
def test_bad_settings(settings, message):
    with pytest.raises(fs.InputError, match=message):
        fs.EliminationSelector(n_features=2, **settings).fit(*customers())


@pytest.mark.parametrize("selector", [fs.EliminationSelector, fs.LassoSelector, fs.TreeSelector])
def test_progress_can_cancel(selector):
    with pytest.raises(fs.Cancelled):
        selector().fit(*customers(), progress=lambda _: False)
