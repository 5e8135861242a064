"""scikit-learn's own estimators on the fast path.

A twin answers like an evaluator, and also marks the models for which the stock estimator might
answer otherwise: on tied distances, or on lost rank. Those are refitted.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.learners.linear import Discriminant, LeastSquares, LeastSquaresClassifier
from fselect_core.learners.logistic import Logistic, cost_of
from fselect_core.learners.neighbours import NeighboursClassifier, NeighboursRegressor
from fselect_core.objectives.fast.linear import LinearEvaluator
from fselect_core.objectives.fast.logistic import LogisticEvaluator
from fselect_core.predictions import Predictions

Twin = Callable[[Ints, Ints, bool], tuple[Predictions, Bools]]

_HARMLESS = {"n_jobs", "random_state", "verbose", "copy_X", "max_iter", "leaf_size", "algorithm"}
_NO_RIDGE, _LOST_RANK = 1e-12, 1e-6
_WIDEST_RANGE_OF_SCALES = 1e4  # beyond it, stock least squares may take a column for lost rank


def _naive_bayes(model: Any, train: Floats, y: Any, test: Floats) -> Twin:
    """Its smoothing is a share of the subset's largest variance, so each model has its own."""
    centre, spreads = train.mean(axis=0), train.var(axis=0)
    train, test = train - centre, np.ascontiguousarray((test - centre).T)
    classes = [train[y == code] for code in range(y.max() + 1)]
    means, variances = (np.array([f(rows, axis=0) for rows in classes]) for f in (np.mean, np.var))
    priors, squares = np.log(np.bincount(y))[:, None], test**2

    def likelihoods(columns: Ints, smoothing: Floats, used: Any) -> Floats:
        mean, spread = (np.moveaxis(x[:, columns], 0, -2) for x in (means, variances))
        spread = spread + smoothing[:, None, None]
        constant = (used * (mean**2 / spread + np.log(spread))).sum(axis=-1, keepdims=True)
        curved = (used / spread) @ squares[columns]
        return np.asarray((used * mean / spread) @ test[columns] - (curved + constant) / 2)

    def twin(base: Ints, blocks: Ints, adding: bool) -> tuple[Predictions, Bools]:
        own = blocks if adding else blocks[:, :0]
        used = (base != blocks[:, :, None]).all(axis=1)
        largest = np.hstack([used * spreads[base], spreads[own]]).max(axis=1)
        smoothing = model.var_smoothing * np.where(largest > 0, largest, 1)
        logs = priors + likelihoods(base, smoothing, used[:, None])
        logs += likelihoods(own, smoothing, 1.0)
        # A class that is all but constant magnifies rounding, ours and theirs differently.
        frail = (variances < 1e-6 * spreads).any(axis=0) | (spreads == 0)
        doubtful = (used & frail[base]).any(axis=1) | frail[own].any(axis=1)
        return Predictions(softmax(logs, axis=1), "probability"), doubtful

    return twin


def _neighbours(model: Any, train: Floats, y: Any, test: Floats) -> Twin | None:
    if model.n_neighbors > len(train):
        return None
    kind = NeighboursClassifier if type(model) is KNeighborsClassifier else NeighboursRegressor
    ours = kind(model.n_neighbors)
    ours.learn(train, y)
    return lambda base, blocks, adding: ours.vote(test, base, blocks, adding)


def _linear(model: Any, train: Floats, y: Any, test: Floats) -> Twin | None:
    ours: Any = Discriminant()
    if type(model) is RidgeClassifier:
        ours = LeastSquaresClassifier(model.alpha, model.class_weight)
    elif type(model) is not LinearDiscriminantAnalysis:
        ours = LeastSquares(getattr(model, "alpha", 0.0))
    ours.least_ridge = _NO_RIDGE
    evaluator = LinearEvaluator(ours, train, y, test)
    scales = evaluator.scale

    def twin(base: Ints, blocks: Ints, adding: bool) -> tuple[Predictions, Bools]:
        predicted = evaluator(base, blocks, adding)
        doubtful = evaluator.least_novelty(base, blocks, adding) < _LOST_RANK
        if type(model) is LinearRegression:
            every = np.hstack([np.tile(scales[base], (len(blocks), 1)), scales[blocks]])
            doubtful |= every.max(axis=1) > _WIDEST_RANGE_OF_SCALES * every.min(axis=1)
        return predicted, doubtful

    return twin


def _logistic(model: Any, train: Floats, y: Any, test: Floats) -> Twin | None:
    """The optimum, which the stock solver reaches to within its tolerance if it converges."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if clone(model).fit(train, y).n_iter_.max() >= model.max_iter:
            return None
    evaluator = LogisticEvaluator(Logistic(cost_of(model), model.class_weight), train, y, test)
    return lambda base, blocks, adding: (
        evaluator(base, blocks, adding),
        np.zeros(len(blocks), dtype=bool),
    )


_TWINS: dict[type, tuple[Callable[..., Twin | None], set[str]]] = {
    GaussianNB: (_naive_bayes, {"var_smoothing"}),
    KNeighborsClassifier: (_neighbours, {"n_neighbors"}),
    KNeighborsRegressor: (_neighbours, {"n_neighbors"}),
    LinearDiscriminantAnalysis: (_linear, set()),
    LinearRegression: (_linear, set()),
    Ridge: (_linear, {"alpha"}),
    RidgeClassifier: (_linear, {"alpha", "class_weight"}),
    LogisticRegression: (_logistic, {"C", "alpha", "class_weight", "tol"}),
}


def has_twin(model: Any) -> bool:
    """Whether it is one of these very classes, with no setting that a twin would ignore."""
    if type(model) not in _TWINS:
        return False
    understood, usual = _TWINS[type(model)][1], vars(type(model)())
    for name, value in model.get_params().items():
        if name == "class_weight" and name in understood:
            fine = value in (None, "balanced")
        elif name in understood and not np.array_equal(value, usual[name]):
            fine = isinstance(value, int | float) and 0 < value < (
                2e-4 if name == "tol" else np.inf
            )
        else:
            fine = name in _HARMLESS or np.array_equal(value, usual[name])
        if not fine:
            return False
    return True


def make_twin(model: Any, train: Floats, y: Any, test: Floats) -> Twin | None:
    """None where these rows rule out the same result."""
    return _TWINS[type(model)][0](model, train, y, test)
