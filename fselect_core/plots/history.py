"""A finished search, cut down to what can be drawn."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from fselect_core.arrays import Bools
from fselect_core.objectives import STAY, Scores, Subset
from fselect_core.searches import Batch
from fselect_core.selection import SearchSelector

Names = tuple[Hashable, ...]

MOST_CANDIDATES = 40
MOST_LATTICE_COLUMNS = 7


class History:
    """The steps of a fitted `SearchSelector`, each with its best candidates.

    A step can compare millions of subsets, so only the best are spelled out, when first needed.
    """

    def __init__(self, selector: SearchSelector) -> None:
        self._record = selector.record_
        self._candidates: dict[int, pd.DataFrame] = {}
        self.trace: pd.DataFrame = selector.trace_
        self.start: Names = self._record.units.names_in(self._record.start)
        self.moves_stepwise = selector.search != "exhaustive"
        self._places = {name: place for place, name in enumerate(self._record.units.names)}

    def compared(self, step: int) -> int:
        return sum(len(batch.moves) for batch in self._record.batches[step])

    def before(self, step: int) -> Names:
        return tuple(self.trace["subset"].iloc[step - 1]) if step else self.start

    def candidates(self, step: int) -> pd.DataFrame:
        """Like `SearchSelector.candidates`, but only the best, and in the order of scoring."""
        if step not in self._candidates:
            batches = list(self._record.batches)
            batches[step] = _best_of(batches[step], self._record.steps[step].subset)
            frame = replace(self._record, batches=batches).candidates(step)
            # A compound move is scored on its own, but it was reached from the step before.
            pairs = zip(frame["parent"], frame["subset"], strict=True)
            parents = [self.before(step) if one == other else one for one, other in pairs]
            frame["parent"] = pd.Series(parents, dtype=object)
            self._candidates[step] = frame.rename_axis("rank").reset_index().sort_values("order")
        return self._candidates[step]

    def lattice(self) -> list[tuple[Names, Names]]:
        """Every pair of allowed subsets that are one move apart; none if there are too many."""
        units = self._record.units
        free = set(range(len(units.members))) - units.locked
        if len(free) > MOST_LATTICE_COLUMNS:
            return []
        subsets = (units.locked.union(c) for n in range(len(free)) for c in combinations(free, n))
        return [
            (units.names_in(subset), units.names_in(subset | {unit}))
            for subset in subsets
            for unit in free - subset
        ]

    def in_table_order(self, subsets: Iterable[Names]) -> list[Names]:
        return sorted(subsets, key=lambda subset: [self._places[name] for name in subset])


def _best_of(batches: list[Batch], taken: Subset) -> list[Batch]:
    sizes = [len(batch.moves) for batch in batches]
    if sum(sizes) <= MOST_CANDIDATES:
        return batches
    merits = np.concatenate([batch.merits for batch in batches])
    losses = np.concatenate([batch.found.losses for batch in batches])
    moves = np.concatenate([batch.moves for batch in batches])
    # The step taken need not score best: a floating search may have refused a step back.
    others = ~np.concatenate([_leading_to(taken, batch) for batch in batches])
    wanted = np.zeros(len(merits), dtype=bool)
    wanted[np.lexsort((moves, losses, -merits, others))[:MOST_CANDIDATES]] = True
    parts = np.split(wanted, np.cumsum(sizes)[:-1])
    return [_only(batch, part) for batch, part in zip(batches, parts, strict=True) if part.any()]


def _leading_to(subset: Subset, batch: Batch) -> Bools:
    needed = list(batch.base ^ subset) or [STAY]
    return np.equal(batch.moves, needed[0]) & (len(needed) == 1)


def _only(batch: Batch, wanted: Bools) -> Batch:
    found = Scores._make(None if part is None else part[wanted] for part in batch.found)
    return Batch(batch.base, batch.moves[wanted], batch.sizes[wanted], batch.merits[wanted], found)
