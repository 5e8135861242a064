"""Forman's (2003) twelve metrics: each is a formula in a word's true and false positives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint
from fselect_core.scorers import presence
from fselect_core.scorers.base import Run, Scored, best_by_column, column_blocks, level_codes
from fselect_core.scorers.levels import ratio
from fselect_core.sparsity import Sparse
from fselect_core.table import Table
from fselect_core.targets import Target

_QUARTILES = (0.25, 0.5, 0.75)
_LEAST_RATE = 0.0005
_NO_FALSE_POSITIVES = 1e-8


@dataclass(frozen=True)
class Counts:
    """Of `pos` positive and `neg` negative rows, `tp` and `fp` hold the word."""

    tp: Floats
    fp: Floats
    pos: float
    neg: float

    @cached_property
    def tpr(self) -> Floats:
        return self.tp / self.pos

    @cached_property
    def fpr(self) -> Floats:
        return self.fp / self.neg

    @cached_property
    def upright(self) -> "Counts":
        """A word that marks the negative rows counts by its absence."""
        negative = self.tpr < self.fpr
        tp = np.where(negative, self.pos - self.tp, self.tp)
        return Counts(tp, np.where(negative, self.neg - self.fp, self.fp), self.pos, self.neg)

    @property
    def by_class(self) -> tuple[Floats, Floats]:
        return np.array([self.tp, self.fp]), np.array([[self.pos], [self.neg]], dtype=float)


def _separation(c: Counts) -> Floats:
    true, false = (ndtri(np.clip(rate, _LEAST_RATE, 1 - _LEAST_RATE)) for rate in (c.tpr, c.fpr))
    return np.asarray(np.abs(true - false))


def _odds(c: Counts) -> Floats:
    fn, tn = c.pos - c.tp, c.neg - c.fp
    return np.asarray(c.tp * tn / (np.maximum(c.fp, 1) * np.maximum(fn, 1)))


def _upright(formula: Callable[[Counts], Floats]) -> Callable[[Counts], Floats]:
    return lambda counts: formula(counts.upright)


FORMULAS: dict[str, Callable[[Counts], Floats]] = {
    "bns": _separation,
    "information_gain": lambda c: presence.information(*c.by_class),
    "chi2": lambda c: presence.chi_squared(*c.by_class),
    "odds": _upright(_odds),
    "oddn": _upright(lambda c: c.tpr * (1 - c.fpr)),
    "pr": _upright(lambda c: c.tpr / np.where(c.fp > 0, c.fpr, _NO_FALSE_POSITIVES)),
    "f1": _upright(lambda c: ratio(2 * c.tp, c.pos + c.tp + c.fp)),
    "pow": _upright(lambda c: (1 - c.fpr) ** 5 - (1 - c.tpr) ** 5),
    "acc": _upright(lambda c: c.tp - c.fp),
    "acc2": lambda c: np.abs(c.tpr - c.fpr),
    "dfreq": lambda c: c.tp + c.fp,
}
WORD_METRICS = (*FORMULAS, "rand")


def at_random(problem: Problem, run: Run) -> Scored:
    """A named column draws its number from its name and the seed, wherever it stands."""
    table = problem.table
    if not table.named:
        return Scored(np.random.default_rng(run.seed).random(table.shape[1]))
    key = f"{run.seed:016x}"[-16:]
    return Scored(pd.util.hash_array(table.names, hash_key=key, categorize=False) / 2.0**64)


def by_formula(name: str, problem: Problem, run: Run, *, positive: Any = None) -> Scored:
    return Scored(metric_scores(problem, [name], positive)[0])


def metric_scores(problem: Problem, names: list[str], positive: Any = None) -> Floats:
    """A row for each formula. A column scores as its best view, for the class that suits it."""
    views, owners = _yes_no_views(problem.table)
    checkpoint()
    contrasts = counts_by_class(views, problem.target, positive)
    best = [np.max([FORMULAS[name](counts) for counts in contrasts], axis=0) for name in names]
    if owners is None:
        return np.array(best)
    return np.array([best_by_column(each, owners, problem.table.shape[1]) for each in best])


def counts_by_class(cells: Sparse, target: Target, positive: Any = None) -> list[Counts]:
    """For each class against the rest. Of two: the `positive` one, else 1, else the rarer."""
    held = presence.rows_holding(cells, target.values)
    holders, sizes = held.sum(axis=0), target.counts()
    return [
        Counts(held[code], holders - held[code], sizes[code], len(target) - sizes[code])
        for code in positive_classes(target, positive)
    ]


def positive_classes(target: Target, positive: Any) -> Ints:
    sizes = target.counts()
    present = np.flatnonzero(sizes)
    labels = target.classes[present].tolist()
    if positive is None and len(present) > 2:
        return present
    if positive is None:
        positive = 1 if 1 in labels else labels[-1 - int(np.argmin(sizes[present][::-1]))]
    if positive not in labels:
        listed = ", ".join(map(repr, labels[:12]))
        raise InputError(f"There is no class {positive!r} in these rows. Choose from: {listed}.")
    return present[[labels.index(positive)]]


def _yes_no_views(table: Table) -> tuple[Sparse, Ints | None]:
    """Any column as words, and the column behind each unless they are the columns themselves.

    A count is present above zero. Another number is three words: above each of its quartiles.
    Each level is a word, and so is a gap.
    """
    if table.is_sparse and table.from_sparse.all():
        return table.cells, None
    views, owners = [], []
    for columns, block in column_blocks(table.cells, np.flatnonzero(~table.is_category)):
        gaps, low, high = np.isnan(block), np.fmin.reduce(block), np.fmax.reduce(block)
        filled = np.where(np.isnan(low), 0.0, block)
        for cuts in np.nanquantile(filled, _QUARTILES, axis=0, method="lower"):
            checkpoint()
            cuts = np.where(low == 0, 0.0, np.minimum(cuts, np.nextafter(high, -np.inf)))
            views.append(sparse.csc_array(block > cuts))
        gappy = gaps.any(axis=0)
        views.append(sparse.csc_array(gaps[:, gappy]))
        owners += [*[columns] * len(_QUARTILES), columns[gappy]]
    for column in np.flatnonzero(table.is_category):
        codes = pd.factorize(level_codes(table.column(column)), sort=True)[0]
        levels = sparse.csc_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
        is_yes_no = table.levels[column].dtype.kind == "b" and levels.shape[1] == 2
        views.append(levels[:, [1]] if is_yes_no else levels)
        owners.append(np.full(views[-1].shape[1], column))
    return sparse.hstack(views, format="csc"), np.concatenate(owners)
