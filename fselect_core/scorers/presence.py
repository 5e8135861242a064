"""Sparse columns as present or absent: all that a count-based scorer needs, in one pass."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from fselect_core.arrays import Floats, Ints
from fselect_core.scorers.levels import BIT, Counted, ratio
from fselect_core.sparsity import Sparse, holding, stored_by_column

_FEW_CLASSES = 8


def rows_holding(cells: Sparse, classes: Ints) -> Floats:
    """How many rows of each class hold each column, shaped (classes, columns)."""
    rows, present = len(classes), holding(cells, np.ones(cells.nnz))
    members = sparse.csr_array((np.ones(rows), classes, np.arange(rows + 1)))
    if members.shape[1] <= _FEW_CLASSES:
        return np.ascontiguousarray((present.T @ members.toarray()).T)
    return np.asarray((members.T @ present).toarray())


def information(held: Floats, sizes: Floats) -> Floats:
    """In bits, from the rows of each class that hold a word and the sizes of the classes."""
    without, rows, holders = sizes - held, sizes.sum(axis=0), held.sum(axis=0)
    cells = (xlogy(held, held) + xlogy(without, without) - xlogy(sizes, sizes)).sum(axis=0)
    margins = xlogy(holders, holders) + xlogy(rows - holders, rows - holders) - xlogy(rows, rows)
    return np.asarray(np.maximum(cells - margins, 0) / rows / BIT)


def chi_squared(held: Floats, sizes: Floats) -> Floats:
    share = held.sum(axis=0) / sizes.sum(axis=0)
    surprise = ratio(np.square(held - share * sizes), sizes).sum(axis=0)
    return ratio(surprise, share * (1 - share))


class Presence(Counted):
    """Two levels for each column, which are never written out."""

    def __init__(self, cells: Sparse) -> None:
        self.cells, (self.rows, width) = cells, cells.shape
        holders = stored_by_column(cells).astype(np.intp)
        self.sizes = np.column_stack([self.rows - holders, holders]).ravel()
        self.starts = 2 * np.arange(width + 1)

    def against(self, other: Ints) -> tuple[Floats, Floats]:
        held, sizes = rows_holding(self.cells, other), np.bincount(other)[:, None] * 1.0
        return information(held, sizes), chi_squared(held, sizes)
