"""The selector that joins a search to an objective."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from fselect_core.arrays import Ints
from fselect_core.errors import Cancelled, InputError, whole_number
from fselect_core.methods import BOTH_TASKS
from fselect_core.objectives import OBJECTIVES, Objective, Resampled
from fselect_core.objectives.custom import CustomObjective
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report
from fselect_core.scorers.screen import needs_screen, screen_note, survivors
from fselect_core.searches import SEARCHES, Judge, Search, Space, Stopping
from fselect_core.searches.cost import likely_evaluations
from fselect_core.selection.base import Selector, column_count
from fselect_core.selection.trace import Trace
from fselect_core.selection.units import Units
from fselect_core.splits import make_splits
from fselect_core.table import Table

MOST_SUBSETS = 5_000_000
MOST_REFITTED_SUBSETS = 200_000


class SearchSelector(Selector):
    """Searches among subsets of the columns. docs/searching.md explains every setting.

    After `fit`, `trace_` has a row for each step and `best_step_` is the one selected. Its
    scores were used to choose, so they are optimistic: `evaluate` gives an honest one.
    """

    def __init__(
        self,
        learner: Any = "knn",
        search: Any = "forward",
        n_features: Any = "auto",
        cv: Any = 5,
        scoring: Any = None,
        *,
        objective: Any = "learner",
        preparation: Preparation | None = None,
        max_features: int | None = None,
        start: Any = None,
        keep: Any = None,
        exclude: Any = None,
        bundles: Any = None,
        min_gain: float | None = None,
        patience: int | None = None,
        budget: int | None = None,
        penalty: float = 0.0,
        tree_penalty: float = 0.0,
        tolerance: float = 0.0,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.learner = learner
        self.search = search
        self.n_features = n_features
        self.cv = cv
        self.scoring = scoring
        self.objective = objective
        self.preparation = preparation
        self.max_features = max_features
        self.start = start
        self.keep = keep
        self.exclude = exclude
        self.bundles = bundles
        self.min_gain = min_gain
        self.patience = patience
        self.budget = budget
        self.penalty = penalty
        self.tree_penalty = tree_penalty
        self.tolerance = tolerance
        self.random_state = random_state
        self.n_jobs = n_jobs

    def cost(self, X: Any) -> int:
        """How many subsets the search may score: exact when exhaustive, otherwise a guide."""
        table = Table.of(X)
        _, space = self._space(table, np.flatnonzero(table.from_sparse)[self.most_words :])
        return likely_evaluations(self._search(), space, self.budget)

    @property
    def trace_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.record_.frame

    def candidates(self, step: int) -> pd.DataFrame:
        """Every subset that was scored on the way to a step of `trace_`, best first."""
        check_is_fitted(self)
        return self.record_.candidates(step)

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        search, (units, space) = (
            self._search(),
            self._space(problem.table, self._screened_out(problem)),
        )
        start = units.holding(self._start(problem, search, progress))
        objective = self._objective(problem, units, watched=progress is not None)
        if needs_screen(problem.table, self.most_words):
            self.notes_.append(screen_note("The search", self.most_words))
        budget = self._budget(search, space, objective)
        judge = Judge(objective, space.widths, self.penalty, self.tree_penalty, budget)
        stopping = self._stopping(search, space, objective)
        trace, expected = Trace(units, start), likely_evaluations(search, space, budget)

        def tell(row: Any = None) -> None:
            report(progress, "Searching", judge.evaluations / expected, row)

        objective.on_pause = tell
        self.stopped_ = False
        try:
            for step in search.walk(start, space, judge):
                done = stopping.is_done_after(step)
                tell(trace.record(step, judge.take_batches(), judge.evaluations))
                if done:
                    break
        except Cancelled:
            if not trace.steps:
                raise
            self.stopped_ = True
        if not trace.steps:
            raise InputError("No bundle fits within that many columns. Allow more columns.")
        goal = space.goal if search.reaches_goal else None
        self.best_step_ = stopping.pick(trace.steps, goal, self.tolerance)
        if trace.steps[self.best_step_].size > space.most and not self.stopped_:
            raise InputError(
                f"The search ended before it was down to {space.most} column(s). "
                "Allow more columns, start from fewer, or raise the budget."
            )
        self.record_, self.evaluations_ = trace, judge.evaluations
        return trace.by_usefulness(self.best_step_)

    def _search(self) -> Search:
        if callable(self.search):
            return Search("custom", "Custom", "", BOTH_TASKS, self.search, reaches_goal=False)
        return SEARCHES.find(self.search)

    def _screened_out(self, problem: Problem) -> Ints:
        table = problem.table
        if not needs_screen(table, self.most_words):
            return np.arange(0)
        started = [] if isinstance(self.start, str | Selector) else self.start
        spared, barred = (
            table.positions([] if names is None else names, role)
            for role, names in (("start", started), ("exclude", self.exclude))
        )
        kept = survivors(problem, self.most_words, spared, barred)
        return np.setdiff1d(np.arange(table.shape[1]), kept)

    def _space(self, table: Table, screened_out: Ints) -> tuple[Units, Space]:
        units = Units.of(table, self.keep, self.exclude, self.bundles, self.seed, screened_out)
        goal, most = column_count(self.n_features, len(units.usable)), len(units.usable)
        if self.max_features is not None:
            most = min(most, whole_number("max_features", self.max_features))
        if goal is not None:
            goal = most = min(goal, most)
        units.require_room(most)
        return units, Space(units.widths, units.locked, most, goal)

    def _start(self, problem: Problem, search: Search, progress: ProgressCallback | None) -> Ints:
        start, everything = self.start, np.arange(problem.table.shape[1])
        if start is None:
            start = "all" if search.starts_full else "none"
        if isinstance(start, Selector):
            return np.asarray(clone(start).fit_problem(problem, progress).chosen_)
        if not isinstance(start, str) or start not in ("all", "none"):
            return problem.table.positions(start, "start")
        if start == "none" and search.starts_full:
            raise InputError(f"{search.label} search cannot start from nothing. Start from 'all'.")
        return everything if start == "all" else everything[:0]

    def _objective(self, whole: Problem, units: Units, watched: bool) -> Objective:
        problem = whole.select(units.usable) if len(units.usable) < whole.table.shape[1] else whole
        self.notes_ = []
        if callable(self.objective):
            return CustomObjective(problem, units.members, self.objective)
        if build := OBJECTIVES.find(self.objective or "learner", problem.task).build:
            return build(problem, units.members)
        # Texts are told from their copies by all their words, not by the few that were screened.
        splits = make_splits(whole if problem.table.is_sparse else problem, self.cv, self.seed)
        metric = self.metric_for(problem)
        self.notes_ += splits.notes
        learner = self.learner_for(problem, metric)
        return Resampled(problem, units.members, learner, metric, splits, self.n_jobs, not watched)

    def _budget(self, search: Search, space: Space, objective: Objective) -> int | None:
        """The user's budget. Without one, refuse an exhaustive search that cannot finish."""
        if self.budget is not None:
            return whole_number("budget", self.budget)
        refits = isinstance(objective, Resampled) and objective.refits
        limit = MOST_REFITTED_SUBSETS if refits else MOST_SUBSETS
        if search.name != "exhaustive" or (needed := space.count()) <= limit:
            return None
        method = OBJECTIVES.get(self.objective) if isinstance(self.objective, str) else None
        if method and method.reaches_ceiling and space.goal is None:
            return limit
        raise InputError(
            f"An exhaustive search would score {needed:.3g} subsets or more, and the limit is "
            f"{limit:,}. Allow fewer columns, set a budget, or choose another search."
        )

    def _stopping(self, search: Search, space: Space, objective: Objective) -> Stopping:
        if self.tolerance < 0:
            raise InputError(f"tolerance cannot be negative, as {self.tolerance} is.")
        patience = None if space.goal and search.reaches_goal else search.patience
        if self.patience is not None:
            patience = whole_number("patience", self.patience)
        elif self.min_gain is not None and search.name != "best_first":
            patience = 1
        unit = objective.resolution / Objective.resolution
        slack = search.slack * unit
        return Stopping(space.most, patience, self.min_gain, slack, objective.resolution)
