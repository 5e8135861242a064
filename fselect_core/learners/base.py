"""What the exactly defined models share: one way from class scores to labels."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fselect_core.arrays import Floats, Ints
from fselect_core.predictions import Predictions


def row_weights(labels: Ints, class_weight: str | None) -> Floats:
    """Ones or, when "balanced", weights of mean 1 that give every class the same total."""
    if class_weight is None:
        return np.ones(len(labels))
    if class_weight != "balanced":
        raise ValueError(f"class_weight must be 'balanced' or None, not {class_weight!r}.")
    counts = np.bincount(labels)
    return np.asarray(len(labels) / (np.count_nonzero(counts) * counts[labels]))


def constant_prediction(y: Any, class_weight: str | None, n_classes: int, rows: int) -> Predictions:
    """The best guess without any column: the class shares, or the mean."""
    if not n_classes:
        return Predictions(np.full((1, 1, rows), y.mean()), "value")
    shares = np.round(np.bincount(y, row_weights(y, class_weight), n_classes) / len(y), 12)
    return Predictions(np.repeat(shares[None, :, None], rows, axis=2), "probability")


class Model(BaseEstimator):
    """`learn` and `predictions` skip validation: they take clean floats and class codes."""

    class_weight: str | None = None
    takes_sparse = False

    def learn(self, X: Floats, y: Any) -> None:
        raise NotImplementedError

    def predictions(self, X: Floats) -> Predictions:
        raise NotImplementedError

    def _checked(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._accepted)  # type: ignore[no-any-return]

    @property
    def _accepted(self) -> dict[str, Any]:
        return {"dtype": np.float64, "accept_sparse": self.takes_sparse and ["csr", "csc"]}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.takes_sparse
        return tags


class Regressor(RegressorMixin, Model):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True, **self._accepted)
        self.learn(X, y.astype(float))
        return self

    def predict(self, X: Any) -> Floats:
        return np.asarray(self.predictions(self._checked(X)).numbers[0])


class Classifier(ClassifierMixin, Model):
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, **self._accepted)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) > 1:
            self.learn(X, labels)
        return self

    def _predicted(self, X: Any) -> Predictions:
        X = self._checked(X)
        if len(self.classes_) == 1:
            return Predictions(np.ones((1, 1, X.shape[0])), "probability")
        return self.predictions(X)

    def predict(self, X: Any) -> Any:
        labels = self._predicted(X).labels[0]
        return self.classes_[labels]

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(self._predicted(X).probabilities[0].T)


class OddsClassifier(Classifier):
    def decision_function(self, X: Any) -> Floats:
        """Log odds against the first class, as one column when there are two classes."""
        scores = self._predicted(X).class_scores[0]
        return np.asarray(scores[1] if len(scores) == 2 else scores.T)


def weights_by_class(against_first: Floats) -> Floats:
    """scikit-learn's `coef_` layout: one row for two classes, else centred rows for all."""
    if len(against_first) == 1:
        return against_first
    every = np.concatenate([np.zeros_like(against_first[:1]), against_first])
    return np.asarray(every - every.mean(axis=0))
