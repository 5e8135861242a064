"""Forward selection of 10 columns with 5 folds, beside scikit-learn and mlxtend.

Everyone gets the same folds and the same standardised table, which spares the peers a scaler.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

import fselect_core as fs
from benchmarks.timing import duration, header, ratio, row, timed

CV = StratifiedKFold(5, shuffle=True, random_state=0)
STOCK = {
    "naive_bayes": GaussianNB(),
    "lda": LinearDiscriminantAnalysis(),
    "linear": LinearRegression(),
    "knn": KNeighborsClassifier(),
    "logistic": LogisticRegression(),
    "tree": DecisionTreeClassifier(random_state=0),
}


def tables() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    both = {
        "569 × 30": load_breast_cancer(return_X_y=True),
        "2,000 × 100": make_classification(2000, 100, n_informative=10, random_state=0),
    }
    return {name: (scale(X), y) for name, (X, y) in both.items()}


@dataclass(frozen=True)
class Race:
    """One search, as each package runs it. `model` is the peers' estimator."""

    learner: Any
    model: Any
    X: Any
    y: np.ndarray
    search: str = "forward"
    size: int = 10
    metric: str = "accuracy"

    @property
    def scoring(self) -> str:
        return "r2" if isinstance(self.model, LinearRegression) else self.metric

    @property
    def settings(self) -> dict[str, Any]:
        return {"cv": list(CV.split(self.X, self.y)), "scoring": self.scoring}

    def ours(self, X: Any = None, **more: Any) -> tuple[float, Any]:
        selector = fs.SearchSelector(self.learner, self.search, self.size, **self.settings, **more)
        X = self.X if X is None else X
        return timed(lambda: selector.fit(X, self.y).get_support(indices=True), patience=1)

    def scikit_learn(self, **more: Any) -> tuple[float, Any]:
        selector = SequentialFeatureSelector(
            self.model,
            n_features_to_select=self.size,
            direction=self.search,
            **self.settings,
            **more,
        )
        return self._timed(lambda: selector.fit(self.X, self.y).get_support(indices=True))

    def mlxtend(self, **more: Any) -> tuple[float, Any]:
        how = {"forward": self.search.endswith("forward"), "floating": "floating" in self.search}
        selector = MlxtendSelector(self.model, self.size, **how, **self.settings, **more)
        return self._timed(lambda: list(selector.fit(self.X, self.y).k_feature_idx_))

    def _timed(self, work: Callable[[], Any]) -> tuple[float, Any]:
        with warnings.catch_warnings(action="ignore"):
            return timed(work)

    def worth(self, columns: Any) -> float:
        """The peers' estimator's score on these columns, to show that the work is the same."""
        return float(
            cross_val_score(self.model, self.X[:, columns], self.y, **self.settings).mean()
        )


def warm_up() -> None:
    fs.SearchSelector("knn", n_features=1).fit(*load_breast_cancer(return_X_y=True))


def run() -> None:
    warm_up()
    titles = "scikit-learn", "mlxtend", "Ours", "Ratio", "Ratio on one core", "Score: theirs, ours"
    header("Table", "Learner", *titles)
    for shape, (X, y) in tables().items():
        for name, model in STOCK.items():
            race = Race(name, model, X, y)
            (first, theirs), (second, _) = race.scikit_learn(), race.mlxtend()
            (ours, chosen), (alone, _) = race.ours(), race.ours(n_jobs=1)
            ratios = (ratio(min(first, second) / seconds) for seconds in (ours, alone))
            scores = f"{race.worth(theirs):.3f}, {race.worth(chosen):.3f}"
            row(shape, name, *map(duration, (first, second, ours)), *ratios, scores)
