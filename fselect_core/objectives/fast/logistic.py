"""Logistic regression: every neighbour starts from the base subset's solution and curvature."""

from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import row_weights
from fselect_core.learners.logistic import Logistic, cost_of
from fselect_core.predictions import Predictions
from fselect_core.progress import checkpoint

_TERMS_BETWEEN_PAUSES = 30_000_000


class LogisticEvaluator:
    """Column 0 is the intercept's, so the others are counted from 1."""

    def __init__(self, model: Logistic, train: Floats, y: Any, test: Floats) -> None:
        from fselect_core.learners import newton

        centre, self.newton = train.mean(axis=0), newton
        weights = row_weights(y, model.class_weight)
        self.rows = newton.Rows.of(train - centre, y, weights, cost_of(model))
        self.test = np.ones((len(centre) + 1, len(test)))
        self.test[1:] = (test - centre).T
        self.base, self.neighbour = (newton.Fit.with_room(self.rows, 1) for _ in range(2))
        self.n_planes, self.n_base = len(self.rows.penalty), 0

    def _move_to(self, columns: Ints, room: int) -> None:
        """Solve a new base, starting from the weights that its columns had in the last."""
        newton, n_base, old = self.newton, len(columns) + 1, self.base
        if room > len(old.columns):
            self.base, self.neighbour = (newton.Fit.with_room(self.rows, room) for _ in range(2))
        elif n_base == self.n_base and (old.columns[1:n_base] == columns + 1).all():
            return
        start = np.zeros((len(self.test), self.n_planes))
        start[old.columns[: self.n_base]] = old.point.reshape(-1, self.n_planes)[: self.n_base]
        self.base.columns[1:n_base], self.n_base = columns + 1, n_base
        self.base.point[: n_base * self.n_planes] = start[self.base.columns[:n_base]].ravel()
        newton.solve(self.rows, self.base, n_base)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        self._move_to(base, 1 + len(base) + adding * blocks.shape[1])
        odds = np.empty((len(blocks), self.n_planes, self.test.shape[1]))
        size = len(self.base.point)
        at_once = 1 + _TERMS_BETWEEN_PAUSES // (size * (len(self.rows.weights) + size))
        for first in range(0, len(blocks), at_once):
            checkpoint()
            own, out = blocks[first : first + at_once] + 1, odds[first : first + at_once]
            self.newton.solve_neighbours(
                self.rows, self.base, self.n_base, own, adding, self.neighbour, self.test, out
            )
        return Predictions(odds, "log_odds")
