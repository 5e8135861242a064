"""Predicting one fold's held-out rows for many subsets: prepared once, or refitted whole."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from fselect_core.arrays import Ints
from fselect_core.learners import parts_of
from fselect_core.learners.fitting import fit_and_predict, guess_without_columns, refit
from fselect_core.learners.neighbours import Neighbours
from fselect_core.metrics import Metric
from fselect_core.objectives.base import STAY, Objective, Subset, moved
from fselect_core.objectives.fast import Evaluator, has_evaluator, make_evaluator
from fselect_core.predictions import Predictions, join_models
from fselect_core.preparation import Preparer
from fselect_core.problem import Problem
from fselect_core.splits import Fold

FoldPredictor = Callable[[Subset, Ints], Predictions]


def prepares_columns_apart(learner: Any) -> bool:
    preparer, _ = parts_of(learner)
    return preparer is not None and not (
        preparer.preparation and preparer.preparation.couples_columns
    )


def is_fast(learner: Any) -> bool:
    return prepares_columns_apart(learner) and has_evaluator(parts_of(learner)[1])


def seconds_per_cell(learner: Any) -> float:
    """The rough cost of one model for each training row. It paces work, and changes no result."""
    if not is_fast(learner):
        return 3e-6
    model = parts_of(learner)[1]
    return 1e-7 if isinstance(model, Neighbours) or hasattr(model, "C") else 3e-9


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
        self, owner: Objective, problem: Problem, fold: Fold, learner: Any, metric: Metric
    ) -> None:
        self.owner, self.metric = owner, metric
        preparer, model = learner
        preparer, self.model = Preparer(preparer.preparation, preparer.standardise), clone(model)
        if getattr(model, "scale_free", False):
            preparer.standardise = False  # it would only repeat the model's own first step
        self.target, self.n_test = problem.target.take(fold.train), len(fold.test)
        train = preparer.learn(problem.table.take(fold.train), self.target)
        test = preparer.apply(problem.table.take(fold.test))

        units = owner.unit_of_column[preparer.owners_]
        self.by_unit = np.argsort(units, kind="stable")
        self.widths = np.bincount(units, minlength=len(owner.units) + 1)  # the last is STAY's
        self.starts = np.cumsum(self.widths) - self.widths
        self.unit_of = units

        y, self.classes = self.target.values, np.empty(0, dtype=np.intp)
        if self.target.n_classes:
            self.classes, y = np.unique(y, return_inverse=True)
        self.evaluator: Evaluator = self._refit
        if has_evaluator(model) and len(self.classes) != 1:
            self.fast = make_evaluator(self.model, train, y, test)
            self.evaluator = self._evaluate
        else:
            self.train, self.test = np.asfortranarray(train), test

    def __call__(self, base: Subset, moves: Ints) -> Predictions:
        self.owner.on_pause()
        inside = np.zeros(len(self.widths), dtype=bool)
        inside[list(base)] = True
        columns = np.flatnonzero(inside[self.unit_of])
        # Moves are batched by direction and by how many prepared columns they toggle.
        kinds = np.where(inside[moves], -1, 1) * self.widths[moves]
        if (kinds == kinds[0]).all():
            return self._predict(columns, moves, kinds[0])
        parts = [self._predict(columns, moves[kinds == kind], kind) for kind in np.unique(kinds)]
        return join_models(parts).of_models(np.argsort(np.argsort(kinds, kind="stable")))

    def _predict(self, columns: Ints, moves: Ints, kind: int) -> Predictions:
        if len(columns) + kind == 0:
            return guess_without_columns(self.target, self.metric, self.n_test)
        blocks = self.by_unit[self.starts[moves, None] + np.arange(abs(kind))]
        return self.evaluator(columns, blocks, moves[0] == STAY or bool(kind > 0))

    def _evaluate(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        return self.fast(base, blocks, adding).among(self.classes, self.target.n_classes)

    def _refit(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        parts = []
        for block in blocks:
            self.owner.on_pause()
            columns = np.setxor1d(base, block, assume_unique=True)
            seen, unseen = self.train[:, columns], self.test[:, columns]
            model = clone(self.model) if getattr(self.model, "warm_start", False) else self.model
            parts.append(refit(model, seen, self.target, unseen, self.metric))
        return join_models(parts)
