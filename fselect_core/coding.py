"""A pandas column as numbers, and back: dates as days since 1970, and categories as codes."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats
from fselect_core.errors import InputError

NUMBER, ORDERED, CATEGORY, DATE = range(4)
UNSEEN = -1.0


def describe(column: "pd.Series[Any]") -> tuple[int, "pd.Index[Any] | None"]:
    """The column's kind and, for a category, its levels."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return ORDERED if dtype.ordered else CATEGORY, dtype.categories
    if dtype.kind == "M":
        return DATE, None
    if dtype.kind == "c":
        raise InputError(f"Complex data not supported: leave out the column {column.name!r}.")
    content = pd.api.types.infer_dtype(column)
    if dtype.kind == "m" or content in ("integer", "floating", "mixed-integer-float", "decimal"):
        return NUMBER, None
    return CATEGORY, pd.Index(_hashable(column).dropna().unique()).sort_values()


def decode(values: Floats, kind: int, levels: "pd.Index[Any]") -> Any:
    if kind in (ORDERED, CATEGORY):
        codes = np.nan_to_num(values, nan=UNSEEN).astype(np.intp)
        return pd.Categorical.from_codes(codes, levels, kind == ORDERED)
    return pd.to_datetime(np.round(values * 86_400), unit="s").array if kind == DATE else values


def _hashable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    mixed = column.dtype == object and pd.api.types.infer_dtype(column) != "string"
    return column.map(str, na_action="ignore") if mixed else column


def encode(column: "pd.Series[Any]", kind: int, levels: "pd.Index[Any]") -> Floats:
    if kind in (ORDERED, CATEGORY):
        codes, seen = pd.factorize(_hashable(column))
        known = levels.get_indexer(seen)
        # The same level may come back in another type: True as "True", 3 as "3".
        if (known < 0).any() and (spelled := levels.map(str)).is_unique:
            known = np.where(known < 0, spelled.get_indexer(seen.map(str)), known)
        unseen = UNSEEN if kind == CATEGORY else np.nan
        return np.append(np.where(known < 0, unseen, known), np.nan)[codes]
    try:
        if kind == DATE:
            dates = pd.to_datetime(column, format="ISO8601").dt.tz_localize(None)
            column = dates - np.datetime64(0, "s")  # in nanoseconds, time would end in 2262
        if column.dtype.kind == "m":
            column = column.dt.total_seconds() / 86_400
        return pd.to_numeric(column).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        held = "dates" if kind == DATE else "numbers"
        raise InputError(
            f"The column {column.name!r} held {held} in training but holds other text here. "
            "Correct or empty those cells."
        ) from None
