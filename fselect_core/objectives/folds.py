"""Predicting one fold's held-out rows for many subsets: prepared once, or refitted whole."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from fselect_core.arrays import Floats, Ints
from fselect_core.learners import parts_of
from fselect_core.learners.fitting import fit_and_predict, guess_without_columns
from fselect_core.metrics import Metric
from fselect_core.objectives.base import Objective, Subset, moved
from fselect_core.objectives.fast import has_evaluator, make_evaluator
from fselect_core.objectives.fast.stock import has_twin, make_twin
from fselect_core.objectives.layout import Layout, in_order, leaves_nothing
from fselect_core.objectives.refits import Refits
from fselect_core.predictions import Predictions, join_models, join_rows
from fselect_core.preparation import Preparer
from fselect_core.problem import Problem
from fselect_core.splits import Fold
from fselect_core.table import Table

FoldPredictor = Callable[[Subset, Ints], Predictions]

REFIT_SECONDS = 3e-6
_COLUMN_SCALERS = (StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler)


def prepares_columns_apart(learner: Any) -> bool:
    preparer, _ = parts_of(learner)
    return preparer is not None and not (
        preparer.preparation and preparer.preparation.couples_columns
    )


def shared_parts(learner: Any, problem: Problem) -> tuple[Any, Any] | None:
    """Steps that treat each column alone, so that a fold needs them once, and the model after.

    The steps are a `Preparer`, or a list of scikit-learn's scalers for a table of plain numbers.
    """
    if prepares_columns_apart(learner):
        return parts_of(learner)
    *scalers, model = list(learner) if isinstance(learner, Pipeline) else [learner]
    plain = type(model).__module__.startswith("sklearn.") and not any(
        hasattr(setting, "fit") or callable(setting) for setting in model.get_params().values()
    )  # any other model may expect its columns by name
    numbers = not problem.table.kinds.any() and not problem.table.has_gaps
    if plain and numbers and all(type(step) in _COLUMN_SCALERS for step in scalers):
        return scalers, model
    return None


def seconds_per_row(parts: tuple[Any, Any] | None) -> float:
    """The rough cost of one model for each training row. It paces work, and changes no result."""
    if parts is None or not (has_evaluator(parts[1]) or has_twin(parts[1])):
        return REFIT_SECONDS
    iterates = hasattr(parts[1], "n_neighbors") or hasattr(parts[1], "C")
    return getattr(parts[1], "seconds_per_row", 3e-8 if iterates else 1e-9)


class WholeRefit:
    """For learners whose preparation cannot be shared between subsets."""

    def __init__(
        self, owner: Objective, problem: Problem, fold: Fold, learner: Any, metric: Metric
    ) -> None:
        self.owner, self.learner, self.metric = owner, learner, metric
        self.sides = [problem.take(rows) for rows in fold]

    def __call__(self, base: Subset, moves: Ints) -> Predictions:
        return join_models([self._predict(moved(base, move)) for move in moves])

    def _predict(self, subset: Subset) -> Predictions:
        self.owner.on_pause()
        train, test = (side.select(self.owner.columns_of(subset)) for side in self.sides)
        return fit_and_predict(self.learner, train, test, self.metric)


class PreparedFold:
    """Prepares all columns once, on the training rows; a subset is then a slice."""

    def __init__(
        self, owner: Objective, problem: Problem, fold: Fold, parts: Any, metric: Metric
    ) -> None:
        self.owner, self.metric = owner, metric
        self.model = copy(parts[1]) if has_evaluator(parts[1]) else clone(parts[1])
        self.target, self.n_test = problem.target.take(fold.train), len(fold.test)
        train, test, owners = self._prepared(parts[0], *(problem.table.take(x) for x in fold))

        self.layout = Layout(owner.unit_of_column[owners], len(owner.units))
        y, self.classes = self.target.values, np.empty(0, dtype=np.intp)
        if self.target.n_classes:
            self.classes = np.flatnonzero(seen := self.target.counts() > 0)
            y = (np.cumsum(seen) - 1)[y]
        self.fast = self.twin = None
        if has_evaluator(self.model) and len(self.classes) != 1:
            self.fast = make_evaluator(self.model, train, y, test)
            return
        if has_twin(self.model) and len(self.classes) != 1:
            self.twin = make_twin(self.model, train, y, test)
        self.refits = Refits(self.model, train, self.target, test, metric, lambda: owner.on_pause())

    def _prepared(self, steps: Any, train: Table, test: Table) -> tuple[Floats, Floats, Ints]:
        if isinstance(steps, Preparer):
            # Standardising would only repeat a scale-free model's own first step.
            standardise = steps.standardise and not getattr(self.model, "scale_free", False)
            preparer = Preparer(steps.preparation, standardise)
            return preparer.learn(train, self.target), preparer.apply(test), preparer.owners_
        seen, unseen = train.values, test.values
        for scaler in steps:
            scaler = clone(scaler).set_output(transform="default")
            seen, unseen = scaler.fit_transform(seen), scaler.transform(unseen)
        return seen, unseen, np.arange(seen.shape[1])

    def __call__(self, base: Subset, moves: Ints) -> Predictions:
        self.owner.on_pause()
        return self.layout.predict(base, moves, self.predict)

    def predict(self, columns: Ints, blocks: Ints, adding: bool) -> Predictions:
        if leaves_nothing(columns, blocks, adding):
            return guess_without_columns(self.target, self.metric, self.n_test)
        classes = self.classes, self.target.n_classes
        if self.fast:
            return self.fast(columns, blocks, adding).among(*classes)
        if not self.twin:
            return self.refits(columns, blocks)
        predicted, doubtful = self.twin(columns, blocks, adding)
        if not doubtful.any():
            return predicted.among(*classes)
        sure = predicted.of_models(np.flatnonzero(~doubtful)).among(*classes)
        return in_order([sure, self.refits(columns, blocks[doubtful])], doubtful)


def joined(folds: Sequence[FoldPredictor]) -> FoldPredictor | None:
    """One predictor for the folds' held-out rows end to end, if they were prepared alike.

    On a small table a call costs more than its arithmetic, so one call for all folds is quicker.
    """
    alike = [fold for fold in folds if isinstance(fold, PreparedFold) and fold.fast]
    if len(alike) < len(folds) or not all(
        len(fold.classes) == fold.target.n_classes
        and np.array_equal(fold.layout.unit_of, alike[0].layout.unit_of)
        for fold in alike
    ):
        return None
    join = getattr(alike[0].fast, "joined", None)
    fast = join and join([fold.fast for fold in alike])

    def predict(*models: Any) -> Predictions:
        alike[0].owner.on_pause()
        if fast and not leaves_nothing(*models):
            return fast(*models)  # type: ignore[no-any-return]
        return join_rows([fold.predict(*models) for fold in alike])

    return partial(alike[0].layout.predict, work=predict)
