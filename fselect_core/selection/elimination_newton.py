"""Linear SVMs and logistic regression on fewer and fewer columns, each fit starting from the last.

With more columns than rows the weights are a mix of the rows, and a fit needs only their Gram
matrix, from which each leaving column is subtracted. Either way a refit is a Newton step or two.
"""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.base import row_weights
from fselect_core.learners.logistic import Logistic, cost_of
from fselect_core.learners.svm import MOST_UNKNOWNS, LinearSvm, Margins, with_intercept

_MOST_STEPS = 200
_SETTLED = 1e-6  # Newton's method converges quadratically, so the error left is far smaller
_FREE_SETTINGS = {"C", "alpha", "class_weight", "tol", "max_iter", "random_state", "dual"}


def newton_path(model: Any, X: Floats, y: Any, n_classes: int) -> "NewtonPath | None":
    """None where the model has to be refitted."""
    if min(X.shape) > MOST_UNKNOWNS:
        return None
    if isinstance(model, LinearSvm):
        return _SvmPath(model.margins(y), X)
    if type(model) is LinearSVC and n_classes and _is_plain(model):
        return _SvmPath(Margins.between(y, model.C, model.class_weight), X)
    if type(model) in (Logistic, LogisticRegression) and n_classes == 2 and _is_plain(model):
        return _LogisticPath(model, X, y)
    return None


def _is_plain(model: Any) -> bool:
    usual, given = type(model)().get_params(), model.get_params()
    plain = all(given[name] == usual[name] for name in usual.keys() - _FREE_SETTINGS)
    return plain and model.class_weight in (None, "balanced") and cost_of(model) < np.inf


class NewtonPath:
    """Call it with the columns still in, which only ever shrink, for their squared weights.

    For each plane, `mixes` weighs the rows of a wide table, else the columns. Only the first
    `n_own` columns can leave.
    """

    def __init__(self, columns: Floats, n_own: int, n_planes: int) -> None:
        self.columns, self.n_own = columns, n_own
        self.inside = np.ones(len(columns), dtype=bool)
        self.wide = len(columns) > columns.shape[1]
        self.mixes: Floats = np.zeros((n_planes, min(columns.shape)))
        self._compact()

    def _refit(self) -> None:
        raise NotImplementedError

    def _compact(self) -> None:
        """Forget the columns that left. A new Gram matrix also sheds the rounding of the old."""
        self.held = np.flatnonzero(self.inside)
        self.block = self.columns[self.held]
        if self.wide:
            self.gram = self.block.T @ self.block
            self.fresh_size = self.gram.trace()

    @property
    def _design(self) -> Floats:
        return self.gram if self.wide else self.block

    @property
    def _weights(self) -> Floats:
        return self.mixes @ self.block.T if self.wide else self.mixes

    def __call__(self, kept: Ints) -> Floats:
        leaving = self.inside.copy()
        leaving[kept] = leaving[self.n_own :] = False
        if leaving.any():
            self._drop(leaving)
        self._refit()
        squares = np.empty(len(self.inside))
        squares[self.held] = np.square(self._weights).sum(axis=0)
        return squares[kept]

    def _drop(self, leaving: Bools) -> None:
        self.inside &= ~leaving
        left = np.count_nonzero(self.inside)
        if self.wide and left > self.block.shape[1]:
            gone = self.columns[leaving]
            self.gram -= gone.T @ gone
            if left < 0.8 * len(self.held) or self.gram.trace() < self.fresh_size / 2:
                self._compact()
            return
        self.mixes, self.wide = self._weights[:, self.inside[self.held]], False
        self._compact()


class _SvmPath(NewtonPath):
    def __init__(self, margins: Margins, X: Floats) -> None:
        super().__init__(with_intercept(X), X.shape[1], len(margins.costs))
        self.margins = margins

    def _refit(self) -> None:
        self.mixes = self.margins.solve(self._design, self.wide, self.mixes)


class _LogisticPath(NewtonPath):
    """Two classes. The intercept is free of the penalty."""

    def __init__(self, model: Any, X: Floats, y: Ints) -> None:
        super().__init__(np.ascontiguousarray((X - X.mean(axis=0)).T), X.shape[1], 1)
        self.signs, self.costs = 2.0 * y - 1, cost_of(model) * row_weights(y, model.class_weight)
        self.offset = 0.0

    def _cost(self, mix: Floats, offset: float, scores: Floats) -> float:
        norm = mix @ (scores - offset if self.wide else mix)
        return float(norm / 2 + self.costs @ np.logaddexp(0, -self.signs * scores))

    def _refit(self) -> None:
        scores = self.mixes[0] @ self._design + self.offset
        for _ in range(_MOST_STEPS):
            mix, offset = self._newton(scores)
            reached = mix @ self._design + offset
            if np.abs(reached - scores).max() < _SETTLED:
                self.mixes[0], self.offset = mix, offset
                return
            before = self._cost(self.mixes[0], self.offset, scores)
            for _ in range(40):
                if self._cost(mix, offset, reached) <= before * (1 + 1e-13):
                    break
                mix, offset = (mix + self.mixes[0]) / 2, (offset + self.offset) / 2
                reached = (reached + scores) / 2
            else:
                return
            self.mixes[0], self.offset, scores = mix, offset, reached

    def _newton(self, scores: Floats) -> tuple[Floats, float]:
        """The ridge regression whose loss matches the true one's slope and curvature here."""
        doubt = expit(-self.signs * scores)
        spread = np.maximum(doubt * (1 - doubt), 1e-12)
        curvature, goals = self.costs * spread, scores + self.signs * doubt / spread
        if self.wide:
            system = self.gram + np.diag(1 / curvature)
            to_goals, to_ones = _solve(system, np.array([goals, np.ones(len(goals))]).T).T
            offset = to_goals.sum() / to_ones.sum()
            return to_goals - offset * to_ones, float(offset)
        root = np.sqrt(curvature)
        design = np.empty((len(self.block) + 1, len(root)))
        np.multiply(self.block, root, out=design[:-1])
        design[-1] = root
        system = design @ design.T
        system.flat[: -1 : len(system) + 1] += 1
        solution = _solve(system, design @ (root * goals))
        return solution[:-1], float(solution[-1])


def _solve(system: Floats, sides: Floats) -> Floats:
    _, solution, failed = dposv(system.T, sides)
    return np.asarray(np.linalg.lstsq(system, sides)[0] if failed else solution)
