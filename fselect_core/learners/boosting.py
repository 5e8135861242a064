"""Gradient boosting on shallow trees with random cuts, for a number or for two classes."""

from typing import Any

import numpy as np
from scipy.special import expit

from fselect_core.arrays import Floats
from fselect_core.learners.base import OddsClassifier, Regressor, row_weights
from fselect_core.learners.extra_trees import RandomCuts
from fselect_core.predictions import Form, Predictions

_DEPTH = 4
_LEAF_PENALTY = 3.0
_TOTAL_STEP = 10.0  # the rate times the rounds, so that fewer rounds approach the same fit


class Boosting(RandomCuts):
    """Each tree takes a Newton step on what the earlier ones left unexplained."""

    form: Form

    def learn(self, X: Floats, y: Any) -> None:
        from fselect_core.learners.random_cuts import add_votes, grow

        columns, rows_first = self._learn_ranges(X), self._compact(X)
        n_columns, n_rows = columns.shape
        weights: Floats = np.ones(n_rows)
        self.start_ = y.mean()
        if self.form != "value":
            weights = row_weights(y, self.class_weight)
            self.start_ = np.log((weights @ y) / (weights @ (1 - y)))
        tries = int(np.ceil(min(2 * np.sqrt(n_columns), n_columns)))
        planes, unused = np.zeros(n_rows, np.intp), np.zeros(n_columns)
        fitted, self.trees_ = np.full((1, n_rows), self.start_), []
        for seed, rows in self._draws(n_rows):
            steps, firmness = y - fitted[0], weights
            if self.form != "value":
                chances = expit(fitted[0])
                spread = np.maximum(chances * (1 - chances), 1e-6)
                steps, firmness = (y - chances) / spread, weights * spread
            limits = tries, 10, _DEPTH, _LEAF_PENALTY
            tree = grow(columns, planes, steps, firmness, rows, *limits, seed, unused)
            tree[-1][:] *= min(_TOTAL_STEP / self.n_estimators, 1)
            add_votes(rows_first, *tree, fitted)
            self.trees_.append(tree)

    def predictions(self, X: Floats) -> Predictions:
        return Predictions(self._votes(X, 1)[None] + self.start_, self.form)


class BoostingClassifier(OddsClassifier, Boosting):
    form = "log_odds"

    def __init__(
        self, n_estimators: int = 200, class_weight: str | None = None, random_state: int | None = 0
    ) -> None:
        self.n_estimators = n_estimators
        self.class_weight = class_weight
        self.random_state = random_state

    def learn(self, X: Floats, y: Any) -> None:
        """With more classes, each is boosted against the rest."""
        self.by_class_ = []
        if y.max() == 1:
            return super().learn(X, y)
        for code in range(y.max() + 1):
            self.by_class_.append(BoostingClassifier(**self.get_params()))
            self.by_class_[-1].learn(X, (y == code) * 1)
        return None

    def predictions(self, X: Floats) -> Predictions:
        if not self.by_class_:
            return super().predictions(X)
        odds = np.concatenate([model.predictions(X).values for model in self.by_class_], axis=1)
        logs = -np.logaddexp(0, -odds)
        return Predictions(logs[:, 1:] - logs[:, :1], "log_odds")


class BoostingRegressor(Regressor, Boosting):
    form = "value"

    def __init__(self, n_estimators: int = 200, random_state: int | None = 0) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
