"""What `analyze` and `compare` were given: a Dataset, or its parts one by one."""

from typing import Any

from fselect_core.errors import InputError
from fselect_core.loading import Dataset


def unpacked(X: Any, y: Any, groups: Any, time: Any, test: Any) -> tuple[Any, Any, Any, Any, Any]:
    """The same five, with those that were not given taken from `X` if it is a Dataset."""
    if not isinstance(X, Dataset):
        return X, y, groups, time, test
    if y is not None:
        raise InputError("A Dataset holds its target. Choose it in load(), and pass no y.")
    if test is None and X.X_test is not None:
        test = X.X_test, X.y_test
    return X.X, X.y, X.groups if groups is None else groups, X.time if time is None else time, test
