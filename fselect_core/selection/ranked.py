"""Ranking columns, and keeping the best of them."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import takes_sparse
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.metrics import Metric
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, share_of, stoppable
from fselect_core.sampling import sample_rows
from fselect_core.scorers import DEFAULT_SCORER, Ranking, Run, rank_columns
from fselect_core.scorers.forman import FORMULAS, at_random, metric_scores
from fselect_core.scorers.screen import MOST_WORDS, needs_screen
from fselect_core.selection.base import Selector, column_count
from fselect_core.selection.rank_gap import last_gap
from fselect_core.selection.rank_weights import weighted_learner, weights_from
from fselect_core.selection.sizes import SizeCurve, size_curve, size_grid
from fselect_core.splits import Resampling, make_splits

MOST_NEIGHBOUR_ROWS = 10_000  # kNN's cost grows with their square

SIZE_RULES = Catalogue(
    "rule for n_features",
    Method("auto", "The best size", "The size with the best cross-validated score.", BOTH_TASKS),
    Method(
        "one_se",
        "The fewest that do as well",
        "The smallest size whose cross-validated score is within one standard error of the best.",
        BOTH_TASKS,
    ),
    Method(
        "gap",
        "Down to a clear gap",
        "Cut at the last fall between neighbouring scores that chance would not explain.",
        BOTH_TASKS,
    ),
)


def rank(
    X: Any,
    y: Any,
    scorer: Any = DEFAULT_SCORER,
    *,
    groups: Any = None,
    time: Any = None,
    random_state: int = 0,
    n_jobs: int | None = -1,
    progress: ProgressCallback | None = None,
    **settings: Any,
) -> "pd.Series[float]":
    """Scores by column, best first. `scorer` is a name, or a function of `X` and `y`.

    `settings` go to the scorer. `attrs["notes"]` says what was sampled, if anything was.
    """
    run = Run(whole_number("random_state", random_state, 0), n_jobs, progress)
    ranking = rank_columns(Problem.of(X, y, groups, time), scorer, run, settings)
    scores = ranking.series()
    scores.attrs["notes"] = list(ranking.notes)
    return scores


def word_metrics(X: Any, y: Any, positive: Any = None, random_state: int = 0) -> pd.DataFrame:
    """Forman's twelve metrics for every column, in the table's order, from one count.

    `positive` is the class to set against the rest. Without it, that is 1 or the rarer of two,
    and of more classes the one for which a column scores best.
    """
    problem = Problem.of(X, y, task="classification")
    scores = dict(zip(FORMULAS, metric_scores(problem, list(FORMULAS), positive), strict=True))
    scores["rand"] = at_random(problem, Run(whole_number("random_state", random_state, 0))).scores
    names = pd.Index(problem.table.names, dtype=object, name="column", tupleize_cols=False)
    return pd.DataFrame(scores, names)


class RankSelector(Selector):
    """Keeps the top of a ranking. docs/ranking.md explains every setting.

    After `fit`: `scores_` and `weights_` in the table's order, `ranking_` best first with p and
    q, `steps_` for mRMR, and `curve_` where cross-validation chose the size. The curve was used
    to choose, so it is optimistic: `evaluate` gives an honest score. With `weighted`, `learner_`
    is an unfitted estimator that takes all the columns and scales them.
    """

    def __init__(
        self,
        scorer: Any = DEFAULT_SCORER,
        n_features: Any = "auto",
        *,
        threshold: float | None = None,
        weighted: bool = False,
        max_features: int | None = None,
        settings: Mapping[str, Any] | None = None,
        learner: Any = "knn",
        cv: Any = 5,
        scoring: Any = None,
        preparation: Preparation | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.scorer = scorer
        self.n_features = n_features
        self.threshold = threshold
        self.weighted = weighted
        self.max_features = max_features
        self.settings = settings
        self.learner = learner
        self.cv = cv
        self.scoring = scoring
        self.preparation = preparation
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def ranking_(self) -> pd.DataFrame:
        return self.record_.frame()

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        first = 0.15 if self._rule() else 1.0
        ranking = self._rank(problem, self._run(problem), share_of(progress, "Ranking", 0, first))
        kept = self.cut(problem, ranking, share_of(progress, "Choosing how many", first, 1))
        if self.weighted:
            self.learner_ = self.learner_for(problem)
        return kept

    def _run(self, problem: Problem) -> Run:
        width = most = problem.table.shape[1]
        if self.max_features is not None:
            most = min(most, whole_number("max_features", self.max_features))
        if not isinstance(self.n_features, str):
            most = min(most, column_count(self.n_features, width) or most)
        return Run(self.seed, self.n_jobs, None, most if most < width else None)

    def cut(self, problem: Problem, ranking: Ranking, progress: ProgressCallback | None) -> Ints:
        """The top of a ranking that this scorer has made of these rows already."""
        kept = self._top(problem, ranking, progress)
        self.weights_[ranking.order[len(kept) :]] = 0.0
        return kept

    def _top(self, problem: Problem, ranking: Ranking, progress: ProgressCallback | None) -> Ints:
        rule, run = self._rule(), self._run(problem)
        self.scores_, self.steps_, self.notes_ = ranking.scores, ranking.steps, list(ranking.notes)
        self.record_ = ranking
        self.weights_ = weights_from(ranking)
        self.curve_: pd.DataFrame | None = None
        most = min(run.needed or len(ranking.order), self._eligible(ranking))
        if rule is None or not most:
            return ranking.order[:most]
        most = min(most, max(int(ranking.varies.sum()), 1))
        if rule == "gap":
            return ranking.order[: min(most, self._gap(problem, ranking, run, progress) or most)]
        curve = self.size_curve(problem, most, progress)
        self.curve_ = curve.frame()
        self.notes_ += curve.notes
        return ranking.order[: curve.best if rule == "auto" else curve.within_one_error]

    def _rule(self) -> str | None:
        """The named way to find the size. A threshold or weights take the place of "auto"."""
        rule = "auto" if self.n_features is None else self.n_features
        if not isinstance(rule, str):
            return None
        SIZE_RULES.find(rule)
        return None if rule == "auto" and (self.threshold is not None or self.weighted) else rule

    def _rank(self, problem: Problem, run: Run, progress: ProgressCallback | None) -> Ranking:
        return rank_columns(problem, self.scorer, replace(run, progress=progress), self.settings)

    def _eligible(self, ranking: Ranking) -> int:
        """How many columns pass the threshold and, when weighting, have any weight."""
        passes = np.ones(len(ranking.scores), dtype=bool)
        if self.weighted:
            passes &= self.weights_ > 0
        if self.threshold is not None:
            if not isinstance(self.threshold, Real) or np.isnan(self.threshold):
                raise InputError(f"threshold must be a number, not {self.threshold!r}.")
            passes &= ranking.varies & (ranking.scores > self.threshold)
            if not passes.any():
                self.notes_.append(f"No column scores above {self.threshold:g}, so none is kept.")
        return int(passes.sum())

    def _gap(
        self, problem: Problem, ranking: Ranking, run: Run, progress: ProgressCallback | None
    ) -> int | None:
        with stoppable(progress, "Choosing how many") as part:
            size = last_gap(
                problem, ranking, lambda half: self._rank(half, run, None).scores, self.seed, part
            )
        if size is None:
            self.notes_.append("No gap in the ranking is significant, so it is not cut.")
        return size

    def size_curve(
        self, problem: Problem, most: int, progress: ProgressCallback | None = None
    ) -> SizeCurve:
        """The learner's held-out score on up to `most` columns, without weights."""
        run = Run(self.seed, 1, None, self._run(problem).needed if self._rule() else None)
        metric, rows = self.metric_for(problem), len(problem)
        learner = super().learner_for(problem, metric)
        own_folds = self.cv is None or isinstance(self.cv, int | np.integer | str | Resampling)
        if self.learner in ("knn", None) and own_folds and rows > MOST_NEIGHBOUR_ROWS:
            sample = sample_rows(problem.target, MOST_NEIGHBOUR_ROWS, metric.balanced, self.seed)
            problem = problem.take(sample)
        splits = make_splits(problem, self.cv, self.seed)
        notes = splits.notes
        if len(problem) < rows:
            notes += (f"Sizes were compared on a sample of {len(problem):,} of the {rows:,} rows.",)
        if most > MOST_WORDS and needs_screen(problem.table) and not takes_sparse(learner):
            most = MOST_WORDS
            notes += (f"This learner needs a dense table, so sizes up to {most} were tried.",)
        return size_curve(
            problem,
            lambda train, part: self._rank(train, run, part).order,
            learner,
            metric,
            replace(splits, notes=notes),
            size_grid(most),
            self.n_jobs,
            progress,
        )

    def baseline_learner(self, problem: Problem, metric: Metric) -> Any:
        return super().learner_for(problem, metric)

    def learner_for(self, problem: Problem, metric: Metric | None = None) -> Any:
        learner = super().learner_for(problem, metric)
        if not self.weighted:
            return learner
        return weighted_learner(learner, dict(zip(self.record_.names, self.weights_, strict=True)))
