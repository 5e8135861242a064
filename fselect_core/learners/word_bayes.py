"""The naive Bayes that suits words."""

from typing import Any

import numpy as np
from scipy import sparse

from fselect_core.arrays import Floats
from fselect_core.learners.base import OddsClassifier, row_weights
from fselect_core.predictions import Predictions
from fselect_core.sparsity import Sparse, extremes, shifted


class MultinomialBayes(OddsClassifier):
    """Each class draws words from its own bag, with Laplace smoothing.

    A column with negative values is no count. It is mapped to [0, 1] and enters as two words,
    "high" and "low", so that a measurement beside a text weighs as much as one word.
    """

    takes_sparse = True

    def __init__(self, class_weight: str | None = None) -> None:
        self.class_weight = class_weight

    def learn(self, X: Floats, y: Any) -> None:
        low, high = extremes(X)
        self.measured_ = np.flatnonzero(low < 0)
        self.low_ = np.minimum(low, 0)
        self.span_ = np.where((low < 0) & (high > low), high - low, 1.0)
        counts = (y == np.arange(y.max() + 1)[:, None]) * 1.0 @ self._counts(X) + 1
        rates = np.log(counts / counts.sum(axis=1, keepdims=True))
        priors = np.log(np.bincount(y, row_weights(y, self.class_weight)))
        self.weights_, self.prior_odds_ = rates[1:] - rates[0], (priors[1:] - priors[0])[:, None]

    def _counts(self, X: Any) -> Sparse:
        counts = shifted(sparse.csr_array(X), self.low_, self.span_)
        is_measured = self.low_[counts.indices] < 0
        counts.data = np.clip(counts.data, 0, np.where(is_measured, 1, np.inf))
        lows = sparse.csr_array(1 - counts[:, self.measured_].toarray())
        return sparse.hstack([counts, lows], format="csr")

    def predictions(self, X: Floats) -> Predictions:
        return Predictions((self.prior_odds_ + self.weights_ @ self._counts(X).T)[None], "log_odds")
