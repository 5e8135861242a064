"""What all selectors share: they look at raw columns, and only mask them."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from fselect_core.arrays import Bools, Ints
from fselect_core.copies import groups_with_copies
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import learner_for, task_for
from fselect_core.metrics import Metric, find_metric
from fselect_core.preparation import Preparation
from fselect_core.preparation.preparer import takes_raw_columns
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, stoppable
from fselect_core.scorers.screen import MOST_WORDS, screen_note, survivors


class Selector(SelectorMixin, BaseEstimator):
    """A subclass supplies `choose`. After `fit`, `selected_` lists names, most useful first.

    One that `screens_words` is shown only the most promising of many sparse columns.
    """

    screens_words = False
    notes_: list[str]
    learner: Any = None
    scoring: Any = None
    preparation: Preparation | None = None
    random_state: int | None = 0

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        """The positions of the columns to keep, most useful first."""
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        time: Any = None,
        progress: ProgressCallback | None = None,
    ) -> Self:
        """Rows of one group stay in one fold; with `time`, folds train on the past."""
        problem = Problem.of(X, y, groups, time, task_for(y, self.learner, self.scoring))
        return self.fit_problem(problem, progress)

    def fit_problem(self, problem: Problem, progress: ProgressCallback | None = None) -> Self:
        """`fit`, for data that has been checked already."""
        table = problem.table
        if self.screens_words and table.is_sparse:
            among = survivors(problem, self.most_words)
            grouped = replace(problem, groups=groups_with_copies(table, problem.groups)[0])
            chosen = self._choose(grouped.select(among).dense(), progress)
            self.chosen_ = among[np.asarray(chosen, dtype=np.intp)]
            if len(among) < table.shape[1]:
                self.notes_.append(screen_note("The selection", self.most_words))
        else:
            self.chosen_ = np.asarray(self._choose(problem, progress), dtype=np.intp)
        self.selected_: list[Hashable] = table.names[self.chosen_].tolist()
        self.n_features_in_ = table.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if table.named and all(isinstance(name, str) for name in table.names):
            self.feature_names_in_ = table.names
        return self

    def _choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        with stoppable(progress, "Selecting") as relay:
            return self.choose(problem, relay)

    @property
    def most_words(self) -> int:
        """How many sparse columns may be made dense: enough to leave a choice."""
        wanted = getattr(self, "n_features", None)
        return max(MOST_WORDS, 2 * int(wanted) if isinstance(wanted, int | np.integer) else 0)

    @property
    def seed(self) -> int:
        if self.random_state is not None and not isinstance(self.random_state, int | np.integer):
            raise InputError(f"random_state must be a whole number, not {self.random_state!r}.")
        return int(self.random_state or 0)

    def metric_for(self, problem: Problem) -> Metric:
        return find_metric(self.scoring, problem.task, problem.target.n_classes)

    def learner_for(self, problem: Problem, metric: Metric | None = None) -> Any:
        """The unfitted estimator that goes with this selection, for raw columns."""
        metric = metric or self.metric_for(problem)
        learner = "knn" if self.learner is None else self.learner
        return learner_for(learner, problem, metric, self.preparation, self.seed)

    def baseline_learner(self, problem: Problem, metric: Metric) -> Any:
        """The estimator that is given all columns, for comparison."""
        return self.learner_for(problem, metric)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "chosen_")
        return np.isin(np.arange(self.n_features_in_), self.chosen_)

    def transform(self, X: Any) -> Any:
        """The chosen columns, untouched and in their own order; a DataFrame stays one."""
        columns = self.get_support(indices=True)
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
            X = np.array(X, dtype=object)
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, accept_sparse=["csr", "csc"], ensure_all_finite=False)
        validate_data(self, X, reset=False, skip_check_array=True)
        if isinstance(X, pd.DataFrame):
            return X.iloc[:, columns]
        return X[:, columns] if sparse.issparse(X) else X.take(columns, axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = takes_raw_columns(super().__sklearn_tags__())
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def column_count(n_features: Any, available: int) -> int | None:
    """None for "auto"; else a count, or a share between 0 and 1, of the columns there are."""
    if n_features is None or n_features == "auto":
        return None
    if isinstance(n_features, float) and 0 < n_features <= 1:
        return max(1, round(n_features * available))
    return min(whole_number("n_features", n_features), available)
