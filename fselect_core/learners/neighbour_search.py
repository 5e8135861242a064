"""Dividing a search for nearest rows into calls of the compiled loop."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.neighbour_votes import tally
from fselect_core.learners.vectors import WIDTH
from fselect_core.progress import checkpoint

_CELLS_AT_ONCE = 4_000_000
_TERMS_BETWEEN_PAUSES = 100_000_000
_FEWEST_ROWS_TO_SORT, _MOST_COLUMNS_TO_SORT, _ROWS_FOR_A_WINDOW = 3000, 5, 256
_NO_COLUMNS = np.empty((1, 0), dtype=np.intp)


def _plain(array: Any) -> Any:
    """Writable and of one layout, or numba would compile once for each."""
    return array if array.flags.carray else np.array(array, order="C")


@dataclass
class NeighbourSearch:
    """Each training row gives its vote to its plane. A call sums the votes by model, plane and row.

    It also says, for each model, whether a tie for the last place mattered.
    """

    train: Floats
    planes: Ints
    votes: Floats
    n_planes: int
    k: int

    def __call__(
        self, test: Floats, base: Ints, blocks: Ints, adding: bool
    ) -> tuple[Floats, Bools]:
        tall = len(self.train) >= _FEWEST_ROWS_TO_SORT and len(test) >= _ROWS_FOR_A_WINDOW
        if tall and not len(base):
            parts = [self._in_windows(test, block, _NO_COLUMNS) for block in blocks]
        else:
            cells = WIDTH * len(self.train) * max(blocks.shape[1], 1)
            at_once = WIDTH * (1 + _CELLS_AT_ONCE // cells)
            parts = [
                self._in_windows(test, base, own)
                if tall and adding and len(base) <= _MOST_COLUMNS_TO_SORT
                else self._among(slice(None), test, base, own, adding)[:2]
                for own in (blocks[at : at + at_once] for at in range(0, len(blocks), at_once))
            ]
        if len(parts) == 1:
            return parts[0]
        return np.concatenate([x[0] for x in parts]), np.concatenate([x[1] for x in parts])

    def _among(
        self, window: slice, test: Floats, base: Ints, blocks: Ints, adding: bool
    ) -> tuple[Floats, Bools, Floats]:
        """Also each test row's squared distance to its farthest neighbour in any model."""
        if not adding:
            base = np.append(base[(base != blocks.reshape(-1, 1)).all(axis=0)], blocks)
        train, planes, votes = (_plain(x[window]) for x in (self.train, self.planes, self.votes))
        test, base, blocks = _plain(test), _plain(base), _plain(blocks)
        totals, reach = np.empty((len(blocks), self.n_planes, len(test))), np.zeros(len(test))
        tied = np.zeros(len(blocks), dtype=bool)
        at_once = WIDTH + _TERMS_BETWEEN_PAUSES // (len(train) * (len(base) + blocks.size + 1))
        for first in range(0, len(test), at_once):
            checkpoint()
            rows, found = test[first : first + at_once], (totals, reach, tied)
            tally(train, rows, base, blocks, adding, self.k, planes, votes, found, first)
        return totals, tied, reach

    def _in_windows(self, test: Floats, base: Ints, blocks: Ints) -> tuple[Floats, Bools]:
        """For many rows and few columns: sorted by one, neighbours are near in that order."""
        used = np.append(base, blocks)
        base, blocks = (
            np.arange(len(base)),
            len(base) + np.arange(blocks.size).reshape(blocks.shape),
        )
        train, test = self.train[:, used], test[:, used]
        probe = np.sort(train[:_FEWEST_ROWS_TO_SORT, base], axis=0)
        pivot = np.count_nonzero(np.diff(probe, axis=0), axis=0).argmax()  # the least tied
        order = np.argsort(train[:, pivot], kind="stable")
        ordered = NeighbourSearch(
            train[order], self.planes[order], self.votes[order], self.n_planes, self.k
        )
        keys = np.concatenate([[-np.inf], ordered.train[:, pivot], [np.inf]])
        # Equal rows are searched for once, as they are the ones with many neighbours.
        by_key = np.lexsort((*test.T, test[:, pivot]))
        is_new = np.append(True, np.diff(test[by_key], axis=0).any(axis=1))
        queries = test[by_key[is_new]]

        totals = np.empty((len(blocks), self.n_planes, len(queries)))
        tied, usual = np.zeros(len(blocks), dtype=bool), 0.0
        for first in range(0, len(queries), _ROWS_FOR_A_WINDOW):
            rows, radius = np.arange(first, min(first + _ROWS_FOR_A_WINDOW, len(queries))), usual
            for attempt in range(2):  # a guess, and then the radius that is known to suffice
                x = queries[rows, pivot]
                low = max(np.searchsorted(keys, (x - radius).min()) - 1 - self.k, 0)
                high = min(np.searchsorted(keys, (x + radius).max(), "right") + self.k, len(order))
                found = ordered._among(slice(low, high), queries[rows], base, blocks, True)
                totals[:, :, rows], reach = found[0], np.sqrt(found[2]) * (1 + 1e-9)
                tied |= found[1]
                usual = usual if attempt else np.quantile(reach, 0.9)
                unsure = reach >= np.minimum(x - keys[low], keys[high + 1] - x)
                if not unsure.any():
                    break
                rows, radius = rows[unsure], reach[unsure]
        places = np.empty_like(by_key)
        places[by_key] = np.cumsum(is_new) - 1
        return totals[:, :, places], tied
