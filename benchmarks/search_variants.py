"""Other directions, metrics, kinds of column and estimators, beside the faster peer."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from benchmarks.searches import STOCK, Race, tables, warm_up
from benchmarks.timing import header, ratio, row, timed

FAST = ["naive_bayes", "lda", "linear", "knn", "logistic"]


def lead(race: Race, X: object = None) -> float:
    theirs = min(race.scikit_learn()[0], race.mlxtend()[0])
    return theirs / race.ours(X)[0]


def behind(race: Race, *steps: object) -> Race:
    return replace(race, model=make_pipeline(*steps, race.model), metric=race.scoring)


def with_gaps(race: Race) -> float:
    X = np.where(np.random.default_rng(0).random(race.X.shape) < 0.1, np.nan, race.X)
    race = behind(replace(race, X=X, size=5), SimpleImputer(add_indicator=True), StandardScaler())
    return race.mlxtend()[0] / race.ours()[0]  # scikit-learn's selector refuses gaps


def with_categories(race: Race) -> float:
    codes = np.digitize(race.X, [-0.6, 0, 0.6])
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    frame = pd.DataFrame(codes).astype("category")
    return lead(behind(replace(race, X=codes, size=5), encoder), frame)


def floating(race: Race) -> float:
    race = replace(race, search="floating_forward", size=8)
    return race.mlxtend()[0] / race.ours()[0]


def exhaustive(race: Race) -> float:
    race = replace(race, X=race.X[:, :14], search="exhaustive", size=3)
    peer = ExhaustiveFeatureSelector(race.model, 1, 3, print_progress=False, **race.settings)
    return timed(lambda: peer.fit(race.X, race.y))[0] / race.ours()[0]


def by(metric: str) -> Callable[[Race], float | None]:
    return lambda race: None if race.scoring == "r2" else lead(replace(race, metric=metric, size=5))


def run() -> None:
    warm_up()
    (X, y), (large_X, large_y) = tables().values()
    works: dict[str, Callable[[Race], float | None]] = {
        "Backward to 10": lambda race: lead(replace(race, search="backward")),
        "Backward to 95 of 2,000 × 100": lambda race: lead(
            replace(race, X=large_X, y=large_y, search="backward", size=95)
        ),
        "Forward to 5, a tenth of the cells empty": with_gaps,
        "Forward to 5, categories of 4 levels": with_categories,
        "Forward to 5 by AUC": by("roc_auc"),
        "Forward to 5 by F1": by("f1"),
        "Forward to 5 by log loss": by("neg_log_loss"),
        "Floating forward to 8": floating,
        "Exhaustive, up to 3 of 14": exhaustive,
        "Forward to 5, given scikit-learn's estimator": lambda race: lead(
            replace(race, learner=race.model, size=5)
        ),
    }
    header("569 × 30 unless stated", *FAST)
    for title, work in works.items():
        leads = (work(Race(name, STOCK[name], X, y)) for name in FAST)
        row(title, *("" if value is None else ratio(value) for value in leads))

    print()
    header("Refitted, forward to 5", "569 × 30", "2,000 × 20")
    for name, model in {"tree": STOCK["tree"], "svm": LinearSVC(), "`SVC()`": SVC()}.items():
        races = [
            Race(model if "`" in name else name, model, *table, size=5)
            for table in ((X, y), (large_X[:, :20], large_y))[: 1 if "`" in name else 2]
        ]
        leads = [
            min(
                peer(n_jobs=jobs)[0]
                for peer in (race.scikit_learn, race.mlxtend)
                for jobs in (1, -1)
            )
            / race.ours()[0]
            for race in races
        ]
        row(name, *map(ratio, leads), *[""] * (2 - len(leads)))
