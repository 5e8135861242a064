"""A table and the roles of its columns, to a Dataset. The file is not read again."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Bools
from fselect_core.errors import InputError
from fselect_core.loading.columns import (
    GLANCE,
    Column,
    categorical,
    frame_of,
    is_dated,
    is_numeric,
    label_of,
    narrowed,
    take,
)
from fselect_core.loading.conversion import KindChoice, as_written, convert
from fselect_core.loading.dataset import Dataset
from fselect_core.loading.joining import stacked
from fselect_core.loading.kinds import IDENTIFIER, uninformative
from fselect_core.loading.notes import Notes, counted, listed, named, quoted
from fselect_core.loading.numbers import is_bare_number
from fselect_core.loading.repeats import count_repeats
from fselect_core.loading.roles import (
    Roles,
    held_out_rows,
    marks_a_split,
    rows_holding,
    suggest_target,
)
from fselect_core.loading.table import Table, digest_of
from fselect_core.methods import Task
from fselect_core.targets import Target, task_of

ASKED = "asked"


def default_target(table: Table, roles: Roles) -> str:
    taken = {*roles.drop, *roles.parts}
    if table.target and table.target not in taken:
        return table.target
    guesses = {name: guess for name, guess in table.guesses.items() if name not in taken}
    while (name := suggest_target(guesses)) is not None:
        if not uninformative(table.columns[name]) and not marks_a_split(table.columns[name]):
            return name
        del guesses[name]
    raise InputError(
        "No column could be a target: each is constant, an identifier, a date or free text. "
        "Add a column to predict, or name one as the target."
    )


def assemble(table: Table, roles: Roles, test: Table | None = None) -> Dataset:
    notes = Notes(table.notes)
    roles.check_names(table.columns)
    if test is not None and roles.split:
        raise InputError("There is both a test file and a split column. Use one of them.")
    target = roles.target or default_target(table, roles)
    if roles.target is None:
        notes.add(f"No target was named, so {quoted(target)} was taken.")
        roles = replace(roles, target=target)
    kinds = {name: guess.kind for name, guess in table.guesses.items()} | dict(roles.kinds)
    left_out = _unwanted(table, roles, kinds)
    columns = _typed_columns(table, roles, kinds, left_out, test, notes)
    size = len(columns[target])
    held_out = np.arange(size) >= len(table)
    if roles.split:
        held_out = held_out_rows(roles.split, columns[roles.split], roles.test_value)
    labelled, unlabelled = _sort_rows(target, columns[target], roles, notes)
    train, tested = labelled & ~held_out, labelled & held_out
    if not train.any():
        raise InputError(
            f"No training row has a value for {quoted(target)}. Choose another target."
        )
    y, task = _target(target, columns[target], train, labelled, roles, table, notes)

    rows: Any = slice(None) if train.all() else train
    parts = roles.parts
    features = {}
    for name, column in columns.items():
        if name not in parts:
            if reason := uninformative(column[rows]):
                left_out[name] = reason
            else:
                features[name] = column
    _note_columns(features, left_out, kinds, notes)
    if repeats := count_repeats((c[rows] for c in features.values()), int(train.sum())):
        notes.add(f"Kept {counted(repeats, 'row')} with the same features as an earlier row.")
    if tested.any():
        notes.add(f"Test set: {counted(int(tested.sum()), 'row')}, kept out of every choice.")
    X = frame_of(features, size)
    options = {**table.asked, **{key: value for key, value in asdict(roles).items() if value}}
    return Dataset(
        X=X[rows],
        y=_own_classes(y[rows]),
        task=task,
        target=target,
        name=table.name,
        digest=digest_of(table.digest, options, test.digest if test else None),
        unlabelled=X.take(np.flatnonzero(unlabelled)),
        groups=_groups(roles.group, columns[roles.group], train, notes) if roles.group else None,
        time=_time(roles.time, columns[roles.time], train, notes) if roles.time else None,
        X_test=X[tested] if tested.any() else None,
        y_test=_test_target(y[tested], y[rows], notes) if tested.any() else None,
        notes=tuple(notes),
        kinds={name: kind if isinstance(kind, str) else "ordered" for name, kind in kinds.items()},
        left_out=left_out | {name: part for name, part in parts.items() if name != target},
        reading=table.reading,
        options=options,
        companions={"test": test.name} if test else {},
    )


def _unwanted(table: Table, roles: Roles, kinds: dict[str, KindChoice]) -> dict[str, str]:
    reasons = {}
    for name, kind in kinds.items():
        if kind == "identifier":
            reasons[name] = table.guesses[name].why or IDENTIFIER
        elif kind == "category" and name not in roles.kinds and marks_a_split(table.columns[name]):
            reasons[name] = "a mark of training and test rows (name it as the split to use it)"
    reasons |= dict.fromkeys(roles.drop, ASKED)
    parts = roles.parts
    return {name: reason for name, reason in reasons.items() if name not in parts}


def _typed_columns(
    table: Table,
    roles: Roles,
    kinds: dict[str, KindChoice],
    left_out: dict[str, str],
    test: Table | None,
    notes: Notes,
) -> dict[str, Column]:
    columns = {name: column for name, column in table.columns.items() if name not in left_out}
    for name, kind in roles.kinds.items():
        if name in columns and kind not in ("number", "date"):
            columns[name] = as_written(name, table)
    if test is not None:
        columns = stacked(columns, test, set(roles.parts), notes)
    return {name: convert(name, c, kinds[name], table, notes) for name, c in columns.items()}


def _sort_rows(target: str, column: Column, roles: Roles, notes: Notes) -> tuple[Bools, Bools]:
    """The rows to learn from or test on, and those to be predicted."""
    unlabelled = np.array(pd.isna(column))
    if count := int(unlabelled.sum()):
        notes.add(f"Set aside to be predicted: {counted(count, 'row')} with no {quoted(target)}.")
    if roles.unknown:
        unknown = rows_holding(target, column, roles.unknown)
        unlabelled |= unknown
        count = int(unknown.sum())
        notes.add(f"Set aside to be predicted: {counted(count, 'row')} of {named(roles.unknown)}.")
    labelled = ~unlabelled
    if roles.classes:
        others = labelled & ~rows_holding(target, column, roles.classes)
        labelled &= ~others
        count = int(others.sum())
        notes.add(f"Left out {counted(count, 'row')} of classes other than {named(roles.classes)}.")
    return labelled, unlabelled


def _target(
    name: str,
    column: Column,
    train: Bools,
    labelled: Bools,
    roles: Roles,
    table: Table,
    notes: Notes,
) -> tuple["pd.Series[Any]", Task]:
    if is_dated(column):
        raise InputError(
            f"The target {quoted(name)} holds dates. Choose another, or make its kind a number."
        )
    if not labelled.all():
        column = take(column, np.where(labelled, np.arange(len(column)), -1))
        if isinstance(column, pd.Categorical):
            column = column.remove_unused_categories()
    if not is_numeric(column) and (roles.task == "regression" or _hid_numbers(column, roles, name)):
        column = convert(name, column, "number", table, notes)
        if np.isnan(column[labelled].astype(float)).any():
            raise InputError(
                f"Regression needs numbers, and {quoted(name)} also holds text. "
                "Declare those values unknown, or treat the target as classes."
            )
    seen = task_of(pd.Series(column[train]))
    task = roles.task or ("regression" if roles.kinds.get(name) == "number" else seen)
    if task == "regression":
        y = pd.Series(column, name=name).astype("float64" if seen == task else "Float64")
    else:
        y = pd.Series(categorical(column), name=name)
    known = y[train]
    if not (known.iloc[:100] != known.iloc[0]).any():
        Target.of(known, task).require_variety()
    if task == "classification":
        _check_classes(known, notes)
    if is_numeric(column) and roles.task is None:
        notes.add(
            f"{quoted(name)} holds a few whole numbers, which were taken as classes. "
            "If they are amounts, change the task to regression."
            if task == "classification"
            else f"{quoted(name)} holds amounts, so the task is regression."
        )
    return y, task


def _hid_numbers(column: Column, roles: Roles, name: str) -> bool:
    """Whether only a word that was declared unknown kept a target from being numbers."""
    if not roles.unknown or roles.task or name in roles.kinds:
        return False
    return all(is_bare_number(str(level)) for level in pd.Series(column).dropna().unique())


def _check_classes(y: "pd.Series[Any]", notes: Notes) -> None:
    counts = y.value_counts(sort=False)
    counts = counts[counts > 0]
    if len(counts) > max(10, 0.75 * len(y)):
        raise InputError(
            f"The target {quoted(y.name)} has {len(counts):,} different values in {len(y):,} rows, "
            "so they are not classes. Choose another target or, for amounts, regression."
        )
    if rare := counts.index[counts < 5].tolist():
        notes.add(f"Classes with fewer than five rows cannot be judged well: {named(rare)}.")


def _own_classes(y: "pd.Series[Any]") -> "pd.Series[Any]":
    if not isinstance(y.dtype, pd.CategoricalDtype):
        return y
    codes, count = y.cat.codes.to_numpy(), len(y.cat.categories)
    complete = any(np.bincount(part, minlength=count).all() for part in (codes[:GLANCE], codes))
    return y if complete else y.cat.remove_unused_categories()


def _test_target(y_test: "pd.Series[Any]", y: "pd.Series[Any]", notes: Notes) -> "pd.Series[Any]":
    if not isinstance(y.dtype, pd.CategoricalDtype):
        return y_test
    if unseen := sorted(set(y_test.unique()) - set(y.unique())):
        notes.add(f"Only the test set has {named(unseen)}, which therefore cannot be predicted.")
        return y_test
    return y_test.cat.set_categories(_own_classes(y).cat.categories)


def _note_columns(
    features: dict[str, Column],
    left_out: dict[str, str],
    kinds: dict[str, KindChoice],
    notes: Notes,
) -> None:
    if not features:
        reasons = listed(f"{quoted(name)} is {reason}" for name, reason in left_out.items())
        raise InputError(
            f"No column is left to predict from{': ' + reasons if reasons else ''}. "
            "Add columns, or change a column's kind."
        )
    for name, reason in left_out.items():
        notes.about(name, f"Left out as {reason}")
    for name in features:
        if kinds[name] in ("date", "text"):
            notes.about(name, f"Read as {'dates' if kinds[name] == 'date' else 'free text'}")


def _groups(name: str, column: Column, train: Bools, notes: Notes) -> "pd.Series[Any]":
    groups = pd.Series(column, name=name)[train]
    if (alone := groups.isna()).any():
        notes.add(f"Each its own group: {counted(int(alone.sum()), 'row')} with no {quoted(name)}.")
        labels = groups.map(label_of, na_action="ignore").astype("str")
        groups = labels.mask(
            alone, "(row " + groups.index.astype("str").to_series(groups.index) + ")"
        )
    if (count := groups.nunique()) < 2:
        raise InputError(f"{quoted(name)} holds only one group. Choose another group column.")
    notes.add(f"Rows with the same {quoted(name)} stay in one fold ({count:,} groups).")
    return groups


def _time(name: str, column: Column, train: Bools, notes: Notes) -> "pd.Series[Any]":
    if isinstance(column, pd.Categorical) and column.ordered:
        column = narrowed(np.where(column.codes < 0, np.nan, column.codes))
    if not isinstance(column, np.ndarray):
        raise InputError(
            f"{quoted(name)} holds text, which has no order in time. "
            "Choose a column of dates or numbers, or make this one an ordered category."
        )
    time = pd.Series(column, name=name)[train]
    if time.hasnans:
        raise InputError(
            f"{quoted(name)} is missing in {counted(int(time.isna().sum()), 'row')} (first in data "
            f"row {time.index[time.isna()][0] + 1}). Fill those in, or choose another time order."
        )
    notes.add(f"Models train on earlier rows and are tested on later ones, by {quoted(name)}.")
    return time
