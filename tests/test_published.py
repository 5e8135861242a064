"""Published results, through the public names and general methods only."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import StratifiedKFold

import fselect_core as fs

CORRAL_CONCEPT = {"A0", "A1", "B0", "B1"}
PARITY_BITS = {"Bit 2", "Bit 3", "Bit 4", "Bit 6", "Bit 8"}


def train_and_test(folder, name):
    frames = (pd.read_csv(folder / f"{name}_{part}.csv") for part in ("train", "test"))
    return [(frame.drop(columns="class"), frame["class"]) for frame in frames]


def id3_accuracy(train, test, columns, seed=0):
    tree = fs.make_learner("id3", random_state=seed).fit(train[0][columns], train[1])
    return tree.score(test[0][columns], test[1])


@pytest.fixture(scope="module")
def corral(shared_data):
    return train_and_test(shared_data, "corral")


@pytest.fixture(scope="module")
def parity(shared_data):
    return train_and_test(shared_data, "parity5+5")


@pytest.mark.parametrize("seed", range(8))
def test_corrals_decoy_misleads_id3(corral, seed):
    assert 0.81 <= id3_accuracy(*corral, list(corral[0][0]), seed) <= 0.88


def test_backward_search_finds_corrals_concept(corral):
    selected = fs.SearchSelector("id3", "backward").fit(*corral[0]).selected_
    assert set(selected) == CORRAL_CONCEPT
    assert id3_accuracy(*corral, selected) == 1


def test_corrals_relevance(corral):
    roles = fs.relevance(*corral[1])
    others = {"Correlated": "weak", "Irrelevant": "irrelevant"}
    assert roles.to_dict() == dict.fromkeys(CORRAL_CONCEPT, "strong") | others
    assert roles.attrs["exact"]


def test_parity_defeats_id3_and_forward_search(parity):
    assert id3_accuracy(*parity, list(parity[0][0])) == pytest.approx(0.5, abs=0.05)
    selected = fs.SearchSelector("id3", "forward").fit(*parity[0]).selected_
    assert id3_accuracy(*parity, selected) == pytest.approx(0.5, abs=0.05)


def test_exhaustive_search_solves_parity(parity):
    selected = fs.SearchSelector("id3", "exhaustive", n_jobs=1).fit(*parity[0]).selected_
    assert set(selected) == PARITY_BITS
    assert id3_accuracy(*parity, selected) == 1


def test_backward_search_usually_solves_parity(parity):
    searches = (
        fs.SearchSelector("id3", "backward", cv=10, random_state=s, n_jobs=1) for s in range(10)
    )
    scores = [id3_accuracy(*parity, search.fit(*parity[0]).selected_) for search in searches]
    assert scores.count(1) >= 6


def test_the_wrapper_halves_the_credit_tree_at_no_significant_loss(shared_data):
    data = fs.load(shared_data / "crx.csv", target="class")
    nodes, accuracies = np.zeros((2, 5, 2))
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(data.X, data.y)
    for fold, (train, test) in enumerate(folds):
        X, y = data.X.iloc[train], data.y.iloc[train]
        selected = fs.SearchSelector("id3", scoring="accuracy", n_jobs=1).fit(X, y).selected_
        for side, columns in enumerate([list(X), selected]):
            tree = fs.make_learner("id3", scoring="accuracy").fit(X[columns], y)
            nodes[fold, side] = tree[-1].tree_.node_count
            accuracies[fold, side] = tree.score(data.X.iloc[test][columns], data.y.iloc[test])
    assert nodes[:, 1].mean() < nodes[:, 0].mean() / 2
    assert stats.ttest_rel(accuracies[:, 1], accuracies[:, 0], alternative="less").pvalue > 0.05


def test_a_negated_copy_makes_both_weak():
    X = pd.DataFrame(product([0, 1], repeat=2), columns=["X1", "X2"])
    roles = fs.relevance(X.assign(X3=1 - X["X2"]), X["X1"] ^ X["X2"])
    assert roles.to_dict() == {"X1": "strong", "X2": "weak", "X3": "weak"}


def test_federalist_triples_separate_the_authors_but_do_not_all_agree(shared_data):
    papers = pd.read_csv(shared_data / "federalist.csv")
    words, disputed = papers.drop(columns="author"), papers["author"] == "disputed"
    found = fs.separating_subsets(words[~disputed], papers["author"][~disputed], 3, words[disputed])
    to_madison = (found.verdicts == "Madison").sum(axis=1).to_dict()
    assert len(to_madison) == 29
    assert to_madison["to", "upon", "would"] == 12
    assert set(to_madison.values()) == {9, 10, 11, 12}
    assert list(to_madison.values()).count(12) == 3
    assert found.margins.index[0] == ("as", "our", "upon")


@pytest.mark.parametrize("step", [0.5, 1])
def test_sixteen_genes_diagnose_golubs_test_patients(shared_data, step):
    patients = pd.read_csv(shared_data / "golub.csv.gz")
    X, y = patients.drop(columns="cancer"), patients["cancer"]
    genes = fs.EliminationSelector("svm", n_features=16, step=step).fit(X[:38], y[:38]).selected_
    predicted = fs.make_learner("svm").fit(X[genes][:38], y[:38]).predict(X[genes][38:])
    assert len(genes) == 16
    assert (predicted == y[38:]).sum() >= 30
