"""Questions about discrete columns, held as codes from 0."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints


def joint(columns: Iterable[Ints], rows: int) -> Ints:
    """One code for each combination that occurs."""
    codes, span = np.zeros(rows, dtype=np.int64), 1
    for column in columns:
        levels = int(column.max()) + 1
        if span * levels > 2**62:
            codes, span = pd.factorize(codes)[0], rows
        codes, span = codes * levels + column, span * levels
    return pd.factorize(codes)[0]


def sizes_of(*columns: Ints) -> Ints:
    """For each row, how many rows share its combination."""
    codes = joint(columns, len(columns[0]))
    return np.bincount(codes)[codes]


def determines(given: Ints, column: Ints) -> bool:
    example = np.zeros(given.max() + 1, dtype=column.dtype)
    example[given] = column
    return bool((example[given] == column).all())


def independent(a: Ints, b: Ints, given: Ints) -> bool:
    """Exactly, in whole counts."""
    together = sizes_of(a, b, given) * sizes_of(given)
    return bool((together == sizes_of(a, given) * sizes_of(b, given)).all())


def pared_down(members: Sequence[int], suffices: Callable[[list[int]], bool]) -> list[int]:
    """One member that suffices, or else a subset that does and has none to spare."""
    kept = next(([one] for one in members if suffices([one])), list(members))
    for member in list(kept):
        if suffices(fewer := [other for other in kept if other != member]):
            kept = fewer
    return kept
