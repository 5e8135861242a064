"""An order of the rows and of the levels that comes from the data alone.

Scorers that draw random numbers start from it, so that sorting a file or renaming a category
leaves their result as it was.
"""

import math
from dataclasses import replace

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.problem import Problem
from fselect_core.scorers.base import column_blocks, level_codes
from fselect_core.table import shuffled_by_name


def shuffled_rows(problem: Problem, seed: int) -> Ints:
    """All rows in a seeded order, of which any first part is a fair sample."""
    order = np.argsort(_fingerprints(problem), kind="stable")
    return np.random.default_rng(seed).permutation(order)


def canonical(problem: Problem, seed: int, most_rows: int) -> Problem:
    """Up to `most_rows` shuffled rows, with levels and groups numbered as they first appear."""
    problem = problem.take(shuffled_rows(problem, seed)[:most_rows])
    values, levels = problem.table.values, problem.table.levels.copy()
    for column in np.flatnonzero(problem.table.is_category):
        known = values[:, column] >= 0
        values[known, column], old = _renumbered(values[known, column].astype(np.intp))
        levels[column] = levels[column][old]
    groups = None if problem.groups is None else _renumbered(problem.groups)[0]
    return replace(problem, table=replace(problem.table, levels=levels), groups=groups)


def _renumbered(codes: Ints) -> tuple[Ints, Ints]:
    old, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[which], old[np.argsort(first)]


def _fingerprints(problem: Problem) -> Floats:
    """A random mix of each row's cells. A level stands for the rows that hold it."""
    table = problem.table
    by_name = shuffled_by_name(table.names)
    weights = np.random.default_rng(0).uniform(1, 2, table.shape[1])[np.argsort(by_name)]
    weights /= 4 * len(weights)  # so that no sum overflows
    mixed = problem.target.values / np.pi
    for columns, block in column_blocks(table.cells, np.flatnonzero(~table.is_category)):
        part = block @ weights[columns]
        mixed += (
            np.nan_to_num(block, nan=math.e) @ weights[columns] if np.isnan(part).any() else part
        )
    for column in by_name[table.is_category[by_name]]:
        codes = level_codes(table.column(column))
        # Whole numbers add up to the same in any order; sums that differ by rounding are equal.
        marks = np.floor(np.frexp(mixed.astype(np.float32))[0] * 2**16) ** 2 % 65_521 + 1
        stands_for = np.sin(np.bincount(codes, marks))
        mixed = mixed + weights[column] * stands_for[codes]
    return np.asarray(mixed)
