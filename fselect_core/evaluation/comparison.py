"""`compare`: several methods on the same outer folds, and a test set that opens once."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fselect_core.errors import InputError, whole_number
from fselect_core.evaluation.contenders import CONTENDERS, KEPT_VARIANCE, Components, KeepAll
from fselect_core.evaluation.differences import overlap, pairwise
from fselect_core.evaluation.inputs import unpacked
from fselect_core.evaluation.intervals import interval
from fselect_core.evaluation.nested import Evaluation, Study, with_test_rows
from fselect_core.evaluation.procedure import Choice, Procedure, final_step
from fselect_core.evaluation.recipe import Recipe
from fselect_core.evaluation.word_steps import ScreenWords, last_words
from fselect_core.evaluation.wording import listed, with_interval
from fselect_core.induction import followed_by
from fselect_core.learners import takes_sparse, task_for
from fselect_core.metrics import Metric, find_metric
from fselect_core.preparation import Preparation, Preparer
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report, share_of
from fselect_core.scorers.screen import needs_screen, screen_note
from fselect_core.selection import AutoSelector
from fselect_core.splits import Resampling, Splits, make_splits

ALL_COLUMNS, PCA = BASELINES = ("All columns", "PCA")


@dataclass(frozen=True)
class Verdict:
    """One method, fitted on all the compared rows and scored on the test set."""

    method: str
    score: float
    interval: tuple[float, float]
    selected: list[Hashable]
    rows: int


@dataclass
class Seal:
    """The test rows, the rows to train on, and the verdict once there is one."""

    train: Problem
    test: Problem
    verdict: Verdict | None = None


class _Alone(Procedure):
    """All columns are a contender of their own, so no other one spends time on them."""

    def without_selection(self, choice: Choice, problem: Problem) -> Choice:
        return replace(choice, columns=choice.columns[:0])


@dataclass(frozen=True, repr=False)
class Comparison:
    """`evaluations` and `seconds` are by method. `notes` also say why any method is absent."""

    evaluations: dict[str, Evaluation]
    seconds: dict[str, float]
    notes: list[str]
    rows: int
    splits: Splits
    procedures: Mapping[str, Procedure]
    seal: Seal | None = None

    @property
    def metric(self) -> Metric:
        return self.evaluations[ALL_COLUMNS].metric

    @cached_property
    def differences(self) -> pd.DataFrame:
        return pairwise(self.evaluations, self.splits.folds)

    @cached_property
    def overlap(self) -> pd.DataFrame:
        chosen = {n: each.subsets for n, each in self.evaluations.items() if n not in BASELINES}
        return overlap(chosen)

    @cached_property
    def frequencies(self) -> pd.DataFrame:
        """By column and method, the share of folds that chose it; the most chosen first."""
        counts = {
            name: Counter(column for subset in self.evaluations[name].subsets for column in subset)
            for name in self.overlap.index
        }
        shares = pd.DataFrame(counts).fillna(0) / len(self.splits.folds)
        return shares.iloc[np.argsort(-shares.sum(axis=1).to_numpy(), kind="stable")]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The best first. `size` is the median over folds; `behind` the best by more than noise."""
        rows = {
            name: {
                "score": result.score,
                "low": result.interval[0],
                "high": result.interval[1],
                "size": float(np.median([len(subset) for subset in result.subsets])),
                "stability": np.nan if name in BASELINES else result.stability,
                "seconds": self.seconds[name],
            }
            for name, result in self.evaluations.items()
        }
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("method")
        table = table.sort_values("score", ascending=False, kind="stable")
        pairs = self.differences
        beaten = pairs["worse"][pairs["beyond_noise"] & (pairs["better"] == table.index[0])]
        return table.assign(behind=table.index.isin(beaten))

    def summary(self) -> str:
        table = self.table
        best, behind = table.index[0], list(table.index[table["behind"]])
        text = f"{best} scores highest, with {with_interval(self.evaluations[best])}."
        if table["low"].iloc[0] <= self.evaluations[best].chance_score:
            text += " That is not clearly better than chance."
        if len(table) < 2:
            return text
        if self.differences["p"].isna().all():
            return f"{text} Too few folds can be scored alone to tell a difference from noise."
        if not behind:
            return f"{text} Its lead over every other method could be noise."
        rest = "" if len(behind) == len(table) - 1 else "; over the others it could be noise"
        return f"{text} Its lead over {listed(behind)} is more than noise{rest}."

    def open_test(self, method: str, progress: ProgressCallback | None = None) -> Verdict:
        """Score the one method that you settled on. Asking about a second one is refused."""
        if (seal := self.seal) is None:
            raise InputError("No test set was put aside. Compare again with test=0.2.")
        if method not in self.evaluations:
            raise InputError(f"{method!r} was not compared. Choose from {list(self.evaluations)}.")
        if seal.verdict is None:
            procedure, test = self.procedures[method], seal.test
            choice, rows = procedure.choose(seal.train, progress), np.arange(len(test))
            predicted = choice.predict(seal.train, test, self.metric)
            score = float(self.metric(test.target, predicted)[0])
            units = rows if test.groups is None else test.groups
            span = interval(score, self.metric, test.target, predicted, rows, units)
            seal.verdict = Verdict(method, score, span, choice.names, len(test))
        if seal.verdict.method != method:
            raise InputError(
                f"The test set was opened for {seal.verdict.method}. Trying another method on it "
                "would make it part of the choice: that needs new rows."
            )
        return seal.verdict

    def __repr__(self) -> str:
        return f"{self.summary()}\n{self.table.round(3).to_string()}"


