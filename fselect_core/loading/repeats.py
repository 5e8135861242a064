"""Counting rows that repeat an earlier one."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from fselect_core.loading.columns import Column

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def count_repeats(columns: Iterable[Column], rows: int) -> int:
    """A few columns usually tell all rows apart, so the rest are read only for the others."""
    remaining = iter(columns)
    keys = np.zeros(rows, dtype=np.uint64)
    suspects: slice | np.ndarray = slice(None)
    repeats, batch = 0, 4
    while some := list(islice(remaining, batch)):
        for column in some:
            keys ^= _bits(column[suspects])
            keys *= _MIXER
            keys ^= keys >> np.uint64(29)
        ordered = np.sort(keys)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not (repeats := len(repeated)):
            break
        kept = np.flatnonzero(pd.Index(keys).isin(repeated))
        suspects = kept if isinstance(suspects, slice) else suspects[kept]
        keys, batch = keys[kept], batch * 4
    return repeats


def _bits(column: Column) -> np.ndarray:
    if isinstance(column, np.ndarray):
        return column.view(np.uint64)
    codes = column.codes if isinstance(column, pd.Categorical) else pd.factorize(column)[0]
    return np.asarray(codes).astype(np.uint64)
