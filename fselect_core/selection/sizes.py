"""How many columns to keep from an order, by cross-validation. The order is redone in each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.learners import parts_of
from fselect_core.learners.fitting import fit_and_predict, refit
from fselect_core.metrics import FoldScoring, Metric
from fselect_core.objectives.folds import prepares_columns_apart
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions, join_models, join_rows
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, report, share_of, stoppable
from fselect_core.splits import Splits

Ordering = Callable[[Problem, ProgressCallback | None], Ints]
"""From training rows to the positions of the columns, best first. It may leave out the worst."""

_EVERY_SIZE_UP_TO = 12
_GROWTH = 1.3
_RESOLUTION = 1e-8
_RESAMPLES = 50
_STAGE = "Choosing how many columns"


@dataclass(frozen=True)
class SizeCurve:
    """Held-out scores by rising size. Once a size is picked from them, they flatter it.

    `fold_scores` has a row for each size; `orders` has each fold's own order.
    """

    sizes: Ints
    scores: Floats
    fold_scores: Floats
    errors: Floats
    orders: list[Ints]
    notes: tuple[str, ...] = ()

    def smallest_within(self, tolerance: float) -> int:
        """The smallest size that scores within `tolerance` of the best."""
        slack = tolerance + _RESOLUTION * np.abs(self.scores).max()
        return int(self.sizes[np.argmax(self.scores >= self.scores.max() - slack)])

    @property
    def best(self) -> int:
        return self.smallest_within(0.0)

    @property
    def within_one_error(self) -> int:
        """The smallest size within one standard error of the best."""
        return self.smallest_within(self.errors[np.searchsorted(self.sizes, self.best)])

    def frame(self) -> pd.DataFrame:
        columns = {"inner_score": self.scores, "standard_error": self.errors}
        return pd.DataFrame(columns, pd.Index(self.sizes, name="size"))


def size_grid(most: int, growth: float = _GROWTH) -> Ints:
    """Every small size, then sizes that grow by a factor, then `most`."""
    steps = np.log(max(most / _EVERY_SIZE_UP_TO, 1)) / np.log(growth)
    large = np.geomspace(min(most, _EVERY_SIZE_UP_TO), most, int(np.ceil(steps)) + 1)
    return np.union1d(np.arange(1, min(most, _EVERY_SIZE_UP_TO) + 1), np.round(large).astype(int))


def size_curve(
    problem: Problem,
    order_of: Ordering,
    learner: Any,
    metric: Metric,
    splits: Splits,
    sizes: Ints | None = None,
    n_jobs: int | None = 1,
    progress: ProgressCallback | None = None,
) -> SizeCurve:
    """Score `learner`, which takes raw columns, on the best columns at each of `sizes`."""
    grid = size_grid(problem.table.shape[1]) if sizes is None else np.unique(sizes)
    scoring = FoldScoring(metric, problem.target, splits)
    tally = Tally(progress, _STAGE, len(scoring.folds))

    def run(index: int) -> tuple[Ints, Predictions]:
        train, test = (problem.take(rows) for rows in scoring.folds[index])
        with stoppable(tally.part(index), _STAGE) as part:
            order = order_of(train, share_of(part, _STAGE, 0, 0.5))
            rest = share_of(part, _STAGE, 0.5, 1)
            return order, predict_by_size(train, test, order, grid, learner, metric, rest)

    orders, predicted = zip(*map_in_threads(run, range(len(scoring.folds)), n_jobs), strict=True)
    scores, fold_scores = scoring(predicted)
    errors = standard_errors(scoring, predicted, fold_scores)
    return SizeCurve(grid, scores, fold_scores, errors, list(orders), splits.notes)


def predict_by_size(
    train: Problem,
    test: Problem,
    order: Ints,
    sizes: Ints,
    learner: Any,
    metric: Metric,
    progress: ProgressCallback | None = None,
) -> Predictions:
    """One model for each size of 1 or more. The columns are prepared once for all of them."""
    used = np.sort(order[: max(sizes)])
    places = np.argsort(order[: max(sizes)])
    train, test = train.select(used), test.select(used)
    shared = len(used) > 0 and prepares_columns_apart(learner)
    if shared:
        preparer, model = parts_of(learner)
        preparer = clone(preparer)
        seen = preparer.learn(train.table, train.target)
        unseen, places = preparer.apply(test.table), places[preparer.owners_]
    parts = []
    for size in sizes:
        inside = np.flatnonzero(places < size)
        if shared:
            part = refit(clone(model), seen[:, inside], train.target, unseen[:, inside], metric)
        else:
            part = fit_and_predict(learner, train.select(inside), test.select(inside), metric)
        parts.append(part)
        report(progress, _STAGE, len(parts) / len(sizes))
    return join_models(parts)


def standard_errors(
    scoring: FoldScoring, predicted: tuple[Predictions, ...], fold_scores: Floats
) -> Floats:
    """Over the folds or, where there is one pooled score, over resamples of its rows."""
    rows = scoring.held_out
    if (folds := fold_scores.shape[1]) > 1:
        repeats = len(rows) / len(np.unique(rows))  # the same rows again are no new evidence
        return np.asarray(fold_scores.std(axis=1, ddof=1) / np.sqrt(max(folds / repeats, 1)))
    pooled, truth = join_rows(predicted[: len(scoring.splits.folds)]), scoring.target.take(rows)
    weights = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(rows)))
    return np.asarray(np.std([scoring.metric(truth, pooled, each) for each in weights], axis=0))
