"""Any input as one float matrix, so that folds and subsets are cheap slices.

Nothing here learns from the data: a category's code is only another name for it.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.errors import InputError

NUMBER, ORDERED, CATEGORY, DATE = range(4)
UNSEEN = -1.0
MOST_DENSE_CELLS = 250_000_000


@dataclass(frozen=True)
class Table:
    """Numbers as they are, dates as days since 1970, categories as codes, and NaN for gaps."""

    values: Floats
    names: NDArray[np.object_]
    kinds: Ints
    levels: NDArray[np.object_]  # a pandas Index for each category column
    named: bool

    @classmethod
    def of(cls, X: Any, like: "Table | None" = None) -> "Table":
        """Convert `X`; with `like`, into that table's columns, kinds and codes."""
        if isinstance(X, Table):
            return X
        if not isinstance(X, pd.DataFrame):
            X = _as_matrix(X)
        if 0 in X.shape:
            raise InputError(
                f"Found {X.shape[0]} sample(s) and {X.shape[1]} feature(s) (shape={X.shape}) "
                "while a minimum of 1 is required. Give a table with rows and columns."
            )
        if like is not None:
            X = _same_columns(X, like)
        width = X.shape[1]
        names, named = names_of(X), has_names(X)
        kinds, levels = np.full(width, NUMBER), np.full(width, None, dtype=object)
        if like is not None:
            names, named, kinds, levels = like.names, like.named, like.kinds, like.levels
        if isinstance(X, np.ndarray) and X.dtype.kind in "iufb" and not kinds.any():
            values = X.astype(float, copy=False)
        else:
            frame = pd.DataFrame(X).infer_objects()
            plain = np.array([dtype.kind in "iuf" for dtype in frame.dtypes]) & (kinds == NUMBER)
            values = _plain_numbers(frame, plain)
            for index in np.flatnonzero(~plain).tolist():
                column = frame.iloc[:, int(index)]
                if like is None:
                    kinds[index], levels[index] = _describe(column)
                values[:, index] = _encode(column, kinds[index], levels[index])
        infinite = np.isinf(values)
        if infinite.any():
            values = np.where(infinite, np.nan, values)
        return cls(values, names, kinds, levels, named)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.names)

    @property
    def is_category(self) -> Bools:
        return np.equal(self.kinds, CATEGORY)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Table":
        return replace(self, values=self.values[rows])

    def select(self, columns: Ints) -> "Table":
        parts = (self.names[columns], self.kinds[columns], self.levels[columns])
        return Table(self.values[:, columns], *parts, self.named)

    def positions(self, names: Sequence[Hashable] | str, role: str) -> Ints:
        """Where the columns that a user listed are, by name or by position."""
        known = {name: index for index, name in enumerate(self.names)}
        found = []
        for name in [names] if isinstance(names, str) else names:
            if name in known:
                found.append(known[name])
            elif isinstance(name, int | np.integer) and 0 <= name < len(known):
                found.append(int(name))
            else:
                raise InputError(
                    f"{role} names {name!r}, which is not a column. Check its spelling."
                )
        return np.array(list(dict.fromkeys(found)), dtype=np.intp)


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex)


def names_of(X: Any) -> NDArray[np.object_]:
    """The column names; `x0`, `x1`, ... where there are none, as in scikit-learn."""
    if not has_names(X):
        return np.array([f"x{index}" for index in range(X.shape[1])], dtype=object)
    if X.columns.has_duplicates:
        repeated = X.columns[X.columns.duplicated()][0]
        raise InputError(f"Several columns are called {repeated!r}. Give each its own name.")
    return np.asarray(X.columns, dtype=object)


def shuffled_by_name(names: NDArray[np.object_], seed: int = 0) -> Ints:
    """An order of the columns that depends on their names and the seed, not on their places."""
    texts = (f"{seed}:{name}".encode(errors="replace") for name in names)
    keys = b"".join(blake2b(text, digest_size=8).digest() for text in texts)
    return np.argsort(np.frombuffer(keys, dtype="<u8"), kind="stable")


def _as_matrix(X: Any) -> NDArray[Any]:
    if sparse.issparse(X):
        if np.prod(X.shape, dtype=float) > MOST_DENSE_CELLS:
            raise InputError(
                f"This method needs a dense table, and one of shape {X.shape} is too large. "
                "Keep fewer columns with a RankSelector first."
            )
        X = X.toarray()
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        X = np.array(X, dtype=object)  # or the numbers beside the text would become text
    try:
        limits = {"ensure_min_samples": 0, "ensure_min_features": 0}
        return np.asarray(check_array(X, dtype=None, ensure_all_finite=False, **limits))
    except ValueError as error:
        raise InputError(str(error)) from error


def _same_columns(X: Any, like: Table) -> Any:
    if like.named and has_names(X):
        if absent := [name for name in like.names if name not in X.columns]:
            raise InputError(f"These rows lack the column {absent[0]!r}. Add it, even if empty.")
        return X[list(like.names)]
    if X.shape[1] != len(like.names):
        raise InputError(
            f"X has {X.shape[1]} features, but Preparer is expecting {len(like.names)} features "
            "as input. Pass the columns that it was fitted on."
        )
    return X


def _plain_numbers(frame: pd.DataFrame, plain: Bools) -> Floats:
    if plain.all():
        return frame.to_numpy(dtype=float)
    values = np.empty(frame.shape, order="F")
    values[:, plain] = frame.iloc[:, np.flatnonzero(plain)].to_numpy(dtype=float)
    return values


def _describe(column: "pd.Series[Any]") -> tuple[int, "pd.Index[Any] | None"]:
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


def _hashable(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.map(str, na_action="ignore") if column.dtype == object else column


def _encode(column: "pd.Series[Any]", kind: int, levels: "pd.Index[Any]") -> Floats:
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
            column = pd.to_datetime(column, format="ISO8601").dt.tz_localize(None) - pd.Timestamp(0)
        if column.dtype.kind == "m":
            column = column.dt.total_seconds() / 86_400
        return pd.to_numeric(column).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        held = "dates" if kind == DATE else "numbers"
        raise InputError(
            f"The column {column.name!r} held {held} in training but holds other text here. "
            "Correct or empty those cells."
        ) from None
