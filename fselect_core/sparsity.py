"""Between pandas' sparse columns and SciPy's sparse matrices."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from fselect_core.arrays import Bools, Floats

Sparse = Any
"""A CSR or CSC array of floats, with no stored zeros and no cell stored twice."""


def tidied(matrix: Any) -> Sparse:
    """It shares the user's memory where nothing has to change."""
    matrix = (sparse.csc_array if matrix.format == "csc" else sparse.csr_array)(matrix, dtype=float)
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def sparse_columns(frame: pd.DataFrame) -> Bools:
    """The columns that pandas stores without their zeros."""
    return np.array([isinstance(d, pd.SparseDtype) and _omits_zeros(d) for d in frame.dtypes], bool)


def matrix_of(frame: pd.DataFrame, wanted: Bools) -> Sparse:
    """Those of its sparse columns. Slicing the frame first would take longer than all of this."""
    arrays: list[Any] = [column.array for _, column in compress(frame.items(), wanted)]
    rows = [array.sp_index.indices for array in arrays]
    data = np.concatenate([array.sp_values for array in arrays], dtype=float)
    ends = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csc_array((data, np.concatenate(rows), ends), (len(frame), len(arrays)))
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    return matrix


def _omits_zeros(dtype: pd.SparseDtype) -> bool:
    return bool(dtype.kind in "iufb" and pd.notna(dtype.fill_value) and dtype.fill_value == 0)


def stored_by_column(matrix: Sparse, weights: Any = None) -> Floats:
    """How many cells each column stores, or the sum of a weight for each stored cell."""
    data = np.ones(matrix.nnz) if weights is None else weights
    return np.asarray(holding(matrix, data).T @ np.ones(matrix.shape[0]))


def holding(matrix: Sparse, data: Any) -> Sparse:
    """The same cells with other values."""
    return type(matrix)((data, matrix.indices, matrix.indptr), matrix.shape)


def side_by_side(*parts: Any) -> Sparse:
    """Dense and sparse blocks as one matrix, with the 32-bit indices that scikit-learn needs."""
    matrix = sparse.hstack([sparse.csc_array(part) for part in parts], format="csc")
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    return matrix


def shifted(matrix: Sparse, low: Floats, span: Floats) -> Sparse:
    """(matrix - low) / span. Only the columns whose `low` is not zero fill up."""
    everywhere = sparse.csr_array(np.ones((matrix.shape[0], 1)))
    moved = sparse.csr_array(matrix - everywhere @ sparse.csr_array(low[None]))
    return holding(moved, moved.data / span[moved.indices])


def extremes(values: Any) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, for a dense or a sparse matrix."""
    low, high = values.min(axis=0), values.max(axis=0)
    return (low.toarray().ravel(), high.toarray().ravel()) if sparse.issparse(low) else (low, high)
