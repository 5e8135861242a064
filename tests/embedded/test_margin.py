from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import fselect_core as fs


def separable(X, signs):
    rows = -signs[:, None] * np.column_stack([X, np.ones(len(X))])
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(X)), bounds=(None, None)).success


@pytest.mark.parametrize("seed", [1, 2])
def test_it_agrees_with_a_linear_programme_and_a_hard_svm(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(9, 8)) * 1.0  # whole numbers, so that some hulls only touch
    signs, new = np.resize([1, -1], 9), rng.normal(2, 2, size=(20, 8))
    found = fs.separating_subsets(X, signs, 3, new)
    triples = [t for t in combinations(range(8), 3) if separable(X[:, t], signs)]
    assert 0 < len(triples) < 56
    assert set(found.margins.index) == {tuple(f"x{i}" for i in triple) for triple in triples}
    widest = [int(name[1:]) for name in found.margins.index[0]]
    peer = SVC(kernel="linear", C=1e6, tol=1e-9).fit(scale(X)[:, widest], signs)
    assert found.margins.iloc[0] == pytest.approx(1 / np.linalg.norm(peer.coef_), rel=1e-4)
    expected = peer.predict(((new - X.mean(axis=0)) / X.std(axis=0))[:, widest])
    assert found.verdicts.iloc[0].tolist() == expected.tolist()


def test_every_pair_of_classes_must_separate():
    assert fs.separating_subsets(*load_iris(return_X_y=True), 2).margins.empty
    X = pd.DataFrame({"kind": list("aabbcc"), "size": [1, 2, 1, 2, 1, 2]})
    found = fs.separating_subsets(X, list("uuvvww"), 1, X)
    assert found.margins.index.tolist() == [("kind",)]
    assert found.verdicts.iloc[0].tolist() == list("uuvvww")


def test_a_greedy_search_has_a_slope_before_anything_separates():
    X = np.random.default_rng(0).normal(size=(80, 12))
    search = fs.SearchSelector(objective="hard_margin", n_features=2).fit(X, X[:, 3] > X[:, 7])
    assert set(search.selected_) == {"x3", "x7"}
    assert search.trace_["score"].gt(0).tolist() == [False, True]
