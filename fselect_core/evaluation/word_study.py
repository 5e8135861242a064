"""Forman's study: how the F-measure grows with the number of words, for each metric."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import learner_for, parts_of, takes_sparse
from fselect_core.learners.fitting import refit
from fselect_core.metrics import find_metric
from fselect_core.parallel import map_in_threads
from fselect_core.preparation import WordFeatures
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, Tally, report
from fselect_core.scorers import Run
from fselect_core.scorers.forman import (
    FORMULAS,
    WORD_METRICS,
    at_random,
    counts_by_class,
    positive_classes,
)
from fselect_core.splits import Fold, make_splits
from fselect_core.table import shuffled_by_name
from fselect_core.targets import Target

SIZES = (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
STUDY_LEARNERS = ("svm", "multinomial_bayes", "naive_bayes", "perceptron", "logistic")
_STAGE = "Trying each metric and size"


@dataclass(frozen=True)
class WordStudy:
    """F-measures of the `positive` class over all held-out rows together.

    `scores` has a row for each number of words and a column for each metric. Each is an honest
    estimate, but the best of so many is optimistic.
    """

    scores: pd.DataFrame
    all_words: float
    vocabulary: int
    positive: Any
    notes: tuple[str, ...]


def word_study(
    texts: Any,
    y: Any,
    learner: Any = "svm",
    *,
    positive: Any = None,
    words: WordFeatures | None = None,
    metrics: Sequence[str] = WORD_METRICS,
    sizes: Sequence[int] = SIZES,
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    test: tuple[Any, Any] | None = None,
    random_state: int = 0,
    n_jobs: int | None = 1,
    progress: ProgressCallback | None = None,
) -> WordStudy:
    """The vocabulary and the ranking come from each fold's training rows.

    `test`, a pair of further texts and their classes, takes the place of the folds.
    """
    if unknown := [name for name in metrics if name not in WORD_METRICS]:
        choices = ", ".join(WORD_METRICS)
        raise InputError(f"There is no word metric called {unknown[0]!r}. Choose from: {choices}.")
    sizes = sorted({whole_number("A size", size) for size in sizes})
    problem = _texts_and_classes(texts, y, groups, time)
    positive = usual_positive(problem.target, positive)
    if test is None:
        splits = make_splits(_one_against_rest(problem, positive), cv, random_state)
        folds, notes = list(splits.folds), splits.notes
    else:
        count, notes = len(problem), ()
        problem = _texts_and_classes([*texts, *test[0]], [*y, *test[1]])
        folds = [Fold(np.arange(count), np.arange(count, len(problem)))]
    problem, tally = _one_against_rest(problem, positive), Tally(progress, _STAGE, len(folds))
    reader = clone(words or WordFeatures()).set_params(columns=["text"])

    def run(index: int) -> tuple[Floats, int]:
        train, held_out = (problem.take(rows) for rows in folds[index])
        own = clone(reader)
        seen = train.holding(own.fit_table(train.raw), None)
        unseen = held_out.holding(own.table(held_out.raw, seen.table), None)
        orders = _orders(seen, metrics, random_state)
        subsets = [np.sort(order[:size]) for order in orders for size in sizes]
        subsets.append(np.arange(seen.table.shape[1]))
        found = _counts(learner, seen, unseen, subsets, random_state, tally.part(index))
        return found, seen.table.shape[1]

    counts, widths = zip(*map_in_threads(run, range(len(folds)), n_jobs), strict=True)
    right, given_and_actual = np.sum(counts, axis=0).T
    f = 2 * right / np.maximum(given_and_actual, 1)
    by_size = f[:-1].reshape(len(metrics), len(sizes)).T
    scores = pd.DataFrame(by_size, pd.Index(sizes, name="words"), list(metrics))
    scores = scores.loc[scores.index <= max(min(widths), sizes[0])]
    return WordStudy(scores, float(f[-1]), round(np.mean(widths)), positive, notes)


def usual_positive(target: Target, positive: Any = None) -> Any:
    """The class to find: as for the metrics, and of many classes the largest."""
    codes = positive_classes(target, positive)
    return target.classes.tolist()[codes[np.argmax(target.counts()[codes])]]


def word_rates(
    texts: Any, y: Any, positive: Any, words: WordFeatures | None = None
) -> pd.DataFrame:
    """By word: its true and false positive rates in these rows, and its score by each metric."""
    problem = _one_against_rest(_texts_and_classes(texts, y), positive)
    reader = clone(words or WordFeatures()).set_params(columns=["text"])
    problem = problem.holding(reader.fit_table(problem.raw), None)
    (counts,) = counts_by_class(problem.table.cells, problem.target)
    columns = {"tpr": counts.tpr, "fpr": counts.fpr} | _scores(problem, WORD_METRICS, 0)
    return pd.DataFrame(columns, pd.Index(list(reader.vocabularies_[0].words), name="word"))


def _texts_and_classes(texts: Any, y: Any, groups: Any = None, time: Any = None) -> Problem:
    if np.ndim(cells := np.asarray(texts, dtype=object)) != 1:
        raise InputError("The study reads one column. Give a Series or a list of texts.")
    return Problem.of(pd.DataFrame({"text": cells}), y, groups, time, "classification")


def _one_against_rest(problem: Problem, positive: Any) -> Problem:
    (code,) = positive_classes(problem.target, positive)
    return replace(problem, target=Target((problem.target.values == code) * 1, np.arange(2)))


def _scores(problem: Problem, metrics: Sequence[str], seed: int) -> dict[str, Floats]:
    if np.ptp(problem.target.values) == 0:
        raise InputError("A fold has only one class to learn from. Choose a commoner class.")
    (counts,) = counts_by_class(problem.table.cells, problem.target)
    drawn = at_random(problem, Run(seed)).scores
    return {name: FORMULAS[name](counts) if name in FORMULAS else drawn for name in metrics}


def _orders(problem: Problem, metrics: Sequence[str], seed: int) -> list[Ints]:
    """Ties fall as in `rank`."""
    luck = shuffled_by_name(problem.table.names, seed)
    scores = _scores(problem, metrics, seed).values()
    return [luck[np.argsort(-np.round(each[luck], 12), kind="stable")] for each in scores]


def _counts(
    learner: Any,
    train: Problem,
    test: Problem,
    subsets: list[Ints],
    seed: int,
    progress: ProgressCallback | None,
) -> Floats:
    """For each subset: the true positives, and the predicted and actual positives together."""
    metric = find_metric("f1", "classification")
    whole = learner_for(learner, train, metric, None, seed)
    if not takes_sparse(whole):
        choices = ", ".join(STUDY_LEARNERS)
        raise InputError(f"This learner cannot take a whole vocabulary. Choose from: {choices}.")
    model, actual = parts_of(whole)[1], test.target.values == 1
    found: dict[bytes, tuple[int, int]] = {}  # metrics often agree on the first few words
    for done, columns in enumerate(subsets):
        report(progress, _STAGE, done / len(subsets))
        if (key := columns.tobytes()) not in found:
            seen, unseen = (side.table.cells[:, columns].tocsr() for side in (train, test))
            said = refit(clone(model), seen, train.target, unseen, metric).labels[0] == 1
            found[key] = int((said & actual).sum()), int(said.sum() + actual.sum())
    return np.array([found[columns.tobytes()] for columns in subsets], dtype=float)
