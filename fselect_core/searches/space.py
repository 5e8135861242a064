"""Which subsets a search may visit."""

from dataclasses import dataclass

import numpy as np

from fselect_core.arrays import Bools, Ints
from fselect_core.objectives import Subset


@dataclass(frozen=True)
class Space:
    """Unit `i` holds `widths[i]` columns. Every subset holds the `locked` units.

    A search heads for `goal` columns, if there is one, and adds none beyond `most`.
    """

    widths: Ints
    locked: Subset
    most: int
    goal: int | None = None

    @property
    def everything(self) -> Subset:
        return frozenset(range(len(self.widths)))

    def size(self, subset: Subset) -> int:
        return int(self.widths[list(subset)].sum())

    def _holds(self, subset: Subset) -> Bools:
        inside = np.zeros(len(self.widths), dtype=bool)
        inside[list(subset)] = True
        return inside

    def additions(self, subset: Subset, bounded: bool = True) -> Ints:
        fits = self.widths <= (self.most - self.size(subset) if bounded else np.inf)
        return np.flatnonzero(~self._holds(subset) & fits)

    def removals(self, subset: Subset, bounded: bool = True) -> Ints:
        """Never the last column; and when `bounded`, past the goal only if a bundle forces it."""
        spare = self.size(subset) - self.widths
        allowed = self._holds(subset - self.locked) & (spare > 0)
        if bounded and self.goal is not None:
            exact = allowed & (spare >= self.goal)
            allowed = exact if exact.any() or self.size(subset) <= self.goal else allowed
        return np.flatnonzero(allowed)

    def neighbours(self, subset: Subset) -> Ints:
        return np.concatenate([self.additions(subset), self.removals(subset, bounded=False)])

    def count(self) -> int:
        """The number of non-empty subsets within `most`; past 10³⁰ it is only a lower bound."""
        room = self.most - self.size(self.locked)
        by_size = np.zeros(min(room, 200) + 1)
        by_size[0] = 1
        for width in self.widths[~self._holds(self.locked)]:
            by_size[width:] = np.minimum(by_size[width:] + by_size[:-width], 1e30)
        return int(by_size.sum()) - (not self.locked)
