"""A little help for scikit-learn's models, and for ours that hand sparse tables to them."""

from typing import Any, Self

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.utils.validation import validate_data

from fselect_core.learners.base import Regressor, row_weights


class BalancedNetwork(MLPClassifier):
    """A network for which every class counts the same."""

    def fit(self, X: Any, y: Any) -> Any:
        weights = row_weights(np.unique(y, return_inverse=True)[1], "balanced")
        return super().fit(X, y, sample_weight=weights)


class SparseRegressor(Regressor):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True, **self._accepted)
        self.learn(X, y.astype(float))
        return self
