"""Relevance by its definition, on a table that is the whole population and no sample of it."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.evaluation.relevance_codes import determines, independent, joint, pared_down
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report

_MOST_LEVELS = 20
_MOST_COLUMNS = 40
_MOST_CELLS_SEARCHED = 30_000_000
_TINY_TABLE = 16
_REPEATS_THAT_SHOW_A_RULE = 8


class Finding(NamedTuple):
    """`stand_ins` and `partners` are positions of columns."""

    role: str
    stand_ins: Sequence[int] = ()
    partners: Sequence[int] = ()


class _TooLargeError(Exception):
    pass


def exact_findings(problem: Problem, progress: ProgressCallback | None) -> list[Finding] | None:
    """None unless the table is a complete truth table, and small enough to search."""
    if problem.table.shape[1] > _MOST_COLUMNS:
        return None
    values, y = problem.table.values, problem.target.values
    columns = [pd.factorize(column, use_na_sentinel=False)[0] for column in values.T]
    measured = not problem.target.n_classes and len(set(y)) == len(y) and (y % 1).any()
    if measured or max(column.max() for column in columns) >= _MOST_LEVELS:
        return None
    table = _TruthTable(columns, pd.factorize(y)[0], progress)
    try:
        return table.findings() if table.is_complete() else None
    except _TooLargeError:
        return None


class _TruthTable:
    def __init__(self, columns: list[Ints], y: Ints, progress: ProgressCallback | None) -> None:
        self.columns, self.y, self.progress = columns, y, progress
        self.varying = [index for index, column in enumerate(columns) if column.any()]
        self.cells_searched = 0

    def joint(self, members: Sequence[int], *more: Ints) -> Ints:
        return joint([*(self.columns[member] for member in members), *more], len(self.y))

    def is_complete(self) -> bool:
        """Some columns, the inputs, take every combination equally often. The target is a function
        of the columns, and each other column follows a rule too.
        """
        if not self.varying or not determines(self.joint(self.varying), self.y):
            return False
        for start in range(len(self.varying)):
            inputs = self._inputs(self.varying[start:] + self.varying[:start])
            others = [column for column in self.varying if column not in inputs]
            # Any column of all-different values would pass for the only input.
            lone = len(inputs) == 1 and self.joint(inputs).max() == len(self.y) - 1
            if (
                inputs
                and not lone
                and all(self._follows_a_rule(column, inputs) for column in others)
            ):
                return True
        return False

    def _inputs(self, order: list[int]) -> list[int]:
        inputs: list[int] = []
        cells = 1
        for column in order:
            counts, levels = np.bincount(self.joint([*inputs, column])), self.columns[column].max()
            if len(counts) == cells * (levels + 1) and counts.min() == counts.max():
                inputs, cells = [*inputs, column], len(counts)
        return inputs

    def _follows_a_rule(self, index: int, inputs: list[int]) -> bool:
        """Noise is a function of inputs that never repeat, so a rule must hold on repeats."""
        column, cells, rows = self.columns[index], self.joint(inputs), len(self.y)
        if determines(self.y, column):
            return True
        if not determines(cells, column):  # such as a decoy that is right in 3 of each 4 rows
            return cells.max() > self.y.max() and independent(column, cells, self.y)
        sources = pared_down(inputs, lambda some: determines(self.joint(some), column))
        repeats = rows - self.joint(sources).max() - 1
        return bool(repeats >= _REPEATS_THAT_SHOW_A_RULE or rows <= _TINY_TABLE)

    def findings(self) -> list[Finding]:
        # Columns that are independent of all else can neither matter nor make another matter.
        found = [Finding("irrelevant")] * len(self.columns)
        involved = [column for column in self.varying if not self._stands_apart(column)]
        for column in involved:
            found[column] = self._finding(column, [other for other in involved if other != column])
        return found

    def _stands_apart(self, index: int) -> bool:
        """Whether the column and all that it determines are independent of everything else."""
        column = self.columns[index]
        rest = [other for other in self.varying if not determines(column, self.columns[other])]
        return independent(column, self.joint(rest, self.y), self.joint([]))

    def _finding(self, index: int, rest: list[int]) -> Finding:
        report(self.progress, "Checking the truth table", index / len(self.columns))
        column = self.columns[index]

        def matters(given: Sequence[int]) -> bool:
            return not independent(column, self.y, self.joint(given))

        if matters(rest):
            return Finding("strong", (), () if matters([]) else pared_down(rest, matters))
        if (context := self._smallest_context(index, rest)) is None:
            return Finding("irrelevant")
        replaced = column if determines(self.joint(rest), column) else self.y
        stand_ins = pared_down(rest, lambda some: determines(self.joint(some), replaced))
        return Finding("weak", stand_ins, context)

    def _smallest_context(self, index: int, rest: list[int]) -> tuple[int, ...] | None:
        column = self.columns[index]
        useful = [other for other in rest if not determines(self.columns[other], column)]
        for size in range(len(useful) + 1):
            report(self.progress, "Checking the truth table", index / len(self.columns))
            for given in combinations(useful, size):
                self.cells_searched += max(len(column), 1_000)
                if self.cells_searched > _MOST_CELLS_SEARCHED:
                    raise _TooLargeError
                if not independent(column, self.y, self.joint(given)):
                    return given
        return None
