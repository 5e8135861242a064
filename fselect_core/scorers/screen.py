"""Which sparse columns a method that needs a dense table gets to see."""

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.problem import Problem
from fselect_core.scorers.base import best_first
from fselect_core.scorers.levels import classes_of
from fselect_core.scorers.presence import Presence
from fselect_core.table import Table

MOST_WORDS = 300
_NONE = np.empty(0, dtype=np.intp)


def needs_screen(table: Table, most: int = MOST_WORDS) -> bool:
    return table.is_sparse and int(table.from_sparse.sum()) > most


def survivors(
    problem: Problem, most: int = MOST_WORDS, spared: Ints = _NONE, barred: Ints = _NONE
) -> Ints:
    """In rising order: the ordinary and `spared` columns, and the `most` best sparse ones."""
    table = problem.table
    if not needs_screen(table, most):
        return np.arange(table.shape[1])
    gains = np.round(Presence(table.cells).against(classes_of(problem.target))[0], 12)
    words = np.setdiff1d(np.flatnonzero(table.from_sparse), barred)
    if len(words) > most:  # only those at the line need their ties broken
        words = words[gains[words] >= np.partition(gains[words], -most)[-most]]
        words = words[best_first(gains[words], table.names[words], 0)[:most]]
    return np.unique(np.concatenate([np.flatnonzero(~table.from_sparse), words, spared]))


def screen_note(who: str, most: int = MOST_WORDS) -> str:
    return f"{who} saw only the {most:,} words with the most information gain in the training rows."
