"""The honest score: the whole selection is repeated without the rows that it is scored on."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.evaluation.intervals import interval
from fselect_core.evaluation.procedure import Choice, Procedure, final_step
from fselect_core.evaluation.stability import stability
from fselect_core.learners import task_for
from fselect_core.learners.fitting import guess_without_columns
from fselect_core.metrics import FoldScoring, Metric, find_metric
from fselect_core.parallel import spread
from fselect_core.predictions import Predictions, join_rows
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally
from fselect_core.scorers.screen import screen_note
from fselect_core.splits import Fold, Splits, make_splits
from fselect_core.table import Table, texts_as_column
from fselect_core.targets import Target


@dataclass(frozen=True)
class Evaluation:
    """`predictions` has one value for each row, in order: from the first fold that held the row
    out, or missing if none did. `leaky_score` and `test_score` are None unless asked for.
    """

    score: float
    interval: tuple[float, float]
    all_features_score: float
    chance_score: float
    stability: float
    metric: Metric = field(repr=False)
    fold_scores: Floats = field(repr=False)
    predictions: "pd.Series[Any]" = field(repr=False)
    subsets: list[list[Hashable]] = field(repr=False)
    notes: list[str] = field(repr=False)
    leaky_score: float | None = None
    test_score: float | None = None


def evaluate(
    selector: Any,
    X: Any,
    y: Any,
    learner: Any = None,
    cv: Any = 5,
    groups: Any = None,
    *,
    time: Any = None,
    scoring: Any = None,
    preparation: Preparation | None = None,
    test: tuple[Any, Any] | None = None,
    leaky: bool = False,
    random_state: int = 0,
    n_jobs: int | None = 1,
    progress: ProgressCallback | None = None,
) -> Evaluation:
    """Estimate how well a learner predicts from the columns that `selector` picks.

    `learner`, `scoring` and `preparation` default to the selector's. `test` is a pair of further
    rows and their targets, which no choice sees. `leaky` adds the score that selecting on all
    rows first would give. `n_jobs` runs outer folds side by side.
    """
    last = final_step(selector)
    scoring = getattr(last, "scoring", None) if scoring is None else scoring
    judge = (
        getattr(last, "learner", getattr(last, "estimator", None)) if learner is None else learner
    )
    problem = Problem.of(X, y, groups, time, task_for(y, judge, scoring))
    metric = find_metric(scoring, problem.task, problem.target.n_classes)
    preparation = preparation or getattr(last, "preparation", None)
    procedure = Procedure(selector, learner, metric, preparation, random_state)
    study = Study.run(procedure, problem, cv, leaky or has_rows(test), n_jobs, progress)
    return replace(
        study.evaluation,
        leaky_score=study.leaky_score() if leaky else None,
        test_score=study.test_score(*test) if test and has_rows(test) else None,
    )


def has_rows(test: tuple[Any, Any] | None) -> bool:
    return test is not None and test[0] is not None


@dataclass(frozen=True)
class Study:
    """A finished nested run. `final` is the choice made on all rows, if that was asked for."""

    procedure: Procedure
    problem: Problem
    scorer: FoldScoring
    choices: list[Choice]
    evaluation: Evaluation
    final: Choice

    @classmethod
    def run(
        cls,
        procedure: Procedure,
        problem: Problem,
        cv: Any,
        final: bool,
        n_jobs: int | None,
        progress: ProgressCallback | None,
    ) -> "Study":
        splits = cv if isinstance(cv, Splits) else make_splits(problem, cv, procedure.seed)
        scorer = FoldScoring(procedure.metric, problem.target, splits)
        tasks = [*scorer.folds, *[None] * final]
        tally = Tally(progress, "Scoring on held-out rows", len(tasks))
        runs = spread(partial(_run_fold, procedure), problem, tasks, n_jobs, tally)
        choices, chosen, complete, blind, notes = zip(*runs[: len(scorer.folds)], strict=True)
        kept = list(choices[: len(splits.folds)])
        evaluation = _summarise(problem, scorer, chosen, complete, blind, kept)
        evaluation.notes.extend(set(notes) - {None})
        return cls(procedure, problem, scorer, kept, evaluation, runs[-1][0] if final else None)  # type: ignore[arg-type]

    @cached_property
    def allowed(self) -> Ints:
        """The columns that the final choice was made among."""
        return self.procedure.without_selection(self.final, self.problem).columns

    @property
    def width(self) -> int:
        return len(self.allowed)

    def leaky_score(self) -> float:
        """The final choice, cross-validated on the rows that it was made on."""
        pairs = ([self.problem.take(rows) for rows in fold] for fold in self.scorer.folds)
        predicted = [self.final.predict(train, test, self.scorer.metric) for train, test in pairs]
        return float(self.scorer(predicted)[0][0])

    def test_score(self, X: Any, y: Any) -> float:
        train, test = with_test_rows(self.problem, X, y)
        metric = self.scorer.metric
        return float(metric(test.target, self.final.predict(train, test, metric))[0])


def _run_fold(
    procedure: Procedure, problem: Problem, fold: Fold | None, progress: ProgressCallback | None
) -> tuple[Any, ...]:
    """The fold's choice; predictions with it, with all columns and with none; and any note.

    Without a fold, just the choice on all rows.
    """
    if fold is None:
        return (procedure.choose(problem, progress),)
    metric, (train, held_out) = procedure.metric, (problem.take(rows) for rows in fold)
    choice, seen = procedure.choose_and_build(train, progress)
    if choice.transformers is not None and not seen.table.is_sparse:
        seen = choice.built(train)  # a transformer may cross-fit its training rows
    everything, unseen = procedure.without_selection(choice, seen), choice.built(held_out)
    note = None
    if everything.is_too_wide():
        note = screen_note("The model on all columns needs a dense table, and")
    both = choice, everything.within_reach(seen)
    predicted = [each.predict_built(seen, unseen, metric) for each in both]
    return choice, *predicted, guess_without_columns(train.target, metric, len(held_out)), note


def _summarise(
    problem: Problem, scorer: FoldScoring, chosen: Any, complete: Any, blind: Any, choices: Any
) -> Evaluation:
    """From each fold's predictions with the chosen columns, with all, and with none."""
    (score, fold_scores), all_score = scorer(chosen), scorer(complete)[0]
    rows, splits = scorer.held_out, scorer.splits
    pooled = join_rows(chosen[: len(splits.folds)])
    units = rows if splits.groups is None else splits.groups[rows]
    subsets = [choice.names for choice in choices]
    return Evaluation(
        score=float(score[0]),
        interval=interval(
            float(score[0]), scorer.metric, problem.target.take(rows), pooled, rows, units
        ),
        all_features_score=float(all_score[0]),
        chance_score=_chance(scorer, blind),
        stability=stability(subsets, max(len(choice.schema.names) for choice in choices)),
        metric=scorer.metric,
        fold_scores=fold_scores[0],
        predictions=_by_row(problem, rows, pooled),
        subsets=subsets,
        notes=list(splits.notes),
    )


