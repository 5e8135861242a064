"""Giving a column the dtype that carries its kind."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fselect_core.errors import InputError
from fselect_core.loading import dates, spelling
from fselect_core.loading.cells import Distinct
from fselect_core.loading.columns import (
    Column,
    as_labels,
    categorical,
    is_dated,
    is_numeric,
    label_of,
    narrowed,
    relabelled,
)
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.notes import Notes, named, quoted
from fselect_core.loading.numbers import Numbers
from fselect_core.loading.table import Table

KindChoice = str | Sequence[str]
"""The name of a kind, or the levels of an ordered category from low to high."""


def convert(name: str, column: Column, kind: KindChoice, table: Table, notes: Notes) -> Column:
    if kind == "number":
        return column if is_numeric(column) else to_numbers(name, column, table, notes)
    if kind == "date":
        return column if is_dated(column) else to_dates(name, column, table, notes)
    if kind == "identifier":
        return column
    if kind == "text":
        text = as_labels(column) if isinstance(column, np.ndarray | pd.Categorical) else column
        return pd.Series(text).astype("str").array
    levels = categorical(column)
    if kind == "yes_no" and len(levels.categories) > 2:
        raise InputError(
            f"{quoted(name)} cannot be yes/no: it holds {named(levels.categories)}. "
            "Make it a category."
        )
    if kind in ("category", "yes_no"):
        return levels.as_unordered() if levels.ordered else levels
    return _ordered(name, levels, None if isinstance(kind, str) else kind, notes)


def as_written(name: str, table: Table) -> Column:
    """The column with its cells as the file has them, where conversion lost or changed any."""
    if name not in table.written:
        return table.columns[name]
    text = Distinct.of(name, table.written[name], Gaps())
    labels = [cell if kept else None for cell, kept in zip(text.cells, text.present, strict=True)]
    levels = relabelled(text.codes, labels)
    lost = pd.isna(table.columns[name]).sum() > levels.isna().sum()
    return levels if lost else table.columns[name]


def to_numbers(name: str, column: Column, table: Table, notes: Notes) -> Column:
    if is_dated(column):
        notes.about(name, "Dates were turned into days since 1970")
        return narrowed((column - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
    text = Distinct.of(name, as_labels(column), Gaps())
    values = Numbers.of(text.values).values(table.reading.get("decimal"))
    if len(values) and np.isnan(values).all():
        raise InputError(
            f"{quoted(name)} cannot be a number: it holds {named(text.values, 4)}. "
            "Make it a category, or an ordered one."
        )
    text.note_unread(np.isfinite(values), "numbers", notes)
    return narrowed(text.spread(np.where(np.isfinite(values), values, np.nan)))


def to_dates(name: str, column: Column, table: Table, notes: Notes) -> Column:
    if is_numeric(column) and (counted := dates.dates_from_numbers(column)) is not None:
        at = int(np.argmax(~np.isnat(counted)))
        example = f"{label_of(column[at])} is {label_of(pd.Timestamp(counted[at]))}"
        notes.about(name, f"Numbers were read as dates ({example})")
        return counted
    text = Distinct.of(name, as_labels(column), Gaps())
    own, doubtful = dates.day_order(text.values)
    day_first = table.reading.get("day_first") if own is None else own
    values = dates.parse_dates(text.values, day_first)
    if (len(values) and np.isnat(values).all()) or (doubtful and day_first is None):
        raise InputError(
            f"{quoted(name)} cannot be read as dates: it holds {named(text.values, 4)}. "
            "Write dates as 2024-01-31, choose the date order, or choose another kind."
        )
    text.note_unread(~np.isnat(values), "dates", notes)
    return text.spread(values)


def _ordered(
    name: str, column: pd.Categorical, order: Sequence[str] | None, notes: Notes
) -> pd.Categorical:
    levels = {label_of(level): level for level in column.categories}
    if order is not None:
        order = list(dict.fromkeys(map(label_of, order)))
        if unplaced := [label for label in levels if label not in order]:
            raise InputError(
                f"The order given for {quoted(name)} lacks {named(unplaced)}. List every level."
            )
    elif column.ordered or column.categories.dtype != "str":
        return column.as_ordered()
    else:
        order = spelling.known_order(levels) or []
        if len(order) != len(levels):
            order = sorted(levels, key=spelling.natural_key)
    kept = [label for label in order if label in levels]
    notes.about(name, f"Put in the order {' < '.join(quoted(label, 20) for label in kept[:12])}")
    return column.reorder_categories([levels[label] for label in kept], ordered=True)
