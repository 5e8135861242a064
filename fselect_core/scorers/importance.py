"""Scorers that ask a fitted model."""

from typing import Any

import numpy as np
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.learners import learner_for, make_learner, parts_of
from fselect_core.learners.cart import Cart
from fselect_core.learners.fitting import ask, guess_without_columns
from fselect_core.metrics import FoldScoring, Metric, find_metric
from fselect_core.parallel import map_in_threads
from fselect_core.predictions import Predictions, join_models
from fselect_core.preparation import Preparation, Preparer
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint
from fselect_core.scorers.base import Run, Scored
from fselect_core.scorers.canonical import canonical
from fselect_core.splits import Fold, make_splits

_ROUNDING = 1e-12
_CELLS_AT_ONCE = 8_000_000


def forest(problem: Problem, run: Run, *, trees: int = 100, rows: int = 50_000) -> Scored:
    sample, notes = _sampled(problem, run, rows)
    settings: dict[str, Any] = {"n_estimators": whole_number("trees", trees), "n_jobs": run.n_jobs}
    preparer, y = Preparer(Preparation(impute="median"), standardise=False), sample.target.values
    if problem.target.n_classes:
        y = np.unique(y, return_inverse=True)[1]
    else:
        settings["max_features"] = 1 / 3
    model = make_learner("forest", problem.task, random_state=run.seed, **settings)[-1]
    for done in model.learning(preparer.learn(sample.table, sample.target), y):
        run.tell(done)
    summed = np.bincount(preparer.owners_, model.feature_importances_, problem.table.shape[1])
    return Scored(summed.astype(float), notes=notes)


def _sampled(problem: Problem, run: Run, rows: int) -> tuple[Problem, tuple[str, ...]]:
    sample = canonical(problem, run.seed, whole_number("rows", rows, 2))
    note = f"The model saw a sample of {len(sample):,} of the {len(problem):,} rows."
    return sample, (note,) if len(sample) < len(problem) else ()


def permutation(
    problem: Problem,
    run: Run,
    *,
    learner: Any = "forest",
    scoring: Any = None,
    cv: Any = 5,
    repeats: int = 5,
    rows: int = 10_000,
) -> Scored:
    """The held-out score that is lost when one column is shuffled among the held-out rows."""
    notes: tuple[str, ...] = ()
    if not isinstance(cv, list | tuple):  # listed folds name the rows as they stand
        problem, notes = _sampled(problem, run, rows)
    metric = find_metric(scoring, problem.task, problem.target.n_classes)
    scorer = FoldScoring(metric, problem.target, make_splits(problem, cv, run.seed))
    if all(len(fold.test) < 2 for fold in scorer.folds):
        raise InputError("One held-out row cannot be shuffled. Use fewer folds, or more rows.")
    scaled = Preparation(scale="standardise") if isinstance(learner, str) else None  # any magnitude
    estimator = learner_for(learner, problem, metric, scaled, run.seed)
    repeats, width = whole_number("repeats", repeats), problem.table.shape[1]

    def fit(index: int) -> _HeldOut:
        run.tell(index / len(scorer.folds) / 2)
        return _HeldOut(problem, scorer.folds[index], estimator, metric, repeats, run.seed)

    folds = map_in_threads(fit, range(len(scorer.folds)), run.n_jobs)
    intact = scorer([fold.intact for fold in folds])[0]
    used = np.unique(np.concatenate([fold.used for fold in folds]))
    cells = max(fold.test.size * len(fold.used) for fold in folds)
    pieces = np.array_split(used, min(len(used), cells * repeats // _CELLS_AT_ONCE) or 1)

    def lose(index: int) -> Floats:
        run.tell(0.5 + index / len(pieces) / 2)
        shuffled = scorer([fold.shuffled(pieces[index]) for fold in folds])[0]
        lost = (intact - shuffled).reshape(-1, repeats).mean(axis=1)
        return np.where(np.abs(lost) > _ROUNDING * np.abs(intact), lost, 0.0)

    losses = np.zeros(width)
    if len(used):
        losses[used] = np.concatenate(map_in_threads(lose, range(len(pieces)), run.n_jobs))
    return Scored(losses, notes=(*notes, *scorer.splits.notes))


class _HeldOut:
    """One fold's model. It predicts for many shuffled copies of the held-out rows in one call."""

    def __init__(
        self, problem: Problem, fold: Fold, learner: Any, metric: Metric, repeats: int, seed: int
    ) -> None:
        preparer, model = parts_of(learner)
        preparer = clone(preparer or Preparer(standardise=False))
        self.target, self.metric = problem.target.take(fold.train), metric
        train = preparer.learn(problem.table.take(fold.train), self.target)
        self.test, self.owners = preparer.apply(problem.table.take(fold.test)), preparer.owners_
        rng = np.random.default_rng(seed)
        self.shuffles = np.array([rng.permutation(len(fold.test)) for _ in range(repeats)])
        if np.ptp(self.target.values) == 0:
            self.intact = guess_without_columns(self.target, metric, len(fold.test))
            self.used: Ints = np.empty(0, dtype=np.intp)
            return
        self.model = clone(model).fit(train, self.target.values)
        self.used = np.unique(self.owners[_columns_read(self.model)])
        self.intact = self._predict(self.test[None])

    def shuffled(self, columns: Ints) -> Predictions:
        """A model for each column and repeat. Columns that it never reads change nothing."""
        checkpoint()
        read, repeats = np.isin(columns, self.used), len(self.shuffles)
        parts = [self.intact]
        if read.any():
            copies = np.tile(self.test, (read.sum(), repeats, 1, 1))
            for copy, column in zip(copies, columns[read], strict=True):
                own = self.owners == column
                copy[:, :, own] = self.test[:, own][self.shuffles]
            parts.append(self._predict(copies.reshape(-1, *self.test.shape)))
        each = np.repeat(read, repeats)
        return join_models(parts).of_models(np.where(each, np.cumsum(each), 0))

    def _predict(self, copies: Floats) -> Predictions:
        found = ask(self.model, copies.reshape(-1, copies.shape[2]), self.target, self.metric)
        if self.target.n_classes:
            found = found.among(self.model.classes_, self.target.n_classes)
        values = found.values[0].reshape(-1, *copies.shape[:2]).swapaxes(0, 1)
        chosen = None if found.chosen is None else found.chosen.reshape(copies.shape[:2])
        return Predictions(values, found.form, chosen)


def _columns_read(model: Any) -> Ints | slice:
    if isinstance(model, Cart):
        trees = model.trees_
    else:
        trees = [getattr(tree, "tree_", None) for tree in getattr(model, "estimators_", [model])]
    bagged = hasattr(model, "estimators_features_")  # its trees number the columns their own way
    if bagged or not all(hasattr(tree, "feature") for tree in trees):
        return slice(None)
    split_on = np.concatenate([tree.feature for tree in trees])
    return np.asarray(split_on[split_on >= 0])
