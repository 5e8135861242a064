"""Counting rows that repeat an earlier one."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from fselect_core.loading.columns import Column

_BELOW_TOP = np.uint64(44)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def count_repeats(columns: Iterable[Column], rows: int) -> int:
    """A few columns usually tell all rows apart, so the rest are read only for the others."""
    remaining = iter(sorted(columns, key=lambda column: column.dtype.kind != "f"))
    keys = np.zeros(rows, dtype=np.uint64)
    suspects: slice | np.ndarray = slice(None)
    repeats, batch = 0, 3
    while some := list(islice(remaining, batch)):
        scratch = np.empty_like(keys)
        for column in some:
            keys ^= _bits(column[suspects])
            keys *= _MIXER
            keys ^= np.right_shift(keys, np.uint64(29), out=scratch)
        scratch[:] = keys
        scratch.sort()
        repeated = scratch[1:][scratch[1:] == scratch[:-1]]
        if not (repeats := len(repeated)):
            break
        # Matching the top bits is far quicker than a search, and only lets a few more through.
        marked = np.zeros(2**20, dtype=bool)
        marked[repeated >> _BELOW_TOP] = True
        kept = np.flatnonzero(
            marked.take(np.right_shift(keys, _BELOW_TOP, out=scratch).view(np.int64))
        )
        suspects = kept if isinstance(suspects, slice) else suspects[kept]
        keys, batch = keys[kept], batch * 4
    return repeats


def _bits(column: Column) -> np.ndarray:
    if isinstance(column, np.ndarray):
        return column.view(np.uint64)
    codes = column.codes if isinstance(column, pd.Categorical) else pd.factorize(column)[0]
    return np.asarray(codes).astype(np.uint64)
