"""The common metrics, computed for many models at once. Each agrees with scikit-learn's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from fselect_core.arrays import Floats
from fselect_core.predictions import Predictions
from fselect_core.targets import Target


def positive_class(truth: Target) -> int:
    """The class written 1 or True, as in scikit-learn; failing that, the last by name."""
    ones = [code for code, name in enumerate(truth.classes.tolist()) if name == 1]
    return ones[0] if ones else truth.n_classes - 1


def equal_class_weights(truth: Target, weights: Floats) -> Floats:
    return np.asarray(weights / np.bincount(truth.values, weights)[truth.values])


def weighed(values: Floats, weights: Floats) -> Floats:
    """Not `@`: that wakes BLAS's threads, which then spin on the cores that the folds need."""
    return np.asarray(np.vecdot(values, weights))


def _mean(values: np.ndarray, weights: Floats) -> Floats:
    return weighed(values, weights / weights.sum())


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(above / np.where(below > 0, below, 1))


def _equal_shares(truth: Target, weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())


@dataclass(frozen=True)
class RowSum:
    """`best`, less the sum of each row's error times its share. Many folds are summed at once."""

    errors: Callable[[Target, Predictions], Floats]
    shares: Callable[[Target, Floats], Floats] = _equal_shares
    best: float = 0.0

    def __call__(self, truth: Target, predicted: Predictions, weights: Floats) -> Floats:
        return self.best - weighed(self.errors(truth, predicted), self.shares(truth, weights))


def _misses(truth: Target, predicted: Predictions) -> Floats:
    labels = predicted.labels
    return np.asarray(labels != truth.values.astype(labels.dtype), dtype=float)


def _class_shares(truth: Target, weights: Floats) -> Floats:
    return _equal_shares(truth, equal_class_weights(truth, weights))


accuracy = RowSum(_misses, best=1.0)
balanced_accuracy = RowSum(_misses, _class_shares, best=1.0)


def _tallies(truth: Target, predicted: Predictions, weights: Floats) -> tuple[Floats, ...]:
    """By model and class: the rows rightly given it, all rows given it, and its true rows."""
    n_models, n_classes = len(predicted.values), truth.n_classes
    cells = (np.arange(n_models)[:, None] * n_classes + truth.values) * n_classes + predicted.labels
    counts = np.bincount(cells.ravel(), np.tile(weights, n_models), n_models * n_classes**2)
    confusion = counts.reshape(n_models, n_classes, n_classes)
    return np.einsum("mcc->mc", confusion), confusion.sum(axis=1), confusion.sum(axis=2)


def f1(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    right, given, actual = _tallies(truth, predicted, weights)
    return _ratio(2 * right, given + actual)[:, positive_class(truth)]


def f1_macro(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    right, given, actual = _tallies(truth, predicted, weights)
    present = np.count_nonzero(given + actual, axis=1)
    return np.asarray(_ratio(2 * right, given + actual).sum(axis=1) / present)


def precision(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    right, given, _ = _tallies(truth, predicted, weights)
    return _ratio(right, given)[:, positive_class(truth)]


def recall(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    right, _, actual = _tallies(truth, predicted, weights)
    return _ratio(right, actual)[:, positive_class(truth)]


def matthews(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    right, given, actual = _tallies(truth, predicted, weights)
    total = weights.sum()
    spreads = [np.maximum(total**2 - (side**2).sum(axis=1), 0) for side in (given, actual)]
    agreement = right.sum(axis=1) * total - (given * actual).sum(axis=1)
    return _ratio(agreement, np.sqrt(spreads[0] * spreads[1]))


def _area(positive: np.ndarray, scores: Floats, weights: Floats) -> Floats:
    hits, misses = weights * positive, weights * ~positive
    if not hits.any() or not misses.any():
        return np.full(len(scores), 0.5)
    if (weights == weights[0]).all():
        count = positive.sum()
        beaten = weighed(rankdata(scores, axis=1), positive * 1.0) - count * (count + 1) / 2
        return np.asarray(beaten / (count * (len(positive) - count)))
    areas = []
    for row in scores:
        level = np.unique(row, return_inverse=True)[1]
        at_level = np.bincount(level, misses)
        areas.append(hits @ (np.cumsum(at_level) - at_level / 2)[level])
    return np.asarray(np.array(areas) / (hits.sum() * misses.sum()))


def roc_auc(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    return _area(truth.values == 1, predicted.class_scores[:, 1], weights)


def roc_auc_one_against_rest(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    areas = [
        _area(truth.values == code, predicted.probabilities[:, code], weights)
        for code in np.flatnonzero(truth.counts())
    ]
    return np.asarray(np.mean(areas, axis=0))


def _surprise(truth: Target, predicted: Predictions) -> Floats:
    of_truth = predicted.probabilities[:, truth.values, np.arange(len(truth))]
    floor = np.finfo(float).eps
    return np.asarray(-np.log(np.clip(of_truth, floor, 1 - floor)))


negative_log_loss = RowSum(_surprise)


def brier(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    """Half the squared error of the probabilities: smooth, so it tells equal scores apart."""
    if predicted.is_two_class_odds:
        errors = predicted.numbers * 0.5  # 2p - 1 = tanh(odds / 2), the quickest way to p
        np.tanh(errors, out=errors)
        errors -= 2 * truth.values - 1
        return _mean(np.square(errors, out=errors), weights) / 4
    errors = predicted.probabilities - (np.arange(truth.n_classes)[:, None] == truth.values)
    return np.asarray(_mean(np.square(errors, out=errors), weights).sum(axis=1) / 2)


def squared_errors(truth: Target, predicted: Predictions) -> Floats:
    errors = predicted.numbers - truth.values
    return np.asarray(np.square(errors, out=errors))


def _absolute_errors(truth: Target, predicted: Predictions) -> Floats:
    return np.asarray(np.abs(predicted.numbers - truth.values))


negative_squared_error = RowSum(squared_errors)
negative_absolute_error = RowSum(_absolute_errors)


def negative_root_squared_error(truth: Target, predicted: Predictions, weights: Floats) -> Floats:
    return -np.sqrt(-negative_squared_error(truth, predicted, weights))


def _variance_shares(truth: Target, weights: Floats) -> Floats:
    shares = _equal_shares(truth, weights)
    return np.asarray(shares / ((truth.values - truth.values @ shares) ** 2 @ shares))


class _Explained(RowSum):
    def __call__(self, truth: Target, predicted: Predictions, weights: Floats) -> Floats:
        if (truth.values == truth.values[0]).all():
            return np.asarray(negative_squared_error(truth, predicted, weights) == 0, dtype=float)
        return super().__call__(truth, predicted, weights)


r2 = _Explained(squared_errors, _variance_shares, best=1.0)
