"""Random forests as scikit-learn defines them. All the trees share one sorting of the columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from fselect_core.errors import whole_number
from fselect_core.learners.base import Regressor
from fselect_core.learners.cart import Cart, CartClassifier, Grown, Outputs
from fselect_core.parallel import map_in_threads

_CELLS_BETWEEN_CHECKPOINTS = 2_000_000


@dataclass(kw_only=True, eq=False, repr=False)
class Forest(Cart):
    """Each tree draws as many rows as there are; under `class_weight`, every class as often."""

    n_estimators: int = field(default=100, kw_only=False)
    n_jobs: int | None = None

    def _growing(self, sorted_columns: Any, outputs: Outputs) -> Iterator[float]:
        n_rows, columns = len(outputs.weights), np.arange(self.n_columns_)
        rng = np.random.default_rng(self.random_state)
        seeds = rng.integers(2**62, size=whole_number("n_estimators", self.n_estimators)).tolist()
        chances = outputs.weights / outputs.weights.sum()

        def grow(seed: int) -> Grown:
            draws = np.random.default_rng(seed)
            if self.class_weight:
                counts = draws.multinomial(n_rows, chances)
            else:
                counts = np.bincount(draws.integers(n_rows, size=n_rows), minlength=n_rows)
            return self.grow(sorted_columns, columns, replace(outputs, weights=counts * 1.0), seed)

        at_once = 2 + _CELLS_BETWEEN_CHECKPOINTS // (n_rows * self.limits(len(columns))[0])
        for first in range(0, len(seeds), at_once):
            self.grown_ += map_in_threads(grow, seeds[first : first + at_once], self.n_jobs)
            yield len(self.grown_) / len(seeds)


@dataclass(kw_only=True, eq=False, repr=False)
class ForestClassifier(CartClassifier, Forest):
    stock = RandomForestClassifier
    max_features: Any = "sqrt"


class ForestRegressor(Regressor, Forest):
    stock = RandomForestRegressor
