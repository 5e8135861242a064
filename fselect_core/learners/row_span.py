"""A table with more columns than rows, in axes of which only the first few hold any of it."""

import numpy as np
from scipy.linalg import lapack

from fselect_core.arrays import Floats


class RowSpan:
    """`inner` is the table in as many axes as it has rows. The rotation is never formed."""

    def __init__(self, X: Floats) -> None:
        self._reflectors, self._blocks, _ = lapack.dgeqrt(min(32, len(X)), X.T)
        self.inner: Floats = np.triu(self._reflectors[: len(X)]).T

    def into(self, vectors: Floats) -> Floats:
        """Vectors over the columns, side by side, in the new axes."""
        return np.asarray(lapack.dgemqrt(self._reflectors, self._blocks, vectors, trans="T")[0])

    def back(self, vectors: Floats) -> Floats:
        """The reverse. Axes that are left off count as zero."""
        whole = np.zeros((len(self._reflectors), vectors.shape[1]), order="F")
        whole[: len(vectors)] = vectors
        return np.asarray(lapack.dgemqrt(self._reflectors, self._blocks, whole)[0])
