"""A column is a bare array: a DataFrame's bookkeeping would dominate at 50,000 columns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fselect_core.arrays import Ints
from fselect_core.loading.notes import Notes
from fselect_core.loading.spelling import tidy

Column: TypeAlias = Any
"""A NumPy array of numbers or dates, a Categorical, or a pandas array of mostly distinct text."""

GLANCE = 64


def is_numeric(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "iuf"


def is_dated(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind == "M"


def is_whole(values: NDArray[Any]) -> bool:
    """Gaps aside. Most columns give themselves away in their first rows."""
    return values.dtype.kind != "f" or not any(
        (part > np.floor(part)).any() for part in (values[:GLANCE], values)
    )


def narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Integers where there are no gaps or fractions, so that 12.0 and 12 read the same."""
    if values.dtype.kind != "f" or not len(values) or not float(values[0]).is_integer():
        return values
    return values.astype(np.int64) if is_whole(values) and np.abs(values).max() < 2**53 else values


def label_of(value: object) -> str:
    """A cell as its owner would write it."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).removesuffix(" 00:00:00")


def categorical(column: Column) -> pd.Categorical:
    if isinstance(column, pd.Categorical):
        return column
    if not isinstance(column, np.ndarray):
        return categories_of(pa.chunked_array(pa.array(column)))
    codes, levels = pd.factorize(column, sort=True)
    levels = narrowed(levels) if is_numeric(levels) else levels
    return pd.Categorical.from_codes(codes, pd.Index(levels), validate=False)


def categories_of(text: pa.ChunkedArray) -> pd.Categorical:
    """With sorted levels. pandas would widen the codes to 64 bits on the way, at twice the time."""
    chunks = text.dictionary_encode().chunks
    if not chunks:
        return pd.Categorical([])
    levels = chunks[-1].dictionary
    order = pc.sort_indices(levels).to_numpy()
    places = np.append(np.argsort(order), -1).astype(np.min_scalar_type(-len(levels) - 1))
    codes = np.concatenate([places.take(chunk.indices.fill_null(-1)) for chunk in chunks])
    return pd.Categorical.from_codes(
        codes, pd.Index(levels.take(order), dtype="str"), validate=False
    )


def relabelled(codes: Ints, labels: Sequence[str | None]) -> pd.Categorical:
    """Code i becomes `labels[i]`. Equal labels merge, None is a gap, and levels are sorted."""
    levels = sorted({label for label in labels if label is not None})
    place: dict[str | None, int] = {label: at for at, label in enumerate(levels)}
    new = [place.get(label, -1) for label in labels]
    if new != list(range(len(labels))):
        codes = np.array([*new, -1], dtype=codes.dtype)[codes]
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"), validate=False)


def as_labels(column: Column) -> pd.Categorical:
    """Any column as categories of text."""
    values = categorical(column)
    return relabelled(values.codes, [label_of(level) for level in values.categories])


def take(column: Column, rows: Ints) -> Column:
    """The cells in these rows, with a gap for row -1."""
    return pd.api.extensions.take(column, rows, allow_fill=True)


def frame_of(columns: Mapping[str, Column], rows: int) -> pd.DataFrame:
    # Gathering columns into blocks costs a copy, which pays off only in wide tables.
    return pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=len(columns) > 50)


def unique_names(cells: Iterable[object], notes: Notes) -> list[str]:
    """Tidy names. An empty one becomes `column 3`, and a repeated one `weight (2)`."""
    names = [tidy(str(cell)) or f"column {at}" for at, cell in enumerate(cells, start=1)]
    taken, seen = set(names), Counter[str]()
    if len(taken) == len(names):
        return names
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[at] = f"{name} ({seen[name]})"
            notes.about(names[at], "Numbered, because the name is repeated")
    return names
