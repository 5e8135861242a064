"""From units, which a search toggles, to the prepared columns that stand for them in a fold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.objectives.base import Subset
from fselect_core.predictions import Predictions, join_models


class Layout:
    def __init__(self, unit_of_column: Ints, n_units: int) -> None:
        self.unit_of = unit_of_column
        self.by_unit = np.argsort(unit_of_column, kind="stable")
        self.widths = np.bincount(unit_of_column, minlength=n_units + 1)  # the last is STAY's
        self.starts = np.cumsum(self.widths) - self.widths

    def predict(
        self, base: Subset, moves: Ints, work: Callable[[Ints, Ints, bool], Predictions]
    ) -> Predictions:
        """`work` is called like an evaluator, once for each direction and width of move."""
        inside = np.zeros(len(self.widths), dtype=bool)
        inside[list(base)] = True
        columns = inside[self.unit_of].nonzero()[0]
        kinds = np.where(inside, -self.widths, self.widths)[moves]

        def of_kind(moves: Ints, kind: int) -> Predictions:
            blocks = self.by_unit[self.starts[moves, None] + np.arange(abs(kind))]
            return work(columns, blocks, kind >= 0)

        if len(distinct := sorted(set(kinds.tolist()))) == 1:
            return of_kind(moves, distinct[0])
        return in_order([of_kind(moves[kinds == kind], kind) for kind in distinct], kinds)


def leaves_nothing(base: Ints, blocks: Ints, adding: bool) -> bool:
    return not len(base) + (blocks.shape[1] if adding else -blocks.shape[1])


def in_order(parts: list[Predictions], kinds: Any) -> Predictions:
    """Back in the order of the moves, from one part for each kind, by rising kind."""
    return join_models(parts).of_models(np.argsort(np.argsort(kinds, kind="stable")))
