"""k nearest neighbours, with a rule for equal distances that ignores the order of the rows."""

from typing import Any

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Form, Predictions

_NO_COLUMNS = np.empty((1, 0), dtype=np.intp)
_CELLS_AT_ONCE = 2_000_000


class Neighbours(Model):
    """Rows as far as the k-th nearest share the votes that the nearer rows leave over."""

    form: Form
    n_neighbors: int

    def learn(self, X: Floats, y: Any) -> None:
        if self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be 1 or more, not {self.n_neighbors}.")
        self.k_ = min(int(self.n_neighbors), len(X))
        self.train_ = np.array(X, dtype=float, order="C")
        if self.form == "value":
            self.planes_, self.votes_ = np.zeros(len(y), dtype=np.intp), y / self.k_
        else:
            self.planes_, self.votes_ = y.astype(np.intp), row_weights(y, self.class_weight)

    def predictions(self, X: Floats) -> Predictions:
        return self.vote(X, np.arange(X.shape[1]), _NO_COLUMNS, adding=True)[0]

    def vote(self, X: Floats, base: Ints, blocks: Ints, adding: bool) -> tuple[Predictions, Bools]:
        """A model for each block, added to or dropped from `base`; and whether a tie mattered."""
        from fselect_core.learners.neighbour_votes import tally

        totals = np.empty((len(blocks), self.planes_.max() + 1, len(X)))
        # Fresh, writable arrays of one layout, or numba would compile once for each.
        X, train = (np.require(x, requirements=["C", "W"]) for x in (X, self.train_))
        base, blocks, planes = (np.array(x, order="C") for x in (base, blocks, self.planes_))
        tied, votes = np.empty(len(blocks), dtype=bool), np.array(self.votes_)
        at_once = 8 * min(1 + _CELLS_AT_ONCE // (8 * len(votes) * max(blocks.shape[1], 1)), 32)
        for first in range(0, len(blocks), at_once):
            part = slice(first, first + at_once)
            shared, own = base, blocks[part]
            if not adding:
                shared = np.append(base[(base != own.reshape(-1, 1)).all(axis=0)], own)
            tied[part] = tally(train, X, shared, own, adding, self.k_, planes, votes, totals[part])
        if self.form == "probability":
            totals /= totals.sum(axis=1, keepdims=True)
            np.round(totals, 12, out=totals)  # the order of summing must not break ties
        return Predictions(totals, self.form), tied


class NeighboursClassifier(Classifier, Neighbours):
    form = "probability"

    def __init__(self, n_neighbors: int = 5, class_weight: str | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.class_weight = class_weight


class NeighboursRegressor(Regressor, Neighbours):
    form = "value"

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors
