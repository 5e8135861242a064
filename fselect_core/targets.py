"""The column to predict: which task it sets, and its values as numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.methods import Task

MOST_NUMBERED_CLASSES = 20
_GLANCE = 100


def as_series(y: Any) -> "pd.Series[Any]":
    if y is None:
        raise InputError(
            "Selection requires y to be passed, but the target y is None. "
            "Pass the column to predict."
        )
    if isinstance(y, pd.Series | pd.Categorical):
        return _inferred(y if isinstance(y, pd.Series) else pd.Series(y))
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    values = np.asarray(y)
    if values.ndim == 0 or values.size != len(values):
        raise InputError(f"The target has shape {values.shape}. Pass one column to predict.")
    return _inferred(pd.Series(values.ravel()))


def _inferred(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.infer_objects() if column.dtype == object else column


def task_of(y: Any) -> Task:
    """Classes for categories, text, yes/no and a few whole numbers; otherwise regression.

    The nullable `Float64` dtype marks a target as numeric whatever its values.
    """
    column = as_series(y)
    if pd.api.types.is_bool_dtype(column) or not pd.api.types.is_numeric_dtype(column):
        return "classification"
    if isinstance(column.dtype, pd.Float64Dtype):
        return "regression"
    if column.dtype == float and (np.abs(np.modf(column.to_numpy()[:_GLANCE])[0]) > 0).any():
        return "regression"
    distinct = column.dropna().unique()
    few = len(distinct) <= min(MOST_NUMBERED_CLASSES, max(2, len(column) // 2))
    return "classification" if few and (distinct == np.round(distinct)).all() else "regression"


def typed_target(y: Any, task: Task) -> "pd.Series[Any]":
    """The target in a dtype that carries its task, so that no subset of rows can change it."""
    column = as_series(y)
    return column.astype("category" if task == "classification" else "Float64")


@dataclass(frozen=True)
class Target:
    """Class codes that index the sorted `classes`, or floats and no classes for regression."""

    values: NDArray[Any]
    classes: NDArray[Any]

    @classmethod
    def of(cls, y: Any, task: Task | None = None) -> "Target":
        column = as_series(y)
        if gaps := np.count_nonzero(pd.isna(column.array)):
            raise InputError(f"The target is missing (NaN) in {gaps} rows. Leave those rows out.")
        if (task or task_of(column)) == "regression":
            return cls(_finite_numbers(column), np.empty(0))
        codes, classes = pd.factorize(np.asarray(column.array), sort=True)
        return cls(codes, np.asarray(classes))

    @property
    def task(self) -> Task:
        return "classification" if self.n_classes else "regression"

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Target":
        return replace(self, values=self.values[rows])

    def counts(self) -> Ints:
        return np.bincount(self.values, minlength=self.n_classes)

    def decoded(self) -> NDArray[Any]:
        """The values as the user wrote them."""
        return self.classes[self.values] if self.n_classes else self.values

    def require_variety(self) -> None:
        """Refuse a target from which nothing can be learned."""
        if len(self) < 2:
            raise InputError(f"There is only {len(self)} sample (row). Add rows with a target.")
        if (self.values == self.values[0]).all():
            what = "one class" if self.n_classes else "one value"
            raise InputError(
                f"The target has only {what}, {str(self.decoded()[0])!r}. "
                "Choose a target that varies, or add rows with other values."
            )


def _finite_numbers(column: "pd.Series[Any]") -> Floats:
    try:
        values = np.asarray(column.array, dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            "Regression needs a numeric target, and this one holds text. "
            "Use a learner and a metric for classes."
        ) from None
    if not np.isfinite(values).all():
        raise InputError("The target holds infinity. Leave those rows out.")
    if (largest := np.abs(values).max(initial=0)) and not 1e-60 < largest < 1e60:
        raise InputError(
            f"The target reaches {largest:.0e}, so its errors cannot be squared. Change its units."
        )
    return values
