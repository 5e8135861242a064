"""numba's `njit`, for installations that may have nowhere to keep what it compiles."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Any], Any]:
    """numba caches beside the source or in the user's home. With neither, each run compiles."""

    def decorate(function: Any) -> Any:
        try:
            return numba.njit(**options)(function)
        except RuntimeError:  # a shared temporary folder would not do: the cache holds pickles
            return numba.njit(**options | {"cache": False})(function)

    return decorate
