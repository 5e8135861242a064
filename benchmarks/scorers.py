"""Each scorer beside the packages that have it. Run `python -m benchmarks scorers`.

Every time is that of the public call, input checks included, after a small call has compiled
both sides. Agreement is the correlation of the scores, or the share of columns both chose.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import fast_select
import mrmr
import numpy as np
import pandas as pd
import skrebate
from scipy import stats
from sklearn import feature_selection as skfs
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fselect_core as fs
from benchmarks.timing import duration, header, ratio, row, timed
from fselect_core.selection.sizes import size_grid

Work = Callable[[Any, Any], Any]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


class Case(NamedTuple):
    """`columns` and `target` say how the table is made. Smaller shapes are for slow peers."""

    method: str
    ours: Work
    peer: str
    theirs: Work
    goal: int = 2
    shape: tuple[int, int] = (2000, 500)
    columns: str = "numbers"
    target: str = "classes"


def table(case: Case, rows: int, width: int) -> tuple[Any, Any]:
    X, y = make_classification(rows, width, n_informative=10, n_redundant=5, random_state=0)
    if case.target == "number":
        y = X @ np.random.default_rng(0).normal(size=width) ** 5
    return np.digitize(X, [-1, -0.3, 0.3, 1]) if case.columns == "levels" else X, y


def scorer(name: str, **settings: Any) -> Work:
    return lambda X, y: fs.rank(X, y, name, **settings)


def each_column(score: Work) -> Work:
    return lambda X, y: np.array([score(column, y) for column in X.T])


def chosen(selector: Any) -> Work:
    return lambda X, y: set(selector.fit(X, y).get_support(indices=True))


def held_out_permutation(X: Any, y: Any) -> Any:
    losses = []
    for train, test in FOLDS.split(X, y):
        model = RandomForestClassifier(random_state=0).fit(X[train], y[train])
        shuffled = permutation_importance(model, X[test], y[test], n_repeats=5, n_jobs=-1)
        losses.append(shuffled.importances_mean)
    return np.mean(losses, axis=0)


def grid_search(X: Any, y: Any) -> set[int]:
    steps = make_pipeline(skfs.SelectKBest(), StandardScaler(), KNeighborsClassifier())
    grid = {"selectkbest__k": size_grid(X.shape[1]).tolist()}
    search = GridSearchCV(steps, grid, cv=FOLDS, n_jobs=-1).fit(X, y)
    return set(search.best_estimator_[0].get_support(indices=True))


def one_column_cases() -> Iterator[Case]:
    sklearn, levels = "scikit-learn", {"columns": "levels"}
    yield Case("variance", scorer("variance"), sklearn, lambda X, y: _variances(X))
    yield Case("f_test", scorer("f_test"), sklearn, lambda X, y: skfs.f_classif(X, y)[0])
    yield Case("fisher", scorer("fisher"), "scikit-learn's F", lambda X, y: skfs.f_classif(X, y)[0])
    yield Case("golub", scorer("golub"), "plain NumPy", _golub)
    correlation = lambda X, y: abs(skfs.r_regression(X, y))  # noqa: E731
    yield Case("pearson", scorer("pearson"), sklearn, correlation, target="number")
    yield Case(
        "spearman",
        scorer("spearman"),
        "SciPy's ranks, scikit-learn",
        lambda X, y: correlation(stats.rankdata(X, axis=0), stats.rankdata(y)),
        target="number",
    )
    yield Case("roc", scorer("roc"), "SciPy's Mann-Whitney", _areas)
    area = each_column(lambda x, y: abs(roc_auc_score(y, x) - 0.5))
    yield Case("roc", scorer("roc"), sklearn, area)
    chi2 = each_column(
        lambda x, y: stats.chi2_contingency(stats.contingency.crosstab(x, y).count).statistic
    )
    yield Case("chi2", scorer("chi2"), "SciPy", chi2, **levels)
    counted = partial(skfs.mutual_info_classif, discrete_features=True)
    yield Case("information_gain", scorer("information_gain"), sklearn, counted, **levels)
    yield Case(
        "gain_ratio",
        scorer("gain_ratio"),
        sklearn,
        lambda X, y: counted(X, y) / [stats.entropy(np.bincount(column)) for column in X.T],
        **levels,
    )
    shared, name = each_column(normalized_mutual_info_score), "symmetrical_uncertainty"
    yield Case(name, scorer(name), sklearn, shared, **levels)


def _variances(X: Any) -> Any:
    return skfs.VarianceThreshold().fit(X).variances_


def _golub(X: Any, y: Any) -> Any:
    a, b = X[y == 0], X[y == 1]
    return abs(a.mean(axis=0) - b.mean(axis=0)) / (a.std(axis=0) + b.std(axis=0))


def _areas(X: Any, y: Any) -> Any:
    return abs(stats.mannwhitneyu(X[y == 0], X[y == 1]).statistic / np.bincount(y).prod() - 0.5)


def weights(model: Any) -> Work:
    return lambda X, y: model.fit(X, y).feature_importances_


def fast_relief(k: int) -> Work:
    return weights(fast_select.ReliefF(n_neighbors=k, backend="cpu"))


def target_cases() -> Iterator[Case]:
    """These are printed with the other targets."""
    name, near = "mutual_information", partial(skfs.mutual_info_classif, n_jobs=-1)
    yield Case("Mutual information from bins", scorer(name), "scikit-learn", near, 10)
    yield Case("The same from 3 neighbours", scorer(name, neighbours=3), "scikit-learn", near, 10)
    slow_relief = weights(skrebate.ReliefF(n_neighbors=10, n_jobs=-1))
    yield Case("ReliefF", scorer("relieff"), "fast-select", fast_relief(10))
    yield Case("ReliefF", scorer("relieff"), "skrebate", slow_relief, 100)
    top = chosen(fs.RankSelector("mrmr", 20))
    yield Case(
        "mRMR, 20 columns",
        top,
        "fast-select",
        lambda X, y: set(fast_select.mRMR(20, backend="cpu").fit(X, y).top_features_),
        columns="levels",
    )
    yield Case(
        "mRMR, 20 columns",
        top,
        "mrmr-selection (F and correlation)",
        lambda X, y: set(mrmr.mrmr_classif(pd.DataFrame(X), pd.Series(y), 20, show_progress=False)),
        columns="levels",
    )


def joint_cases() -> Iterator[Case]:
    yield Case("relieved", scorer("relieved"), "fast-select, k = 1", fast_relief(1))
    yield Case("relief", scorer("relief"), "fast-select, k = 1 (not squared)", fast_relief(1))
    yield Case(
        "cfs, best first",
        chosen(fs.SearchSelector(search="best_first", objective="cfs")),
        "fast-select",
        lambda X, y: set(fast_select.CFS(backend="cpu").fit(X, y).selected_indices_),
        columns="levels",
    )
    forest = weights(RandomForestClassifier(n_jobs=-1, random_state=0))
    yield Case("forest", scorer("forest"), "scikit-learn", forest)
    shuffled = scorer("permutation", scoring="accuracy")
    yield Case("permutation", shuffled, "scikit-learn", held_out_permutation, shape=(500, 30))
    best_size = chosen(fs.RankSelector("f_test", scoring="accuracy"))
    yield Case("f_test, best size for kNN", best_size, "scikit-learn's grid search", grid_search)


def agreement(ours: Any, theirs: Any) -> float:
    if isinstance(ours, set):
        return len(ours & theirs) / max(len(ours), len(theirs))
    in_place = ours[[f"x{index}" for index in range(len(ours))]]
    return float(np.corrcoef(in_place, theirs)[0, 1])


def measure(case: Case) -> tuple[float, float, str]:
    """Our time, the peer's, and the agreement."""
    with warnings.catch_warnings(action="ignore"):
        for work in (case.ours, case.theirs)[: 1 if case.method == "permutation" else 2]:
            work(*table(case, 60, 25))
        X, y = table(case, *case.shape)
        ours, found = timed(partial(case.ours, X, y))
        theirs, expected = timed(partial(case.theirs, X, y))
    return ours, theirs, f"{agreement(found, expected):.3f}"


def run() -> None:
    header("Method", "Table", "Ours", "Peer", "Its time", "Ratio", "Agreement")
    for case in [*one_column_cases(), *joint_cases()]:
        ours, theirs, same = measure(case)
        shape, lead = "{:,} × {:,} {}".format(*case.shape, case.columns), ratio(theirs / ours)
        row(case.method, shape, duration(ours), case.peer, duration(theirs), lead, same)
