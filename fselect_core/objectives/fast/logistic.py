"""Logistic regression: every neighbour starts from the base subset's solution and curvature."""

from dataclasses import replace
from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import row_weights
from fselect_core.learners.logistic import Logistic
from fselect_core.learners.newton import Regressions, log_odds, minimise
from fselect_core.objectives.fast.linear import positions_in, solve_each
from fselect_core.predictions import Predictions

_CELLS_AT_ONCE = 250_000  # keeps the working arrays in the processor's cache
_FEWEST_MODELS_AT_ONCE = 8
_MOST_CURVATURE_CELLS = 8_000_000


class LogisticEvaluator:
    def __init__(self, model: Logistic, train: Floats, y: Any, test: Floats) -> None:
        centre = train.mean(axis=0)
        self.train, self.test = (
            np.vstack([np.ones(len(rows)), (rows - centre).T]) for rows in (train, test)
        )
        self.whole = Regressions.of(self.train, y, row_weights(y, model.class_weight), model.C)
        self.n_planes = int(y.max())
        self.base: Ints = np.empty(0, dtype=np.intp)
        self.solution: Floats = np.empty((0, self.n_planes))
        self.neighbours: list[tuple[Ints, Floats]] = []

    def _models(self, shared: Ints, own: Ints) -> Regressions:
        free = np.ones((len(own), len(shared) + own.shape[1]), dtype=bool)
        return replace(self.whole, shared=self.train[shared], own=self.train[own], free=free)

    def _move_to(self, base: Ints) -> None:
        """Solve the base, unless it was one of the last base's neighbours."""
        start = np.zeros((len(self.train), self.n_planes))
        start[self.base] = self.solution
        changed, known = np.setxor1d(base, self.base), False
        for blocks, solved in self.neighbours:
            if blocks.shape[1] == len(changed):
                for model in np.flatnonzero((np.sort(blocks) == changed).all(axis=1)):
                    start[np.append(self.base, blocks[model])[: solved.shape[1]]] = solved[model]
                    known = True
        alone = self._models(base, np.empty((1, 0), dtype=np.intp))
        solved = start[None, base] if known else alone.solved_from(start[None, base])
        self.base, self.solution, self.neighbours = base, solved[0], []
        self.probabilities = alone.probabilities(solved)
        self.inverse = np.linalg.inv(alone.curvature(self.probabilities)[0])

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        base, blocks = np.append(0, base + 1), blocks + 1  # column 0 is the intercept's
        if not np.array_equal(base, self.base):
            self._move_to(base)
        if blocks.size:
            n_parameters = (len(base) + blocks.shape[1]) * self.n_planes
            at_once = max(_CELLS_AT_ONCE // self.whole.indicators.size, _FEWEST_MODELS_AT_ONCE)
            at_once = min(at_once, 1 + _MOST_CURVATURE_CELLS // n_parameters**2)
            batches = np.array_split(blocks, -(-len(blocks) // at_once))
            solved = np.concatenate([(self._add if adding else self._drop)(b) for b in batches])
            self.neighbours.append((blocks, solved))
        else:
            solved = self.solution[None]
        own = self.test[blocks if adding else blocks[:, :0]]
        return Predictions(log_odds(solved, self.test[base], own), "log_odds")

    def _add(self, blocks: Ints) -> Floats:
        models = self._models(self.base, blocks)
        start = np.zeros((*models.free.shape, self.n_planes))
        start[:, : len(self.base)] = self.solution
        # The base's inverse Hessian, bordered by each block's rows.
        hessian, split = models.curvature(self.probabilities), len(self.inverse)
        explained = hessian[:, split:, :split] @ self.inverse
        unexplained = hessian[:, split:, split:] - explained @ hessian[:, :split, split:]
        identity = np.broadcast_to(np.eye(unexplained.shape[1]), unexplained.shape)
        border = np.concatenate([-explained, identity], axis=2)
        inverse = border.transpose(0, 2, 1) @ solve_each(unexplained, border)
        inverse[:, :split, :split] += self.inverse
        return minimise(models, start, inverse)

    def _drop(self, blocks: Ints) -> Floats:
        models, n_planes = self._models(self.base, blocks[:, :0]), self.n_planes
        places, each = positions_in(self.base, blocks), np.arange(len(blocks))[:, None]
        models.free[each, places] = False
        fixed = (places[:, :, None] * n_planes + np.arange(n_planes)).reshape(len(blocks), -1)
        # The best way to zero those parameters, were the loss quadratic.
        rows = self.inverse[fixed]
        shifts = solve_each(self.inverse[fixed[:, :, None], fixed[:, None, :]], rows)
        inverse = self.inverse - rows.transpose(0, 2, 1) @ shifts
        inverse[each, fixed] = inverse[each, :, fixed] = 0
        flat = self.solution.ravel()
        start = flat - np.einsum("mf,mfi->mi", flat[fixed], shifts)
        start[each, fixed] = 0
        return minimise(models, start.reshape(len(blocks), -1, n_planes), inverse)
