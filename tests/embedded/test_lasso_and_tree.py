import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine, make_classification, make_regression
from sklearn.linear_model import LogisticRegression, lasso_path
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

import fselect_core as fs
from fselect_core.learners.id3 import ID3


def full_path(selector, width):
    return selector.path_.reindex(columns=[f"x{i}" for i in range(width)], fill_value=0).to_numpy()


@pytest.mark.parametrize("shape", [(100, 20), (30, 80)])
def test_the_lasso_path_is_scikit_learns(shape):
    X, y = make_regression(*shape, n_informative=5, noise=20, random_state=0)
    ours = fs.LassoSelector().fit(X, y)
    peer = lasso_path(scale(X), y - y.mean(), alphas=ours.path_.index, tol=1e-12, max_iter=10**5)
    assert full_path(ours, shape[1]) == pytest.approx(peer[1].T, abs=2e-3)


@pytest.mark.parametrize("shape", [(120, 10), (30, 50)])
def test_the_logistic_path_is_scikit_learns(shape):
    X, y = make_classification(*shape, n_redundant=0, weights=[0.7], random_state=0)
    ours = fs.LassoSelector(penalty=0.03).fit(X, y)
    settings = {"solver": "saga", "tol": 1e-9, "max_iter": 10**5, "class_weight": "balanced"}
    peer = LogisticRegression(C=1 / (0.03 * len(y)), l1_ratio=1, **settings).fit(scale(X), y)
    assert full_path(ours, shape[1])[-1] == pytest.approx(peer.coef_[0], abs=1e-3)
    assert ours.get_support().tolist() == (peer.coef_[0] != 0).tolist()


def test_diabetes_columns_enter_in_the_order_of_least_angle_regression():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    assert set(fs.LassoSelector(4).fit(X, y).selected_) == {"bmi", "s5", "bp", "s3"}


def test_many_classes_get_a_nested_score():
    result = fs.evaluate(fs.LassoSelector(3), *load_wine(return_X_y=True), cv=3)
    assert result.score > 0.85
    assert [len(subset) for subset in result.subsets] == [3, 3, 3]
    assert (
        fs.LassoSelector(cv=3).fit(*load_wine(return_X_y=True)).curve_["inner_score"].max() > 0.95
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"penalty": 1e6}, "no column"),
        ({"penalty": -1}, "above 0"),
        ({"penalty": 1, "n_features": 2}, "only one"),
    ],
)
def test_bad_penalties(settings, message):
    with pytest.raises(fs.InputError, match=message):
        fs.LassoSelector(**settings).fit(*load_diabetes(return_X_y=True))


@pytest.mark.parametrize("tree", ["tree", "id3"])
def test_a_tree_of_validated_depth_leaves_noise_out(tree):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 5)), columns=list("abcde"))
    X["plan"] = rng.choice(["p", "q"], 400)
    y = np.where(((X["plan"] == "p") ^ (rng.random(400) < 0.1)), "stay", "go")
    selector = fs.TreeSelector(tree).fit(X, y)
    assert selector.selected_ == ["plan"]
    assert (selector.model_.predict(X) == np.where(X["plan"] == "p", "stay", "go")).all()
    assert len(fs.TreeSelector(tree, max_depth=None).fit(X, y).selected_) > 3


@parametrize_with_checks(
    [fs.EliminationSelector(cv=2), fs.LassoSelector(cv=2), fs.TreeSelector(cv=2), ID3()]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
