"""Training rows, screened and prepared once, for the automatic recipe's routes to share."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from fselect_core.arrays import Floats, Ints
from fselect_core.metrics import Metric
from fselect_core.preparation import Preparation, Preparer
from fselect_core.problem import Problem
from fselect_core.scorers import Run, rank_columns
from fselect_core.scorers.screen import MOST_WORDS, needs_screen, survivors
from fselect_core.table import Table

MOST_SCREENED = 2000
_COPY = 0.98
_ROWS_TO_FIND_COPIES = 1000


def screened(problem: Problem, kept: Ints, seed: int) -> Ints:
    """On a wide table, the columns that do best alone, by a straight or by any relation."""
    if needs_screen(problem.table):
        among = survivors(problem, spared=kept)
        return among[_best_alone(problem.select(among), np.searchsorted(among, kept), seed)]
    return _best_alone(problem, kept, seed)


def screened_width(table: Table) -> int:
    """How many columns `screened` leaves, those that are kept aside."""
    words = int(table.from_sparse.sum()) if table.is_sparse else 0
    return min(table.shape[1] - max(words - MOST_WORDS, 0), MOST_SCREENED)


def _best_alone(problem: Problem, kept: Ints, seed: int) -> Ints:
    if problem.table.shape[1] <= MOST_SCREENED:
        return np.arange(problem.table.shape[1])
    straight, curved = (
        rank_columns(problem, scorer, Run(seed)).places for scorer in ("f_test", "chi2")
    )
    best = np.argsort(np.minimum(straight, 3 * curved), kind="stable")[:MOST_SCREENED]
    return np.union1d(best, kept)


class Workbench:
    """Columns are numbered within `problem`; `columns` gives their places in the whole table.

    Every order starts with the `kept` columns.
    """

    def __init__(
        self, whole: Problem, kept: Ints, metric: Metric, preparation: Preparation | None, seed: int
    ) -> None:
        self.columns = screened(whole, kept, seed)
        self.problem, self.kept = whole.select(self.columns), np.searchsorted(self.columns, kept)
        self.metric, self.seed, self.target = metric, seed, whole.target
        self.preparer = Preparer(_apart(preparation or Preparation()))
        self.values = np.asfortranarray(self.preparer.learn(self.problem.table, self.target))
        self.owners = self.preparer.owners_
        self.y = self.target.values
        if self.target.n_classes:
            self.y = np.unique(self.y, return_inverse=True)[1]
        self.free = np.setdiff1d(np.arange(len(self.columns)), self.kept)

    def prepared(self, columns: Ints) -> Ints:
        """The prepared columns that these columns own."""
        chosen = np.zeros(len(self.columns), dtype=bool)
        chosen[columns] = True
        return np.flatnonzero(chosen[self.owners])

    def summed(self, by_prepared: Floats, prepared: Ints | slice = slice(None)) -> Floats:
        return np.asarray(np.bincount(self.owners[prepared], by_prepared, len(self.columns)), float)

    @cached_property
    def _sample(self) -> Floats:
        return self.values[:: -(-len(self.values) // _ROWS_TO_FIND_COPIES)]

    def without_copies(self, order: Ints) -> Ints:
        """The order, less the columns that rise and fall just as an earlier or kept one does."""
        order = np.append(self.kept, order)
        prepared = self.prepared(order)
        ranks = rankdata(self._sample[:, prepared], axis=0)
        ranks -= ranks.mean(axis=0)
        ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)
        alike = np.abs(ranks.T @ ranks) > _COPY
        owners, varies = self.owners[prepared], alike.diagonal()
        suspects = set(owners[alike.sum(axis=1) > 1].tolist())
        covered, originals = np.zeros(len(prepared), dtype=bool), []
        for place, column in enumerate(order.tolist()):
            if column in suspects:
                own = (owners == column) & varies
                if covered[own].all() and place >= len(self.kept):
                    continue
                covered |= alike[own].any(axis=0)
            originals.append(column)
        return np.array(originals[len(self.kept) :], dtype=np.intp)


def _apart(choices: Preparation) -> Preparation:
    """The nearest choices that treat each column alone. They only steer, and score nothing."""
    if not choices.couples_columns:
        return choices
    impute = "mean" if choices.impute == "model" else choices.impute
    return replace(choices, impute=impute, scale="auto")