def compare(
    methods: Sequence[str] | Mapping[str, Any],
    X: Any,
    y: Any = None,
    *,
    learner: Any = None,
    n_features: Any = "auto",
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    scoring: Any = None,
    preparation: Preparation | None = None,
    features: Any = None,
    test: float | tuple[Any, Any] | None = None,
    random_state: int = 0,
    n_jobs: int | None = -1,
    progress: ProgressCallback | None = None,
) -> Comparison:
    """Nested scores of `methods`, all columns and PCA, for a `Dataset` or for `X` and `y`.

    `methods` lists names from `CONTENDERS`, or maps labels to such names or to selectors. `test`
    is a share of rows to put aside first, or further rows and their targets. After each method
    `progress` receives the comparison so far as `partial`. `features` is a transformer that
    builds columns for every method, refitted inside every fold.
    """
    X, y, groups, time, test = unpacked(X, y, groups, time, test)
    problem = Problem.of(X, y, groups, time, task_for(y, learner, scoring))
    metric = find_metric(scoring, problem.task, problem.target.n_classes)
    problem, seal = _put_aside(problem, test, random_state)
    splits = make_splits(problem, Recipe(cv).outer_folds(len(problem)), random_state)
    if n_features != "auto":
        n_features = whole_number("n_features", n_features)
    shared = _Alone(KeepAll(), learner or "knn", metric, preparation, random_state)
    has_words = _has_many_words(problem, features)
    procedures = {ALL_COLUMNS: shared, PCA: _pca(shared, n_features, has_words)}
    notes = [*splits.notes, *[screen_note(PCA)] * has_words]
    if has_words and not takes_sparse(shared.learner_for(None, problem)):
        procedures[ALL_COLUMNS] = replace(shared, selector=ScreenWords())
        notes.append(screen_note("The model on all columns needs a dense table, and"))
    for label, method in _labelled(methods, problem).items():
        procedures[label] = _procedure(method, shared, learner, n_features, problem)
    for label, each in procedures.items():
        procedures[label] = replace(each, selector=followed_by(features, each.selector))

    found = Comparison({}, {}, notes, len(problem), splits, procedures, seal)
    for index, (label, procedure) in enumerate(procedures.items()):
        start, end = index / len(procedures), (index + 1) / len(procedures)
        part, began = share_of(progress, f"Scoring {label}", start, end), perf_counter()
        try:
            result = Study.run(procedure, problem, splits, False, n_jobs, part).evaluation
        except InputError as error:
            if label == ALL_COLUMNS:
                raise
            found = replace(found, notes=[*found.notes, f"{label} was left out. {error}"])
            continue
        everything = found.evaluations.get(ALL_COLUMNS, result)
        result = replace(result, all_features_score=everything.score)
        found = replace(
            found,
            evaluations=found.evaluations | {label: result},
            seconds=found.seconds | {label: perf_counter() - began},
        )
        report(progress, f"Scoring {label}", end, found)
    return found


def _has_many_words(problem: Problem, features: Any) -> bool:
    """A fold's words are among those of all the rows, whose targets play no part here."""
    if (words := last_words(features)) is None or problem.table.is_sparse:
        return needs_screen(problem.table)
    try:
        return needs_screen(clone(words).fit_table(problem.raw))
    except InputError:  # an earlier step may make the text, and the folds report any real fault
        return False


def _put_aside(problem: Problem, test: Any, seed: int) -> tuple[Problem, Seal | None]:
    if test is None:
        return problem, None
    if isinstance(test, tuple | list):
        return problem, Seal(*with_test_rows(problem, *test))
    splits = make_splits(problem, Resampling("hold_out", test_share=test), seed)
    fold = splits.folds[0]
    train, held = problem.take(fold.train), replace(problem, groups=splits.groups).take(fold.test)
    target = held.target
    if not np.ptp(target.values) or (target.n_classes and not target.counts().all()):
        raise InputError(
            f"A test set of {len(held)} rows would lack some of the target's values. "
            "Put a larger share aside, or compare without a test set."
        )
    train.target.require_variety()
    return train, Seal(train, held)


def _labelled(methods: Any, problem: Problem) -> Mapping[str, Any]:
    if not isinstance(methods, Mapping):
        names = [methods] if isinstance(methods, str) else methods
        if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
            raise InputError("First give the methods: a list of names, or {label: selector}.")
        methods = {CONTENDERS.find(name, problem.task).label: name for name in names}
    if taken := [label for label in methods if label in BASELINES]:
        raise InputError(f"{taken[0]!r} is the label of a baseline. Choose another.")
    return dict(methods)


def _procedure(
    method: Any, shared: _Alone, learner: Any, n_features: Any, problem: Problem
) -> _Alone:
    if isinstance(method, str):
        learner = shared.learner
        method = CONTENDERS.find(method, problem.task).build(
            learner=learner,
            n_features=n_features,
            scoring=shared.metric,
            random_state=shared.seed,
            n_jobs=1,
        )
    chooses_learner = isinstance(final_step(method), AutoSelector)
    return replace(shared, selector=method, learner=None if chooses_learner else learner)


def _pca(shared: _Alone, n_features: Any, has_words: bool) -> _Alone:
    """The components keep their own scales: standardising them would blow up the faint ones."""
    components = Components(KEPT_VARIANCE if n_features == "auto" else n_features)
    steps: list[tuple[str, Any]] = [
        *[("screen", ScreenWords())] * has_words,
        ("prepare", Preparer(shared.preparation, True)),
        ("pca", components.set_params(random_state=shared.seed)),
        ("all", KeepAll()),
    ]
    return replace(shared, selector=Pipeline(steps), preparation=Preparation(scale="none"))
