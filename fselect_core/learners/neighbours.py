"""k nearest neighbours, with a rule for equal distances that ignores the order of the rows."""

from typing import Any

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Form, Predictions
from fselect_core.progress import checkpoint

_NO_COLUMNS = np.empty((1, 0), dtype=np.intp)
_CELLS_AT_ONCE = 1_000_000
_TERMS_BETWEEN_PAUSES = 300_000_000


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
        from fselect_core.learners.vectors import WIDTH

        # Fresh, writable arrays of one layout, or numba would compile once for each.
        X, train = (np.require(x, requirements=["C", "W"]) for x in (X, self.train_))
        base, blocks, planes = (np.array(x, order="C") for x in (base, blocks, self.planes_))
        totals = np.empty((len(blocks), planes.max() + 1, len(X)))
        tied, votes = np.zeros(len(blocks), dtype=bool), np.array(self.votes_)
        n_models = WIDTH * (1 + _CELLS_AT_ONCE // (WIDTH * len(train) * max(blocks.shape[1], 1)))
        for first in range(0, len(blocks), n_models):
            models = slice(first, first + n_models)
            shared, own = base, blocks[models]
            if not adding:
                shared = np.append(base[(base != own.reshape(-1, 1)).all(axis=0)], own)
            n_rows = 1 + _TERMS_BETWEEN_PAUSES // (len(train) * (len(base) + own.size + 1))
            for row in range(0, len(X), n_rows):
                checkpoint()
                test, out = X[row : row + n_rows], totals[models]
                tied[models] |= tally(
                    train, test, shared, own, adding, self.k_, planes, votes, out, row
                )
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
