"""From a name, or a user's own estimator, to an estimator that takes raw columns."""

from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from fselect_core.errors import InputError
from fselect_core.learners.catalogue import LEARNERS
from fselect_core.learners.id3 import ID3
from fselect_core.methods import Task
from fselect_core.metrics import find_metric, task_of_metric
from fselect_core.preparation import Preparation, Preparer
from fselect_core.problem import Problem
from fselect_core.targets import as_series, task_of


def make_learner(
    name: str,
    task: Task = "classification",
    scoring: Any = None,
    preparation: Preparation | None = None,
    random_state: int = 0,
    **settings: Any,
) -> Pipeline:
    """A pipeline of the steps "prepare" and "model"; `settings` go to the model.

    Under balanced accuracy, the default for classes, the model weighs all classes equally.
    """
    if task not in ("classification", "regression"):
        raise InputError(f"task must be 'classification' or 'regression', not {task!r}.")
    learner = LEARNERS.find(name, task)
    if task == "regression" and learner.regressor is not None:
        model = learner.regressor()
    else:
        balanced = find_metric(scoring, task).balanced
        model = learner.classifier(class_weight="balanced" if balanced else None)
    seeds = {key: random_state for key in model.get_params() if key.endswith("random_state")}
    model.set_params(**{**seeds, **settings})
    prepare = (
        "passthrough" if learner.raw else Preparer(preparation, learner.geometric, learner.sparse)
    )
    return Pipeline([("prepare", prepare), ("model", model)])


def task_for(y: Any, learner: Any = None, scoring: Any = None) -> Task:
    """The target's task. For bare numbers, the user's estimator or metric settles it."""
    if not isinstance(dtype := as_series(y).dtype, np.dtype) or dtype.kind not in "iuf":
        return task_of(y)
    if hasattr(learner, "__sklearn_tags__") and (is_classifier(learner) or is_regressor(learner)):
        whole = (as_series(y).dropna() % 1 == 0).all()
        return "classification" if is_classifier(learner) and whole else "regression"
    if task_of_metric(scoring) == "regression":
        return "regression"
    if task_of_metric(scoring) == "classification" and dtype.kind in "iu":
        return "classification"
    return task_of(y)


def learner_for(
    learner: Any, problem: Problem, scoring: Any, preparation: Preparation | None, seed: int
) -> Any:
    """An unfitted estimator for this problem's raw columns.

    A user's `Pipeline` is trusted with them. A bare estimator gets them encoded and filled,
    unscaled, unless it can take them as they are.
    """
    if isinstance(learner, str):
        return make_learner(learner, problem.task, scoring, preparation, seed)
    if not hasattr(learner, "fit") or isinstance(learner, type):
        raise InputError(f"learner must be a name or a scikit-learn estimator, not {learner!r}.")
    if (is_regressor if problem.target.n_classes else is_classifier)(learner):
        raise InputError(
            f"{type(learner).__name__} does not apply to {problem.task}. Choose another learner."
        )
    table, accepted = problem.table, get_tags(learner).input_tags
    digestible = not (table.kinds.any() or table.is_sparse) and (
        accepted.allow_nan or not table.has_gaps
    )
    if isinstance(learner, Pipeline) or (digestible and preparation is None):
        return clone(learner)
    prepare = Preparer(preparation, False, table.is_sparse and accepted.sparse)
    return Pipeline([("prepare", prepare), ("model", clone(learner))])


def takes_sparse(learner: Any) -> bool:
    """Whether an estimator for raw columns can be given a whole vocabulary."""
    preparer, _ = parts_of(learner)
    if preparer is None:  # a user's own Pipeline is trusted to
        return not (isinstance(learner, Pipeline) and isinstance(learner[-1], ID3))
    return preparer.keep_sparse


def parts_of(learner: Any) -> tuple[Preparer | None, Any]:
    """The `Preparer` and the model behind it, or None and the whole estimator."""
    if isinstance(learner, Pipeline) and len(learner) == 2 and isinstance(learner[0], Preparer):
        return learner[0], learner[1]
    return None, learner
