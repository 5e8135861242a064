"""Names for the array types used throughout, and what counts as a finite number in one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_LARGEST = 1e305


def without_infinities(values: Floats) -> Floats:
    """With gaps in their place, or the same array if there are none.

    Some programs write the largest float for "no data", and its differences overflow, so anything
    near it counts as infinite.
    """
    flat = values.ravel(order="K")
    with np.errstate(all="ignore"):
        if np.isfinite(np.einsum("i,i", flat, flat)):  # the usual table, settled in one pass
            return values
    infinite = (values > _LARGEST) | (values < -_LARGEST)
    return np.where(infinite, np.nan, values) if infinite.any() else values
