"""Handing scikit-learn's RBF SVMs their kernel ready made, which libsvm computes cell by cell."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.svm import SVC, SVR

from fselect_core.arrays import Floats

_MOST_CELLS = 6_000_000  # beyond this, the rows that libsvm never asks for cost too much
_LEAST_EXPONENT = -80.0  # libsvm keeps single precision, and is slow on what underflows it


class RbfKernel:
    """`model` takes what a call returns. Each call overwrites the last one's result."""

    def __init__(self, model: Any, n_seen: int, n_unseen: int) -> None:
        self.model, self.gamma = clone(model), _machine(model).gamma
        _machine(self.model).set_params(kernel="precomputed")
        self.cells = np.empty((n_seen + n_unseen, n_seen))

    @classmethod
    def of(cls, model: Any, n_seen: int, n_unseen: int) -> "RbfKernel | None":
        """None for other models, and for many rows."""
        machine = _machine(model)
        suits = type(machine) in (SVC, SVR) and machine.kernel == "rbf"
        small = (n_seen + n_unseen) * n_seen <= _MOST_CELLS
        return cls(model, n_seen, n_unseen) if suits and small else None

    def __call__(self, seen: Floats, unseen: Floats) -> tuple[Floats, Floats]:
        """The kernel of each of the two with the `seen` rows."""
        gamma, width = self.gamma, seen.shape[1]
        if gamma == "auto":
            gamma = 1 / width
        elif gamma == "scale":
            gamma = 1 / ((width * seen.var()) or 1)
        rows = (np.vstack([seen, unseen]) - seen.mean(axis=0)) * np.sqrt(gamma)
        squares, ones = -np.square(rows).sum(axis=1), np.ones(len(rows))
        others = np.column_stack([2 * rows, ones, squares])[: len(seen)]
        np.matmul(np.column_stack([rows, squares, ones]), others.T, out=self.cells)
        np.exp(self.cells.clip(_LEAST_EXPONENT, 0, out=self.cells), out=self.cells)
        np.fill_diagonal(self.cells[: len(seen)], 1)
        return self.cells[: len(seen)], self.cells[len(seen) :]


def _machine(model: Any) -> Any:
    return model.regressor if type(model) is TransformedTargetRegressor else model
