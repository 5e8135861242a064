"""Any input as one float matrix, so that folds and subsets are cheap slices.

Nothing here learns from the data: a category's code is only another name for it.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from fselect_core.arrays import Bools, Floats, Ints, without_infinities
from fselect_core.coding import CATEGORY as CATEGORY
from fselect_core.coding import DATE as DATE
from fselect_core.coding import NUMBER as NUMBER
from fselect_core.coding import ORDERED as ORDERED
from fselect_core.coding import decode, describe, encode
from fselect_core.errors import InputError
from fselect_core.sparsity import matrix_of, side_by_side, sparse_columns, stored_by_column, tidied

MOST_DENSE_CELLS = 250_000_000
_NARROW_COLUMNS, _NARROW_CELLS = 300, 25_000_000


@dataclass(frozen=True)
class Table:
    """Numbers as they are, dates as days since 1970, categories as codes, and NaN for gaps.

    `cells` is a sparse matrix where any column is `from_sparse`, as words are. Such columns are
    complete, and keep their units. `values` is always dense, so select few columns before it.
    """

    cells: Any
    names: NDArray[np.object_]
    kinds: Ints
    levels: NDArray[np.object_]  # a pandas Index for each category column
    named: bool
    from_sparse: Bools

    @classmethod
    def of(cls, X: Any, like: "Table | None" = None) -> "Table":
        """Convert `X`; with `like`, into that table's columns, kinds and codes."""
        if isinstance(X, Table):
            return X
        if not isinstance(X, pd.DataFrame):
            X = tidied(X) if _stays_sparse(X, like) else _as_matrix(X)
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
        from_sparse = np.zeros(width, dtype=bool)
        if like is not None:
            names, named, kinds, levels = like.names, like.named, like.kinds, like.levels
            from_sparse = like.from_sparse
        if sparse.issparse(X):
            return cls(X, names, kinds, levels, named, from_sparse)._checked(like)
        if isinstance(X, pd.DataFrame) and (stored := sparse_columns(X) & (kinds == NUMBER)).any():
            words, others = np.flatnonzero(stored), np.flatnonzero(~stored)
            cells = matrix_of(X, stored)
            if len(others):
                rest = cls.of(X.iloc[:, others], None if like is None else like.select(others))
                kinds[others], levels[others] = rest.kinds, rest.levels
                cells = side_by_side(cells, rest.cells)[:, np.argsort(np.append(words, others))]
            return cls(tidied(cells), names, kinds, levels, named, from_sparse)._checked(
                like, stored
            )
        if isinstance(X, np.ndarray) and X.dtype.kind in "iufb" and not kinds.any():
            values = X.astype(float, copy=False)
        else:
            frame = pd.DataFrame(X).infer_objects()
            plain = np.array([dtype.kind in "iuf" for dtype in frame.dtypes]) & (kinds == NUMBER)
            values = _plain_numbers(frame, plain)
            for index in np.flatnonzero(~plain).tolist():
                column = frame.iloc[:, int(index)]
                if like is None:
                    kinds[index], levels[index] = describe(column)
                values[:, index] = encode(column, kinds[index], levels[index])
        return cls(without_infinities(values), names, kinds, levels, named, from_sparse)

    def _checked(self, like: "Table | None", stored: Bools | bool = True) -> "Table":
        """Infinities become gaps, and a sparse column with gaps becomes an ordinary one."""
        cells, complete = self.cells, np.ones(self.shape[1], dtype=bool)
        if (gaps := np.isnan(without_infinities(cells.data))).any():
            complete, cells = stored_by_column(cells, gaps * 1.0) == 0, cells.copy()
            cells.data[gaps] = np.nan
        from_sparse = complete & stored if like is None else like.from_sparse
        table = replace(self, cells=cells, from_sparse=from_sparse)
        return table if from_sparse.any() else table.dense()

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.cells, np.ndarray)

    @property
    def values(self) -> Floats:
        return self._filled_in if self.is_sparse else self.cells

    @cached_property
    def _filled_in(self) -> Floats:
        return _as_matrix(self.cells)

    def dense(self) -> "Table":
        return replace(self, cells=self.values)

    def column(self, index: "int | np.integer[Any]") -> Floats:
        """Not to be written to: it may share the table's memory."""
        if not self.is_sparse:
            return np.asarray(self.cells[:, index])
        cells, column = self._by_column, np.zeros(len(self))
        stored = slice(*cells.indptr[index : index + 2])
        column[cells.indices[stored]] = cells.data[stored]
        return column

    @cached_property
    def _by_column(self) -> Any:
        return self.cells.tocsc()

    @property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.cells.data if self.is_sparse else self.cells).any())

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.names)

    @property
    def is_category(self) -> Bools:
        return np.equal(self.kinds, CATEGORY)

    def __len__(self) -> int:
        return int(self.cells.shape[0])

    def take(self, rows: Ints) -> "Table":
        cells = self.cells
        if not self.is_sparse and cells.flags.f_contiguous and np.asarray(rows).dtype.kind == "i":
            # Stored by column, as a frame is: gathering whole rows would miss the cache.
            return replace(self, cells=cells.T.take(rows, axis=1).T)
        return replace(self, cells=cells[rows])

    def select(self, columns: Ints) -> "Table":
        parts = (self.names[columns], self.kinds[columns], self.levels[columns])
        table = Table(self.cells[:, columns], *parts, self.named, self.from_sparse[columns])
        return table.dense() if self.is_sparse and not table.from_sparse.any() else table

    def beside(self, other: "Table") -> "Table":
        """These columns and then the other's, stored sparse."""
        names, kinds, levels, from_sparse = (
            np.append(getattr(self, part), getattr(other, part))
            for part in ("names", "kinds", "levels", "from_sparse")
        )
        return Table(side_by_side(self.cells, other.cells), names, kinds, levels, True, from_sparse)

    def to_frame(self, index: "pd.Index[Any]") -> pd.DataFrame:
        """A frame that converts back into this table."""
        words, others = np.flatnonzero(self.from_sparse), np.flatnonzero(~self.from_sparse)
        rest = {at: decode(self.column(at), self.kinds[at], self.levels[at]) for at in others}
        frame = pd.DataFrame(rest, index)
        if len(words):
            cells = sparse.csc_array(self.cells[:, words])
            stored = pd.DataFrame.sparse.from_spmatrix(cells, index, words)  # type: ignore[attr-defined]
            frame = pd.concat([frame, stored], axis=1).sort_index(axis=1) if rest else stored
        return frame.set_axis(pd.Index(self.names, tupleize_cols=False), axis=1)

    def positions(self, names: Sequence[Hashable] | str, role: str) -> Ints:
        """Where the columns that a user listed are, by name or by position."""
        names = [names] if isinstance(names, str) else list(names)
        known = {name: index for index, name in enumerate(self.names)} if names else {}
        found = []
        for name in names:
            if name in known:
                found.append(known[name])
            elif isinstance(name, int | np.integer) and 0 <= name < len(known):
                found.append(int(name))
            else:
                raise InputError(
                    f"{role} names {name!r}, which is not a column. Check its spelling."
                )
        return np.array(list(dict.fromkeys(found)), dtype=np.intp)


