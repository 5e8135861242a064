"""One line about each column: its kind, gaps, distribution and relation to the target."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats, Ints
from fselect_core.loading.columns import is_dated, is_numeric
from fselect_core.loading.dataset import Dataset
from fselect_core.loading.table import Table

BINS = 12
_MOST_CELLS = 5_000_000


def training_column(table: Table, data: Dataset, name: str) -> "pd.Series[Any]":
    """Any column of the file, used or not, on the training rows: test rows are not looked at."""
    if name == data.target:
        return data.y
    if name in data.X:
        return data.X[name]
    return pd.Series(table.columns[name], name=name).take(data.X.index.to_numpy())


def summarise(table: Table, data: Dataset) -> pd.DataFrame:
    """By column: `kind`, `use`, the share of `gaps`, a `distribution` and `relation`.

    `relation` runs from 0 to 1. It is the root of the share of variance that the column and
    the target have in common, less what chance gives: the correlation for two numbers, the
    correlation ratio for a number and classes, and Cramér's V for two sets of classes.
    A large table is judged by a sample of its rows.
    """
    size = min(len(data.y), max(500, min(50_000, _MOST_CELLS // len(table.columns))))
    rows = np.sort(np.random.default_rng(0).choice(len(data.y), size, replace=False))
    y = _values(data.y.iloc[rows])
    features = dict(data.X.iloc[rows].items())
    lines = []
    for name, kind in data.kinds.items():
        used = name in features
        column = features[name] if used else training_column(table, data, name).iloc[rows]
        x = _values(column)
        known = x >= 0 if x.dtype.kind == "i" else ~np.isnan(x)
        lines.append(
            (
                kind,
                "feature" if used else data.left_out.get(name, "the target"),
                1 - known.mean(),
                [] if kind in ("identifier", "text") else _distribution(x[known]),
                relation(x[known], y[known]) if used and kind != "text" else np.nan,
            )
        )
    columns = ["kind", "use", "gaps", "distribution", "relation"]
    return pd.DataFrame(lines, index=pd.Index(list(data.kinds), name="column"), columns=columns)


def _values(column: "pd.Series[Any]") -> Any:
    """Floats for amounts and dates, or integer codes for anything else."""
    values = column.values
    if isinstance(values, pd.Categorical):
        return values.codes.astype(np.intp)
    if is_dated(values):
        return (np.asarray(values) - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    if is_numeric(values) or column.dtype.kind == "f":
        amounts = np.asarray(values, dtype=float)
        # Only shapes matter here, and squares of huge or tiny amounts would leave the floats.
        largest = np.max(np.abs(amounts), initial=0, where=np.isfinite(amounts))
        return np.ldexp(amounts, -np.frexp(largest)[1])
    return pd.factorize(column)[0]


def _distribution(x: Any) -> list[int]:
    if not len(x):
        return []
    if x.dtype.kind == "i":
        counts = np.bincount(x)
        return list((counts if len(counts) <= BINS else -np.sort(-counts)[:BINS]).tolist())
    low = x.min()
    bins = ((x - low) / (x.max() - low or 1) * (BINS - 1e-9)).astype(np.intp)
    return list(np.bincount(bins, minlength=BINS).tolist())


def relation(x: Any, y: Any) -> float:
    """Of two arrays without gaps, each of floats or of class codes."""
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return 0.0
    if x.dtype.kind == y.dtype.kind == "f":
        x, y = x - x.mean(), y - y.mean()
        share, freedom = (x @ y) ** 2 / (x @ x) / (y @ y), 1
    elif x.dtype.kind == y.dtype.kind:
        share, freedom = _shared_by_classes(x, y)
    else:
        share, freedom = _between_classes(x, y) if x.dtype.kind == "f" else _between_classes(y, x)
    chance = freedom / (len(x) - 1)
    return float(np.sqrt(np.clip((share - chance) / (1 - chance), 0, 1))) if chance < 1 else 0.0


def _between_classes(amounts: Floats, classes: Ints) -> tuple[float, int]:
    centred = amounts - amounts.mean()
    counts, sums = np.bincount(classes), np.bincount(classes, centred)
    between = (sums**2 / np.maximum(counts, 1)).sum()
    return float(between / (centred @ centred)), int(np.count_nonzero(counts)) - 1


def _shared_by_classes(x: Ints, y: Ints) -> tuple[float, int]:
    width = int(y.max()) + 1
    pairs, counts = np.unique(x * width + y, return_counts=True)
    x_counts, y_counts = np.bincount(x), np.bincount(y)
    phi_squared = (counts**2 / (x_counts[pairs // width] * y_counts[pairs % width])).sum() - 1
    fewer, more = sorted(int(np.count_nonzero(c)) - 1 for c in (x_counts, y_counts))
    return float(phi_squared / fewer), more
