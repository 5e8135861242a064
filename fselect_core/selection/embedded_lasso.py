"""The columns that an L1 penalty leaves with a weight."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_expit

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners import learner_for
from fselect_core.learners.base import row_weights
from fselect_core.methods import Task
from fselect_core.metrics import FoldScoring, Metric
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions
from fselect_core.preparation import Preparation, Preparer
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, report, share_of
from fselect_core.selection.base import Selector
from fselect_core.selection.elimination import fixed_size, most_columns, validated_size
from fselect_core.selection.embedded_path import SparseFit
from fselect_core.selection.sizes import SizeCurve, standard_errors
from fselect_core.splits import make_splits
from fselect_core.table import shuffled_by_name

_STAGE = "Lowering the penalty"
_PENALTIES = 60
_SHOWN_BEYOND = 10  # columns past the most allowed, so that the path shows the runners-up
_ZERO = 1e-6  # as a share of the largest weight: what rounding leaves on the copy of a column


class _Models:
    """The lasso on some rows: one fit for a number or two classes, else one for each class."""

    def __init__(self, problem: Problem, preparation: Preparation | None, balanced: bool) -> None:
        self.preparer, target = Preparer(preparation), problem.target
        columns = self.preparer.learn(problem.table, target).T
        self.n_classes, self.width = target.n_classes, problem.table.shape[1]
        shares = np.full(len(problem), 1 / len(problem))
        goals = [target.values]
        if self.n_classes:
            columns = np.ascontiguousarray(columns)  # once, for all the fits
            self.classes, y = np.unique(target.values, return_inverse=True)
            shares *= row_weights(y, "balanced" if balanced else None)
            goals = [(y == label) * 1.0 for label in range(int(y.max() < 2), y.max() + 1)]
        self.fits = [SparseFit(columns, goal, shares, bool(self.n_classes)) for goal in goals]

    def penalties(self) -> Floats:
        """From the one that keeps every column out. A wide table is fitted perfectly early on."""
        top = max(fit.penalty for fit in self.fits) or 1.0
        columns, rows = self.fits[0].columns.shape
        return np.geomspace(top, top * (0.01 if columns > rows else 0.001), _PENALTIES)

    def along(self, penalties: Floats, progress: ProgressCallback | None) -> Iterator[Floats]:
        """The weights, as (fits, prepared columns), at each penalty."""
        for index, penalty in enumerate(penalties):
            report(progress, _STAGE, index / len(penalties))
            for fit in self.fits:
                fit.lower_to(float(penalty))
            weights = np.array([fit.weights for fit in self.fits])
            yield weights * (np.abs(weights) > _ZERO * np.abs(weights).max(initial=0))

    def by_column(self, values: Floats) -> Floats:
        """Each of the user's columns' own value or, if it has several, the largest in size."""
        high, low = np.zeros(self.width), np.zeros(self.width)
        np.maximum.at(high, self.preparer.owners_, values.max(axis=0))
        np.minimum.at(low, self.preparer.owners_, values.min(axis=0))
        several = np.bincount(self.preparer.owners_, minlength=self.width) * len(values) > 1
        return np.where(several, np.maximum(high, -low), high + low)

    def predictions(
        self, penalties: Floats, test: Problem, progress: ProgressCallback | None
    ) -> Predictions:
        if not self.fits:  # one class only
            sure = Predictions(np.ones((len(penalties), 1, len(test))), "probability")
            return sure.among(self.classes, self.n_classes)
        rows = self.preparer.apply(test.table).T
        scores = np.array(
            [
                weights @ rows + [[fit.offset] for fit in self.fits]
                for weights in self.along(penalties, progress)
            ]
        )
        if not self.n_classes:
            return Predictions(scores, "value")
        if len(self.fits) > 1:
            scores = log_expit(scores[:, 1:]) - log_expit(scores[:, :1])
        return Predictions(scores, "log_odds").among(self.classes, self.n_classes)


class LassoSelector(Selector):
    """The lasso for a number, and L1-penalised logistic regression for classes.

    Give `penalty` or a count; "auto" and "one_se" cross-validate the penalty. After `fit`, `path_`
    has the weight of each column that ever enters, by penalty, and `penalty_` is the one used.
    `learner` only says what `evaluate` refits on the chosen columns.
    """

    screens_words = True

    curve_: pd.DataFrame | None

    def __init__(
        self,
        n_features: Any = "auto",
        penalty: float | None = None,
        cv: Any = 5,
        scoring: Any = None,
        *,
        max_features: int | None = None,
        learner: Any = None,
        preparation: Preparation | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_features = n_features
        self.penalty = penalty
        self.cv = cv
        self.scoring = scoring
        self.max_features = max_features
        self.learner = learner
        self.preparation = preparation
        self.random_state = random_state
        self.n_jobs = n_jobs

    @staticmethod
    def usual_learner(task: Task) -> str:
        return "logistic" if task == "classification" else "linear"

    def learner_for(self, problem: Problem, metric: Metric | None = None) -> Any:
        learner = self.usual_learner(problem.task) if self.learner is None else self.learner
        metric = metric or self.metric_for(problem)
        return learner_for(learner, problem, metric, self.preparation, self.seed)

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        names, metric = problem.table.names, self.metric_for(problem)
        goal = fixed_size(self.n_features, len(names))
        most = min(most_columns(self.max_features, len(names)), goal or len(names))
        models = _Models(problem, self.preparation, metric.balanced)
        self.curve_, self.notes_ = None, []
        if not models.fits:  # a fold with one class has nothing to choose by
            return shuffled_by_name(names, self.seed)[: goal or 1]
        penalties = self._penalties(models, goal)
        validating = goal is None and self.penalty is None
        path, pulls = [], []
        for weights in models.along(penalties, share_of(progress, _STAGE, 0, 1 - 0.8 * validating)):
            path.append(models.by_column(weights))
            pulls.append(np.abs([fit.pulls for fit in models.fits]).max(axis=0))
            if self.penalty is None and np.count_nonzero(path[-1]) > most + _SHOWN_BEYOND:
                break
        weights, penalties = np.array(path), penalties[: len(path)]
        sizes, place = np.count_nonzero(weights, axis=1), len(path) - 1
        if self.penalty is None and (sizes >= most + validating).any():
            place = int(np.argmax(sizes >= most + validating))
        if validating and sizes.any():
            place = self._validate(problem, metric, penalties, sizes[: place + 1], progress)
        elif self.penalty is not None and not sizes[place]:
            raise InputError(
                f"The penalty {self.penalty:g} leaves no column. "
                f"Choose one below {models.penalties()[0]:.3g}."
            )
        ties = np.argsort(shuffled_by_name(names, self.seed))
        # Columns without a weight follow by how near they are to getting one.
        keys = np.abs([models.by_column(pulls[place][None]), weights[place]]).astype(np.float32)
        order = np.lexsort((ties, *-keys))
        entered = order[weights[:, order].any(axis=0)]
        self.penalty_ = float(penalties[place])
        self.path_ = pd.DataFrame(
            weights[:, entered], pd.Index(penalties, name="penalty"), names[entered]
        )
        count = min(goal or max(sizes[place], 1), most)
        if count > sizes[place]:
            self.notes_.append(
                f"The lasso gives {sizes[place]} column(s) a weight. "
                "The others are those nearest to getting one."
            )
        return order[:count]

    def _penalties(self, models: _Models, goal: int | None) -> Floats:
        usual = models.penalties()
        if self.penalty is None:
            return usual
        if goal is not None:
            raise InputError("Both penalty and n_features set the size. Give only one of them.")
        if not isinstance(self.penalty, int | float | np.number) or not 0 < self.penalty < np.inf:
            raise InputError(f"penalty must be a number above 0, not {self.penalty!r}.")
        return np.append(usual[usual > self.penalty], self.penalty)

    def _validate(
        self,
        problem: Problem,
        metric: Metric,
        penalties: Floats,
        sizes: Ints,
        progress: ProgressCallback | None,
    ) -> int:
        """The place among the penalties that held-out rows favour."""
        splits = make_splits(problem, self.cv, self.seed)
        scoring, stage = FoldScoring(metric, problem.target, splits), "Choosing the penalty"
        tally = Tally(share_of(progress, stage, 0.2, 1), stage, len(scoring.folds))
        places = np.arange(np.argmax(sizes > 0), len(sizes))

        def run(index: int) -> Predictions:
            train, test = (problem.take(rows) for rows in scoring.folds[index])
            models = _Models(train, self.preparation, metric.balanced)
            return models.predictions(penalties[places], test, tally.part(index))

        predicted = tuple(map_in_threads(run, range(len(scoring.folds)), self.n_jobs))
        scores, fold_scores = scoring(predicted)
        errors = standard_errors(scoring, predicted, fold_scores)
        curve = SizeCurve(places, scores, fold_scores, errors, [])
        self.curve_ = curve.frame().set_axis(pd.Index(penalties[places], name="penalty"))
        self.curve_["size"] = sizes[places]
        self.notes_ += splits.notes
        return validated_size(self.n_features, curve)
