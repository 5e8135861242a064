import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import fselect_core as fs
from fselect_core.learners.id3 import ID3


def mixed(seed, rows=120):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({name: rng.choice(list("abcd"), rows) for name in "pqr"})
    X["size"] = np.where(rng.random(rows) < 0.2, np.nan, rng.integers(6, size=rows))
    return X, rng.choice(["u", "v", "w"], rows, p=[0.6, 0.3, 0.1])


@pytest.mark.parametrize("seed", range(4))
def test_the_root_has_the_largest_information_gain(seed):
    X, y = mixed(seed)
    X = X[["p", "q", "r"]]
    gains = [mutual_info_score(X[name], y) for name in X]
    tree = ID3().fit(X, y).tree_
    assert tree.feature[0] == np.argmax(gains)
    assert len(tree.children(0)) == 4
    assert tree.facts[0, 2] / len(y) == pytest.approx(max(gains))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_on_numbers_it_is_scikit_learns_entropy_tree(class_weight):
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(400, 4)), rng.normal(size=(200, 4))
    y = np.digitize(X[:, 0] + X[:, 1] + rng.normal(size=400), [0, 1.5])
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=3, class_weight=class_weight)
    ours = ID3(class_weight, max_depth=3).fit(X, y)
    assert ours.predict_proba(new) == pytest.approx(peer.fit(X, y).predict_proba(new), abs=1e-8)
    assert ours.tree_.node_count == peer.tree_.node_count
    assert ours.feature_importances_ == pytest.approx(peer.feature_importances_)


def test_it_splits_at_zero_gain():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = ID3().fit(X, y)
    assert model.predict(X).tolist() == y
    assert model.tree_.node_count == 7


def test_gaps_branch_and_unseen_levels_stop():
    X = pd.DataFrame({"colour": ["red", "red", "red", "blue", None]})
    model = ID3().fit(X, ["a", "a", "a", "b", "c"])
    new = pd.DataFrame({"colour": [None, "green"]})
    assert model.predict_proba(new).tolist() == [[0, 0, 1], [0.6, 0.2, 0.2]]
    only_gaps_differ = ID3().fit([[1.0], [1.0], [np.nan]], [0, 0, 1])
    assert only_gaps_differ.predict([[7.0], [np.nan]]).tolist() == [0, 1]


def test_a_tied_leaf_follows_its_parent():
    model = ID3().fit([[0], [0], [1], [1]], ["a", "b", "b", "b"])
    assert model.predict([[0]]).tolist() == ["b"]


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_rows_and_columns_changes_nothing(seed):
    (X, y), new = mixed(seed), mixed(99)[0]
    rows = np.random.default_rng(seed).permutation(len(y))
    first, second = ID3("balanced").fit(X, y), ID3("balanced").fit(X.iloc[rows, ::-1], y[rows])
    assert np.array_equal(first.predict_proba(new), second.predict_proba(new))


def test_a_search_sees_the_size_of_the_tree():
    search = fs.SearchSelector("id3", n_features=1, tree_penalty=0.01).fit(*mixed(0))
    assert search.trace_["nodes"].iloc[0] == 5
