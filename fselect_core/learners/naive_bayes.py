"""Naive Bayes in which every column's term depends on that column alone."""

from typing import Any

import numpy as np
from scipy import sparse

from fselect_core.arrays import Floats
from fselect_core.learners.base import OddsClassifier, row_weights
from fselect_core.predictions import Predictions
from fselect_core.sparsity import extremes, shifted, stored_by_column

VARIANCE_FLOOR = 1e-4
_CELLS_AT_ONCE = 4_000_000


class NaiveBayes(OddsClassifier):
    """Gaussian for numbers, Bernoulli with Laplace smoothing for columns of two values.

    A class's variance is at least `VARIANCE_FLOOR` of its own column's. A constant column
    says nothing.
    """

    takes_sparse = True

    def __init__(self, class_weight: str | None = None) -> None:
        self.class_weight = class_weight

    def learn(self, X: Floats, y: Any) -> None:
        low, high = extremes(X)
        self.low_, self.span_ = low, np.where(high > low, high - low, np.inf)
        if sparse.issparse(X):
            unit: Any = shifted(sparse.csr_array(X), low, self.span_)
            self.two_valued_ = stored_by_column(unit, ~np.isin(unit.data, (0, 1)) * 1.0) == 0
        else:
            unit = (X - low) / self.span_
            self.two_valued_ = ((unit == 0) | (unit == 1)).all(axis=0)
        members = (y == np.arange(y.max() + 1)[:, None]) * 1.0
        counts = members.sum(axis=1, keepdims=True)
        means, squares = members @ unit / counts, members @ unit**2 / counts
        shares = counts[:, 0] / len(y)
        overall = shares @ squares - (shares @ means) ** 2
        variances = np.maximum(squares - means**2, VARIANCE_FLOOR * overall)
        variances[:, self.two_valued_] = 1

        # Either log likelihood is a polynomial in the column: square, linear and constant parts.
        gaussian = [-0.5 / variances, means / variances]
        gaussian.append(-0.5 * (means**2 / variances + np.log(variances)))
        rates = (means * counts + 1) / (counts + 2)
        bernoulli = [0 * rates, np.log(rates / (1 - rates)), np.log(1 - rates)]
        parts = np.where(self.two_valued_, bernoulli, gaussian) * (high > low)
        self.polynomials_ = (parts[:, 1:] - parts[:, :1]).transpose(0, 2, 1)[..., None]
        priors = np.log(np.bincount(y, row_weights(y, self.class_weight)))
        self.prior_odds_ = (priors[1:] - priors[0])[:, None]

    def terms(self, X: Floats) -> Floats:
        """Each column's share of the log odds, shaped (columns, classes - 1, rows)."""
        unit = (X - self.low_) / self.span_
        unit[:, self.two_valued_] = np.clip(unit[:, self.two_valued_], 0, 1)
        unit = np.ascontiguousarray(unit.T)[:, None, :]
        square, linear, constant = self.polynomials_
        return np.asarray((square * unit + linear) * unit + constant)

    def predictions(self, X: Floats) -> Predictions:
        if sparse.issparse(X):
            unit = shifted(sparse.csr_array(X), self.low_, self.span_)
            unit.data = np.where(self.two_valued_[unit.indices], unit.data.clip(0, 1), unit.data)
            square, linear, constant = self.polynomials_[..., 0]
            odds = (unit**2 @ square + unit @ linear + constant.sum(axis=0)).T
            return Predictions((self.prior_odds_ + odds)[None], "log_odds")
        pieces = np.array_split(X, 1 + X.size * len(self.prior_odds_) // _CELLS_AT_ONCE)
        odds = np.concatenate([self.terms(piece).sum(axis=0) for piece in pieces], axis=1)
        return Predictions((self.prior_odds_ + odds)[None], "log_odds")
