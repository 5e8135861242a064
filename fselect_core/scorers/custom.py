"""A user's own function as a scorer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS
from fselect_core.preparation import Preparer
from fselect_core.problem import Problem
from fselect_core.scorers.base import Run, Scored, Scorer, best_by_column, least_p_by_column


def custom_scorer(function: Callable[[Any, Any], Any]) -> Scorer:
    """`function(X, y)` returns a score for each column, or scores and p-values.

    It gets the raw columns. If it refuses their text or gaps, it gets them encoded and filled,
    and a column scores as its best part.
    """

    name, compute = getattr(function, "__name__", "custom"), partial(_call, function)
    return Scorer(name, name, "Your own function.", BOTH_TASKS, compute, in_units=True)


def _call(function: Callable[[Any, Any], Any], problem: Problem, run: Run) -> Scored:
    table, y, width = problem.table, problem.target.decoded(), problem.table.shape[1]
    try:
        found = function(problem.raw.copy(), y)
    except (TypeError, ValueError):
        if not (table.kinds.any() or table.has_gaps):
            raise
    else:
        return _checked(found, table.names)
    preparer = Preparer(standardise=False, keep_sparse=True)
    prepared, owners = preparer.learn(table, problem.target).copy(), preparer.owners_
    parts = _checked(function(prepared, y), np.arange(len(owners)))
    p = None if parts.p is None else least_p_by_column(parts.p, owners, width)
    return Scored(best_by_column(parts.scores, owners, width), p)


def _checked(found: Any, names: Any) -> Scored:
    if isinstance(found, tuple) and len(found) == 2 and np.ndim(found[0]):
        p = np.clip(np.nan_to_num(_by_column(found[1], names), nan=1.0), 0, 1)
        return Scored(np.nan_to_num(_by_column(found[0], names)), p)
    return Scored(np.nan_to_num(_by_column(found, names)))


def _by_column(found: Any, names: Any) -> Floats:
    if isinstance(found, pd.Series) and len(found) == len(names) and set(found.index) == set(names):
        found = found.loc[list(names)]
    if np.shape(found) != (len(names),) or np.asarray(found).dtype.kind not in "biuf":
        raise InputError(
            f"The scorer must return one number for each of the {len(names)} columns, or a pair "
            f"of scores and p-values, not {type(found).__name__} of shape {np.shape(found)}."
        )
    return np.asarray(found, dtype=float)
