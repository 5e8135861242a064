"""Logistic regression, converged so tightly that the solver leaves no mark on the result."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.learners.base import OddsClassifier, row_weights, weights_by_class
from fselect_core.learners.row_span import RowSpan
from fselect_core.predictions import Predictions

_MOST_WEIGHTS = 100  # beyond this, forming the Hessian costs more than it saves


def cost_of(model: Any) -> float:
    """A linear classifier's `C`. From 1.10 on, scikit-learn's logistic model takes its inverse."""
    if model.C == "deprecated":
        return 1 / model.alpha if model.alpha else np.inf
    if not model.C > 0:
        raise InputError("C must be a positive number.")
    return float(model.C)


class Logistic(OddsClassifier):
    """scikit-learn's L2-penalised, multinomial model; a larger `C` penalises less."""

    takes_sparse = True

    def __init__(self, C: float = 1.0, class_weight: str | None = None, tol: float = 1e-11) -> None:
        self.C = C
        self.tol = tol
        self.class_weight = class_weight

    def learn(self, X: Floats, y: Any) -> None:
        if sparse.issparse(X):  # centring would fill it up
            self.centre_ = np.zeros(X.shape[1])
            self.weights_, self.offsets_ = self._without_hessian(
                X, y, row_weights(y, self.class_weight)
            )
            return
        self.centre_ = X.mean(axis=0)
        X, span = X - self.centre_, None
        if X.shape[1] > len(X):  # the weights lie in the span of the rows
            X = (span := RowSpan(X)).inner
        solve = self._by_newton if X.shape[1] * y.max() <= _MOST_WEIGHTS else self._without_hessian
        weights, offsets = solve(X, y, row_weights(y, self.class_weight))
        self.weights_, self.offsets_ = span.back(weights.T).T if span else weights, offsets

    def _by_newton(self, X: Floats, y: Any, weights: Floats) -> tuple[Floats, Floats]:
        from fselect_core.learners.newton import Fit, Rows, solve

        rows, n_columns = Rows.of(X, y, weights, cost_of(self)), X.shape[1] + 1
        solve(rows, fit := Fit.with_room(rows, n_columns), n_columns)
        solved = fit.point.reshape(n_columns, -1)
        return solved[1:].T, solved[0]

    def _without_hessian(self, X: Floats, y: Any, weights: Floats) -> tuple[Floats, Floats]:
        model = LogisticRegression(solver="newton-cg", tol=self.tol, max_iter=200)
        cost = cost_of(self)
        model.set_params(**{"alpha": 1 / cost} if hasattr(model, "alpha") else {"C": cost})
        with warnings.catch_warnings():  # that no step can gain anything more, at this tolerance
            warnings.filterwarnings("ignore", "(?i).*line search")
            slopes, offsets = model.fit(X, y, sample_weight=weights).coef_, model.intercept_
        if len(slopes) > 1:
            return slopes[1:] - slopes[0], offsets[1:] - offsets[0]
        return slopes, offsets

    def predictions(self, X: Floats) -> Predictions:
        if sparse.issparse(X):
            odds = self.weights_ @ X.T + (self.offsets_ - self.weights_ @ self.centre_)[:, None]
        else:
            odds = self.weights_ @ (X - self.centre_).T + self.offsets_[:, None]
        return Predictions(odds[None], "log_odds")

    @property
    def coef_(self) -> Floats:
        return weights_by_class(self.weights_)

    @property
    def intercept_(self) -> Floats:
        return weights_by_class(self.offsets_ - self.weights_ @ self.centre_)
