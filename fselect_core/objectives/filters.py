"""Objectives that need no learner: CFS merit and consistency. They score the training rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.objectives.base import STAY, Objective, Scores, Subset, moved
from fselect_core.problem import Problem
from fselect_core.scorers.levels import Levels, classes_of, ratio

_MOST_CELLS_KEPT = 30_000_000
_CELLS_AT_ONCE = 1_000_000


class CorrelationMerit(Objective):
    """Hall's CFS: columns that go with the target but not with each other."""

    ceiling = np.inf  # columns that each tell a part of many classes can pass 1 together

    def __init__(self, problem: Problem, units: Sequence[Ints]) -> None:
        super().__init__(units)
        classes = classes_of(problem.target)
        self.levels = Levels.of(problem.table, cut_by=classes, pool_identifiers=True)
        self.relevance = self._by_unit(self.levels.uncertainty(classes))
        self._overlaps: dict[int, Floats] = {}
        self._base: Subset = frozenset()
        self._with_base = np.zeros(len(units))
        self.own = np.ones(len(units))
        for index, unit in enumerate(units):
            if len(unit) > 1:
                self.own[index] = self._overlap(index)[index]

    def _by_unit(self, by_column: Floats) -> Floats:
        return np.bincount(self.unit_of_column, by_column).astype(float)

    def _overlap(self, unit: int) -> Floats:
        """The summed uncertainty between this unit's columns and each unit's."""
        if unit in self._overlaps:
            return self._overlaps[unit]
        self.on_pause()
        total = np.zeros(len(self.unit_of_column))
        for column in self.units[unit]:
            if self.levels.entropies[column] > 0:
                shared = self.levels.uncertainty(self.levels.codes[column])
                total += shared
                total[column] -= shared[column]
            total[column] += 1.0
        overlap = self._by_unit(total)
        if len(self._overlaps) * len(overlap) < _MOST_CELLS_KEPT:
            self._overlaps[unit] = overlap
        return overlap

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        for unit in sorted(base ^ self._base):
            self._with_base += self._overlap(unit) * (1 if unit in base else -1)
            self._base ^= {unit}
        inside = sorted(base)
        signs = np.where(np.isin(moves, inside), -1, 1) * (moves != STAY)
        relevance = self.relevance[inside].sum() + signs * self.relevance[moves]
        pairs = self._with_base[inside].sum() + 2 * signs * self._with_base[moves]
        pairs += np.abs(signs) * self.own[moves]
        merits = ratio(relevance, np.sqrt(np.where(pairs > 0.5, pairs, 0.0)))  # 0 or at least 1
        return Scores(merits, merits[:, None], np.zeros(len(moves)))


class Consistency(Objective):
    """The share of rows whose class is the commonest among the rows that agree with them.

    No subset beats all columns together, so their score is the ceiling. Ties go to the subset
    that leaves the fewest pairs of rows that agree yet differ in class.
    """

    def __init__(self, problem: Problem, units: Sequence[Ints]) -> None:
        super().__init__(units)
        self.classes = classes_of(problem.target).astype(np.intp)
        codes = Levels.of(problem.table, pool_identifiers=True).codes
        self.codes = codes[[unit[0] for unit in units]]
        for index, unit in enumerate(units):
            if len(unit) > 1:
                self.codes[index] = _patterns(codes[unit])
        self.ceiling = float(self._score(_patterns(self.codes)[None])[0][0])

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        shared, found = _patterns(self.codes[sorted(base)]), []
        at_once = max(1, _CELLS_AT_ONCE // len(shared))
        for start in range(0, len(moves), at_once):
            self.on_pause()
            piece = moves[start : start + at_once]
            patterns = shared * (self.codes[piece].max() + 1) + self.codes[piece]
            for index, move in enumerate(piece.tolist()):
                if move == STAY or move in base:
                    patterns[index] = _patterns(self.codes[sorted(moved(base, move))])
            found.append(self._score(patterns))
        scores, losses = (np.concatenate(part) for part in zip(*found, strict=True))
        return Scores(scores, scores[:, None], losses)

    def _score(self, patterns: Ints) -> tuple[Floats, Floats]:
        """For each row of `patterns`, the consistency and the clashing pairs per table row."""
        models, rows = patterns.shape
        n_classes = self.classes.max() + 1
        keys = np.sort(patterns * n_classes + self.classes).ravel()
        fresh = np.append(True, keys[1:] != keys[:-1])
        fresh[::rows] = True
        cells = np.flatnonzero(fresh)
        counts, pattern = np.diff(cells, append=len(keys)), keys[cells] // n_classes
        firsts = np.flatnonzero((np.diff(pattern, prepend=-1) != 0) | (cells % rows == 0))
        model = cells[firsts] // rows
        right = np.bincount(model, np.maximum.reduceat(counts, firsts), models)
        clashes = np.add.reduceat(counts, firsts) ** 2 - np.add.reduceat(counts**2, firsts)
        return right / rows, np.bincount(model, clashes, models) / (2 * rows)


def _patterns(codes: Ints) -> Ints:
    """A number for each row of the table, the same where all these columns agree."""
    patterns, room = np.zeros(codes.shape[1], dtype=np.int64), 1
    for column in codes:
        levels = int(column.max()) + 1
        patterns, room = patterns * levels + column, room * levels
        if room > 2**31:
            patterns, distinct = pd.factorize(patterns)
            if (room := len(distinct)) == len(patterns):
                break
    return patterns if room <= len(patterns) else pd.factorize(patterns)[0]
