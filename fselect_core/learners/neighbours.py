"""k nearest neighbours, with a rule for equal distances that ignores the order of the rows."""

from typing import Any

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Form, Predictions

_NO_COLUMNS = np.empty((1, 0), dtype=np.intp)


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
        self.n_planes_ = int(self.planes_.max()) + 1

    def predictions(self, X: Floats) -> Predictions:
        return self.vote(X, np.arange(X.shape[1]), _NO_COLUMNS, adding=True)[0]

    def vote(self, X: Floats, base: Ints, blocks: Ints, adding: bool) -> tuple[Predictions, Bools]:
        """A model for each block, added to or dropped from `base`; and whether a tie mattered."""
        from fselect_core.learners.neighbour_search import NeighbourSearch

        search = NeighbourSearch(self.train_, self.planes_, self.votes_, self.n_planes_, self.k_)
        totals, tied = search(X, base, blocks, adding)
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
