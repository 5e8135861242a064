"""What a search asks of an objective, and what it gets back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Floats, Ints

Subset = frozenset[int]
"""Ids of units. A unit is one column, or several that enter and leave together."""

STAY = -1
"""The move that toggles nothing, to score the base subset itself."""


class Scores(NamedTuple):
    """One row for each move. `losses` break ties; `nodes` are the mean sizes of fitted trees."""

    scores: Floats
    fold_scores: Floats
    losses: Floats
    nodes: Floats | None = None


class Objective:
    """Scores the subsets that are one move from a base. Higher is better.

    Scores closer than `resolution` count as equal, and none exceeds `ceiling`. `on_pause` is
    called between pieces of work, and may raise to end it.
    """

    resolution = 1e-8
    ceiling = np.inf

    def __init__(self, units: Sequence[Ints]) -> None:
        self.units = units  # between them, each column of the table once
        sizes = [len(unit) for unit in units]
        self.unit_of_column = np.repeat(np.arange(len(units)), sizes)[
            np.argsort(np.concatenate(units))
        ]
        self.on_pause: Callable[[], None] = lambda: None

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        """Each move is the id of a unit to add or to drop, or `STAY`."""
        raise NotImplementedError

    def columns_of(self, subset: Subset) -> Ints:
        """The table's columns in a subset, in the table's order."""
        return np.sort(np.concatenate([np.empty(0, np.intp), *(self.units[u] for u in subset)]))


def moved(base: Subset, move: int) -> Subset:
    return base if move == STAY else base ^ {int(move)}
