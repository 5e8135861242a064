"""Any scikit-learn scorer, applied to predictions that were already made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.predictions import Predictions
from fselect_core.targets import Target


class _Regressor(RegressorMixin, BaseEstimator):
    def __init__(self, predicted: Predictions, model: int, classes: NDArray[Any]) -> None:
        self.predicted, self.model, self.classes = predicted, model, classes

    def predict(self, _: object) -> Any:
        return self.predicted.numbers[self.model]


class _Classifier(ClassifierMixin, BaseEstimator):
    def __init__(self, predicted: Predictions, model: int, classes: NDArray[Any]) -> None:
        self.predicted, self.model, self.classes_ = predicted, model, classes

    def predict(self, _: object) -> Any:
        return self.classes_[self.predicted.labels[self.model]]

    def predict_proba(self, _: object) -> Any:
        return self.predicted.probabilities[self.model].T

    def decision_function(self, _: object) -> Any:
        scores = self.predicted.class_scores[self.model]
        return scores[1] if len(scores) == 2 else scores.T


@dataclass(frozen=True)
class Replay:
    """Hands the scorer a stand-in estimator that repeats one model's predictions."""

    scorer: Callable[..., float]

    def __call__(self, truth: Target, predicted: Predictions, weights: Floats) -> Floats:
        stand_in = _Classifier if truth.n_classes else _Regressor
        weighting = {} if (weights == weights[0]).all() else {"sample_weight": weights}
        y = truth.decoded()
        try:
            scores = np.array(
                [
                    self.scorer(stand_in(predicted, model, truth.classes), None, y, **weighting)
                    for model in range(len(predicted.values))
                ],
                dtype=float,
            )
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(
                f"The metric cannot score these predictions ({error}). Choose one that suits "
                "the target and needs only the true and the predicted values."
            ) from error
        if not np.isfinite(scores).all():
            raise InputError("The metric is undefined on some fold. Choose another or fewer folds.")
        return scores
