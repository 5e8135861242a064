"""Extremely randomised trees (Geurts, Ernst and Wehenkel), lean enough to refit very often."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Form, Predictions
from fselect_core.progress import checkpoint

_MOST_ROWS_FOR_A_TREE = 20_000
_MOST_TRIES = 100
_ROWS_WORTH_A_CHECKPOINT = 2000


class RandomCuts(Model):
    """What ensembles of trees with random cuts share."""

    n_estimators: int
    random_state: int | None
    trees_: list[Any]

    def _learn_ranges(self, X: Floats) -> Floats:
        """Returns the compact training rows, by column."""
        self.offset_, spread = X[0].copy(), np.ptp(X, axis=0)
        self.spread_ = np.where(spread > 0, spread, 1)
        return np.array(self._compact(X).T, order="C")

    def _compact(self, X: Floats) -> Floats:
        """Single precision halves the memory traffic; rescaling first keeps it accurate."""
        return np.array(np.clip((X - self.offset_) / self.spread_, -2, 2), np.float32, order="C")

    def _draws(self, n_rows: int) -> Iterator[tuple[int, Ints]]:
        """For each tree, a seed and its rows."""
        rng = np.random.default_rng(self.random_state)
        for seed in rng.integers(2**62, size=self.n_estimators).tolist():
            if n_rows > _ROWS_WORTH_A_CHECKPOINT:
                checkpoint()
            rows = np.arange(n_rows, dtype=np.uint32)
            if n_rows > _MOST_ROWS_FOR_A_TREE:
                rows = np.sort(rng.choice(rows, _MOST_ROWS_FOR_A_TREE, replace=False))
            yield seed, rows

    def _votes(self, X: Floats, n_planes: int) -> Floats:
        from fselect_core.learners.random_cuts import add_votes

        rows, totals = self._compact(X), np.zeros((n_planes, len(X)))
        for tree in self.trees_:
            add_votes(rows, *tree, totals)
        return totals


class ExtraTrees(RandomCuts):
    """Each split is the best of a few random cuts, each between two of the node's rows.

    It tries `greed` times the square root of the columns, or up to twice that for a number.
    `feature_importances_` counts only the part of a split's gain that chance does not explain.
    """

    form: Form
    greed: float

    def learn(self, X: Floats, y: Any) -> None:
        from fselect_core.learners.random_cuts import grow

        n_rows, n_columns = X.shape
        columns = self._learn_ranges(X)
        planes, tries = np.zeros(n_rows, np.intp), np.sqrt(n_columns)
        weights: Floats = np.ones(n_rows)
        if self.form == "value":
            self.mean_, self.n_planes_ = y.mean(), 1
            values, tries = y - self.mean_, max(tries, min(n_columns / 2, 2 * tries))
        else:
            weights, self.priors_ = row_weights(y, self.class_weight), np.bincount(y) / n_rows
            self.n_planes_, values = 1, y * 1.0
            if len(self.priors_) > 2:
                self.n_planes_, planes, values = (
                    len(self.priors_),
                    y.astype(np.intp),
                    np.ones(n_rows),
                )
        tries = int(np.ceil(min(tries * self.greed, _MOST_TRIES)))
        smallest_split = max(4 if self.form == "value" else 2, int(np.log2(n_rows)) - 8)
        limits, importance = (tries, smallest_split, n_rows, 0.0), np.zeros(n_columns)
        self.trees_ = [
            grow(columns, planes, values, weights, rows, *limits, seed, importance)
            for seed, rows in self._draws(n_rows)
        ]
        self.feature_importances_ = importance / (importance.sum() or 1)

    def predictions(self, X: Floats) -> Predictions:
        totals = self._votes(X, self.n_planes_)
        totals /= len(self.trees_)
        if self.form == "value":
            return Predictions(totals[None] + self.mean_, "value")
        if self.n_planes_ == 1:
            totals = np.vstack([1 - totals, totals]).clip(0)
        if self.class_weight:  # full-grown leaves are pure, so weights alone would not move them
            totals /= self.priors_[:, None]
        return Predictions(totals[None] / totals.sum(axis=0), "probability")


class ExtraTreesClassifier(Classifier, ExtraTrees):
    form = "probability"

    def __init__(
        self,
        n_estimators: int = 200,
        greed: float = 1.0,
        class_weight: str | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.greed = greed
        self.class_weight = class_weight
        self.random_state = random_state


class ExtraTreesRegressor(Regressor, ExtraTrees):
    form = "value"

    def __init__(
        self, n_estimators: int = 200, greed: float = 1.0, random_state: int | None = 0
    ) -> None:
        self.n_estimators = n_estimators
        self.greed = greed
        self.random_state = random_state
