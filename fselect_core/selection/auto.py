"""The automatic recipe: an inner cross-validation picks the route, the learner and the size."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import make_learner
from fselect_core.learners.fitting import refit
from fselect_core.metrics import FoldScoring, Metric
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions, join_models
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, report, share_of, stoppable
from fselect_core.sampling import sample_rows
from fselect_core.scorers.screen import needs_screen
from fselect_core.selection.base import Selector
from fselect_core.selection.routes import ROUTES, light_settings, orders
from fselect_core.selection.units import Units
from fselect_core.selection.workbench import Workbench, screened_width
from fselect_core.splits import Resampling, make_splits
from fselect_core.targets import Target

MOST_ROWS = 5000
PRICE_OF_DOUBLING = 0.007
MOST_GIVEN_UP = 0.008
_WIDEST_REPEATED = 10_000
_STAGE = "Comparing routes and sizes"

Trial = tuple[str, int]
"""A route, and a number of columns."""


def sizes_up_to(most: int, least: int = 1) -> Ints:
    """Every small size, then steps of about 30%, then triplings."""
    grid = np.append([1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 29, 38, 50, 70], 100 * 3 ** np.arange(9))
    grid = grid + least - 1
    return np.append(grid[grid < most / 1.1], most)


class AutoSelector(Selector):
    """Keeps the fewest columns that are about as good as the best; docs/answer.md says how.

    After `fit`, `route_` and `learner_` name the winner, `order_` is its order of the columns,
    and `inner_scores_` are the optimistic scores that it was chosen by. It always keeps a
    column: `analyze` is what tests whether they beat chance.
    """

    def __init__(
        self,
        max_features: int | None = None,
        keep: Any = None,
        exclude: Any = None,
        scoring: Any = None,
        preparation: Preparation | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.max_features = max_features
        self.keep = keep
        self.exclude = exclude
        self.scoring = scoring
        self.preparation = preparation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def learner_for(self, problem: Problem, metric: Metric | None = None) -> Any:
        metric = metric or self.metric_for(problem)
        return ROUTES[self.route_].learner(problem.task, metric, self.preparation, self.seed)

    def baseline_learner(self, problem: Problem, metric: Metric) -> Any:
        """The one that did best on all columns, so that the comparison is fair to them.

        A whole vocabulary goes to a linear model, which can take it sparse.
        """
        if needs_screen(problem.table):
            name = "logistic" if problem.target.n_classes else "svm"
            settings = light_settings(name, len(problem))
            return make_learner(name, problem.task, metric, self.preparation, self.seed, **settings)
        route = ROUTES[self.route_for_all_]
        return route.learner(problem.task, metric, self.preparation, self.seed)

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        metric, units = self.metric_for(problem), self._units(problem)
        usable = units.usable[np.concatenate(units.members)]  # in the names' order
        kept = np.array(sorted(units.locked), dtype=np.intp)
        rows = sample_rows(problem.target, MOST_ROWS, metric.balanced, self.seed)
        problem = problem.without_frame().take(rows).select(usable)

        width = max(screened_width(problem.table), len(kept))
        most = min(width, self.max_features or width)
        sizes = np.union1d(sizes_up_to(most, max(len(kept), 1)), [width])
        self.inner_scores_ = scores = self._compare(problem, kept, sizes, metric, progress)
        self.route_for_all_ = str(scores.iloc[-1].idxmax())
        self.route_, size = _pick(scores.loc[:most], metric, problem.target)
        self.learner_ = ROUTES[self.route_].learner_name(problem.task)

        with stoppable(share_of(progress, _STAGE, 1, 1), _STAGE):
            bench = Workbench(problem, kept, metric, self.preparation, self.seed)
            self.order_ = usable[bench.columns[orders(bench, {self.route_}, None)[self.route_]]]
        report(progress, _STAGE, 1.0)
        return np.asarray(self.order_[:size])

    def _units(self, problem: Problem) -> Units:
        units = Units.of(problem.table, self.keep, self.exclude, None, self.seed)
        if self.max_features is not None:
            units.require_room(whole_number("max_features", self.max_features))
        return units

    def _compare(
        self,
        problem: Problem,
        kept: Ints,
        sizes: Ints,
        metric: Metric,
        progress: ProgressCallback | None,
    ) -> pd.DataFrame:
        """Held-out scores by size and route, with the orders redone in each fold."""
        folds = 4 if len(problem) < 1000 else 3
        repeats = 2 if len(problem) < 400 and problem.table.shape[1] <= _WIDEST_REPEATED else 1
        try:
            splits = make_splits(problem, Resampling("repeated", folds, repeats), self.seed)
        except InputError as error:
            raise InputError(f"There are too few rows to compare subsets. {error}") from None
        tally = Tally(progress, _STAGE, len(splits.folds) + 1)

        def run(index: int, trials: list[Trial]) -> Predictions:
            train, test = (problem.take(rows) for rows in splits.folds[index])
            with stoppable(tally.part(index), _STAGE) as part:
                bench = Workbench(train, kept, metric, self.preparation, self.seed)
                return _try(bench, test, trials, part)

        trials = [
            (name, size)
            for name, route in ROUTES.items()
            for size in sizes.tolist()
            if size <= max(route.most or size, sizes[0])
            and problem.target.n_classes <= (route.most_classes or np.inf)
        ]
        first = run(0, trials)
        going = _contenders(trials, first, problem.target.take(splits.folds[0].test), metric)
        trials = [trials[index] for index in going]
        rest = map_in_threads(lambda i: run(i, trials), range(1, len(splits.folds)), self.n_jobs)
        scores = FoldScoring(metric, problem.target, splits)([first.of_models(going), *rest])[0]
        by_route = pd.Series(scores, pd.MultiIndex.from_tuples(trials, names=["route", "size"]))
        return by_route.unstack("route").reindex(columns=list(ROUTES))


def _try(
    bench: Workbench, test: Problem, trials: list[Trial], progress: ProgressCallback | None
) -> Predictions:
    """One model for each trial: its route's learner on that many of its route's best columns."""
    unseen = bench.preparer.apply(test.table.select(bench.columns))
    parts: list[Predictions] = []
    for name, order in orders(bench, {name for name, _ in trials}, progress).items():
        model = ROUTES[name].learner(test.task, bench.metric, None, bench.seed, len(bench.y))[-1]
        for size in (size for route, size in trials if route == name):
            report(progress, _STAGE, len(parts) / len(trials))
            used = bench.prepared(order[:size])
            seen = bench.values[:, used]
            parts.append(refit(model, seen, bench.target, unseen[:, used], bench.metric))
    return join_models(parts)


def _contenders(trials: list[Trial], first: Predictions, truth: Target, metric: Metric) -> Ints:
    """The trials worth further folds: those of the trees, and of routes not clearly behind."""
    scores = metric(truth, first) / metric.unit(truth)
    routes = np.array([name for name, _ in trials])
    bar = scores.max() - 0.01 - 2.5 * _noise(scores.max(), truth, metric)
    return np.flatnonzero(np.isin(routes, ["trees", *routes[scores >= bar]]))


def _noise(score: float, target: Target, metric: Metric) -> float:
    """Roughly the standard error of such a score on these rows."""
    missed, rows = float(np.clip(_shortfall(score, metric), 0.02, 0.5)), float(len(target))
    if target.n_classes:
        rows = target.n_classes**2 / (1 / np.maximum(target.counts(), 1)).sum()
    return float(np.sqrt(missed * (1 - missed) / rows))


def _pick(scores: pd.DataFrame, metric: Metric, target: Target) -> Trial:
    """The route and size that do best once each doubling of the columns has paid its price."""
    table, price = scores.to_numpy() / metric.unit(target), PRICE_OF_DOUBLING
    best = float(np.nanmax(table))
    if not target.n_classes:  # the better the fit, the more a small gain is worth
        price *= float(np.clip(_shortfall(best, metric) * 10, 0.01, 1))
    noise = _noise(best, target, metric)
    merits = _smoothed(table, 2 * noise)
    merits[merits < np.nanmax(merits) - max(MOST_GIVEN_UP, noise)] = np.nan
    merits -= price * np.log2(scores.index.to_numpy())[:, None]
    size, route = np.unravel_index(np.nanargmax(np.round(merits, 9)), merits.shape)
    return str(scores.columns[int(route)]), int(scores.index[int(size)])


def _shortfall(score: float, metric: Metric) -> float:
    return -score if metric.name.startswith("neg_") else 1 - score


def _smoothed(scores: Floats, reach: float) -> Floats:
    """Averaged with the next sizes either side, except across steps that noise cannot explain."""
    for _ in range(2):
        steps = np.diff(scores, axis=0)
        steps = np.where(np.abs(steps) <= reach, steps, 0) / 4
        scores = scores + np.pad(steps, [(0, 1), (0, 0)]) - np.pad(steps, [(1, 0), (0, 0)])
    return scores
