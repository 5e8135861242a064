"""Recursive elimination: fit, drop the columns that the model leans on least, and fit again."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report, share_of
from fselect_core.selection.base import Selector, column_count
from fselect_core.selection.elimination_weights import weigher_for
from fselect_core.selection.sizes import SizeCurve, size_curve, size_grid
from fselect_core.splits import make_splits
from fselect_core.table import shuffled_by_name

_STAGE = "Eliminating columns"
_WATCHED = 40
_RESOLUTION = 2.0**-40  # as a share of the largest importance


@dataclass(frozen=True)
class Elimination:
    """`order` lists all columns, the last to leave first. Round `i` was fitted on the first
    `sizes[i]` of them, and `shares[i]` is the importance of the first few as a share of the total.
    """

    order: Ints
    sizes: Ints
    shares: Floats


def eliminate(
    learner: Any,
    problem: Problem,
    goal: int = 1,
    step: float = 0.1,
    seed: int = 0,
    progress: ProgressCallback | None = None,
    watched: int = 0,
) -> Elimination:
    """Down to `goal` columns. `step` is a count, or a share of the columns still in."""
    weigh, width = weigher_for(learner, problem), problem.table.shape[1]
    tie_places = np.argsort(shuffled_by_name(problem.table.names, seed))
    kept: Ints = np.arange(width)
    gone, rounds, next_noted = [], [], float(width)
    while True:
        importances = weigh(kept)
        if watched and len(kept) <= max(next_noted, watched, goal):
            next_noted = 0.95 * len(kept)  # of thousands of rounds, a sample draws the same picture
            rounds.append((kept, importances / (importances.sum() or 1.0)))
        wanted = max(1, int(step * len(kept))) if step < 1 else int(step)
        count = min(wanted, len(kept) - goal) or goal
        weakest = _weakest(importances, tie_places[kept], count)
        gone.append(kept[weakest])
        if len(kept) == goal:
            break
        kept = np.delete(kept, weakest)
        report(progress, _STAGE, (width - len(kept)) / (width - goal))
    order = np.concatenate(gone)[::-1]
    shares = np.full((len(rounds), min(watched, width)), np.nan)
    for row, (inside, parts) in zip(shares, rounds, strict=True):
        row[: len(inside)] = parts[np.searchsorted(inside, order[: min(len(row), len(inside))])]
    return Elimination(order, np.array([len(inside) for inside, _ in rounds]), shares)


def _weakest(importances: Floats, tie_places: Ints, count: int) -> Ints:
    """Weakest first. Rounding lets copies of a column tie."""
    levels = np.rint(importances / ((importances.max() or 1.0) * _RESOLUTION))
    bar = levels.min() if count == 1 else np.partition(levels, count - 1)[count - 1]
    low = np.flatnonzero(levels <= bar)
    return low[np.lexsort((-tie_places[low], levels[low]))[:count]]


class EliminationSelector(Selector):
    """Recursive elimination with any learner that has weights or importances; SVM-RFE by default.

    `step` is how many columns leave in each round, or the share of those still in. After `fit`,
    `order_` names all columns, best first, and `importances_` follows the best through the rounds.
    With `n_features="auto"` or `"one_se"`, `curve_` holds the inner scores by size.
    """

    screens_words = True

    def __init__(
        self,
        learner: Any = "svm",
        n_features: Any = "auto",
        step: float = 0.1,
        cv: Any = 5,
        scoring: Any = None,
        *,
        max_features: int | None = None,
        preparation: Preparation | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.learner = learner
        self.n_features = n_features
        self.step = step
        self.cv = cv
        self.scoring = scoring
        self.max_features = max_features
        self.preparation = preparation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        if not (isinstance(self.step, float) and 0 < self.step < 1):
            _require_count(self.step)
        names, metric = problem.table.names, self.metric_for(problem)
        learner = self.learner_for(problem, metric)
        most = most_columns(self.max_features, len(names))
        goal, self.curve_, self.notes_ = fixed_size(self.n_features, len(names)), None, []
        if goal is None:
            splits = make_splits(problem, self.cv, self.seed)
            curve = size_curve(
                problem,
                lambda rows, tell: eliminate(learner, rows, 1, self.step, self.seed, tell).order,
                learner,
                metric,
                splits,
                size_grid(most),
                self.n_jobs,
                share_of(progress, "Choosing how many columns", 0, 0.85),
            )
            goal = validated_size(self.n_features, curve)
            self.curve_, self.notes_ = curve.frame(), list(splits.notes)
            progress = share_of(progress, _STAGE, 0.85, 1)
        goal = min(goal, most)
        found = eliminate(learner, problem, goal, self.step, self.seed, progress, _WATCHED)
        self.order_ = names[found.order].tolist()
        self.importances_ = pd.DataFrame(
            found.shares, pd.Index(found.sizes, name="size"), self.order_[:_WATCHED]
        )
        return found.order[:goal]


def _require_count(step: Any) -> None:
    if isinstance(step, bool) or not isinstance(step, int | np.integer) or step < 1:
        raise InputError(
            f"step must be a whole number of columns or a share between 0 and 1, not {step!r}."
        )


def most_columns(max_features: Any, width: int) -> int:
    return width if max_features is None else min(whole_number("max_features", max_features), width)


def fixed_size(n_features: Any, width: int) -> int | None:
    """None where cross-validation is to decide."""
    return None if n_features == "one_se" else column_count(n_features, width)


def validated_size(n_features: Any, curve: SizeCurve) -> int:
    return curve.within_one_error if n_features == "one_se" else curve.best
