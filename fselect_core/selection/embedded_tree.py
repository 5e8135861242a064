"""The columns that a tree tests, as Cardie chose them for nearest neighbours."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import make_learner, parts_of
from fselect_core.learners.fitting import refit
from fselect_core.metrics import FoldScoring, Metric
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions, join_models
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, report
from fselect_core.selection.base import Selector, column_count
from fselect_core.selection.sizes import SizeCurve, standard_errors
from fselect_core.splits import make_splits
from fselect_core.table import shuffled_by_name

TREES = ("tree", "id3")
_DEPTHS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 32])


class TreeSelector(Selector):
    """Grows one tree and keeps the columns that it tests, most gain first.

    A full tree tests noise too, so by default its depth is cross-validated; `max_depth=None`
    grows it in full. `n_features` is the most to keep. After `fit`, `model_` is the tree as a
    pipeline for raw rows. `learner` only says what `evaluate` refits on the chosen columns.
    """

    screens_words = True

    curve_: pd.DataFrame | None

    def __init__(
        self,
        tree: str = "tree",
        max_depth: Any = "auto",
        n_features: Any = "auto",
        cv: Any = 5,
        scoring: Any = None,
        *,
        learner: Any = "knn",
        preparation: Preparation | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.tree = tree
        self.max_depth = max_depth
        self.n_features = n_features
        self.cv = cv
        self.scoring = scoring
        self.learner = learner
        self.preparation = preparation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        if self.tree not in TREES:
            raise InputError(f"tree must be 'tree' or 'id3', not {self.tree!r}.")
        table, metric = problem.table, self.metric_for(problem)
        most = column_count(self.n_features, table.shape[1])
        pipeline = make_learner(self.tree, problem.task, metric, self.preparation, self.seed)
        self.curve_, self.notes_, self.depth_ = None, [], self.max_depth
        if self.max_depth == "auto":
            self.depth_ = self._validate(pipeline, problem, metric, progress)
        elif self.max_depth is not None:
            whole_number("max_depth", self.max_depth)
        self.model_ = pipeline.set_params(model__max_depth=self.depth_)
        preparer, model = parts_of(pipeline)[0], pipeline[-1]
        target = problem.target
        seen = table if preparer is None else preparer.learn(table, target)
        model.fit(seen, target.values)
        if target.n_classes:  # fitted on codes, since scikit-learn refuses some kinds of label
            model.classes_ = target.classes[model.classes_]
        owners = np.arange(table.shape[1]) if preparer is None else preparer.owners_
        gains = np.bincount(owners, model.feature_importances_, table.shape[1])
        order = shuffled_by_name(table.names, self.seed)
        order = order[np.argsort(-np.round(gains[order], 12), kind="stable")]
        tested = order[np.isin(order, owners[model.tree_.feature[model.tree_.feature >= 0]])]
        self.importances_ = pd.Series(gains[tested], table.names[tested], name="importance")
        if not len(tested):
            self.notes_.append("The tree found no question to ask, so the choice is arbitrary.")
            return order[:1]
        return tested[:most]

    def _validate(
        self,
        pipeline: Pipeline,
        problem: Problem,
        metric: Metric,
        progress: ProgressCallback | None,
    ) -> int:
        splits = make_splits(problem, self.cv, self.seed)
        scoring = FoldScoring(metric, problem.target, splits)
        tally = Tally(progress, "Choosing the depth", len(scoring.folds))

        def run(index: int) -> Predictions:
            train, test = (problem.take(rows) for rows in scoring.folds[index])
            fresh = clone(pipeline)
            preparer, model = parts_of(fresh)[0], fresh[-1]
            seen: Any = train.table
            unseen: Any = test.table
            if preparer is not None:
                seen, unseen = preparer.learn(seen, train.target), preparer.apply(unseen)
            parts: list[Predictions] = []
            for depth in _DEPTHS.tolist():
                report(tally.part(index), "", len(parts) / len(_DEPTHS))
                grown = len(parts) > 1 and parts[-1].nodes == parts[-2].nodes
                model.max_depth = depth
                parts.append(
                    parts[-1] if grown else refit(model, seen, train.target, unseen, metric)
                )
            return join_models(parts)

        predicted = tuple(map_in_threads(run, range(len(scoring.folds)), self.n_jobs))
        scores, fold_scores = scoring(predicted)
        errors = standard_errors(scoring, predicted, fold_scores)
        curve = SizeCurve(_DEPTHS, scores, fold_scores, errors, [])
        self.curve_ = curve.frame().rename_axis("depth")
        self.notes_ += splits.notes
        return curve.within_one_error
