"""Everything that learns, from raw training rows to predictions, as one repeatable procedure."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from fselect_core.arrays import Ints
from fselect_core.errors import Cancelled, InputError
from fselect_core.evaluation.word_steps import flat_steps, last_words, named_in_words, rows_for
from fselect_core.learners import learner_for, takes_sparse
from fselect_core.learners.fitting import fit_and_predict
from fselect_core.metrics import Metric
from fselect_core.predictions import Predictions
from fselect_core.preparation import Preparation, WordFeatures
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, share_of
from fselect_core.scorers.screen import needs_screen, survivors
from fselect_core.selection import Selector
from fselect_core.table import Table
from fselect_core.targets import typed_target


def final_step(selector: Any) -> Any:
    last = selector[-1] if isinstance(selector, Pipeline) else selector
    if not hasattr(last, "get_support"):
        raise InputError(
            f"{type(last).__name__} selects no columns. Pass a selector, or a Pipeline that ends "
            "in one, and give the model as `learner`."
        )
    return last


@dataclass(frozen=True)
class Choice:
    """A fitted selection, with the learner that goes with it."""

    transformers: Any
    schema: Table
    columns: Ints
    learner: Any
    selector: Any

    @property
    def names(self) -> list[Hashable]:
        return list(self.schema.names[self.columns])

    def built(self, problem: Problem) -> Problem:
        """With the columns that the selector chose among."""
        if self.transformers is None:
            return problem
        if (words := last_words(self.transformers)) is not None:
            rows = problem.raw
            for _, step in self.transformers.steps[:-1]:
                rows = step.transform(rows)
            return _with_words(problem, words, words.table(rows, self.schema), rows)
        built = self.transformers.transform(rows_for(self.transformers, problem))
        return _holding(problem, built, self.transformers, self.schema)

    def predict(self, train: Problem, test: Problem, metric: Metric) -> Predictions:
        return self.predict_built(self.built(train), self.built(test), metric)

    def predict_built(self, train: Problem, test: Problem, metric: Metric) -> Predictions:
        seen, unseen = train.select(self.columns), test.select(self.columns)
        return fit_and_predict(self.learner, seen, unseen, metric)

    def is_too_wide(self) -> bool:
        """Whether it would hand a whole vocabulary to a learner that needs a dense table."""
        return needs_screen(self.schema.select(self.columns)) and not takes_sparse(self.learner)

    def within_reach(self, train: Problem) -> "Choice":
        """With no more words than its learner can take. `train` has been built."""
        if not self.is_too_wide():
            return self
        return replace(self, columns=self.columns[survivors(train.select(self.columns))])


@dataclass(frozen=True)
class Procedure:
    """`learner` is None where the selector's own is wanted."""

    selector: Any
    learner: Any
    metric: Metric
    preparation: Preparation | None
    seed: int

    def choose(self, problem: Problem, progress: ProgressCallback | None = None) -> Choice:
        return self.choose_and_build(problem, progress)[0]

    def choose_and_build(
        self, problem: Problem, progress: ProgressCallback | None
    ) -> tuple[Choice, Problem]:
        """The choice, and the problem as the selector saw it."""
        last, transformers = clone(final_step(self.selector)), None
        if isinstance(self.selector, Pipeline) and len(self.selector) > 1:
            transformers = clone(self.selector[:-1])
            if last_words(transformers) is None:
                built = _fit_transformers(transformers, problem, progress)
                problem = _holding(problem, built, transformers, None)
            else:
                transformers = Pipeline(flat_steps(transformers))
                problem = _fit_ending_in_words(transformers, last, problem, progress)
        if isinstance(last, Selector):
            if last.preparation is None and "preparation" in last.get_params(deep=False):
                last.set_params(preparation=self.preparation)
            columns = last.fit_problem(problem, progress).chosen_
            if getattr(last, "stopped_", False):
                raise Cancelled
        else:
            last.fit(problem.raw, problem.target.decoded(), **_context(last, problem))
            columns = last.get_support(indices=True)
        schema = problem.table.take(np.arange(0))
        return Choice(transformers, schema, columns, self.learner_for(last, problem), last), problem

    def without_selection(self, choice: Choice, problem: Problem) -> Choice:
        """All the columns that the selector was allowed."""
        selector, learner = choice.selector, choice.learner
        if self.learner is None and isinstance(selector, Selector):
            learner = selector.baseline_learner(problem, self.metric)
        barred = getattr(selector, "exclude", None)
        barred = choice.schema.positions([] if barred is None else barred, "exclude")
        columns = np.setdiff1d(np.arange(len(choice.schema.names)), barred)
        return replace(choice, columns=columns, learner=learner)

    def learner_for(self, selector: Any, problem: Problem) -> Any:
        if self.learner is None and isinstance(selector, Selector):
            return selector.learner_for(problem, self.metric)
        learner = getattr(selector, "estimator", "knn") if self.learner is None else self.learner
        return learner_for(learner, problem, self.metric, self.preparation, self.seed)


def _context(
    step: Any, problem: Problem, progress: ProgressCallback | None = None
) -> dict[str, Any]:
    building = share_of(progress, "Building columns", 0, 0)
    known = {"groups": problem.groups, "time": problem.time, "progress": building}
    return {k: v for k, v in known.items() if v is not None and has_fit_parameter(step, k)}


def _fit_transformers(
    transformers: Pipeline, problem: Problem, progress: ProgressCallback | None
) -> Any:
    y = typed_target(problem.target.decoded(), problem.task)
    context = {
        f"{name}__{key}": value
        for name, step in transformers.steps
        if hasattr(step, "fit")
        for key, value in _context(step, problem, progress).items()
    }
    return transformers.fit_transform(rows_for(transformers, problem), y, **context)


def _fit_ending_in_words(
    transformers: Pipeline, selector: Any, problem: Problem, progress: ProgressCallback | None
) -> Problem:
    earlier, words = transformers[:-1], transformers[-1]
    rows = _fit_transformers(earlier, problem, progress) if len(earlier) else problem.raw
    return _with_words(problem, words, named_in_words(words, rows, selector), rows)


def _with_words(problem: Problem, words: WordFeatures, table: Table, rows: Any) -> Problem:
    return problem.holding(table, None if table.is_sparse else words.transform(rows))


def _holding(problem: Problem, X: Any, transformers: Any, like: Table | None) -> Problem:
    """The problem with the transformers' output for its columns, under their names if known."""
    if isinstance(X, np.ndarray):
        with suppress(AttributeError, ValueError):
            X = pd.DataFrame(X, columns=transformers.get_feature_names_out())
    return problem.holding(Table.of(X, like), X if isinstance(X, pd.DataFrame) else None)
