"""The reduced table, and predictions for rows that have no target."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fselect_core.errors import InputError
from fselect_core.evaluation import Answer
from fselect_core.loading import Dataset, Table
from fselect_core.loading.columns import Column, frame_of, unique_names
from fselect_core.loading.joining import stacked
from fselect_core.loading.kinds import UNNAMED
from fselect_core.loading.load import READING_OPTIONS, read_companion
from fselect_core.loading.notes import Notes, counted, named, quoted


@dataclass(frozen=True)
class Predicted:
    """One row for each row given, and what was assumed on the way."""

    table: pd.DataFrame
    notes: list[str]


def source_columns(answer: Answer, data: Dataset) -> list[Any]:
    """The file's columns that the answer's pipeline reads."""
    return list(answer.selected if answer.recipe.features is None else data.X.columns)


def reduced_table(answer: Answer, data: Dataset, table: Table | None = None) -> pd.DataFrame:
    """The selected columns and the target, in the file's row order, with any groups and times.

    `table`, the file as `read_table` gave it, adds its identifier columns.
    """
    needed = source_columns(answer, data)
    parts = {"train": data.X, "test": data.X_test, "unlabelled": data.unlabelled}
    rows = {name: X[needed] for name, X in parts.items() if X is not None and len(X)}
    X = pd.concat(rows.values()).sort_index()
    if (building := answer.study.final.transformers) is not None:
        X, needed = building.transform(X), answer.selected
    extras = [data.groups, data.time, pd.concat([data.y, data.y_test]).convert_dtypes()]
    columns = [*_identifiers(data, table, X.index), *(X[name] for name in needed)]
    for extra in (each for each in extras if each is not None):
        whole = extra.convert_dtypes()
        if table is not None and extra.name != data.target:  # the file has them for every row
            whole = pd.Series(table.columns[str(extra.name)], name=extra.name).convert_dtypes()
        columns.append(whole.reindex(X.index))
    if "test" in rows:
        marks = [pd.Series(name, part.index, name="split") for name, part in rows.items()]
        columns.append(pd.concat(marks).reindex(X.index))
    return _side_by_side(columns)


def predict_unlabelled(answer: Answer, data: Dataset, table: Table | None = None) -> Predicted:
    """For the file's own rows that have no target. `table` adds its identifier columns."""
    if not len(data.unlabelled):
        raise InputError(
            f"Every row has a {quoted(data.target)}, so none is left to predict. "
            "Give a second file of new rows."
        )
    return _predicted(answer, data, data.unlabelled[source_columns(answer, data)], table, [])


def read_second_file(source: Any, data: Dataset, name: str | None = None) -> Table:
    """Read as the first file was: a few rows are too little to guess anything from again."""
    asked = {key: value for key, value in data.options.items() if key in READING_OPTIONS}
    columns = {str(key): _bare(column) for key, column in data.X.select_dtypes("category").items()}
    first = Table(columns, {}, {}, data.name, data.digest, (), asked, data.reading)
    try:
        return read_companion(source, "test", first, name)
    except InputError as error:
        raise InputError(str(error).replace("the test file", "the file to predict", 1)) from None


def predict_file(answer: Answer, data: Dataset, source: Any) -> Predicted:
    """For a second file, which needs only the selected columns, in any order."""
    table, needed = read_second_file(source, data), source_columns(answer, data)
    _require_columns(needed, table, data)
    remarks = Notes()
    both = stacked({name: _bare(data.X[name]) for name in needed}, table, set(), remarks)
    rows = frame_of({name: column[len(data.X) :] for name, column in both.items()}, len(table))
    notes = [note.removeprefix("Test file: ") for note in remarks]
    for name in rows.select_dtypes("category").columns:
        if data.kinds.get(name) != "text":
            known = set(map(str, data.X[name].dropna().unique()))
            if new := sorted(set(map(str, rows[name].dropna().unique())) - known):
                notes.append(f"{quoted(name)} holds {named(new)}, which no training row has.")
    return _predicted(answer, data, rows, table, notes)


def _require_columns(needed: Sequence[str], table: Table, data: Dataset) -> None:
    present = {name.casefold() for name in table.columns}
    if lacking := [name for name in needed if name.casefold() not in present]:
        raise InputError(
            f"The file to predict lacks {named(lacking)}. It needs {named(needed, 12)}."
        )
    # Columns without a header are named by place, so a missing one would shift the others.
    first = list(data.kinds)
    widths = (len(first), len(first) - (first[-1] == data.target))
    by_place = all(UNNAMED.fullmatch(name) for name in table.columns)
    if needed and by_place and len(table.columns) not in widths:
        raise InputError(
            f"The file to predict has no header and {counted(len(table.columns), 'column')}, but "
            f"the first file has {len(first):,}. Give it the same columns, or add a header."
        )


def _bare(column: "pd.Series[Any]") -> Column:
    return column.to_numpy() if column.dtype.kind in "iufM" else column.array


def _predicted(
    answer: Answer, data: Dataset, rows: pd.DataFrame, table: Table | None, notes: list[str]
) -> Predicted:
    if not answer.selected:
        notes.append("No column beats chance, so every row gets the same guess.")
    elif gaps := int(rows.isna().any(axis=1).sum()):
        notes.append(f"Gaps in {counted(gaps, 'row')} were treated as in training.")
    columns = [
        pd.Series(rows.index + 1, rows.index, name="row"),
        *_identifiers(data, table, rows.index),
        pd.Series(answer.pipeline.predict(rows), rows.index, name=f"predicted {data.target}"),
        *(rows[name] for name in rows.columns),
    ]
    return Predicted(_side_by_side(columns), notes)


def _identifiers(data: Dataset, table: Table | None, rows: Any) -> list["pd.Series[Any]"]:
    if table is None:
        return []
    roles = (data.target, data.options.get("group"), data.options.get("time"))
    return [
        pd.Series(table.columns[name], name=name).convert_dtypes().reindex(rows)
        for name, kind in data.kinds.items()
        if kind == "identifier"
        and name in table.columns
        and name not in (*roles, *data.options.get("drop", ()))
    ]


def _side_by_side(columns: Sequence["pd.Series[Any]"]) -> pd.DataFrame:
    names = unique_names((column.name for column in columns), Notes())
    return pd.concat(columns, axis=1).set_axis(names, axis=1)
