"""A table with its target, groups and time order, checked once at the door."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.methods import Task
from fselect_core.table import Table, texts_as_column
from fselect_core.targets import Target


@dataclass(frozen=True)
class Problem:
    """`groups` are codes and `time` ranks. `frame` is the user's DataFrame, if they gave one.

    A frame with sparse columns is slow to slice, so only its `index` is kept.
    """

    table: Table
    target: Target
    groups: Ints | None = None
    time: Ints | None = None
    frame: pd.DataFrame | None = None
    index: "pd.Index[Any] | None" = None

    @classmethod
    def of(
        cls, X: Any, y: Any, groups: Any = None, time: Any = None, task: Task | None = None
    ) -> "Problem":
        X = texts_as_column(X)
        table, target = Table.of(X), Target.of(y, task)
        for role, values in (("target", target), ("groups", groups), ("time", time)):
            if values is not None and len(values) != len(table):
                raise InputError(
                    f"The table has {len(table)} rows but the {role} has {len(values)}: "
                    "inconsistent numbers of samples. Give one value for each row."
                )
        target.require_variety()
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(X).infer_objects() if X is not table and table.kinds.any() else None
        groups = None if groups is None else _group_codes(groups)
        return cls(table, target, groups, None if time is None else _time_ranks(time)).holding(
            table, X
        )

    def holding(self, table: Table, frame: pd.DataFrame | None) -> "Problem":
        """The same rows with other columns, and the frame that those came from."""
        if table.is_sparse and table.named:
            index = pd.RangeIndex(len(table)) if frame is None else frame.index
            return replace(self, table=table, frame=None, index=index)
        return replace(self, table=table, frame=None if table.is_sparse else frame, index=None)

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def raw(self) -> Any:
        """The columns for code that is not ours."""
        if self.index is not None:
            return self.table.to_frame(self.index)
        return self.table.cells if self.frame is None else self.frame

    def __len__(self) -> int:
        return len(self.target)

    def without_frame(self) -> "Problem":
        """Quicker to slice, for code that reads only the table."""
        return replace(self, frame=None)

    def dense(self) -> "Problem":
        return replace(self, table=self.table.dense())

    def take(self, rows: Ints) -> "Problem":
        return Problem(
            self.table.take(rows),
            self.target.take(rows),
            None if self.groups is None else self.groups[rows],
            None if self.time is None else self.time[rows],
            None if self.frame is None else self.frame.iloc[rows],
            None if self.index is None else self.index[rows],
        )

    def select(self, columns: Ints) -> "Problem":
        frame = None if self.frame is None else self.frame.iloc[:, columns]
        table = self.table.select(columns)
        return Problem(table, self.target, self.groups, self.time, frame, self.index)


def _group_codes(groups: Any) -> Ints:
    # Rows of unknown group may belong together, so they stay together.
    return pd.factorize(pd.Series(groups), use_na_sentinel=False)[0]


def _time_ranks(time: Any) -> Ints:
    column = pd.Series(time).infer_objects()
    if gaps := int(column.isna().sum()):
        raise InputError(f"The time is missing in {gaps} rows. Fill it in or leave those rows out.")
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    if not ordered and column.dtype.kind not in "iufmM":
        try:
            column = pd.to_datetime(column.astype(object), format="ISO8601")
        except (TypeError, ValueError):
            raise InputError(
                "The time holds text, whose order is unclear. Give numbers or dates."
            ) from None
    return np.asarray(pd.factorize(column, sort=True)[0])
