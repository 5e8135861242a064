"""Least squares and linear discriminant analysis: one linear system, posed in two ways."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.base import (
    Model,
    OddsClassifier,
    Regressor,
    row_weights,
    weights_by_class,
)
from fselect_core.learners.row_span import RowSpan
from fselect_core.predictions import Form, Predictions

RIDGE = 1e-8
"""On standardised columns. It makes copied, collinear and too many columns well defined."""


@dataclass(frozen=True)
class LinearSystem:
    """The weights solve (designᵀ design + ridge) w = moments, for any subset of the columns.

    A row x then scores offsets + ((x - centre) / scale - anchors) · w in each plane.
    """

    centre: Floats
    scale: Floats
    design: Floats
    moments: Floats
    anchors: Floats
    offsets: Floats
    ridge: Floats

    def solve(self) -> Floats:
        rows, columns = self.design.shape
        if columns <= rows:
            gram = self.design.T @ self.design + np.diag(self.ridge)
            return np.asarray(np.linalg.solve(gram, self.moments))
        root = np.sqrt(self.ridge)[:, None]
        span = RowSpan(self.design / root.T)
        _, spreads, axes = np.linalg.svd(span.inner)
        weights = span.into(self.moments / root)  # beside the rows' span, only the ridge acts
        weights[:rows] = axes.T @ (axes @ weights[:rows] / (1 + spreads[:, None] ** 2))
        return np.asarray(span.back(weights) / root)


def _standardised(X: Floats, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """Also weighted by the root of each row's share, so that each column has length 1."""
    shifted = X - X[0]  # so that a constant column is exactly zero
    mean = shares @ shifted
    shifted -= mean
    shifted *= np.sqrt(shares[0] if shares.min() == shares.max() else shares[:, None])
    scale = np.sqrt(np.einsum("rc,rc->c", shifted, shifted))
    scale[scale == 0] = np.inf
    shifted *= 1 / scale
    return shifted, X[0] + mean, scale


class LinearModel(Model):
    form: Form = "log_odds"
    least_ridge = RIDGE

    @property
    def scale_free(self) -> bool:
        return not getattr(self, "alpha", 0)

    def system(self, X: Floats, y: Any) -> LinearSystem:
        raise NotImplementedError

    def learn(self, X: Floats, y: Any) -> None:
        system = self.system(X, y)
        weights = system.solve()
        self.centre_, self.weights_ = system.centre, (weights / system.scale[:, None]).T
        self.offsets_ = system.offsets - (system.anchors * weights).sum(axis=0)

    def predictions(self, X: Floats) -> Predictions:
        scores = self.weights_ @ (X - self.centre_).T + self.offsets_[:, None]
        return Predictions(scores[None], self.form)

    @property
    def coef_(self) -> Floats:
        return self.weights_[0] if self.form == "value" else weights_by_class(self.weights_)

    @property
    def intercept_(self) -> Floats:
        at_zero = self.offsets_ - self.weights_ @ self.centre_
        return np.asarray(at_zero[0] if self.form == "value" else weights_by_class(at_zero))


def _least_squares(X: Floats, outputs: Floats, weights: Floats, model: Any) -> LinearSystem:
    shares = weights / weights.sum()
    design, centre, scale = _standardised(X, shares)
    offsets = shares @ outputs
    moments = design.T @ ((outputs - offsets) * np.sqrt(shares)[:, None])
    ridge = np.maximum(model.least_ridge, model.alpha / weights.sum() / scale**2)
    return LinearSystem(centre, scale, design, moments, 0 * moments, offsets, ridge)


class LeastSquares(Regressor, LinearModel):
    """Ordinary least squares or, with `alpha`, ridge regression."""

    form = "value"

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    def system(self, X: Floats, y: Any) -> LinearSystem:
        return _least_squares(X, y[:, None], np.ones(len(y)), self)


class LeastSquaresClassifier(OddsClassifier, LinearModel):
    """Least squares on targets of ±1 for each class. Its probabilities are not calibrated."""

    def __init__(self, alpha: float = 0.0, class_weight: str | None = None) -> None:
        self.alpha = alpha
        self.class_weight = class_weight

    def system(self, X: Floats, y: Ints) -> LinearSystem:
        against_first = (y[:, None] == np.arange(1, y.max() + 1)) * 1.0 - (y[:, None] == 0)
        return _least_squares(X, against_first, row_weights(y, self.class_weight), self)


class Discriminant(OddsClassifier, LinearModel):
    """Gaussian classes that share one covariance."""

    def __init__(self, class_weight: str | None = None) -> None:
        self.class_weight = class_weight

    def system(self, X: Floats, y: Ints) -> LinearSystem:
        design, centre, scale = _standardised(X, np.full(len(y), 1 / len(y)))
        members = (y == np.arange(y.max() + 1)[:, None]) * 1.0
        means = members @ design / members.sum(axis=1, keepdims=True)
        design -= means[y]
        means *= np.sqrt(len(y))
        priors = np.log(np.bincount(y, row_weights(y, self.class_weight)))
        gaps, midpoints = (means[1:] - means[0]).T, (means[1:] + means[0]).T / 2
        ridge = np.full(len(scale), self.least_ridge)
        return LinearSystem(centre, scale, design, gaps, midpoints, priors[1:] - priors[0], ridge)
