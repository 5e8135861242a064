"""Every speed target in one run: the same work by us and by the fastest peer."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks import embedded, scorers
from benchmarks._races import Race
from benchmarks.timing import duration, header, ratio, row

FAST = {
    "naive_bayes": GaussianNB(),
    "lda": LinearDiscriminantAnalysis(),
    "linear": LinearRegression(),
    "knn": KNeighborsClassifier(),
    "logistic": LogisticRegression(),
}
PLAIN, VARIED, WIDER = (300, 300, 300, 60, 40), (30,) * 5, (50,) * 5

Change = Callable[[Race], Race | None]


def tables() -> list[tuple[np.ndarray, np.ndarray]]:
    both = (
        load_breast_cancer(return_X_y=True),
        make_classification(2000, 100, n_informative=10, random_state=0),
    )
    return [(scale(X), y) for X, y in both]


def against(lead: float, target: int | None) -> str:
    return ratio(lead) if target is None or lead >= target else f"**{ratio(lead)}, short**"


def with_gaps(race: Race) -> Race:
    X = np.where(np.random.default_rng(0).random(race.X.shape) < 0.1, np.nan, race.X)
    return replace(race, X=X, size=5).behind(SimpleImputer(add_indicator=True), StandardScaler())


def with_categories(race: Race) -> Race:
    codes = np.digitize(race.X, [-0.6, 0, 0.6])
    race = replace(race, X=codes, size=5, frame=pd.DataFrame(codes).astype("category"))
    return race.behind(OneHotEncoder(handle_unknown="ignore", sparse_output=False))


def by(metric: str) -> Change:
    return lambda race: None if race.scoring == "r2" else replace(race, metric=metric, size=5)


def searches(large: dict[str, Any]) -> Iterator[tuple[str, tuple[Any, ...], Change]]:
    def changed(**changes: Any) -> Change:
        return lambda race: replace(race, **changes)

    yield "Forward to 10", PLAIN, changed()
    yield "Forward to 10 of 2,000 × 100", PLAIN, changed(**large)
    yield "Backward to 10", PLAIN, changed(search="backward")
    yield "Backward to 95 of 2,000 × 100", PLAIN, changed(**large, search="backward", size=95)
    yield "Forward to 5, a tenth of the cells empty", VARIED, with_gaps
    yield "Forward to 5, categories of 4 levels", VARIED, with_categories
    yield "Forward to 5 by AUC", VARIED, by("roc_auc")
    yield "Forward to 5 by F1", VARIED, by("f1")
    yield "Forward to 5 by log loss", VARIED, by("neg_log_loss")
    yield "Floating forward to 8", WIDER, changed(search="floating_forward", size=8)
    yield (
        "Exhaustive, up to 3 of 14",
        WIDER,
        lambda race: replace(race, X=race.X[:, :14], search="exhaustive", size=3),
    )
    yield (
        "Forward to 5, given scikit-learn's estimator",
        (None,) * 5,
        lambda race: replace(race, learner=race.model, size=5),
    )


def print_searches() -> None:
    small, (X, y) = tables()
    header("569 × 30 unless stated", "Target", *FAST, "Score against the peer's")
    for title, targets, change in searches({"X": X, "y": y}):
        races = [change(Race(name, model, *small)) for name, model in FAST.items()]
        results = [race and race.run() for race in races]
        pairs = zip(results, targets, strict=True)
        leads = [against(run.theirs / run.ours, target) if run else "" for run, target in pairs]
        goals = ", ".join(f"{target}×" for target in dict.fromkeys(targets) if target)
        gains = [run.gain for run in results if run]
        row(title, goals, *leads, f"{min(gains):+.3f} to {max(gains):+.3f}")


def refitted() -> Iterator[tuple[str, Race]]:
    small, (X, y) = tables()
    network, tree = MLPClassifier((8,), solver="lbfgs", tol=0.01), DecisionTreeClassifier()
    for name, model in (("tree", tree), ("svm", LinearSVC()), ("`SVC()`", SVC())):
        model.set_params(random_state=0)
        learner = model if "`" in name else name
        yield f"{name}, 5 of 569 × 30", Race(learner, model, *small, size=5)
        yield f"{name}, 3 of 2,000 × 20", Race(learner, model, X[:, :20], y, size=3)
    network.set_params(random_state=0)
    yield "a small `MLPClassifier`, 3 of 569 × 30", Race(network, network, *small, size=3)


def print_others() -> None:
    def line(work: str, peer: str, target: int, ours: float, theirs: float, same: str) -> None:
        times = duration(theirs), duration(ours)
        row(work, peer, *times, f"{target}×", against(theirs / ours, target), same)

    header("Work", "Peer", "Its time", "Ours", "Target", "Ratio", "Agreement")
    for work, race in refitted():
        ours, theirs, gain = race.run(peer_jobs=(1, -1))
        line(f"Forward, {work}", "the faster, best `n_jobs`", 2, ours, theirs, f"score {gain:+.3f}")
    for case in embedded.target_cases():
        work = "{}, {:,} × {:,}".format(case.name, *case.shape)
        line(work, case.peer_name, 10, *embedded.measure(case))
    for case in scorers.target_cases():
        work = "{}, {:,} × {:,}".format(case.method, *case.shape)
        line(work, case.peer, case.goal, *scorers.measure(case))


def run() -> None:
    X, y = tables()[0]
    for learner in ("knn", "logistic", "tree", "svm"):  # compiles the loops
        Race(learner, None, X, y, size=1).ours()
    print_searches()
    print()
    print_others()
