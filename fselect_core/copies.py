"""Telling copied rows, which would leak across folds, from rows that agree by chance."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fselect_core.arrays import Floats, Ints
from fselect_core.table import Table

_CHANCE_SHARE = 0.1
_PROBE_COLUMNS = 8


def groups_with_copies(table: Table, groups: Ints | None) -> tuple[Ints | None, int]:
    """The groups, widened to hold copies together, and the number of copies.

    Equal rows are copies when independent columns would give under a tenth as many. In a
    truth table chance explains them, and they remain separate examples.
    """
    n_rows = len(table)
    if _row_codes(table.values[:, :_PROBE_COLUMNS]).max() == n_rows - 1:
        return groups, 0
    codes = _row_codes(table.values)
    copies = n_rows - int(codes.max()) - 1
    if not copies or _chance_repeats(table.values) > _CHANCE_SHARE * copies:
        return groups, 0
    if groups is None:
        return codes, copies
    size = n_rows + int(groups.max()) + 1
    links = sparse.coo_array((np.ones(n_rows), (codes, n_rows + groups)), shape=(size, size))
    return connected_components(links, directed=False)[1][codes], copies


def _row_codes(values: Floats) -> Ints:
    fingerprint = np.zeros(len(values), dtype=np.uint64)
    for column in values.T:
        fingerprint = fingerprint * np.uint64(1_000_003) + pd.util.hash_array(column + 0.0)
    return pd.factorize(fingerprint)[0]


def _chance_repeats(values: Floats) -> int:
    """How many rows repeat once each column is shuffled by itself."""
    rng = np.random.default_rng(0)
    # Sorting first makes the count independent of the order of rows and, nearly, of columns.
    shuffled = rng.permuted(np.sort(values, axis=0), axis=0)
    return len(values) - int(_row_codes(shuffled).max()) - 1
