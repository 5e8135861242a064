"""Each column's part in the answer, in words. These describe the rows; they estimate nothing."""

from functools import cached_property

import numpy as np
from scipy.special import chdtrc
from scipy.stats import false_discovery_control

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.evaluation.wording import listed
from fselect_core.problem import Problem
from fselect_core.scorers import rank_columns
from fselect_core.scorers.levels import BIT, Levels, classes_of, ratio
from fselect_core.scorers.moments import centred, mid_ranks

NO_USE = "no sign of use"
ADDS_LITTLE = "adds little to those chosen"
_ADDS_LITTLE_CHOSEN = "adds little to the rest"
_STAND_IN, _OVERLAP = 0.8, 0.3  # shares of a column that another one carries
_MOST_NAMED = 5
_MOST_COMPARED = 60
_MOST_IN_SUMS = 200

Role = tuple[str, list[int]]
"""The words, and the columns that they go on to name."""


def roles(problem: Problem, selected: Ints, needed: Bools) -> list[tuple[str, tuple[object, ...]]]:
    """For every column, its role and the names in it. `needed` ones are missed when dropped."""
    relations, names = _Relations(problem, selected[:_MOST_COMPARED]), problem.table.names
    chosen = np.isin(np.arange(len(names)), selected)
    found = [
        relations.of_chosen(column, needed[column])
        if chosen[column]
        else relations.of_other(column, needed[column])
        for column in range(len(names))
    ]
    return [
        (
            f"{words} {listed(names[others].tolist(), most=_MOST_NAMED)}".strip(),
            tuple(names[others]),
        )
        for words, others in found
    ]


class _Relations:
    def __init__(self, problem: Problem, selected: Ints) -> None:
        self.problem, self.selected, self.rows = problem, selected, len(problem)
        self.places = {column: place for place, column in enumerate(selected.tolist())}
        tests = [rank_columns(problem, name).p for name in ("f_test", "chi2")]
        self.p = np.minimum(2 * np.min([p for p in tests if p is not None], axis=0), 1)
        self.informative = false_discovery_control(self.p) < 0.01

    def of_chosen(self, column: int, needed: bool) -> Role:
        if column not in self.places:
            return ("needed" if needed else _ADDS_LITTLE_CHOSEN), []
        carriers = self.carried[self.places[column]]
        if stand_ins := _above(carriers, _STAND_IN, skip=self.selected if needed else []):
            return "replaceable by", stand_ins
        if partners := self._partners(column):
            return "useful only with", partners
        if role := self.sums.get(column):
            return role
        if needed:
            return "needed", []
        if overlapping := _above(carriers, 0.5):
            return "replaceable by", overlapping
        return (_ADDS_LITTLE_CHOSEN if self.informative[column] else NO_USE), []

    def of_other(self, column: int, needed: bool) -> Role:
        carried = self.carried[:, column]
        if carried.max() >= _STAND_IN:
            return "replaceable by", self.selected[_above(carried, _STAND_IN)].tolist()
        if role := self.sums.get(column):
            return role
        if not self.informative[column]:
            return ("helped in some folds" if needed else NO_USE), []
        if overlapping := _above(carried, _OVERLAP):
            return "replaceable by", self.selected[overlapping[:3]].tolist()
        return ADDS_LITTLE, []

    @cached_property
    def carried(self) -> Floats:
        """How much of each selected column each column carries, from 0 to 1, beyond chance."""
        table = self.problem.table
        ranks = _unit_length(mid_ranks(table.values)) * ~table.is_category
        shares = (ranks[:, self.selected].T @ ranks) ** 2
        levels = Levels.of(table, pool_identifiers=True)
        for row, column in zip(shares, self.selected, strict=True):
            codes = levels.codes[column]
            chance = levels.by_chance(codes)
            shared = ratio(levels.against(codes)[0] - chance, levels.entropies[column] - chance)
            row[:] = np.maximum(row, shared)
            row[column] = 0
        luck = np.tanh((2.5 + np.sqrt(np.log(table.shape[1]))) / np.sqrt(max(self.rows - 3, 1)))
        return np.where(shares > min(luck**2, 0.99), shares, 0)

    @cached_property
    def sums(self) -> dict[int, Role]:
        """Exact linear relations that involve a selected column."""
        table = self.problem.table
        order = np.append(self.selected, np.argsort(self.p, kind="stable"))
        order = np.array(list(dict.fromkeys(order[~table.is_category[order]].tolist())), np.intp)
        order = order[: min(_MOST_IN_SUMS, self.rows // 3)]
        if len(order) < 3:
            return {}
        values = _unit_length(table.values[:, order])
        products = values.T @ values
        distinct = values.any(axis=0) & ~(np.abs(np.tril(products, -1)) > 0.9999).any(axis=1)
        order, products = order[distinct], products[np.ix_(distinct, distinct)]
        precision = np.linalg.inv(products + 1e-9 * np.eye(len(order)))
        found: dict[int, Role] = {}
        for place in np.flatnonzero(precision.diagonal() > 1e5):
            weights = -precision[place] / precision[place, place]
            parts = np.flatnonzero((np.abs(weights) > 0.01) & (np.arange(len(order)) != place))
            if 1 < len(parts) <= 8 and np.isin(order[[place, *parts]], self.selected).any():
                words = "the sum of" if (weights[parts] > 0).all() else "replaceable by a mix of"
                found[int(order[place])] = words, order[parts].tolist()
        return found

    @cached_property
    def _coarse(self) -> Levels:
        return Levels.of(self.problem.table.select(self.selected), bins=4, pool_identifiers=True)

    def _partners(self, column: int) -> list[int]:
        """The selected columns with which it tells far more than it does alone."""
        levels, classes = self._coarse, classes_of(self.problem.target)
        own = levels.codes[self.places[column]]
        pairs = Levels(levels.codes * (own.max() + 1) + own)
        alone, together = (x.against(classes)[0] - x.by_chance(classes) for x in (levels, pairs))
        by_itself = max(alone[self.places[column]], 0)
        extra = together - np.maximum(alone, 0) - by_itself
        freedom = pairs.summed((pairs.sizes > 0) * 1.0) * classes.max()
        sure = chdtrc(freedom, freedom + 2 * self.rows * BIT * np.maximum(extra, 0)) < 1e-4
        extra = np.where(sure & (extra > 4 * by_itself), extra, 0)
        return list(self.selected[_above(extra, max(extra.max() / 2, 1e-9))])


def _unit_length(values: Floats) -> Floats:
    """Inner products of such columns are correlations."""
    values = centred(values)[0]
    return ratio(values, np.linalg.norm(values, axis=0))


def _above(values: Floats, bar: float, skip: object = ()) -> list[int]:
    """Their positions, largest first."""
    found = np.setdiff1d(np.flatnonzero(values >= bar), skip)  # type: ignore[call-overload]
    return list(found[np.argsort(-values[found], kind="stable")].tolist())
