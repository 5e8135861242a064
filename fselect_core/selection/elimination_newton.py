"""Linear SVMs and logistic regression on fewer and fewer columns, each fit starting from the last.

With more columns than rows the weights are a mix of the rows, and a fit needs only their Gram
matrix, from which each leaving column is subtracted. Either way a refit is a Newton step or two.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import row_weights
from fselect_core.learners.logistic import Logistic

_MOST_STEPS = 200
_MOST_GUESSES = 6
_SETTLED = 1e-6  # Newton's method converges quadratically, so the error left is far smaller
_MOST_UNKNOWNS = 2_000
_FREE_SETTINGS = {"C", "class_weight", "tol", "max_iter", "random_state", "dual"}


@dataclass
class _Boundary:
    """One class against the rest. `mix` weighs the rows of a wide table, else the columns."""

    signs: Floats
    costs: Floats
    mix: Floats
    offset: float = 0.0
    scores: Floats | None = None


def has_newton_path(model: Any, n_classes: int, shape: tuple[int, ...]) -> bool:
    if min(shape) > _MOST_UNKNOWNS or n_classes < 2:
        return False
    if type(model) is not LinearSVC and (
        n_classes > 2 or type(model) not in (Logistic, LogisticRegression)
    ):
        return False
    usual, given = type(model)().get_params(), model.get_params()
    plain = all(given[name] == usual[name] for name in usual.keys() - _FREE_SETTINGS)
    return plain and model.class_weight in (None, "balanced") and 0 < model.C < np.inf


class NewtonPath:
    """Call it with the columns still in, which only ever shrink, for their squared weights."""

    def __init__(self, model: Any, X: Floats, y: Ints) -> None:
        self.hinge = isinstance(model, LinearSVC)
        # liblinear penalises the intercept like a weight; logistic regression leaves it free.
        self.columns = np.ascontiguousarray(X.T if self.hinge else (X - X.mean(axis=0)).T)
        self.inside = np.ones(X.shape[1], dtype=bool)
        self.wide = X.shape[1] > len(X)
        self._compact()
        costs, two = model.C * row_weights(y, model.class_weight), y.max() == 1
        # Among many classes, liblinear weighs only the one that stands against the rest.
        self.boundaries = [
            _Boundary(
                np.where(y == label, 1.0, -1.0),
                np.where(two | (y == label), costs, model.C),
                np.zeros(min(X.shape)),
            )
            for label in range(int(two), y.max() + 1)
        ]

    def _compact(self) -> None:
        """Forget the columns that left. A new Gram matrix also sheds the rounding of the old."""
        self.held = np.flatnonzero(self.inside)
        self.block = self.columns[self.held]
        if self.wide:
            self.gram = self.block.T @ self.block
            self.fresh_size = self.gram.trace()

    def __call__(self, kept: Ints) -> Floats:
        leaving = self.inside.copy()
        leaving[kept] = False
        if leaving.any():
            self._drop(leaving)
        for boundary in self.boundaries:
            if not (self.hinge and self._guess(boundary)):
                self._refit(boundary)
        mixes = np.array([boundary.mix for boundary in self.boundaries])
        squares = np.empty(len(self.inside))
        squares[self.held] = np.square(mixes @ self.block.T if self.wide else mixes).sum(axis=0)
        return squares[kept]

    def _drop(self, leaving: Any) -> None:
        self.inside &= ~leaving
        left = np.count_nonzero(self.inside)
        if self.wide and left > self.block.shape[1]:
            gone = self.columns[leaving]
            self.gram -= gone.T @ gone
            if left < 0.8 * len(self.held) or self.gram.trace() < self.fresh_size / 2:
                self._compact()
            return
        for boundary in self.boundaries:
            weights = self.block @ boundary.mix if self.wide else boundary.mix
            boundary.mix = weights[self.inside[self.held]]
        self.wide = False
        self._compact()

    def _scores(self, mix: Floats, offset: float) -> Floats:
        return np.asarray(mix @ (self.gram if self.wide else self.block) + offset)

    def _cost(self, boundary: _Boundary, mix: Floats, offset: float, scores: Floats) -> float:
        margins = boundary.signs * scores
        norm = mix @ (scores - offset if self.wide else mix) + self.hinge * offset**2
        losses = np.maximum(1 - margins, 0) ** 2 if self.hinge else np.logaddexp(0, -margins)
        return float(norm / 2 + boundary.costs @ losses)

    def _guess(self, boundary: _Boundary) -> bool:
        """Full steps from the last fit's support vectors, which seldom change. It may cycle."""
        signs = boundary.signs
        scores = np.zeros(len(signs)) if boundary.scores is None else boundary.scores
        for _ in range(_MOST_GUESSES):
            mix, offset = self._newton(boundary, scores)
            scores, before = self._scores(mix, offset), scores
            if not ((signs * scores < 1) ^ (signs * before < 1)).any():
                boundary.mix, boundary.offset, boundary.scores = mix, offset, scores
                return True
        return False

    def _refit(self, boundary: _Boundary) -> None:
        signs, scores = boundary.signs, self._scores(boundary.mix, boundary.offset)
        for _ in range(_MOST_STEPS):
            mix, offset = self._newton(boundary, scores)
            reached = self._scores(mix, offset)
            # The squared hinge is quadratic for as long as the same rows violate the margin.
            if np.abs(reached - scores).max() < _SETTLED or (
                self.hinge and np.array_equal(signs * scores < 1, signs * reached < 1)
            ):
                boundary.mix, boundary.offset, boundary.scores = mix, offset, reached
                return
            before = self._cost(boundary, boundary.mix, boundary.offset, scores)
            for _ in range(40):
                if self._cost(boundary, mix, offset, reached) <= before * (1 + 1e-13):
                    break
                mix, offset = (mix + boundary.mix) / 2, (offset + boundary.offset) / 2
                reached = (reached + scores) / 2
            else:
                return
            boundary.mix, boundary.offset, scores = mix, offset, reached

    def _newton(self, boundary: _Boundary, scores: Floats) -> tuple[Floats, float]:
        """The ridge regression whose loss matches the true one's slope and curvature here."""
        signs, costs = boundary.signs, boundary.costs
        if self.hinge:
            rows = np.flatnonzero(signs * scores < 1)
            curvature, goals = 2 * costs[rows], signs[rows]
        else:
            rows, doubt = np.arange(len(signs)), expit(-signs * scores)
            spread = np.maximum(doubt * (1 - doubt), 1e-12)
            curvature, goals = costs * spread, scores + signs * doubt / spread
        if not len(rows):
            return np.zeros_like(boundary.mix), 0.0
        if self.wide:
            system = self.gram.take(rows, 0).take(rows, 1)
            system.flat[:: len(rows) + 1] += 1 / curvature
            to_goals, to_ones = _solve(system, np.array([goals, np.ones(len(rows))]).T).T
            offset = to_goals.sum() / (to_ones.sum() + self.hinge)
            mix = np.zeros(len(signs))
            mix[rows] = to_goals - offset * to_ones
            return mix, float(offset)
        root = np.sqrt(curvature)
        design = np.empty((len(self.block) + 1, len(rows)))
        np.multiply(self.block.take(rows, 1) if self.hinge else self.block, root, out=design[:-1])
        design[-1] = root
        system = design @ design.T
        system.flat[:: len(system) + 1] += np.append(np.ones(len(self.block)), self.hinge)
        solution = _solve(system, design @ (root * goals))
        return solution[:-1], float(solution[-1])


def _solve(system: Floats, sides: Floats) -> Floats:
    _, solution, failed = dposv(system.T, sides)
    return np.asarray(np.linalg.lstsq(system, sides)[0] if failed else solution)
