"""The hard margin: how wide a straight gap a subset leaves between the classes."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy.optimize import nnls

from fselect_core.arrays import Floats, Ints
from fselect_core.objectives.base import Objective, Scores, Subset, moved
from fselect_core.preparation import Preparer
from fselect_core.problem import Problem

_FREE_INTERCEPT = 1e4  # a constant column this large leaves the intercept all but unpenalised
_NARROWEST = 1e-7
_RIDGE = 1e-8


class Separation:
    """The widest plane between two classes, on any subset of the columns.

    That is a least-distance programme, which reduces to non-negative least squares.
    """

    def __init__(self, X: Floats, positive: Any) -> None:
        signs = np.where(positive, 1.0, -1.0)
        self.centre = X.mean(axis=0)
        centred = X - self.centre
        self.system = np.vstack([centred.T * signs, _FREE_INTERCEPT * signs, np.ones(len(X))])

    def _solve(self, columns: list[int]) -> tuple[Floats, Floats, float]:
        system, goal = self.system[[*columns, -2, -1]], np.zeros(len(columns) + 2)
        goal[-1] = 1.0
        pulls, residual = nnls(system, goal, maxiter=30 * sum(system.shape))
        return system, pulls, residual

    def margin(self, columns: list[int]) -> float:
        """The distance from the plane to the nearest row; 0 if no plane separates the classes."""
        residual = self._solve(columns)[2]
        return float(residual / np.sqrt(1 - residual**2)) if residual > _NARROWEST else 0.0

    def sides(self, columns: list[int], rows: Floats) -> Floats:
        """Each row's signed distance from the plane, for columns that do separate."""
        system, pulls, _ = self._solve(columns)
        normal = system[:-2] @ pulls
        normal /= np.linalg.norm(normal)
        signs = np.sign(system[-2])
        along = normal @ system[:-2] * signs
        middle = (along[signs > 0].min() + along[signs < 0].max()) / 2
        return np.asarray((rows[:, columns] - self.centre[columns]) @ normal - middle)


class HardMargin(Objective):
    """The narrowest margin over all pairs of classes, on standardised columns.

    Subsets that do not separate all score 0. Least squares orders them, so that a greedy search
    has a slope to climb.
    """

    def __init__(self, problem: Problem, units: Sequence[Ints]) -> None:
        super().__init__(units)
        self.preparer = Preparer()
        X, y = self.preparer.learn(problem.table, problem.target), problem.target.values
        self.prepared: list[list[int]] = [[] for _ in units]
        for column, unit in enumerate(self.unit_of_column[self.preparer.owners_].tolist()):
            self.prepared[unit].append(column)
        self.pairs = {}
        for pair in combinations(np.unique(y).tolist(), 2):
            rows = np.isin(y, pair)
            self.pairs[pair] = Separation(X[rows], y[rows] == pair[1])
        members = (y[:, None] == np.unique(y)) * 1.0
        members -= members.mean(axis=0)
        self.centred = np.ascontiguousarray((X - X.mean(axis=0)).T) / np.sqrt(len(y))
        self.moments = self.centred @ members / (np.linalg.norm(members) or 1)

    def prepared_in(self, subset: Subset) -> list[int]:
        return [column for unit in sorted(subset) for column in self.prepared[unit]]

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        subsets = [self.prepared_in(moved(base, move)) for move in moves.tolist()]
        scores, losses = np.zeros(len(moves)), np.ones(len(moves))
        widths = np.array([len(columns) for columns in subsets])
        for width in np.unique(widths[widths > 0]):
            alike = np.flatnonzero(widths == width)
            cells = len(alike) * width * max(self.centred.shape[1], width)
            for batch in np.array_split(alike, min(len(alike), 1 + cells // 1_000_000)):
                self.on_pause()
                scores[batch] = [self._margin(subsets[index]) for index in batch]
                losses[batch] = self._unexplained(np.array([subsets[index] for index in batch]))
        return Scores(scores, scores[:, None], losses)

    def _margin(self, columns: list[int]) -> float:
        narrowest = np.inf if self.pairs else 0.0  # a fold may hold one class alone
        for pair in self.pairs.values():
            if not (narrowest := min(narrowest, pair.margin(columns))):
                break
        return narrowest

    def _unexplained(self, subsets: Ints) -> Floats:
        columns, moments = self.centred[subsets], self.moments[subsets]
        grams = columns @ columns.transpose(0, 2, 1) + _RIDGE * np.eye(subsets.shape[1])
        return np.asarray(1 - (np.linalg.solve(grams, moments) * moments).sum(axis=(1, 2)))

    def verdicts(self, subset: Subset, rows: Floats) -> Ints:
        """The class that wins most pairs, for prepared rows and a subset that separates."""
        votes = np.zeros((len(rows), max(max(pair) for pair in self.pairs) + 1))
        for (first, second), pair in self.pairs.items():
            winners = np.where(pair.sides(self.prepared_in(subset), rows) > 0, second, first)
            votes[np.arange(len(rows)), winners] += 1
        return np.asarray(votes.argmax(axis=1))
