"""Telling copied rows, which would leak across folds, from rows that agree by chance."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fselect_core.arrays import Floats, Ints
from fselect_core.sparsity import Sparse
from fselect_core.table import Table

_CHANCE_SHARE = 0.1
_PROBE_COLUMNS = 8
_SENTENCE_LETTERS, _MANY_SENTENCES = 30, 100


def groups_with_copies(table: Table, groups: Ints | None) -> tuple[Ints | None, int]:
    """The groups, widened to hold copies together, and the number of copies.

    Equal rows are copies when independent columns would give under a tenth as many. In a
    truth table chance explains them, and they remain separate examples.
    """
    n_rows = len(table)
    if table.from_sparse.any() and not table.is_sparse:
        return groups, 0  # the few words left by a screen cannot tell texts apart
    if table.is_sparse:
        codes = _sparse_row_codes(table.cells)
    elif _row_codes(table.values[:, :_PROBE_COLUMNS]).max() == n_rows - 1:
        return groups, 0
    else:
        codes = _row_codes(table.values)
    copies = n_rows - int(codes.max()) - 1
    if not copies or _chance_repeats(table) > _CHANCE_SHARE * copies:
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


def _sparse_row_codes(cells: Sparse, rng: np.random.Generator | None = None) -> Ints:
    """With `rng`, after moving every cell to a random row. An empty row is no copy of another."""
    stored, n_rows = cells.tocoo(), cells.shape[0]
    rows = stored.row if rng is None else rng.integers(n_rows, size=stored.nnz)
    places = pd.util.hash_array(stored.col.astype(np.uint64) + np.uint64(1))
    fingerprint = np.zeros(n_rows, dtype=np.uint64)
    np.add.at(fingerprint, rows, pd.util.hash_array(pd.util.hash_array(stored.data) ^ places))
    return pd.factorize(np.where(fingerprint, fingerprint, np.arange(n_rows, dtype=np.uint64)))[0]


def _without_repeated_sentences(table: Table) -> Floats:
    """Nobody writes the same free text twice by chance, so each such cell becomes unique."""
    values = table.values.copy()
    for column in np.flatnonzero(table.is_category):
        levels = table.levels[column]
        if len(levels) > min(_MANY_SENTENCES, len(table) / 2) and levels.inferred_type == "string":
            is_long = np.append(levels.str.len() >= _SENTENCE_LETTERS, False)
            written = is_long[np.nan_to_num(values[:, column], nan=-1).astype(np.intp)]
            values[written, column] = len(levels) + np.arange(written.sum())
    return values


def _chance_repeats(table: Table) -> int:
    """How many rows repeat once each column is shuffled by itself."""
    rng = np.random.default_rng(0)
    if table.is_sparse:
        return len(table) - int(_sparse_row_codes(table.cells, rng).max()) - 1
    values = _without_repeated_sentences(table)
    # Sorting first makes the count independent of the order of rows and, nearly, of columns.
    shuffled = rng.permuted(np.sort(values, axis=0), axis=0)
    return len(values) - int(_row_codes(shuffled).max()) - 1
