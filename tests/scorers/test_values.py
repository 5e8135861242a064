"""Worked examples, and agreement with independent implementations."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import feature_selection as skfs
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score, roc_auc_score

import fselect_core as fs
from fselect_core.problem import Problem
from fselect_core.scorers import rank_columns, relief_weights
from fselect_core.targets import Target

BIT = np.log(2)


def ranked(X, y, scorer, **settings):
    return rank_columns(Problem.of(X, y), scorer, settings=settings)


def close(found, expected, tolerance=1e-8):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=1e-11)


@pytest.fixture
def discrete():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=300)
    copied = rng.random((300, 12)) < np.linspace(0, 0.6, 12)
    return np.where(copied, y[:, None], rng.integers(4, size=(300, 12))), y


def test_a_word_in_20_of_50_and_30_of_950_documents():
    X = np.repeat([1, 0, 1, 0], [20, 30, 30, 920])[:, None]
    y = np.repeat([1, 0], [50, 950])
    assert fs.rank(X, y, "chi2").iloc[0] == pytest.approx(135.734072)
    assert fs.rank(X, y, "information_gain").iloc[0] == pytest.approx(0.045712, abs=1e-6)


def test_f_test_fisher_and_q():
    X, y = load_wine(return_X_y=True)
    found, (f, p) = ranked(X, y, "f_test"), skfs.f_classif(X, y)
    close(found.scores, f)
    close(np.log(found.p), np.log(p))
    close(ranked(X, y, "fisher").scores * (len(y) - 3) / 2, f)
    X, y = load_diabetes(return_X_y=True)
    found, (f, p) = ranked(X, y, "f_test"), skfs.f_regression(X, y)
    close(found.scores, f)
    close(found.q, stats.false_discovery_control(p))


def test_f_test_of_a_category_is_one_way_anova():
    rng = np.random.default_rng(0)
    level = rng.choice(list("abcd"), 90)
    y = rng.normal(size=90) + (level == "a")
    found = ranked(pd.DataFrame({"level": level}), y, "f_test")
    close([found.scores[0], found.p[0]], stats.f_oneway(*(y[level == v] for v in "abcd")))


@pytest.mark.parametrize("load", [load_diabetes, load_breast_cancer])
@pytest.mark.parametrize("name", ["pearson", "spearman"])
def test_correlations(name, load):
    X, y = load(return_X_y=True)
    r, p = np.transpose([tuple(getattr(stats, f"{name}r")(column, y)) for column in X.T])
    found = ranked(X, y, name)
    close(found.scores, np.abs(r))
    close(np.log(found.p), np.log(p), 1e-6)


def test_roc_golub_and_variance():
    X, y = load_breast_cancer(return_X_y=True)
    areas, found = np.array([roc_auc_score(y, column) for column in X.T]), ranked(X, y, "roc")
    close(found.scores, np.maximum(areas, 1 - areas))
    a, b = X[y == 0], X[y == 1]
    close(np.log(found.p), np.log(stats.mannwhitneyu(a, b, use_continuity=False).pvalue), 1e-6)
    close(ranked(X, y, "golub").scores, abs(a.mean(0) - b.mean(0)) / (a.std(0) + b.std(0)))
    close(ranked(X, y, "variance").scores, X.var(axis=0))


def test_many_classes_score_as_the_best_against_the_rest():
    X, y = load_wine(return_X_y=True)
    for name in ("roc", "golub", "pearson"):
        best = np.max([ranked(X, y == c, name).scores for c in range(3)], axis=0)
        close(ranked(X, y, name).scores, best)


@pytest.mark.parametrize("name", ["pearson", "spearman", "roc", "golub", "fisher", "f_test"])
def test_two_levels_score_as_zeros_and_ones(name, discrete):
    X, y = pd.DataFrame(discrete[0] > 0), discrete[1]
    close(ranked(X.astype(str), y, name).scores, ranked(X * 1.0, y, name).scores)


def test_contingency_scores(discrete):
    X, y = discrete
    bits = np.array([mutual_info_score(column, y) for column in X.T]) / BIT
    entropies = [stats.entropy(np.bincount(column), base=2) for column in X.T]
    close(ranked(X, y, "information_gain").scores, bits)
    close(ranked(X, y, "gain_ratio").scores, bits / entropies)
    shared = [normalized_mutual_info_score(column, y) for column in X.T]
    close(ranked(X, y, "symmetrical_uncertainty").scores, shared)
    tests = [stats.chi2_contingency(pd.crosstab(column, y), correction=False) for column in X.T]
    close(ranked(X, y, "chi2").scores, [test.statistic for test in tests])
    close(ranked(X, y, "chi2").p, [test.pvalue for test in tests])


def test_tables_with_many_levels_each_way():
    rng = np.random.default_rng(0)
    x, y = rng.integers(200, size=(2, 400)).astype(str)
    found = fs.rank(pd.DataFrame({"x": x}), y, "information_gain")
    close(found, mutual_info_score(x, y) / BIT)


def test_mutual_information_subtracts_the_mean_over_all_shuffles():
    x, y = np.array(list("aabbcc")), np.array([0, 0, 0, 0, 1, 1])
    chance = np.mean([mutual_info_score(x, each) for each in set(permutations(y))])
    close(fs.rank(pd.DataFrame({"x": x}), y), (mutual_info_score(x, y) - chance) / BIT)


@pytest.mark.parametrize("classes", [2, 5])
def test_mutual_information_by_neighbours_is_scikit_learns(classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=200)
    X = rng.normal(size=(200, 8)) + y[:, None] * np.linspace(0, 2, 8)
    found = ranked(X, y, "mutual_information", neighbours=3).scores
    close(found, skfs.mutual_info_classif(X, y, random_state=0) / BIT, 1e-6)


def test_mrmr_follows_its_definition(discrete):
    X, y = discrete
    steps = ranked(X, y, "mrmr").steps
    chosen = []
    for step in steps.itertuples():
        left = [c for c in range(12) if c not in chosen]
        relevance = np.array([mutual_info_score(X[:, c], y) for c in left]) / BIT
        shared = [sum(mutual_info_score(X[:, c], X[:, s]) for s in chosen) for c in left]
        redundancy = np.array(shared) / max(len(chosen), 1) / BIT
        best = np.argmax(relevance - redundancy)
        assert step.column == f"x{left[best]}"
        close([step.relevance, step.redundancy], [relevance[best], redundancy[best]])
        chosen.append(left[best])
    assert list(fs.rank(X, y, "mrmr").index) == list(steps["column"])


def test_relieff_on_iris_and_relieved_on_xor():
    found = ranked(*load_iris(return_X_y=True), "relieff").scores
    np.testing.assert_allclose(found, [0.140, 0.123, 0.359, 0.375], atol=0.0015)
    X = np.array(list(product([0, 1], repeat=3)))
    close(ranked(X, X[:, 0] ^ X[:, 1], "relieved").scores, [0.5, 0.5, -1])


def plain_relief(frame, y, k, power=1, numeric=False):
    """The definitions, on the whole table of differences."""
    diffs = []
    for _, column in frame.items():
        gaps = column.isna().to_numpy()
        if column.dtype.kind == "f":
            x = column.to_numpy() / (column.max() - column.min())
            diff = abs(x[:, None] - x)
        else:
            codes = pd.factorize(column)[0]
            diff = codes[:, None] != codes
        diffs.append(np.where(gaps[:, None] | gaps, gaps[:, None] != gaps, diff) ** power)
    diffs, rows = np.stack(diffs, axis=-1) * 1.0, np.arange(len(y))

    def shares(row, among):
        distances = np.where(among & (rows != row), diffs[row].sum(axis=1).round(9), np.inf)
        kth = np.sort(distances)[k - 1]
        nearer, tied = distances < kth, distances == kth
        return (nearer + tied * (k - nearer.sum()) / tied.sum()) / k

    if numeric:
        w = np.array([shares(row, rows >= 0) for row in rows])
        apart = w * abs(y[:, None] - y) / np.ptp(y)
        n_a, n_ya = np.tensordot(w, diffs), np.tensordot(apart, diffs)
        return n_ya / apart.sum() - (n_a - n_ya) / (len(y) - apart.sum())
    prior, total = np.bincount(y) / len(y), 0
    for row, c in product(rows, np.unique(y)):
        factor = -1 if c == y[row] else prior[c] / (1 - prior[y[row]])
        total = total + factor * shares(row, y == c) @ diffs[row]
    return total / len(y)


@pytest.mark.parametrize("numbers", [1, 19])
def test_relief_family_follows_its_definitions_with_ties_categories_and_gaps(numbers):
    rng = np.random.default_rng(numbers)
    X = pd.DataFrame(rng.integers(4, size=(150, numbers)) * 0.1).add_prefix("n")
    X.insert(0, "level", rng.choice(["a", "b", "c", None], 150))
    X["gappy"] = rng.choice([1.0, 2.0, 4.0, np.nan], 150)
    y, amount = rng.choice(3, 150, p=[0.5, 0.3, 0.2]), rng.normal(size=150)
    close(ranked(X, y, "relieff").scores, plain_relief(X, y, 10))
    close(ranked(X, y, "relieved").scores, plain_relief(X, y, 1))
    close(ranked(X, y % 2, "relief").scores, plain_relief(X, y % 2, 1, power=2))
    close(ranked(X, amount, "relieff").scores, plain_relief(X, amount, 10, numeric=True))


def test_relief_on_a_matrix_leaves_it_alone():
    X, y = load_wine(return_X_y=True)
    before = X.copy()
    close(relief_weights(X, Target.of(y)), ranked(X, y, "relieff").scores)
    assert (before == X).all()


def test_permutation_importance_is_the_held_out_loss():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3))
    y = X @ [2.0, 1.0, 0.0]
    found = ranked(X, y, "permutation", learner="linear").scores
    np.testing.assert_allclose(found, [2 * 4 / 5, 2 * 1 / 5, 0], atol=0.1)


def test_permutation_importance_keeps_groups_apart():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 5)
    X = rng.normal(size=(60, 1))[groups] + rng.normal(size=(300, 1)) * 1e-5
    y = rng.integers(2, size=60)[groups]
    assert fs.rank(X, y, "permutation", learner="tree").iloc[0] > 0.4
    assert fs.rank(X, y, "permutation", learner="tree", groups=groups).iloc[0] < 0.15


@pytest.mark.parametrize("name", ["f_test", "pearson", "golub", "relieff", "mutual_information"])
def test_units_and_memory_layout_change_nothing(name):
    X, y = load_breast_cancer(return_X_y=True)
    X = np.tile(np.round(X * 2**20), (1, 3))
    expected = ranked(X, y, name).scores
    for other in (X + 2.0**40, X * 2.0**800, X * 2.0**-800, np.asfortranarray(X)):
        close(ranked(other, y, name).scores, expected, 1e-6)
