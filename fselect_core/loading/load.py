"""One entry for every kind of file."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from fselect_core.errors import InputError
from fselect_core.loading.assembly import assemble
from fselect_core.loading.dataset import Dataset
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.joining import join_labels
from fselect_core.loading.notes import named
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.roles import Roles
from fselect_core.loading.table import Table, read_table
from fselect_core.methods import Task

READING_OPTIONS = tuple(option.name for option in fields(Reading))
_ABOUT_CELLS = ("encoding", "decimal", "day_first", "missing", "not_missing")
_ABOUT_LAYOUT = ("separator", "header", "transpose", "uneven_lines")


def load(
    source: Any,
    target: str | None = None,
    *,
    kinds: Mapping[str, str | Sequence[str]] | None = None,
    drop: Sequence[str] = (),
    group: str | None = None,
    time: str | None = None,
    unknown: Any = (),
    task: Task | None = None,
    classes: Any = (),
    test: Any = None,
    split: str | None = None,
    test_value: Any = None,
    labels: Any = None,
    join_on: str | None = None,
    **reading: Any,
) -> Dataset:
    """Read a table and settle what each of its columns and rows is for.

    `source`, `test` and `labels` are each a path, bytes, a file object, a DataFrame, or a
    `Table` that `read_table` gave earlier. Other keywords say how to read: see `Reading`.
    """
    if strange := [option for option in reading if option not in READING_OPTIONS]:
        raise InputError(
            f"There is no option {named(strange)}. "
            f"The reading options are {', '.join(READING_OPTIONS)}."
        )
    roles = Roles(target, kinds or {}, drop, group, time, task, classes, unknown, split, test_value)
    table = source if isinstance(source, Table) else read_table(source, **reading)
    if test is not None:
        test = read_companion(test, "test", table)
    if labels is not None:
        labels = read_companion(labels, "labels", table)
        table = join_labels(table, labels, join_on)
        if test is not None and test.asked.get("transpose"):
            test = join_labels(test, labels, join_on)
    data = assemble(table, roles, test)
    if labels is None:
        return data
    return replace(
        data,
        options={**data.options, **({"join_on": join_on} if join_on else {})},
        companions={**data.companions, "labels": labels.name},
    )


def read_companion(source: Any, role: str, main: Table, name: str | None = None) -> Table:
    """A test file is read like the main one; a labels file shares only how cells are written."""
    if isinstance(source, Table):
        return source
    shared = _ABOUT_CELLS + (_ABOUT_LAYOUT if role == "test" else ())
    options = {key: value for key, value in main.asked.items() if key in shared}
    options |= {key: main.reading.get(key) for key in ("decimal", "day_first")}
    if role == "test":  # a few rows are too little to guess these from again
        options["not_missing"] = [*options.get("not_missing", ()), *_levels_like_gaps(main)]
        if main.reading.get("header"):
            options["header"] = True
    try:
        return read_table(source, name=name, **options)
    except InputError as error:
        raise ReadingError(f"In the {role} file: {error}", getattr(error, "option", "")) from None


def _levels_like_gaps(table: Table) -> list[str]:
    """Real levels, such as the region NA, that would pass for missing by themselves."""
    labelled = (column for column in table.columns.values() if isinstance(column, pd.Categorical))
    words = {str(level) for column in labelled for level in column.categories}
    return sorted(filter(Gaps().among_numbers, words))
