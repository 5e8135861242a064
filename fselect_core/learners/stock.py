"""A little help for scikit-learn's models."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from fselect_core.learners.base import row_weights


class BalancedNetwork(MLPClassifier):
    """A network for which every class counts the same."""

    def fit(self, X: Any, y: Any) -> Any:
        weights = row_weights(np.unique(y, return_inverse=True)[1], "balanced")
        return super().fit(X, y, sample_weight=weights)
