"""The lasso's inner loop. Imported on first use, because numba is slow to load."""

from fselect_core.arrays import Floats
from fselect_core.compiling import njit


@njit(nogil=True, cache=True)
def descend(
    gram: Floats, pulls: Floats, weights: Floats, penalty: float, settled: float, sweeps: int
) -> bool:
    """Coordinate descent, in place. `pulls` is minus the gradient of the quadratic loss.

    Returns whether it settled, which is when no move changes its own pull by over `settled`.
    """
    for _ in range(sweeps):
        largest = 0.0
        for column in range(len(weights)):
            curvature = gram[column, column]
            if curvature <= 0:
                continue
            free = pulls[column] + curvature * weights[column]
            shrunk = max(free - penalty, 0.0) + min(free + penalty, 0.0)
            change = shrunk / curvature - weights[column]
            if change:
                weights[column] = shrunk / curvature
                for other in range(len(weights)):
                    pulls[other] -= change * gram[column, other]
                largest = max(largest, abs(change) * curvature)
        if largest <= settled:
            return True
    return False
