"""Every fold is made here, so that groups, time order and copied rows are heeded everywhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold

from fselect_core.arrays import Ints
from fselect_core.copies import groups_with_copies
from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.problem import Problem
from fselect_core.targets import Target

RESAMPLINGS = Catalogue(
    "resampling",
    Method("kfold", "k-fold", "Each of k parts is held out in turn.", BOTH_TASKS),
    Method("repeated", "Repeated k-fold", "k-fold, several times with new parts.", BOTH_TASKS),
    Method("leave_one_out", "Leave one out", "Each row or group is held out alone.", BOTH_TASKS),
    Method("hold_out", "Hold-out", "One part is held out, once: quick but noisy.", BOTH_TASKS),
    Method(
        "bootstrap",
        ".632+ bootstrap",
        "Blends the score on rows left out of each resample with the training score.",
        BOTH_TASKS,
    ),
)
_USUAL_REPEATS = {"repeated": 3, "bootstrap": 25}
_FEWEST_ROWS_TO_SCORE_ALONE = 5


@dataclass(frozen=True)
class Resampling:
    """A way to hold rows out, passed as `cv`. `repeats` also counts bootstrap resamples."""

    method: str = "kfold"
    folds: int = 5
    repeats: int | None = None
    test_share: float = 0.3

    def __post_init__(self) -> None:
        RESAMPLINGS.find(self.method)
        if self.folds < 2:
            raise InputError(f"Cross-validation needs 2 or more folds, not {self.folds}.")
        if self.repeats is not None and self.repeats < 1:
            raise InputError(f"repeats must be 1 or more, not {self.repeats}.")
        if not 0 < self.test_share < 1:
            raise InputError(f"test_share must lie between 0 and 1, not {self.test_share}.")

    @property
    def rounds(self) -> int:
        """`repeats`, or the method's usual number."""
        return self.repeats or _USUAL_REPEATS.get(self.method, 1)


class Fold(NamedTuple):
    train: Ints
    test: Ints


@dataclass(frozen=True)
class Splits:
    """`groups` are the rows kept together; `tiny` means that some fold cannot be scored alone."""

    folds: list[Fold]
    groups: Ints | None
    tiny: bool
    bootstrap: bool
    notes: tuple[str, ...]


def make_splits(problem: Problem, cv: Any = 5, seed: int = 0) -> Splits:
    """`cv` is a number of folds, a `Resampling` or its name, a splitter, or index pairs."""
    if cv is None or isinstance(cv, int | np.integer):
        cv = Resampling(folds=5 if cv is None else int(cv))
    elif isinstance(cv, str):
        cv = Resampling(cv)
    groups, notes = problem.groups, []
    if isinstance(cv, Resampling):
        groups, copies = groups_with_copies(problem.table, groups)
        if copies:
            notes.append(f"{copies} rows repeat others exactly, so equal rows share a fold.")
        folds = list(_own_folds(cv, problem, groups, seed))
    else:
        folds = _given_folds(cv, problem)
    folds = [fold for fold in folds if len(fold.train) and len(fold.test)]
    if not folds:
        raise InputError(
            "No rows can be held out: all of them share one group or one time. "
            "Choose a group or time column with more values."
        )
    target = problem.target
    tiny = any(_is_tiny(target, fold.test) for fold in folds)
    if target.n_classes:
        counts = target.counts()
        if (rarest := counts[counts > 0].min()) < min(len(folds), 5):
            name = str(target.classes[np.flatnonzero(counts == rarest)[0]])
            notes.append(
                f"The class {name!r} has only {rarest} row(s), so some folds lack it and its "
                "score is rough. Add rows of that class or leave it out."
            )
    bootstrap = isinstance(cv, Resampling) and cv.method == "bootstrap"
    return Splits(folds, groups, tiny, bootstrap, tuple(notes))


def _is_tiny(target: Target, rows: Ints) -> bool:
    held_out = target.take(rows)
    if target.n_classes:
        return bool(np.count_nonzero(held_out.counts()) < np.count_nonzero(target.counts()))
    return len(rows) < _FEWEST_ROWS_TO_SCORE_ALONE or np.ptp(held_out.values) == 0


