"""The wrapper objective: a learner's score on held-out rows."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import product
from math import gcd
from time import perf_counter
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from fselect_core import cluster
from fselect_core.arrays import Ints
from fselect_core.learners.base import Model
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
from fselect_core.parallel import PROCESSES, map_in_threads, spread, uses_processes
from fselect_core.predictions import Predictions, join_models
from fselect_core.problem import Problem
from fselect_core.progress import Tally
from fselect_core.splits import Fold, Splits

_MOST_PREDICTIONS_AT_ONCE = 8_000_000
_MOST_CELLS_KEPT = 60_000_000  # folds beyond this are prepared anew for each batch
_MOST_CELLS_SENT = 5_000_000
_MOST_PREDICTIONS_JOINED = 60_000  # beyond this, one fold at a time fits the cache better
_SECONDS_MOSTLY_IN_PYTHON = 0.015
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
        model = self._parts[1] if self._parts else learner
        self._is_compiled = isinstance(model, Model)
        self._seconds_per_fit, self._may_spawn = (
            0.0,
            (
                processes
                and problem.table.cells.size <= _MOST_CELLS_SENT
                and self._parts is not None
                and type(model).__module__.startswith(
                    ("sklearn.", "fselect_core.")
                )  # sure to pickle
            ),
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
        if self.refits and cluster.scheduler():
            return self._refit_side_by_side(base, moves)
        if self.refits and n_jobs != 1 and effective_n_jobs(n_jobs) > 1:
            seconds = self._likely_seconds(base, moves)
            with PROCESSES.backend_for(seconds if self._may_spawn else 0.0):
                return self._refit_side_by_side(base, moves)
        return map_in_threads(lambda fold: self._fold(fold)(base, moves), folds, n_jobs)

    def _likely_seconds(self, base: Subset, moves: Ints) -> float:
        """From timing one fit. That decides where the work is done, never its result."""
        if not self._seconds_per_fit:
            fold, start = self._fold(0), perf_counter()
            fold(base, moves[-1:])
            self._seconds_per_fit = perf_counter() - start
        return self._seconds_per_fit * len(moves) * len(self.scoring.folds)

    def _refit_side_by_side(self, base: Subset, moves: Ints) -> list[Predictions]:
        """Each fold's moves go in pieces, so that five folds keep two cores equally busy."""
        folds, n_jobs = self.scoring.folds, self.n_jobs
        workers = 1 if cluster.scheduler() else effective_n_jobs(n_jobs)
        count = workers // gcd(workers, len(folds)) if self._keeps(len(folds) - 1) else 1
        pieces = np.array_split(moves, min(count, len(moves)))
        if cluster.scheduler() or uses_processes(n_jobs):
            work = partial(_refit_piece, self.units, self.learner, self.scoring.metric, base)
            tally = Tally(lambda _: self.on_pause(), "", len(folds) * len(pieces))
            parts = spread(work, self.problem, product(folds, pieces), n_jobs, tally)
        else:
            if not self._is_compiled and self._seconds_per_fit < _SECONDS_MOSTLY_IN_PYTHON:
                n_jobs = 1  # threads would only fight for the GIL
            if len(pieces) > 1 and not self._kept:  # or each piece would prepare its fold
                map_in_threads(self._fold, range(len(folds)), n_jobs)
            tasks = product(range(len(folds)), pieces)
            parts = map_in_threads(lambda task: self._fold(task[0])(base, task[1]), tasks, n_jobs)
        starts = range(0, len(parts), len(pieces))
        return [join_models(parts[start : start + len(pieces)]) for start in starts]

    def _is_heavy(self, moves: Ints) -> bool:
        seconds = self._seconds_per_model * len(moves) * len(self.scoring.folds)
        return seconds > _SECONDS_WORTH_THREADS

    @cached_property
    def _joined(self) -> FoldPredictor | None:
        folds = range(len(self.scoring.folds))
        if self.refits or self.scoring.splits.bootstrap or not self._keeps(folds[-1]):
            return None
        return joined([self._fold(index) for index in folds])

    def _keeps(self, index: int) -> bool:
        return index < 5 or index * self.problem.table.values.size < _MOST_CELLS_KEPT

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
        if few and not self._is_heavy(moves) and self._joined:
            predicted = [self._joined(base, moves)]
        else:
            predicted = self.predict(base, moves)
        sizes = [part.nodes for part in predicted if part.nodes is not None]
        nodes = np.mean(sizes, axis=0) if sizes else None
        return Scores(*self.scoring.with_losses(predicted), nodes)


def _refit_piece(
    units: Sequence[Ints],
    learner: Any,
    metric: Metric,
    base: Subset,
    problem: Problem,
    task: tuple[Fold, Ints],
    _: object,
) -> Predictions:
    fold, moves = task
    alone = Splits([fold], None, False, False, ())
    return Resampled(problem, units, learner, metric, alone).predict(base, moves)[0]
