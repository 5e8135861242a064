"""Columns that predict the target too well to have been known beforehand."""

import numpy as np
from scipy.stats import spearmanr

from fselect_core.arrays import Floats, Ints
from fselect_core.evaluation.intervals import wilson
from fselect_core.learners import make_learner
from fselect_core.metrics import find_metric
from fselect_core.objectives import Resampled
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.scorers import rank_columns
from fselect_core.splits import make_splits

_SUSPECTS = 20
_FEWEST_ROWS = 20
_NEARLY_ALL = 0.97
_SURELY_ABOVE = 0.94
_NEARLY_ALL_VARIANCE = 0.99


def giveaways(problem: Problem) -> Ints:
    """Those that alone are all but perfect, on enough rows that a merely excellent one is not."""
    if len(problem) < _FEWEST_ROWS:
        return np.empty(0, dtype=np.intp)
    suspects = rank_columns(problem, "mutual_information").order[:_SUSPECTS]
    part = Problem(problem.table.select(suspects), problem.target, problem.groups)
    target, metric = problem.target, find_metric(None, problem.task)
    learner = make_learner("knn", problem.task, "accuracy" if target.n_classes else None)
    learner.set_params(prepare__preparation=Preparation(max_levels=200), model__n_neighbors=3)
    alone = np.arange(len(suspects))
    scores = Resampled(part, list(alone[:, None]), learner, metric, make_splits(part))(
        frozenset(), alone
    ).scores
    tells = _gives_class if target.n_classes else _gives_number
    return suspects[[tells(part, index, score) for index, score in enumerate(scores)]]


def _gives_class(part: Problem, column: int, score: float) -> bool:
    if score < _NEARLY_ALL:
        return False
    values, labels = part.table.values[:, column], part.target.values
    counts = part.target.counts()[part.target.counts() > 0]
    if wilson(score, len(counts) ** 2 / (1 / counts).sum())[0] >= _SURELY_ABOVE:
        return True
    # On few rows a measurement can separate by luck, but it does not look like a code.
    if score < 1:
        return False
    if len(np.unique(values)) <= 2 * len(counts) or np.isnan(values).any():
        return True
    means = np.bincount(labels, values) / np.maximum(np.bincount(labels), 1)
    return bool((values - means[labels]).var() < 0.05 * values.var())


def _gives_number(part: Problem, column: int, score: float) -> bool:
    values, y = part.table.values[:, column], part.target.values
    if score >= _NEARLY_ALL_VARIANCE or _is_banding(values, y):
        return True
    measured = not part.table.is_category[column] and np.ptp(values) > 0
    return bool(measured and spearmanr(values, y)[0] ** 2 >= _NEARLY_ALL_VARIANCE)


def _is_banding(values: Floats, y: Floats) -> bool:
    """Whether the column names three or more ranges of the target."""
    codes = np.unique(values, return_inverse=True)[1]
    changes = np.count_nonzero(np.diff(codes[np.argsort(y)]))
    return bool(2 <= changes == codes.max() < len(y) / 5)
