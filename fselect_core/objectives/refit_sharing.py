"""Where a search's refits are done: in turn, in threads, in processes or on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd
from time import perf_counter
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from fselect_core import cluster
from fselect_core.arrays import Ints
from fselect_core.learners.base import Model
from fselect_core.objectives.base import Subset
from fselect_core.objectives.folds import FoldPredictor
from fselect_core.parallel import PROCESSES, map_in_threads, spread, uses_processes
from fselect_core.predictions import Predictions, join_models
from fselect_core.problem import Problem
from fselect_core.progress import Tally
from fselect_core.splits import Fold

_MOST_CELLS_SENT = 5_000_000
_SECONDS_MOSTLY_IN_PYTHON = 0.015


@dataclass
class RefitSharing:
    """One timed fit decides where the work is done, and never its result.

    `prepared` gives a fold's predictor here, and `all_kept` says that it makes each only once.
    `remote` does a task of `spread` anywhere. `model` is None if it cannot be told from its steps.
    """

    problem: Problem
    folds: Sequence[Fold]
    model: Any
    prepared: Callable[[int], FoldPredictor]
    all_kept: bool
    remote: Callable[..., Predictions]
    n_jobs: int | None
    processes: bool
    seconds_per_fit: float = 0.0

    def __call__(
        self, base: Subset, moves: Ints, on_pause: Callable[[], None]
    ) -> list[Predictions]:
        if cluster.scheduler():
            return self._elsewhere(base, [moves], on_pause)
        if not self.seconds_per_fit:
            first, start = self.prepared(0), perf_counter()
            first(base, moves[-1:])
            self.seconds_per_fit = perf_counter() - start
        # Each fold's moves go in pieces, so that five folds keep two cores equally busy.
        workers = effective_n_jobs(self.n_jobs)
        count = workers // gcd(workers, len(self.folds)) if self.all_kept else 1
        pieces = np.array_split(moves, min(count, len(moves)))
        seconds = self.seconds_per_fit * len(moves) * len(self.folds)
        with PROCESSES.backend_for(seconds if self._may_start_processes else 0.0):
            if uses_processes(self.n_jobs):
                return self._elsewhere(base, pieces, on_pause)
        return self._here(base, pieces)

    @property
    def _may_start_processes(self) -> bool:
        pickles = type(self.model).__module__.startswith(("sklearn.", "fselect_core."))
        return self.processes and pickles and self.problem.table.cells.size <= _MOST_CELLS_SENT

    def _elsewhere(
        self, base: Subset, pieces: list[Ints], on_pause: Callable[[], None]
    ) -> list[Predictions]:
        tasks = list(product(self.folds, [base], pieces))
        tally = Tally(lambda _: on_pause(), "", len(tasks))
        return _by_fold(spread(self.remote, self.problem, tasks, self.n_jobs, tally), len(pieces))

    def _here(self, base: Subset, pieces: list[Ints]) -> list[Predictions]:
        folds, n_jobs = range(len(self.folds)), self.n_jobs
        if not isinstance(self.model, Model) and self.seconds_per_fit < _SECONDS_MOSTLY_IN_PYTHON:
            n_jobs = 1  # threads would only fight for the GIL
        if len(pieces) > 1:  # or each piece would prepare its fold
            map_in_threads(self.prepared, folds, n_jobs)
        tasks = product(folds, pieces)
        parts = map_in_threads(lambda task: self.prepared(task[0])(base, task[1]), tasks, n_jobs)
        return _by_fold(parts, len(pieces))


def _by_fold(parts: list[Predictions], each: int) -> list[Predictions]:
    return [join_models(parts[start : start + each]) for start in range(0, len(parts), each)]