def texts_as_column(X: Any) -> Any:
    """A bare Series or list of texts as a frame of one column; anything else as it is."""
    flat = isinstance(X, pd.Series | list | tuple) or (isinstance(X, np.ndarray) and X.ndim == 1)
    if not flat or pd.api.types.infer_dtype(X) != "string":
        return X
    column = pd.Series(X)
    return column.to_frame("text" if column.name is None else column.name)


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex)


def names_of(X: Any) -> NDArray[np.object_]:
    """The column names; `x0`, `x1`, ... where there are none, as in scikit-learn."""
    if not has_names(X):
        return _numbered(X.shape[1]).copy()
    if X.columns.has_duplicates:
        repeated = X.columns[X.columns.duplicated()][0]
        raise InputError(f"Several columns are called {repeated!r}. Give each its own name.")
    return np.asarray(X.columns, dtype=object)


@lru_cache(maxsize=4)
def _numbered(count: int) -> NDArray[np.object_]:
    return np.array([f"x{index}" for index in range(count)], dtype=object)


def shuffled_by_name(names: NDArray[np.object_], seed: int = 0) -> Ints:
    """An order of the columns that depends on their names and the seed, not on their places."""
    return _shuffled(tuple(map(format, names.tolist())), int(seed)).copy()


@lru_cache(maxsize=16)  # every fold asks again, and hashing 50,000 names outlasts ranking them
def _shuffled(names: tuple[str, ...], seed: int) -> Ints:
    texts = (f"{seed}:{name}".encode(errors="replace") for name in names)
    keys = b"".join(blake2b(text, digest_size=8).digest() for text in texts)
    return np.argsort(np.frombuffer(keys, dtype="<u8"), kind="stable")


def _stays_sparse(X: Any, like: Table | None) -> bool:
    """A small, narrow matrix is an ordinary table, however it is stored."""
    if not sparse.issparse(X) or X.ndim != 2 or X.dtype.kind == "c":
        return False
    if like is not None:
        return bool(like.from_sparse.any())
    return bool(X.shape[1] > _NARROW_COLUMNS or np.prod(X.shape, dtype=float) > _NARROW_CELLS)


def _as_matrix(X: Any) -> NDArray[Any]:
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "iufb":
        return X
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
        if X.columns.tolist() == like.names.tolist():
            return X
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
