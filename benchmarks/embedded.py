"""Elimination, the lasso, trees, the hard margin and relevance, each beside its fastest peer."""

import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from sklearn.datasets import make_classification, make_regression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, RFECV
from sklearn.linear_model import LassoCV, LinearRegression, LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import fselect_core as fs
from benchmarks.timing import duration, header, ratio, row, timed

Work = Callable[[Any, Any], Any]


class Case(NamedTuple):
    """Both sides return what they chose."""

    name: str
    shape: tuple[int, int]
    ours: Work
    peer_name: str
    peer: Work
    numeric: bool = False


def table(rows: int, width: int, numeric: bool) -> tuple[Any, Any]:
    if numeric:
        X, y = make_regression(rows, width, n_informative=10, noise=50, random_state=0)
    else:
        X, y = make_classification(
            rows, width, n_informative=5, n_redundant=0, class_sep=1.5, random_state=0
        )
    return scale(X), y


def kept(selector: Any) -> Work:
    return lambda X, y: selector.fit(X, y).get_support(indices=True).tolist()


def weighted(model: Any) -> Work:
    return lambda X, y: np.flatnonzero(model.fit(X, y).coef_).tolist()


def tested(tree: Any) -> Work:
    return lambda X, y: np.flatnonzero(tree.fit(X, y).feature_importances_).tolist()


def target_cases() -> Iterator[Case]:
    """These are printed with the other targets."""
    ours = kept(fs.EliminationSelector("svm", 10, 1, scoring="accuracy"))
    # Over thousands of rounds, a loosely solved model drops a nearly tied column and drifts away.
    peers = {"RFE": {}, "RFE, solved to 1e-10": {"tol": 1e-10, "max_iter": 100_000}}
    for name, settings in peers.items():
        peer = RFE(LinearSVC(random_state=0, **settings), n_features_to_select=10)
        yield Case("SVM-RFE by single genes", (72, 7_129), ours, name, kept(peer))


def elimination_cases() -> Iterator[Case]:
    svm = LinearSVC(random_state=0)
    for name, peer, shape, step in (
        ("svm", svm, (2_000, 100), 1),
        ("logistic", LogisticRegression(tol=1e-10, max_iter=1_000), (72, 500), 1),
        ("logistic", LogisticRegression(), (2_000, 100), 1),
        ("lda", LinearDiscriminantAnalysis(solver="lsqr"), (2_000, 100), 1),
        ("linear", LinearRegression(), (2_000, 100), 1),
        ("forest", RandomForestClassifier(random_state=0, n_jobs=-1), (300, 30), 10),
    ):
        scoring = None if name == "linear" else "accuracy"
        ours = kept(fs.EliminationSelector(name, 10, step, scoring=scoring))
        theirs = kept(RFE(peer, n_features_to_select=10, step=step))
        yield Case(f"Elimination, {name}", shape, ours, "RFE", theirs, name == "linear")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    ours = kept(fs.EliminationSelector("svm", step=1, scoring="accuracy"))
    yield Case(
        "Elimination, svm, size by CV", (200, 100), ours, "RFECV", kept(RFECV(svm, cv=folds))
    )


def lasso_cases() -> Iterator[Case]:
    for shape, eps in (((2_000, 200), 1e-3), ((100, 2_000), 1e-2)):
        peer = LassoCV(alphas=60, eps=eps, cv=KFold(5, shuffle=True, random_state=0), n_jobs=-1)
        ours = kept(fs.LassoSelector(scoring="neg_mean_squared_error"))
        yield Case("Lasso, penalty by CV", shape, ours, "LassoCV", weighted(peer), True)

    def logistic_peer(X: Any, y: Any) -> Any:
        top = np.abs(X.T @ (y - y.mean())).max()
        costs = 1 / np.geomspace(top, top / 1_000, 60)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        model = LogisticRegressionCV(Cs=costs, l1_ratios=[1], solver="liblinear", cv=folds)
        return weighted(model)(X, y)

    ours = kept(fs.LassoSelector(scoring="accuracy"))
    yield Case(
        "L1-logistic, penalty by CV", (1_000, 50), ours, "LogisticRegressionCV", logistic_peer
    )


def separable_by_programme(X: Any, y: Any) -> list[tuple[str, ...]]:
    rows = np.column_stack([X, np.ones(len(X))]) * (1 - 2 * y)[:, None]
    return [
        tuple(f"x{column}" for column in triple)
        for triple in combinations(range(X.shape[1]), 3)
        if linprog([0] * 4, rows[:, [*triple, -1]], -np.ones(len(X)), bounds=(None, None)).success
    ]


def boruta(X: Any, y: Any) -> list[int]:
    from boruta import BorutaPy

    forest = RandomForestClassifier(max_depth=5, n_jobs=-1)
    found = BorutaPy(forest, n_estimators=100, max_iter=30, random_state=0).fit(X, y)
    return np.flatnonzero(found.support_).tolist()


def other_cases() -> Iterator[Case]:
    def separating(X: Any, y: Any) -> Any:
        return fs.separating_subsets(X, y, 3).margins.index.tolist()

    def relevant(X: Any, y: Any) -> Any:
        return np.flatnonzero(fs.relevance(X, y) != "irrelevant").tolist()

    for tree, criterion in (("id3", "entropy"), ("tree", "gini")):
        ours = kept(fs.TreeSelector(tree, 5, scoring="accuracy"))
        peer = tested(DecisionTreeClassifier(criterion=criterion, max_depth=5, random_state=0))
        yield Case(f"A tree's columns, {tree}", (5_000, 30), ours, "DecisionTreeClassifier", peer)
    yield Case("Hard margin, all triples", (30, 18), separating, "linprog", separable_by_programme)
    if find_spec("boruta"):
        yield Case("Relevance", (500, 50), relevant, "Boruta (no roles)", boruta)


def measure(case: Case) -> tuple[float, float, str]:
    """Our time, the peer's, and how many columns both chose."""
    X, y = table(*case.shape, case.numeric)
    with warnings.catch_warnings(action="ignore"):  # the peers' about convergence
        case.ours(X[:, :12], y)  # loads the compiled loops
        ours, mine = timed(lambda: case.ours(X, y))
        peer, theirs = timed(lambda: case.peer(X, y))
    return ours, peer, f"{len({*mine} & {*theirs})} of {len({*mine, *theirs})}"


def run() -> None:
    header("Work", "Rows × columns", "Ours", "Peer", "Its time", "Ratio", "Chosen by both")
    for case in (*elimination_cases(), *lasso_cases(), *other_cases()):
        ours, peer, shared = measure(case)
        shape, lead = "{:,} × {:,}".format(*case.shape), ratio(peer / ours)
        row(case.name, shape, duration(ours), case.peer_name, duration(peer), lead, shared)
