"""Logistic regression, converged so tightly that the solver leaves no mark on the result."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from fselect_core.arrays import Floats
from fselect_core.learners.base import OddsClassifier, row_weights, weights_by_class
from fselect_core.predictions import Predictions

_MOST_WEIGHTS_FOR_CHOLESKY = 100


class Logistic(OddsClassifier):
    """scikit-learn's L2-penalised, multinomial model; a larger `C` penalises less."""

    def __init__(self, C: float = 1.0, class_weight: str | None = None, tol: float = 1e-11) -> None:
        self.C = C
        self.tol = tol
        self.class_weight = class_weight

    def learn(self, X: Floats, y: Any) -> None:
        self.centre_ = X.mean(axis=0)
        X, axes = X - self.centre_, None
        if X.shape[1] > len(X):  # the weights lie in the span of the rows
            axes, triangle = np.linalg.qr(X.T)
            X = triangle.T
        small = X.shape[1] * y.max() <= _MOST_WEIGHTS_FOR_CHOLESKY
        solver = "newton-cholesky" if small else "newton-cg"
        model = LogisticRegression(C=self.C, solver=solver, tol=self.tol, max_iter=200)
        model.fit(X, y, sample_weight=row_weights(y, self.class_weight))
        weights, offsets = model.coef_, model.intercept_
        if len(weights) > 1:
            weights, offsets = weights[1:] - weights[0], offsets[1:] - offsets[0]
        self.weights_, self.offsets_ = weights if axes is None else weights @ axes.T, offsets

    def predictions(self, X: Floats) -> Predictions:
        odds = self.weights_ @ (X - self.centre_).T + self.offsets_[:, None]
        return Predictions(odds[None], "log_odds")

    @property
    def coef_(self) -> Floats:
        return weights_by_class(self.weights_)

    @property
    def intercept_(self) -> Floats:
        return weights_by_class(self.offsets_ - self.weights_ @ self.centre_)