def _own_folds(cv: Resampling, problem: Problem, groups: Ints | None, seed: int) -> Iterator[Fold]:
    target, rows = problem.target, np.arange(len(problem))
    if problem.time is not None:
        yield from _forward_folds(cv, problem.time, groups, seed)
        return
    units = rows if groups is None else np.unique(groups, return_inverse=True)[1]
    n_units = int(units.max()) + 1
    for repeat in range(cv.rounds):
        rng = np.random.default_rng([seed, repeat])
        if cv.method == "bootstrap":
            draws = np.bincount(rng.integers(n_units, size=n_units), minlength=n_units)[units]
            yield Fold(np.repeat(rows, draws), rows[draws == 0])
        elif cv.method == "hold_out":
            held = np.diff(np.floor(np.arange(n_units + 1) * cv.test_share + 0.5)) > 0
            out = held[_places(target, units, rng)]
            yield Fold(rows[~out], rows[out])
        elif cv.method == "leave_one_out":
            yield from (Fold(rows[units != unit], rows[units == unit]) for unit in range(n_units))
        elif groups is None and cv.folds <= _rarest(target):
            splitter = StratifiedKFold if target.n_classes else KFold
            pairs = splitter(cv.folds, shuffle=True, random_state=seed + repeat)
            yield from (Fold(*pair) for pair in pairs.split(rows, target.values))
        else:
            part = _places(target, units, rng) % cv.folds
            yield from (Fold(rows[part != k], rows[part == k]) for k in range(cv.folds))


def _rarest(target: Target) -> int:
    return int(target.counts().min()) if target.n_classes else len(target)


def _places(target: Target, units: Ints, rng: np.random.Generator) -> Ints:
    """Each row's place in a deck of groups stacked by class and size, to deal folds from."""
    sizes = np.bincount(units)
    stratum = np.zeros(len(sizes))
    if target.n_classes:  # a group counts as its rarest class
        rarity = np.argsort(np.argsort(-target.counts(), kind="stable"))
        np.maximum.at(stratum, units, rarity[target.values])
    deck = np.lexsort((rng.random(len(sizes)), -np.floor(np.log2(sizes)), stratum))
    return np.argsort(deck)[units]


def _forward_folds(cv: Resampling, time: Ints, groups: Ints | None, seed: int) -> Iterator[Fold]:
    if cv.method == "bootstrap":
        raise InputError("The bootstrap would train on the future. With a time order, use k-fold.")
    shares = np.arange(1, cv.folds + 1) / (cv.folds + 1)
    if cv.method == "hold_out":
        shares = np.array([1 - cv.test_share])
    starts = np.sort(time)[(shares * len(time)).astype(int)]
    if cv.method == "leave_one_out":
        starts = time[time >= starts[0]]
    starts = np.unique(np.maximum(starts, time.min() + 1))
    for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
        past, test = np.flatnonzero(time < start), np.flatnonzero((time >= start) & (time < end))
        if groups is not None:
            tested = np.unique(groups[test])
            if np.isin(groups[past], tested).mean() > 0.5:  # the same groups at all times
                tested = np.random.default_rng([seed, start]).permutation(tested)[::2]
            past, test = past[~np.isin(groups[past], tested)], test[np.isin(groups[test], tested)]
        yield Fold(past, test)


def _given_folds(cv: Any, problem: Problem) -> list[Fold]:
    rows, groups, time = np.arange(len(problem)), problem.groups, problem.time
    try:
        if hasattr(cv, "split"):
            if time is not None:
                rows = np.argsort(time, kind="stable")
            ordered_groups = None if groups is None else groups[rows]
            cv = cv.split(problem.table.cells[rows], problem.target.values[rows], ordered_groups)
        folds = [Fold(rows[train], rows[test]) for train, test in cv]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(
            f"cv does not fit these {len(rows)} rows ({error}). Pass a number of folds."
        ) from error
    for train, test in folds:
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise InputError("cv splits a group across folds. Pass a number, or a group splitter.")
        if time is not None and time[train].max(initial=-1) > time[test].min(initial=len(time)):
            raise InputError("cv trains on the future. Pass a number, or a TimeSeriesSplit.")
    return folds
