"""Linear SVMs with liblinear's objective, solved to the optimum."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC, LinearSVR
from sklearn.utils.metaestimators import available_if

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Predictions
from fselect_core.progress import checkpoint

MOST_UNKNOWNS = 2_000
_LARGEST_VALUE = 1e60


@dataclass(frozen=True)
class Margins:
    """For each plane and row, the range that its score should reach and the cost of missing it."""

    low: Floats
    high: Floats
    costs: Floats

    def __post_init__(self) -> None:
        if not 0 < self.costs.min() <= self.costs.max() < np.inf:
            raise InputError("C must be a positive number.")

    @classmethod
    def between(cls, y: Ints, C: float, class_weight: str | None) -> "Margins":
        """One plane for two classes; else one for each class against the rest."""
        two = y.max() == 1
        own = y == np.arange(int(two), y.max() + 1)[:, None]
        # Among many classes, liblinear weighs only the one that stands against the rest.
        costs = C * np.where(two | own, row_weights(y, class_weight), 1.0)
        return cls(np.where(own, 1, -np.inf), np.where(own, np.inf, -1), costs)

    def solve(self, design: Floats, wide: bool, start: Floats | None = None) -> Floats:
        """For each plane, the weights of `design`'s columns (columns, rows), the intercept's too.

        If `wide`, `design` is the rows' Gram matrix, and the result mixes the rows.
        """
        from fselect_core.learners.svm_newton import descend

        mixes = np.zeros((len(self.low), len(design))) if start is None else start.copy()
        for plane, mix in enumerate(mixes):
            checkpoint()
            descend(design, wide, mix, self.low[plane], self.high[plane], self.costs[plane])
        return mixes


def with_intercept(X: Floats) -> Floats:
    """By column, with ones last: liblinear penalises the intercept like any weight."""
    if X.size and max(X.max(), -X.min()) > _LARGEST_VALUE:
        raise InputError("Some values are too large for a linear SVM. Standardise the columns.")
    columns = np.ones((X.shape[1] + 1, len(X)))
    columns[:-1] = X.T
    return columns


class LinearSvm(Model):
    """The squared hinge with an L2 penalty; a larger `C` penalises less.

    Sparse tables, and those both very tall and very wide, go to liblinear, with its tolerance.
    """

    takes_sparse = True
    C: float
    random_state: int | None

    def margins(self, y: Any) -> Margins:
        raise NotImplementedError

    def from_scores(self, scores: Floats) -> Predictions:
        """`scores` has the shape (models, planes, rows)."""
        raise NotImplementedError

    def _liblinear(self, X: Any, y: Any) -> Any:
        raise NotImplementedError

    def learn(self, X: Floats, y: Any) -> None:
        margins = self.margins(y)
        if sparse.issparse(X) or min(X.shape) > MOST_UNKNOWNS:
            stock = self._liblinear(X, y)
            self.coef_, self.intercept_ = np.atleast_2d(stock.coef_), stock.intercept_
            return
        columns = with_intercept(X)
        weights: Floats
        if len(columns) > len(X):
            weights = margins.solve(columns.T @ columns, True) @ columns.T
        else:
            weights = margins.solve(columns, False)
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]

    def _scores(self, X: Floats) -> Floats:
        return np.asarray((X @ self.coef_.T + self.intercept_).T)

    def predictions(self, X: Floats) -> Predictions:
        return self.from_scores(self._scores(X)[None])


class SvmClassifier(Classifier, LinearSvm):
    def __init__(
        self, C: float = 1.0, class_weight: str | None = None, random_state: int | None = 0
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.random_state = random_state

    def margins(self, y: Any) -> Margins:
        return Margins.between(y, self.C, self.class_weight)

    def from_scores(self, scores: Floats) -> Predictions:
        odds = scores if scores.shape[1] == 1 else scores[:, 1:] - scores[:, :1]
        return Predictions(odds, "log_odds")

    def _liblinear(self, X: Any, y: Any) -> Any:
        return LinearSVC(max_iter=10_000, **self.get_params()).fit(X, y)

    def decision_function(self, X: Any) -> Floats:
        """Each class's score against the rest, as one column when there are two classes."""
        if len(self.classes_) > 2:
            return self._scores(self._checked(X)).T
        return np.asarray(self._predicted(X).class_scores[0, -1])

    @available_if(lambda _: False)
    def predict_proba(self, X: Any) -> Floats:
        """Margins are no probabilities."""
        raise NotImplementedError


class SvmRegressor(Regressor, LinearSvm):
    """`epsilon`, `coef_` and `intercept_` are in standard deviations of the target."""

    def __init__(self, C: float = 1.0, epsilon: float = 0.1, random_state: int | None = 0) -> None:
        self.C = C
        self.epsilon = epsilon
        self.random_state = random_state

    def margins(self, y: Any) -> Margins:
        """It also learns the target's units."""
        self.mean_, self.unit_ = y.mean(), (np.ptp(y) and y.std()) or 1.0
        goals = self._in_units(y)[None]
        return Margins(goals - self.epsilon, goals + self.epsilon, np.full_like(goals, self.C))

    def _in_units(self, y: Floats) -> Floats:
        return np.asarray((y - self.mean_) / self.unit_)

    def from_scores(self, scores: Floats) -> Predictions:
        return Predictions(scores * self.unit_ + self.mean_, "value")

    def _liblinear(self, X: Any, y: Any) -> Any:
        stock = LinearSVR(loss="squared_epsilon_insensitive", **self.get_params())
        return stock.fit(X, self._in_units(y))
