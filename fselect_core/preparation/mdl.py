"""The compiled search for the cut of least entropy."""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit


@njit(nogil=True, cache=True)
def best_cut(ordered: Floats, labels: Ints, weighed: Floats, left: Ints, right: Ints) -> int:
    """How many of the sorted rows lie below it, or 0. `weighed[n]` is n log n.

    `left` and `right` count the classes on each side, starting with all rows on the right.
    """
    least, cut = np.inf, 0
    for row in range(1, len(labels)):
        left[labels[row - 1]] += 1
        right[labels[row - 1]] -= 1
        if ordered[row] > ordered[row - 1]:
            cost = weighed[row] + weighed[len(labels) - row]
            for label in range(len(left)):
                cost -= weighed[left[label]] + weighed[right[label]]
            if cost < least - 1e-9:
                least, cut = cost, row
    return cut
