"""Evaluators that predict for all the neighbours of a subset at once, exactly as refitting would.

One is built for each fold from its prepared matrices. It is then called with the `base` columns
and `blocks`, one row of columns for each model, which are all added to or all dropped from them.
"""

from collections.abc import Callable
from typing import Any

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.cart import SingleTree
from fselect_core.learners.linear import LinearModel
from fselect_core.learners.logistic import Logistic
from fselect_core.learners.naive_bayes import NaiveBayes
from fselect_core.learners.neighbours import Neighbours
from fselect_core.learners.svm import LinearSvm
from fselect_core.objectives.fast.linear import LinearEvaluator
from fselect_core.objectives.fast.logistic import LogisticEvaluator
from fselect_core.objectives.fast.sums import NaiveBayesEvaluator, NeighboursEvaluator
from fselect_core.objectives.fast.svm import SvmEvaluator
from fselect_core.objectives.fast.tree import TreeEvaluator
from fselect_core.predictions import Predictions

Evaluator = Callable[[Ints, Ints, bool], Predictions]

_EVALUATORS: dict[type, Callable[[Any, Floats, Any, Floats], Evaluator]] = {
    NaiveBayes: NaiveBayesEvaluator,
    Neighbours: NeighboursEvaluator,
    LinearModel: LinearEvaluator,
    Logistic: LogisticEvaluator,
    LinearSvm: SvmEvaluator,
    SingleTree: TreeEvaluator,
}


def has_evaluator(model: Any) -> bool:
    return isinstance(model, tuple(_EVALUATORS))


def make_evaluator(model: Any, train: Floats, y: Any, test: Floats) -> Evaluator:
    """It takes the model over. `y` holds numbers, or class codes from 0 with none skipped."""
    build = next(build for kind, build in _EVALUATORS.items() if isinstance(model, kind))
    return build(model, train, y, test)
