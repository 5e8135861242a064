"""The methods that can be compared by name, drawn from the other catalogues."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.decomposition import PCA

from fselect_core.arrays import Ints
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.objectives import OBJECTIVES
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback
from fselect_core.scorers import SCORERS
from fselect_core.searches import SEARCHES
from fselect_core.selection import (
    AutoSelector,
    EliminationSelector,
    LassoSelector,
    RankSelector,
    SearchSelector,
    Selector,
    TreeSelector,
)

KEPT_VARIANCE = 0.95


@dataclass(frozen=True)
class Contender(Method):
    """`build` takes the keywords `learner` and `n_features`, and those that all selectors take."""

    build: Callable[..., Selector]


class KeepAll(Selector):
    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        return np.arange(problem.table.shape[1])


class Components(PCA):
    """PCA that gives as many components as there are when asked for more."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        self.n_components: float = min(self.n_components, *X.shape)
        return super().fit_transform(X)


def _automatic(learner: Any, n_features: Any, **shared: Any) -> Selector:
    return AutoSelector(None if n_features == "auto" else n_features, **shared)


def _elimination(learner: Any, **shared: Any) -> Selector:
    """By an SVM's weights whatever the learner, which may have none."""
    return EliminationSelector("svm", **shared)


def _family(catalogue: Catalogue[Any], name: str, label: str, build: Any, key: str) -> list[Any]:
    return [
        Contender(
            f"{name}:{method.name}",
            f"{label}: {method.label}",
            method.explanation,
            method.tasks,
            partial(build, **{key: method.name}),
        )
        for method in catalogue.values()
        if method.name != "learner"
    ]


CONTENDERS: Catalogue[Contender] = Catalogue(
    "method",
    Contender(
        "auto", "Automatic", "The Answer's recipe, with its own learner.", BOTH_TASKS, _automatic
    ),
    Contender("lasso", "Lasso", "A penalty drives weights to zero.", BOTH_TASKS, LassoSelector),
    Contender(
        "elimination",
        "Recursive elimination",
        "Drops the columns with the smallest SVM weights, and refits.",
        BOTH_TASKS,
        _elimination,
    ),
    Contender("tree", "Tree's columns", "Those that one tree tests.", BOTH_TASKS, TreeSelector),
    *_family(SEARCHES, "search", "Search", SearchSelector, "search"),
    *_family(SCORERS, "rank", "Rank", RankSelector, "scorer"),
    *_family(OBJECTIVES, "filter", "Filter", SearchSelector, "objective"),
)
USUAL = ("rank:mutual_information", "search:forward", "lasso")
