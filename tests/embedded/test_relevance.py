from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import fselect_core as fs


def bits(count):
    return pd.DataFrame(product([0, 1], repeat=count), columns=list("abcdefgh")[:count])


def by_definition(X, y, name):
    def matters(given):
        cells = [part.index for _, part in X.groupby(list(given))] if given else [X.index]
        return any(mutual_info_score(X[name][rows], y[rows]) > 1e-12 for rows in cells)

    rest = X.columns.drop(name)
    if matters(tuple(rest)):
        return "strong"
    subsets = (given for size in range(len(rest)) for given in combinations(rest, size))
    return "weak" if any(map(matters, subsets)) else "irrelevant"


@pytest.mark.parametrize("seed", range(5))
def test_truth_tables_follow_the_definition(seed):
    rng, X = np.random.default_rng(seed), bits(4)
    y = pd.Series(rng.permutation([0, 1, 1, rng.integers(2)])[2 * X["a"] + X["b"]])
    first, second = rng.choice(list("abcd"), 2, replace=False)
    X["built"] = [np.bitwise_xor, np.bitwise_and][seed % 2](X[first], X[second])
    roles = fs.relevance(X, y)
    assert roles.name == "relevance"
    assert roles.to_dict() == {name: by_definition(X, y, name) for name in X}


def test_stand_ins_and_partners_in_a_truth_table():
    X = bits(3).assign(not_b=lambda X: 1 - X["b"], not_c=lambda X: 1 - X["c"], same=1)
    columns = fs.relevance_report(X, X["a"] ^ X["b"]).columns
    assert columns.loc["b"].tolist() == ["weak", ("not_b",), ("a",)]
    assert columns.loc["a", "partners"] in [("b",), ("not_b",)]
    assert set(columns.loc[["c", "not_c", "same"], "role"]) == {"irrelevant"}


def test_a_truth_table_with_noise_added_or_rows_missing_is_a_sample():
    X = bits(7)
    y = X["a"] & X["b"]
    noisy = fs.relevance(X.assign(noise=np.random.default_rng(0).integers(2, size=128)), y)
    assert noisy.name == "estimated relevance"
    assert noisy[noisy != "irrelevant"].to_dict() == {"a": "strong", "b": "strong"}
    assert not fs.relevance_report(X[1:], y[1:]).exact


def test_an_estimate_finds_pairs_and_copies_in_any_order_of_columns():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 6)), columns=list("abcdef"))
    X["twin"], X["town"] = np.exp(X["b"]), rng.choice(["p", "q", None], 400)
    y = (X["a"] > 0) ^ (X["b"] > 0)
    columns = fs.relevance_report(X, y).columns
    found = columns[columns["role"] != "irrelevant"]
    assert found["role"].to_dict() == {"a": "strong", "b": "weak", "twin": "weak"}
    assert found.loc["b", ["stand_ins", "partners"]].tolist() == [("twin",), ("a",)]
    assert fs.relevance_report(X.iloc[:, ::-1], y, n_jobs=1).columns[::-1].equals(columns)


def test_a_small_effect_shows_beside_a_large_one():
    X = np.random.default_rng(0).normal(size=(300, 8))
    roles = fs.relevance(X[:, :7], 20 * X[:, 0] + X[:, 1] + 0.3 * X[:, 7])
    assert roles.tolist() == ["strong"] * 2 + ["irrelevant"] * 5


GROUPS = np.repeat(np.arange(30), 8)
NOISE = {
    "plain": lambda rng: (rng.normal(size=(100, 15)), rng.integers(2, size=100)),
    "rare": lambda rng: (rng.random((600, 10)) < 0.03, rng.random(600) < 0.04),
    "groups": lambda rng: (
        rng.normal(size=(30, 8))[GROUPS],
        rng.integers(2, size=30)[GROUPS],
        GROUPS,
    ),
    "time": lambda rng: (
        rng.normal(size=(240, 8)).cumsum(axis=0),
        rng.normal(size=240).cumsum(),
        None,
        np.arange(240),
    ),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_raises_few_alarms(kind):
    tables = (NOISE[kind](np.random.default_rng(seed)) for seed in range(4))
    assert sum((fs.relevance(*table) != "irrelevant").sum() for table in tables) <= 1


def test_real_effects_survive_groups_and_time():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(240, 4)).cumsum(axis=0)
    roles = fs.relevance(X, X[:, 0] + 0.3 * rng.normal(size=240), time=np.arange(240))
    assert roles.tolist() == ["strong"] + ["irrelevant"] * 3
    X = rng.normal(size=(30, 4))[GROUPS]
    assert fs.relevance(X, X[:, 0] > 0, groups=GROUPS).tolist() == ["strong"] + ["irrelevant"] * 3


@pytest.mark.parametrize(
    "X",
    [[[0.1], [0.2], [0.4], [0.3]], [[np.nan, 1]] * 4, [[1e300, 0], [-1e300, 1], [0, 5], [3, 2]]],
)
def test_tiny_tables_get_an_answer(X):
    assert set(fs.relevance(X, [0, 1, 0, 1])) == {"irrelevant"}
