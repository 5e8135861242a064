"""The metrics on the menu, and the way in for any other scikit-learn scorer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, CLASSES_ONLY, NUMBERS_ONLY, Catalogue, Method, Task
from fselect_core.metrics import formulas
from fselect_core.metrics.replay import Replay
from fselect_core.predictions import Predictions
from fselect_core.targets import Target


@dataclass(frozen=True)
class Metric(Method):
    """`row_mean` metrics mean something even on one row; `share` ones lie between 0 and 1."""

    formula: Callable[[Target, Predictions, Floats], Floats]
    needs: Literal["labels", "ranking", "probabilities"] = "labels"
    row_mean: bool = False
    share: bool = False
    two_classes: bool = False
    balanced: bool = False

    def unit(self, target: Target) -> float:
        """The size of a large change: 1, unless scores depend on the target's units."""
        if target.n_classes or self.name == "r2":
            return 1.0
        guess = Predictions(np.full((1, 1, len(target)), target.values.mean()), "value")
        return abs(float(self(target, guess)[0])) or 1.0

    def __call__(
        self, truth: Target, predicted: Predictions, weights: Floats | None = None
    ) -> Floats:
        return self.formula(truth, predicted, np.ones(len(truth)) if weights is None else weights)


def _for_classes(name: str, label: str, explanation: str, formula: Any, **traits: Any) -> Metric:
    return Metric(name, label, explanation, CLASSES_ONLY, formula, **{"share": True, **traits})


def _for_numbers(name: str, label: str, explanation: str, formula: Any, **traits: Any) -> Metric:
    return Metric(name, label, explanation, NUMBERS_ONLY, formula, **traits)


METRICS = Catalogue(
    "metric",
    _for_classes(
        "balanced_accuracy",
        "Balanced accuracy",
        "The share of each class that is found, averaged over the classes.",
        formulas.balanced_accuracy,
        balanced=True,
    ),
    _for_classes(
        "accuracy",
        "Accuracy",
        "The share of rows that are right; it can hide a rare class.",
        formulas.accuracy,
        row_mean=True,
    ),
    _for_classes(
        "roc_auc",
        "ROC AUC",
        "How often a row of one class outranks a row of the other.",
        formulas.roc_auc,
        needs="ranking",
        two_classes=True,
    ),
    _for_classes(
        "roc_auc_ovr",
        "ROC AUC, one class against the rest",
        "ROC AUC for each class in turn, averaged.",
        formulas.roc_auc_one_against_rest,
        needs="probabilities",
    ),
    _for_classes(
        "f1", "F1", "The harmonic mean of precision and recall.", formulas.f1, two_classes=True
    ),
    _for_classes("f1_macro", "Macro F1", "F1 for each class, averaged.", formulas.f1_macro),
    _for_classes(
        "precision",
        "Precision",
        "The share of alarms that are right.",
        formulas.precision,
        two_classes=True,
    ),
    _for_classes(
        "recall", "Recall", "The share of positive rows found.", formulas.recall, two_classes=True
    ),
    _for_classes(
        "matthews_corrcoef",
        "Matthews correlation",
        "The correlation of predicted and true classes.",
        formulas.matthews,
        share=False,
    ),
    _for_classes(
        "neg_log_loss",
        "Negative log loss",
        "The mean log probability given to the true class.",
        formulas.negative_log_loss,
        needs="probabilities",
        row_mean=True,
        share=False,
    ),
    _for_numbers("r2", "R²", "The share of the target's variance that is explained.", formulas.r2),
    _for_numbers(
        "neg_mean_absolute_error",
        "Negative mean absolute error",
        "The typical miss, in the target's units.",
        formulas.negative_absolute_error,
        row_mean=True,
    ),
    _for_numbers(
        "neg_root_mean_squared_error",
        "Negative root mean squared error",
        "The typical miss, with large misses counting more.",
        formulas.negative_root_squared_error,
    ),
    _for_numbers(
        "neg_mean_squared_error",
        "Negative mean squared error",
        "The mean of the squared misses.",
        formulas.negative_squared_error,
        row_mean=True,
    ),
)


def task_of_metric(scoring: Any) -> Task | None:
    """The task that a choice of metric implies, if it implies one."""
    if isinstance(scoring, str) and scoring in METRICS:
        scoring = METRICS[scoring]
    return scoring.tasks[0] if isinstance(scoring, Metric) and len(scoring.tasks) == 1 else None


def find_metric(scoring: Any, task: Task, n_classes: int = 0) -> Metric:
    """`scoring` is None for the default, a scikit-learn name or scorer, or a `Metric`."""
    if isinstance(scoring, Metric):
        return scoring
    if scoring is None:
        return METRICS[METRICS.suited_to(task)[0]]
    if callable(scoring):
        return _replayed("custom", scoring)
    if scoring not in METRICS and scoring in get_scorer_names():
        return _replayed(scoring, get_scorer(scoring))
    metric = METRICS.find(scoring, task)
    if metric.two_classes and n_classes > 2:
        raise InputError(
            f"{metric.label} is for two classes, and the target has {n_classes}. "
            "Choose balanced_accuracy, f1_macro or roc_auc_ovr."
        )
    return metric


def _replayed(name: str, scorer: Any) -> Metric:
    response = getattr(scorer, "_response_method", "")
    needs: Any = {"predict": "labels", "predict_proba": "probabilities"}.get(
        response if isinstance(response, str) else "", "ranking"
    )
    label = name.replace("_", " ").capitalize()
    return Metric(name, label, "A scikit-learn scorer.", BOTH_TASKS, Replay(scorer), needs)
