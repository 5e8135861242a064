"""The automatic recipe beside the usual selectors, on the same outer folds and one core each."""

import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from boruta import BorutaPy
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_selection import RFECV, SelectKBest, f_classif, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

import fselect_core as fs
from benchmarks.timing import duration, header, row, timed
from fselect_core.preparation import Preparer
from fselect_core.targets import task_of

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
Tables = Iterator[tuple[str, pd.DataFrame, pd.Series]]


def shared(file: str, target: str, **options: Any) -> tuple[pd.DataFrame, pd.Series]:
    data = fs.load(DATA / file, target, **options)
    return data.X, data.y


def tuned_on() -> Tables:
    yield "breast cancer", *load_breast_cancer(return_X_y=True, as_frame=True)
    yield "sonar", *shared("sonar.csv", "class")
    yield "ionosphere", *shared("ionosphere.csv", "class")
    yield "golub", *shared("golub.csv.gz", "cancer")
    yield "spambase", *shared("spambase.csv", "spam")
    yield "madelon", *shared("madelon.csv.gz", "class")


def others() -> Tables:
    yield "titanic (mixed)", *shared("titanic.csv", "Survived")
    yield "ames (mixed, numeric)", *shared("ames.csv", "SalePrice")
    yield "crx (mixed)", *shared("crx.csv", "class")
    yield "heart (mixed)", *shared("as_saved/heart_disease.tab", "diameter narrowing")
    X, y = shared("adult.csv.gz", "income")
    rare = (y == "<=50K") | (np.arange(len(y)) % 8 == 0)
    yield "adult (4,000 rows, 4% class)", X[rare][:4000], y[rare][:4000]
    yield "colon (wide)", *shared("colon.csv", "class")
    yield "vowels (10 classes)", *shared("peterson_barney.csv", "vowel", drop=["speaker"])
    yield "digits (10 classes)", *load_digits(return_X_y=True, as_frame=True)
    yield "auto mpg (numeric)", *shared("auto_mpg.csv", "mpg")
    yield "heating (numeric)", *shared("as_saved/ENB2012_data.xlsx", "Y1", drop=["Y2"])


def linear(classes: bool) -> Any:
    return LogisticRegression(class_weight="balanced", max_iter=1000) if classes else Ridge()


def forest(classes: bool, **settings: Any) -> Any:
    if classes:
        return RandomForestClassifier(class_weight="balanced", random_state=0, **settings)
    return RandomForestRegressor(max_features=1 / 3, random_state=0, **settings)


def scoring(classes: bool) -> str:
    return "balanced_accuracy" if classes else "r2"


def all_columns(X: np.ndarray, y: np.ndarray, classes: bool) -> tuple[np.ndarray, Any]:
    return np.ones(X.shape[1], dtype=bool), forest(classes)


def k_best(X: np.ndarray, y: np.ndarray, classes: bool) -> tuple[np.ndarray, Any]:
    steps = [("k", SelectKBest(f_classif if classes else f_regression)), ("m", linear(classes))]
    sizes = np.unique(np.geomspace(1, X.shape[1], 10).round().astype(int))
    search = GridSearchCV(Pipeline(steps), {"k__k": sizes}, cv=4, scoring=scoring(classes))
    return search.fit(X, y).best_estimator_[0].get_support(), linear(classes)


def rfecv(X: np.ndarray, y: np.ndarray, classes: bool) -> tuple[np.ndarray, Any]:
    step = max(1, X.shape[1] // 50)
    selector = RFECV(linear(classes), step=step, cv=4, scoring=scoring(classes))
    return selector.fit(X, y).support_, linear(classes)


def boruta(X: np.ndarray, y: np.ndarray, classes: bool) -> tuple[np.ndarray, Any]:
    """100 trees of depth 5 and 30 rounds; columns still undecided are kept."""
    selector = BorutaPy(forest(classes, max_depth=5), n_estimators=100, max_iter=30, random_state=0)
    kept = selector.fit(X, y).support_ | selector.support_weak_
    return kept if kept.any() else ~kept, forest(classes)


Peer = Callable[[np.ndarray, np.ndarray, bool], tuple[np.ndarray, Any]]
PEERS: dict[str, Peer] = {
    "all columns, forest": all_columns,
    "`SelectKBest`": k_best,
    "`RFECV`": rfecv,
    "Boruta, forest": boruta,
}


def nested(peer: Peer | None, X: pd.DataFrame, y: pd.Series, seed: int) -> tuple[float, ...]:
    """The mean held-out score, the median number of columns, and the seconds."""
    classes, start = task_of(y) == "classification", time.perf_counter()
    cv = (StratifiedKFold if classes else KFold)(5, shuffle=True, random_state=seed)
    if peer is None:
        result = fs.evaluate(fs.AutoSelector(), X, y, cv=cv)
        return (
            result.score,
            np.median([len(s) for s in result.subsets]),
            time.perf_counter() - start,
        )
    scores, sizes, y = [], [], pd.factorize(y, sort=True)[0] if classes else y.to_numpy(float)
    for train, test in cv.split(X, y):
        preparer = Preparer()
        seen, unseen = preparer.fit_transform(X.iloc[train]), preparer.transform(X.iloc[test])
        kept, model = peer(seen, y[train], classes)
        predicted = model.fit(seen[:, kept], y[train]).predict(unseen[:, kept])
        scores.append((balanced_accuracy_score if classes else r2_score)(y[test], predicted))
        sizes.append(len(set(preparer.owners_[kept])))
    return np.mean(scores), np.median(sizes), time.perf_counter() - start


def compare(tables: Tables, seeds: range) -> dict[str, np.ndarray]:
    methods, results = {**PEERS, "ours": None}, {}
    header("Score / columns", *methods)
    for name, X, y in tables:
        runs = [[nested(peer, X, y, seed) for seed in seeds] for peer in methods.values()]
        results[name] = np.mean(runs, axis=1)
        row(name, *(f"{score:.3f} / {size:.0f}" for score, size, _ in results[name]))
    scores, sizes, seconds = np.transpose(list(results.values()), (2, 1, 0))
    means = zip(scores.mean(axis=1), np.exp(np.log(sizes).mean(axis=1)), strict=True)
    row("mean / geometric mean", *(f"{score:.3f} / {size:.1f}" for score, size in means))
    row("total time", *map(duration, seconds.sum(axis=1)))
    print()
    return results


def run() -> None:
    if not DATA.is_dir():
        print("Skipped: ../shared/data is absent.")
        return
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    fs.analyze(X, y)  # compiles
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        results = compare(tuned_on(), range(3))
        compare(others(), range(1))
        theirs = results["breast cancer"][list(PEERS).index("Boruta, forest"), 2]
        header("Complete answer, 569 × 30", "Time", "Share of Boruta's nested time")
        for label, jobs in (("one core", 1), ("all cores", -1)):
            ours = timed(lambda jobs=jobs: fs.analyze(X, y, n_jobs=jobs), patience=4)[0]
            row(label, duration(ours), f"{ours / theirs:.2f}")
