"""How much a learner leans on each of a shrinking set of columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners import parts_of
from fselect_core.learners.base import Model, weights_by_class
from fselect_core.learners.extra_trees import RandomCuts
from fselect_core.learners.linear import LinearModel
from fselect_core.objectives.folds import prepares_columns_apart
from fselect_core.problem import Problem
from fselect_core.selection.elimination_newton import newton_path
from fselect_core.targets import Target

Weigher = Callable[[Ints], Floats]
"""From the columns still in, in rising order, to the importance of each."""

WEIGHTED_LEARNERS = ("svm", "logistic", "linear", "lda", "perceptron", "tree", "id3", "forest")


def weigher_for(learner: Any, problem: Problem) -> Weigher:
    """A column's importance is the sum over its prepared columns, so those leave together."""
    preparer, model = parts_of(learner)
    table = problem.table
    if preparer is None and not isinstance(learner, Pipeline):
        return _on_matrix(model, table.values, problem.target)
    if preparer is None or not prepares_columns_apart(learner):
        return lambda kept: column_importances(learner, problem.select(kept))
    preparer = clone(preparer)
    X = preparer.learn(table, problem.target)
    weigh, reach = _on_matrix(model, X, problem.target), _reach(model, X)
    owners, width = preparer.owners_, table.shape[1]

    def by_owner(kept: Ints) -> Floats:
        inside = np.zeros(width, dtype=bool)
        inside[kept] = True
        prepared = np.flatnonzero(inside[owners])
        importances = weigh(prepared) * reach[prepared]
        return np.asarray(np.bincount(owners[prepared], importances, width)[kept], float)

    return by_owner


def column_importances(learner: Any, problem: Problem) -> Floats:
    """From one fit of an estimator that takes raw columns."""
    preparer, model = parts_of(learner)
    width = problem.table.shape[1]
    if preparer is not None:
        preparer = clone(preparer)
        X = preparer.learn(problem.table, problem.target)
        importances = _importances(_fit(model, X, problem.target)) * _reach(model, X)
        return np.asarray(np.bincount(preparer.owners_, importances, width), float)
    fitted = _fit(model, problem.raw, problem.target)
    if isinstance(fitted, Pipeline):
        _require_same_columns(fitted, problem)
        fitted = fitted[-1]
    return _importances(fitted)


def _reach(model: Any, X: Floats) -> Floats:
    """What puts a yes/no column's squared weight on the footing of a standardised one's.

    Otherwise many rare levels, each with a large weight that few rows feel, would add up to most.
    """
    if hasattr(type(model), "feature_importances_") or isinstance(model, RandomCuts):
        return np.ones(X.shape[1])
    return np.where(((X == 0) | (X == 1)).all(axis=0), X.var(axis=0), 1.0)


def _require_same_columns(pipeline: Pipeline, problem: Problem) -> None:
    names = [str(name) for name in problem.table.names]
    for _, step in pipeline.steps[:-1]:
        if step in (None, "passthrough"):
            continue
        given = None if hasattr(step, "feature_names_in_") else names
        if not hasattr(step, "get_feature_names_out") or (
            list(step.get_feature_names_out(given)) != names
        ):
            raise InputError(
                f"The step {type(step).__name__} changes the columns, so the model's weights are "
                "not theirs. Pass the model alone, with a `preparation`."
            )


def _on_matrix(model: Any, X: Floats, target: Target) -> Weigher:
    y, classes = target.values, np.empty(0)
    if target.n_classes:
        classes, y = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            return lambda kept: np.zeros(len(kept))
    if path := newton_path(model, X, y, len(classes)):
        return path
    if isinstance(model, LinearModel):
        return _LinearRefits(model, X, y)
    X = np.asfortranarray(X)
    return lambda kept: _importances(_fit(model, X[:, kept], target))


class _LinearRefits:
    """Least squares and LDA: each subset's system is a slice of the whole table's."""

    def __init__(self, model: LinearModel, X: Floats, y: Any) -> None:
        self.system = model.system(X, y)
        self.held: Ints | None = None

    def __call__(self, kept: Ints) -> Floats:
        whole = self.system
        moments, ridge = whole.moments[kept], whole.ridge[kept]
        if len(kept) > len(whole.design):
            part = replace(whole, design=whole.design[:, kept], moments=moments, ridge=ridge)
            weights = part.solve()
        else:
            if self.held is None:
                self.held, design = kept, whole.design[:, kept]
                self.gram = design.T @ design + np.diag(ridge)
            places = np.searchsorted(self.held, kept)
            weights = np.linalg.solve(self.gram.take(places, 0).take(places, 1), moments)
        weights = (weights / whole.scale[kept, None]).T
        return np.asarray(np.square(weights_by_class(weights)).sum(axis=0))


def _fit(model: Any, X: Any, target: Target) -> Any:
    model = clone(model)
    if isinstance(model, Model):
        y = target.values
        model.learn(X, np.unique(y, return_inverse=True)[1] if target.n_classes else y)
        return model
    return model.fit(X, target.decoded() if target.classes.dtype.kind != "f" else target.values)


def _importances(model: Any) -> Floats:
    if isinstance(model, TransformedTargetRegressor):
        model = model.regressor_
    if (weights := getattr(model, "coef_", None)) is not None:
        return np.asarray(np.square(np.atleast_2d(weights)).sum(axis=0))
    if (importances := getattr(model, "feature_importances_", None)) is not None:
        return np.asarray(importances, dtype=float)
    raise InputError(
        f"{type(model).__name__} has no weights or importances to rank columns by. "
        f"Choose from: {', '.join(WEIGHTED_LEARNERS)}; or use a SearchSelector."
    )
