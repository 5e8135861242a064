"""Fitting any estimator on one fold and collecting what a metric needs from it."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners.assembly import parts_of
from fselect_core.learners.base import Model, constant_prediction
from fselect_core.learners.id3 import ID3
from fselect_core.metrics import Metric
from fselect_core.predictions import Predictions
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint
from fselect_core.targets import Target

# Between two classes these predict by their margin's sign; others may have a threshold.
_PREDICT_BY_SIGN = ("sklearn.svm.", "sklearn.linear_model.", "sklearn.discriminant_analysis")


def guess_without_columns(target: Target, metric: Metric, rows: int) -> Predictions:
    class_weight = "balanced" if metric.balanced else None
    return constant_prediction(target.values, class_weight, target.n_classes, rows)


def fit_and_predict(learner: Any, train: Problem, test: Problem, metric: Metric) -> Predictions:
    """One model's predictions for the test rows, from all the problem's columns."""
    if not train.table.shape[1]:
        return guess_without_columns(train.target, metric, len(test))
    preparer, model = parts_of(learner)
    if (
        isinstance(learner, Pipeline)
        and isinstance(learner[-1], ID3)
        and learner[0] == "passthrough"
    ):
        model, seen, unseen = learner[-1], train.table, test.table
    elif preparer is None:
        seen, unseen = train.raw, test.raw
    else:
        preparer = clone(preparer)
        seen, unseen = preparer.learn(train.table, train.target), preparer.apply(test.table)
    return refit(clone(model), seen, train.target, unseen, metric)


def refit(model: Any, seen: Any, target: Target, unseen: Any, metric: Metric) -> Predictions:
    """Fit the model in place on inputs that it takes as they are, and predict."""
    checkpoint()
    y = target.values
    if target.n_classes:
        classes, y = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            return guess_without_columns(target, metric, np.shape(unseen)[0])
    if isinstance(model, Model):
        require_answers(model, metric)
        model.learn(seen, y)
        predicted = model.predictions(unseen)
    else:
        with config_context(skip_parameter_validation=True):
            predicted = ask(model.fit(seen, _labels_for(model, target)), unseen, target, metric)
    return predicted.among(classes, target.n_classes) if target.n_classes else predicted


def _labels_for(model: Any, target: Target) -> Any:
    """Codes are quicker than text, but a model may name classes in its settings."""
    settings = model.get_params().values() if isinstance(model, Pipeline) else vars(model).values()
    names_classes = any(isinstance(setting, dict) for setting in settings)
    return target.decoded() if names_classes else target.values


def require_answers(model: Any, metric: Metric) -> None:
    if metric.needs == "probabilities" and not hasattr(model, "predict_proba"):
        raise InputError(
            f"{metric.label} needs probabilities, which this learner does not give. "
            "Choose another metric or learner."
        )


def ask(model: Any, unseen: Any, target: Target, metric: Metric) -> Predictions:
    nodes = _tree_size(model)
    if not target.n_classes:
        return Predictions(np.reshape(model.predict(unseen), (1, 1, -1)), "value", nodes=nodes)
    require_answers(model, metric)
    has_probabilities = hasattr(model, "predict_proba")
    has_margins = hasattr(model, "decision_function")
    if has_probabilities and not has_margins:  # such models predict their likeliest class
        return Predictions(model.predict_proba(unseen).T[None], "probability", nodes=nodes)
    if metric.needs == "probabilities":
        shares = model.predict_proba(unseen).T[None]
        return Predictions(shares, "probability", _chosen(model, unseen), nodes)
    if not has_margins:
        chosen = _chosen(model, unseen)
        sure = chosen[:, None] == np.arange(len(model.classes_))[:, None]
        return Predictions(sure * 1.0, "probability", chosen, nodes)
    margins = model.decision_function(unseen).T
    by_sign = margins.ndim == 1 and margins.all() and _module(model).startswith(_PREDICT_BY_SIGN)
    chosen = (margins > 0).astype(np.intp)[None] if by_sign else _chosen(model, unseen)
    odds = margins[None] if margins.ndim == 1 else margins[1:] - margins[0]
    return Predictions(odds[None], "log_odds", chosen, nodes)


def _chosen(model: Any, unseen: Any) -> Ints:
    return np.asarray(np.searchsorted(model.classes_, model.predict(unseen))[None])


def _module(model: Any) -> str:
    return type(model[-1] if isinstance(model, Pipeline) else model).__module__


def _tree_size(model: Any) -> Floats | None:
    if isinstance(model, Pipeline):
        model = model[-1]
    return np.array([model.tree_.node_count], float) if hasattr(model, "tree_") else None
