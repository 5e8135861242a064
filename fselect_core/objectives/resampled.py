"""The wrapper objective: a learner's score on held-out rows."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from fselect_core import cluster
from fselect_core.arrays import Ints
from fselect_core.learners.fitting import require_answers
from fselect_core.metrics import FoldScoring, Metric
from fselect_core.objectives.base import Objective, Scores, Subset
from fselect_core.objectives.folds import (
    REFIT_SECONDS,
    FoldPredictor,
    PreparedFold,
    WholeRefit,
    joined,
    seconds_per_row,
    shared_parts,
)
from fselect_core.objectives.refit_sharing import RefitSharing
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions
from fselect_core.problem import Problem
from fselect_core.splits import Fold, Splits

_MOST_PREDICTIONS_AT_ONCE = 8_000_000
_MOST_CELLS_KEPT = 60_000_000  # folds beyond this are prepared anew for each batch
_MOST_PREDICTIONS_JOINED = 60_000  # beyond this, one fold at a time fits the cache better
_SECONDS_WORTH_THREADS = 0.004


class Resampled(Objective):
    def __init__(
        self,
        problem: Problem,
        units: Sequence[Ints],
        learner: Any,
        metric: Metric,
        splits: Splits,
        n_jobs: int | None = 1,
        processes: bool = False,
    ) -> None:
        """`processes` allows them for long refits. A Stop is then heard only between batches."""
        super().__init__(units)
        self.problem, self.learner, self.n_jobs = problem, learner, n_jobs
        self.scoring = FoldScoring(metric, problem.target, splits)
        self._kept: dict[int, FoldPredictor] = {}
        self._parts = shared_parts(learner, problem)
        if self._parts:  # an evaluator would pass margins off as probabilities
            require_answers(self._parts[1], metric)
        self.refits = seconds_per_row(self._parts) == REFIT_SECONDS
        self._seconds_per_model = seconds_per_row(self._parts) * len(problem)
        folds, all_kept = self.scoring.folds, self._keeps(len(self.scoring.folds) - 1)
        self._may_join = all_kept and not (self.refits or splits.bootstrap)
        self._joined: FoldPredictor | None = None
        model = self._parts[1] if self._parts else None
        remote = partial(_refit_piece, units, learner, metric)
        self._share_refits = RefitSharing(
            problem, folds, model, self._fold, all_kept, remote, n_jobs, processes
        )
        if metric.share or metric.name == "r2":
            self.ceiling = 1.0
        self.resolution *= metric.unit(problem.target)

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        cells = len(self.scoring.held_out) * max(self.problem.target.n_classes, 1)
        at_once = max(1, _MOST_PREDICTIONS_AT_ONCE // cells)
        if len(moves) <= at_once:
            return self._score(base, moves)
        pieces = np.array_split(moves, -(-len(moves) // at_once))
        parts = zip(*(self._score(base, piece) for piece in pieces), strict=True)
        return Scores(*(None if x[0] is None else np.concatenate(x) for x in parts))  # type: ignore[arg-type]

    def predict(self, base: Subset, moves: Ints) -> list[Predictions]:
        """For each fold, every move's predictions for its held-out rows."""
        folds = range(len(self.scoring.folds))
        n_jobs = self.n_jobs if self._is_heavy(moves) else 1
        if self.refits and (cluster.scheduler() or (n_jobs != 1 and effective_n_jobs(n_jobs) > 1)):
            return self._share_refits(base, moves, self.on_pause)
        return map_in_threads(lambda fold: self._fold(fold)(base, moves), folds, n_jobs)

    def _is_heavy(self, moves: Ints) -> bool:
        seconds = self._seconds_per_model * len(moves) * len(self.scoring.folds)
        return seconds > _SECONDS_WORTH_THREADS

    def _join(self) -> FoldPredictor | None:
        if self._may_join:
            self._joined = joined([self._fold(index) for index in range(len(self.scoring.folds))])
            self._may_join = False
        return self._joined

    def _keeps(self, index: int) -> bool:
        return index < 5 or index * math.prod(self.problem.table.shape) < _MOST_CELLS_KEPT

    def _fold(self, index: int) -> FoldPredictor:
        if index in self._kept:
            return self._kept[index]
        build = PreparedFold if self._parts else WholeRefit
        fold = self.scoring.folds[index]
        predictor = build(
            self, self.problem, fold, self._parts or self.learner, self.scoring.metric
        )
        if self._keeps(index):
            self._kept[index] = predictor
        return predictor

    def _score(self, base: Subset, moves: Ints) -> Scores:
        few = len(moves) * len(self.scoring.held_out) < _MOST_PREDICTIONS_JOINED
        if few and not self._is_heavy(moves) and (together := self._join()):
            predicted = [together(base, moves)]
        else:
            predicted = self.predict(base, moves)
        sizes = [part.nodes for part in predicted if part.nodes is not None]
        nodes = np.mean(sizes, axis=0) if sizes else None
        return Scores(*self.scoring.with_losses(predicted), nodes)


def _refit_piece(
    units: Sequence[Ints],
    learner: Any,
    metric: Metric,
    problem: Problem,
    task: tuple[Fold, Subset, Ints],
    _: object,
) -> Predictions:
    fold, base, moves = task
    alone = Splits([fold], None, False, False, ())
    return Resampled(problem, units, learner, metric, alone).predict(base, moves)[0]
