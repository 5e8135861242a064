"""The parts that columns and rows play: target, group, time order, test set."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Bools
from fselect_core.errors import InputError
from fselect_core.loading.columns import Column, as_labels, label_of
from fselect_core.loading.kinds import KINDS, Guess, words_of
from fselect_core.loading.notes import named, quoted
from fselect_core.loading.spelling import tidy
from fselect_core.methods import BOTH_TASKS, Task

_TARGET_NAMES = (
    *("target", "class", "classes", "label", "outcome", "response"),
    *("diagnosis", "survived", "churn", "species"),
)
_TRAIN = {"train", "training"}
_TEST = ("test", "testing", "holdout", "validation", "valid", "val", "dev")


@dataclass(frozen=True)
class Roles:
    """What the user says about a table. Everything here is plain data."""

    target: str | None = None
    kinds: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    drop: Sequence[str] = ()
    group: str | None = None
    time: str | None = None
    task: Task | None = None
    classes: Sequence[str] = ()
    unknown: Sequence[str] = ()
    split: str | None = None
    test_value: str | None = None

    def __post_init__(self) -> None:
        for name in ("drop", "classes", "unknown"):
            value = getattr(self, name)
            values = [] if value is None else [value] if np.isscalar(value) else value
            object.__setattr__(self, name, [tidy(label_of(item)) for item in values])
        for name in ("target", "group", "time", "split", "test_value"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, tidy(label_of(value)))
        kinds = {
            tidy(str(name)): KINDS.find(kind).name
            if isinstance(kind, str)
            else [*map(label_of, kind)]
            for name, kind in (self.kinds or {}).items()
        }
        object.__setattr__(self, "kinds", kinds)
        if self.task not in (None, *BOTH_TASKS):
            raise InputError("The task must be 'classification' or 'regression'.")

    @property
    def parts(self) -> dict[str, str]:
        """The columns that have a part other than that of a feature."""
        parts = (
            (self.target, "the target"),
            (self.group, "the group"),
            (self.time, "the time order"),
            (self.split, "the split into training and test rows"),
        )
        taken: dict[str, str] = {}
        for name, part in parts:
            if name in taken:
                raise InputError(
                    f"{quoted(name)} cannot be both {taken[name]} and {part}. "
                    "Choose another column for one of them."
                )
            if name is not None:
                taken[name] = part
        return taken

    def check_names(self, columns: Collection[str]) -> None:
        for name in (*self.parts, *self.drop, *self.kinds):
            if name not in columns:
                folded = {column.casefold(): column for column in columns}
                close = difflib.get_close_matches(name.casefold(), folded, n=1)
                fix = f"Did you mean {quoted(folded[close[0]])}?" if close else None
                raise InputError(
                    f"There is no column called {quoted(name)}. "
                    + (fix or f"Choose from {named(columns, 12)}.")
                )


def suggest_target(guesses: Mapping[str, Guess]) -> str | None:
    """A column with a telling name, or else the last that could be predicted."""
    usable = [
        name for name, (kind, _) in guesses.items() if kind not in ("identifier", "text", "date")
    ]
    folded = {name.casefold(): name for name in usable}
    telling = (folded[name] for name in _TARGET_NAMES if name in folded)
    return next(telling, usable[-1] if usable else None)


def rows_holding(name: str, column: Column, values: Sequence[str]) -> Bools:
    labels = as_labels(column)
    if absent := [value for value in values if value not in labels.categories]:
        raise InputError(
            f"{quoted(name)} never holds {named(absent)}. "
            f"Choose from {named(labels.categories, 12)}."
        )
    return np.asarray(labels.isin(list(values)))


def marks_a_split(column: Column) -> bool:
    if not isinstance(column, pd.Categorical) or not 2 <= len(column.categories) <= 3:
        return False
    levels = {str(level).lower() for level in column.categories.tolist()}
    return bool(levels & _TRAIN) and levels <= {*_TRAIN, *_TEST}


def held_out_rows(name: str, column: Column, value: str | None) -> Bools:
    levels: dict[str, Any] = {level.lower(): level for level in as_labels(column).categories}
    words: Sequence[str] = _TEST
    if _TRAIN.intersection(words_of(name).split()):
        words = (*_TEST, "0", "false", "no")
    elif "test" in words_of(name).split():
        words = (*_TEST, "1", "true", "yes")
    value = value or next((levels[word] for word in words if word in levels), None)
    if value is None:
        raise InputError(
            f"It is not clear which rows {quoted(name)} marks as the test set. "
            f"Choose the test value from {named(levels.values())}."
        )
    return rows_holding(name, column, [value])
