"""The rows that a picture shows, laid along its axes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.spaces.axes import MISSING, Axis, axis_of
from fselect_core.spaces.sampling import MOST_ROWS_SHOWN, sample_rows
from fselect_core.table import names_of
from fselect_core.targets import Target, as_series

MOST_UNLABELLED_SHOWN = 500
_MOST_AXES = 100  # each kind of picture has its own, lower limit


@dataclass(frozen=True, eq=False)
class View:
    """`frame` holds the labelled rows on show, then any unlabelled ones; so do the axes.

    `rows` are the labelled rows' positions in the whole table.
    """

    frame: pd.DataFrame
    target: Target
    target_name: str
    axes: tuple[Axis, ...]
    rows: Ints
    notes: tuple[str, ...]
    hover: list[str] = field(default_factory=list)  # filled by the first figure that needs it

    @property
    def columns(self) -> list[Any]:
        return [axis.values.name for axis in self.axes]

    @property
    def points(self) -> Floats:
        return np.column_stack([axis.positions for axis in self.axes])


def as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    frame = pd.DataFrame(X)
    return frame.set_axis(list(names_of(frame)), axis=1)


def checked_target(X: pd.DataFrame, y: Any) -> Target:
    target = Target.of(y)
    if len(target) != len(X):
        raise InputError(
            f"The table has {len(X)} rows but the target has {len(target)}. "
            "Give one value for each row."
        )
    return target


def view_of(
    X: Any,
    y: Any,
    columns: Sequence[Any] | None = None,
    unlabelled: pd.DataFrame | None = None,
    log: Collection[Any] = (),
    most_rows: int = MOST_ROWS_SHOWN,
) -> View:
    """`columns`, by default all, become the axes; those named in `log` get a log scale."""
    X, y = as_frame(X), as_series(y)
    columns = list(X.columns if columns is None else columns)
    if len(columns) > _MOST_AXES:
        raise InputError(f"A picture has a few axes, not {len(columns):,}. Name the columns.")
    if absent := [name for name in columns if name not in X.columns]:
        raise InputError(f"There is no column {absent[0]!r}. Check its spelling.")
    if len(set(columns)) < len(columns):
        raise InputError("The same column is on two axes. Choose different columns.")
    everyone = checked_target(X, y)
    rows = sample_rows(everyone, most_rows)
    frame, notes = X.iloc[rows], []
    if len(rows) < len(X):
        notes.append(f"Drawn from a sample of {len(rows):,} of the {len(X):,} rows.")
    if unlabelled is not None and len(unlabelled):
        frame = pd.concat([frame, unlabelled[X.columns].iloc[:MOST_UNLABELLED_SHOWN]])
        if len(unlabelled) > MOST_UNLABELLED_SHOWN:
            notes.append(
                f"The first {MOST_UNLABELLED_SHOWN} of {len(unlabelled):,} unlabelled rows "
                "are drawn."
            )
    axes = tuple(
        axis_of(frame[name], random_state=seed, log=name in log)
        for seed, name in enumerate(columns)
    )
    if any(axis.jittered for axis in axes):
        notes.append("Rows with the same value are spread out a little, so that all can be seen.")
    if frame[columns].isna().to_numpy().any():
        notes.append(f"Rows with a gap lie in the strip marked “{MISSING}”.")
    name = "target" if y.name is None else str(y.name)
    return View(frame, everyone.take(rows), name, axes, rows, tuple(notes))