def _chance(scorer: FoldScoring, blind: Any) -> float:
    """The score without any column. Pooled folds would put that guess below true chance."""
    if not scorer.pooled:
        return float(scorer(blind)[0][0])
    truth = scorer.target.take(scorer.held_out)
    return float(scorer.metric(truth, guess_without_columns(truth, scorer.metric, len(truth)))[0])


def _by_row(problem: Problem, rows: Any, pooled: Predictions) -> "pd.Series[Any]":
    target = problem.target
    values = target.classes[pooled.labels[0]] if target.n_classes else pooled.numbers[0]
    distinct, first = np.unique(rows, return_index=True)
    by_row = pd.Series(values[first], distinct, name="predicted").reindex(range(len(problem)))
    index = problem.index if problem.frame is None else problem.frame.index
    return by_row if index is None else by_row.set_axis(index)


def with_test_rows(problem: Problem, X: Any, y: Any) -> tuple[Problem, Problem]:
    """The training and the test rows, with classes numbered over both."""
    X = texts_as_column(X)
    table = Table.of(X, like=problem.table)
    if len(y) != len(table):
        raise InputError(f"The test set has {len(table)} rows but {len(y)} targets.")
    given = Target.of(y, problem.task).decoded()
    both = Target.of(
        pd.concat([pd.Series(problem.target.decoded()), pd.Series(given)]), problem.task
    )
    train, test = np.split(np.arange(len(both)), [len(problem)])
    frame = X[problem.frame.columns] if problem.table.named and problem.frame is not None else None
    unseen = Problem(table, both.take(test)).holding(table, frame)
    return replace(problem, target=both.take(train)), unseen
