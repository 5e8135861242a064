"""`analyze`: the whole job, from a table to an answer."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.errors import InputError
from fselect_core.evaluation.answer import Answer
from fselect_core.evaluation.details import curve_and_losses
from fselect_core.evaluation.final_model import final_pipeline
from fselect_core.evaluation.giveaways import giveaways
from fselect_core.evaluation.inputs import unpacked
from fselect_core.evaluation.nested import Study, has_rows
from fselect_core.evaluation.recipe import Recipe
from fselect_core.evaluation.roles import ADDS_LITTLE, NO_USE, roles
from fselect_core.evaluation.word_steps import with_words, word_notes
from fselect_core.learners import task_for
from fselect_core.loading import Dataset
from fselect_core.metrics import Metric, find_metric
from fselect_core.preparation import Preparation, WordFeatures
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, listening, report, share_of
from fselect_core.sampling import sample_rows
from fselect_core.scorers import rank_columns
from fselect_core.selection.auto import MOST_ROWS
from fselect_core.selection.workbench import MOST_SCREENED, screened, screened_width

MOST_NESTED_ROWS = 60_000
GIVES_AWAY = "gives the target away"
_MOST_NESTED_CELLS = 30_000_000
_QUICK_ROWS, _QUICK_CELLS = 2000, 1_000_000
_DESCRIBED_ROWS = 3000
_FEWEST_ROWS = 6
_STAGE = "Trying each route inside every fold"


def analyze(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    time: Any = None,
    cv: Any = 5,
    scoring: Any = None,
    max_features: int | None = None,
    keep: Any = None,
    exclude: Any = None,
    compare: Any = None,
    preparation: Preparation | None = None,
    features: Any = None,
    words: WordFeatures | None = None,
    test: tuple[Any, Any] | None = None,
    random_state: int = 0,
    n_jobs: int | None = -1,
    progress: ProgressCallback | None = None,
) -> Answer:
    """Which columns predict the target, and how well, for a `Dataset` or for `X` and `y`.

    `keep` and `exclude` name columns that must, or must never, be used; `compare` is a list of
    your own to score beside ours. `progress` first receives a provisional `Answer` as `partial`.
    Free text becomes words inside each fold; `words` changes how.
    """
    notes = list(X.notes) if isinstance(X, Dataset) else []
    features = with_words(features, X, words)
    X, y, groups, time, test = unpacked(X, y, groups, time, test)
    problem = Problem.of(X, y, groups, time, task_for(y, None, scoring))
    if len(problem) < _FEWEST_ROWS:
        raise InputError(f"{len(problem)} rows are too few to hold any out. Give at least 6.")
    metric = find_metric(scoring, problem.task, problem.target.n_classes)
    recipe = Recipe(
        cv,
        scoring,
        max_features,
        _names(keep),
        _names(exclude),
        preparation,
        features,
        random_state,
    )
    name = "the target" if getattr(y, "name", None) is None else str(y.name)
    job = _Job(problem, metric, name, notes, test if has_rows(test) else None, n_jobs)
    if progress is not None:
        report(progress, "A first look", 0.0, job.provisional(recipe, progress))
    answer = job.answer(recipe, progress)
    if compare is not None:
        rest = share_of(progress, "Scoring your list", 0.99, 1)
        answer = replace(answer, compared=answer.score_list(_names(compare), n_jobs, rest))
    return answer


def _names(names: Any) -> tuple[Any, ...]:
    return () if names is None else (names,) if isinstance(names, str) else tuple(names)


def _dense_width(problem: Problem) -> int:
    return screened_width(problem.table) if problem.table.is_sparse else problem.table.shape[1]


class _Job:
    def __init__(
        self,
        problem: Problem,
        metric: Metric,
        target: str,
        notes: list[str],
        test: tuple[Any, Any] | None,
        n_jobs: int | None,
    ) -> None:
        self.problem, self.metric, self.target = problem, metric, target
        self.notes, self.test, self.n_jobs = notes, test, n_jobs

    def _sampled(self, problem: Problem, most: int, seed: int) -> Problem:
        rows = sample_rows(problem.target, most, self.metric.balanced, seed)
        return problem if len(rows) == len(problem) else problem.take(rows)

    def provisional(self, recipe: Recipe, progress: ProgressCallback) -> Answer | None:
        """A linear search on a sample. It is nested too, so it is rough but not flattering."""
        most = min(_QUICK_ROWS, max(200, _QUICK_CELLS // _dense_width(self.problem)))
        problem = self._sampled(self.problem, most, recipe.random_state)
        learner = "lda" if problem.target.n_classes else "linear"
        procedure, part = (
            recipe.procedure(self.metric, learner, len(problem)),
            share_of(progress, "A first look", 0, 0),
        )
        try:
            study = Study.run(procedure, problem, 5, True, 1, part)
            with listening(part, "", 0.0):
                flagged = self._giveaways(problem, recipe)
        except InputError:  # the full analysis may cope, or else will say why not
            return None
        answer = self._outline(study, recipe, learner)
        answer.columns.loc[answer.columns.index.isin(flagged), "flag"] = GIVES_AWAY
        return replace(answer, provisional=True, flagged=flagged)

    def answer(
        self, recipe: Recipe, progress: ProgressCallback | None, check: bool = True
    ) -> Answer:
        problem, seed = self.problem, recipe.random_state
        if isinstance(recipe.cv, int | str) or hasattr(recipe.cv, "method"):
            most = max(MOST_ROWS, _MOST_NESTED_CELLS // _dense_width(problem))
            problem = self._sampled(problem, min(most, MOST_NESTED_ROWS), seed)
        with listening(progress, _STAGE, 0.0):
            flagged = self._giveaways(problem, recipe) if check else []
        end = 0.5 if flagged else 1.0
        procedure, cv = recipe.procedure(self.metric), recipe.outer_folds(len(problem))
        nesting = share_of(progress, _STAGE, 0, 0.8 * end)
        study = Study.run(procedure, problem, cv, True, self.n_jobs, nesting)
        with listening(progress, "Fitting the final model", 0.8 * end):
            answer = self._outline(study, recipe, study.final.selector.learner_)
        measuring = share_of(progress, "Measuring what each column is worth", 0.8 * end, end)
        curve, losses = curve_and_losses(study, self.n_jobs, measuring)
        with listening(measuring, "", 1.0):
            columns = self._described(answer, losses)
        columns.loc[columns.index.isin(flagged), "flag"] = GIVES_AWAY
        answer = replace(answer, columns=columns, curve=curve, flagged=flagged)
        if self.test is not None:
            tested = replace(study.evaluation, test_score=study.test_score(*self.test))
            answer = replace(answer, evaluation=tested)
        if not flagged or len(flagged) == study.width:
            return answer
        report(progress, _STAGE, end, answer)
        keep = tuple(name for name in recipe.keep if name not in flagged)
        without = replace(recipe, keep=keep, exclude=(*recipe.exclude, *flagged))
        again = share_of(progress, "Again, without what gives the target away", 0.5, 1)
        return replace(answer, without_flagged=self.answer(without, again, check=False))

    def _giveaways(self, problem: Problem, recipe: Recipe) -> list[Any]:
        rows = sample_rows(problem.target, _DESCRIBED_ROWS, True, recipe.random_state)
        table = problem.table
        barred = [name for name in recipe.exclude if recipe.features is None or name in table.names]
        allowed = np.setdiff1d(np.arange(table.shape[1]), table.positions(barred, "exclude"))
        if not len(allowed):
            return []
        part = problem.without_frame().take(rows).select(allowed)
        return list(part.table.names[giveaways(part)])

    def _outline(self, study: Study, recipe: Recipe, learner: str) -> Answer:
        """The parts that follow from the nested run alone."""
        result, names = study.evaluation, study.final.schema.names
        has_signal = bool(result.interval[0] > result.chance_score)
        selected = study.final.names if has_signal else []
        counts = Counter(name for subset in result.subsets for name in subset)
        columns = pd.DataFrame(
            {
                "selected": np.isin(np.arange(len(names)), study.final.columns) & has_signal,
                "frequency": [counts[name] / len(result.subsets) for name in names],
                "loss": np.nan,
                "role": "",
                "related": pd.Series([()] * len(names)).array,
                "flag": "",
            },
            pd.Index(names, name="column", tupleize_cols=False),
        )
        return Answer(
            selected,
            _in_reading_order(columns, selected),
            result,
            final_pipeline(study, has_signal),
            pd.DataFrame(columns=["score", "spread"]),
            self.target,
            learner,
            [*self.notes, *result.notes, *self._limits(study)],
            recipe,
            study,
        )

    def _limits(self, study: Study) -> list[str]:
        notes, used = [], len(study.problem)
        if used < len(self.problem):
            how = ", keeping the rare classes whole" if self.metric.balanced else ""
            notes.append(f"A sample of {used:,} of the {len(self.problem):,} rows was used{how}.")
        if used > MOST_ROWS:
            notes.append(
                f"Each fold chose its columns on about {MOST_ROWS:,} of its training rows."
            )
        allowed = study.final.schema.select(study.allowed)
        notes += word_notes(study.final.transformers, allowed)
        if screened_width(allowed) == MOST_SCREENED < study.width:
            notes.append(
                f"Each fold first kept the {MOST_SCREENED:,} columns that do best alone, so "
                "columns that only work together may be missed."
            )
        return notes

    def _described(self, answer: Answer, losses: pd.DataFrame) -> pd.DataFrame:
        final, recipe = answer.study.final, answer.recipe
        columns = answer.columns.reindex(pd.Index(final.schema.names, tupleize_cols=False))
        columns["role"] = NO_USE
        allowed = answer.study.allowed
        if answer.selected:
            losses = losses.reindex(columns.index)
            columns["loss"] = losses["loss"]
            least = 0.005 * self.metric.unit(self.problem.target)
            needed = (losses["loss"] > np.maximum(losses["error"], least)).to_numpy()
            problem = final.built(answer.study.problem).without_frame().select(allowed)
            problem = self._sampled(problem, _DESCRIBED_ROWS, recipe.random_state)
            chosen = np.searchsorted(allowed, final.columns)
            among = screened(problem, np.sort(chosen), recipe.random_state)
            found = roles(
                problem.select(among), np.searchsorted(among, chosen), needed[allowed[among]]
            )
            described = pd.DataFrame(found, columns.index[allowed[among]], ["role", "related"])
            columns.update(described)
            if len(answer.selected) == recipe.max_features:
                columns["role"] = columns["role"].replace(
                    ADDS_LITTLE, "useful, but beyond the limit"
                )
        columns.loc[~np.isin(np.arange(len(columns)), allowed), "role"] = "never used"
        if answer.selected and problem.table.is_sparse:  # by promise, and not by the alphabet
            order = allowed[rank_columns(problem, "information_gain").order]
            columns = columns.iloc[np.append(order, np.setdiff1d(np.arange(len(columns)), order))]
        return _in_reading_order(columns.rename_axis("column"), answer.selected)


def _in_reading_order(columns: pd.DataFrame, selected: list[Any]) -> pd.DataFrame:
    """The selected first, then by how often the folds chose them."""
    places = np.full(len(columns), len(selected))
    places[columns.index.get_indexer(pd.Index(selected, tupleize_cols=False))] = range(
        len(selected)
    )
    return columns.iloc[np.lexsort((columns["role"] == NO_USE, -columns["frequency"], places))]
