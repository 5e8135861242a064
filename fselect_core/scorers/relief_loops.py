"""Relief's compiled search for near rows.

Distances are first taken in single precision, a tile of rows at a time. Only where that leaves
the k-th neighbour in doubt are they taken again exactly, so ties do not depend on rounding.
"""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit

TILE = 128
_CACHE_LINE = 64
_TIE = 1e-10
_EPSILON = 1.2e-7


def tiled(values: Floats) -> Floats:
    """The rows in single precision as (tiles, columns, rows of a tile), padded with zeros."""
    whole, left = divmod(len(values), TILE)
    size = (whole + (left > 0)) * values.shape[1] * TILE
    room = np.zeros(size + _CACHE_LINE // 4, dtype=np.float32)
    start = -room.ctypes.data % _CACHE_LINE // 4  # a load that straddles two lines costs double
    tiles = room[start : start + size].reshape(-1, values.shape[1], TILE)
    tiles[:whole] = values[: whole * TILE].reshape(whole, TILE, values.shape[1]).swapaxes(1, 2)
    tiles[whole:, :, :left] = values[whole * TILE :].T
    return tiles


@njit(nogil=True, cache=True, fastmath=True)
def _size(gap: float, squared: bool) -> float:
    return gap * gap if squared else abs(gap)


@njit(nogil=True, cache=True, fastmath=True)
def _rough_distances(tiles: Floats, queries: Floats, plain: int, squared: bool) -> Floats:
    """The first `plain` columns lie in [0, 1]; in the others no difference counts over 1."""
    distances = np.empty((len(queries), len(tiles) * TILE), np.float32)
    sums, one = np.empty((len(queries), TILE), np.float32), np.float32(1)
    eights = plain - plain % 8
    for t in range(len(tiles)):
        sums[:] = 0
        for c in range(0, eights, 8):
            near = tiles[t, c : c + 8]
            for i in range(len(queries)):
                x = queries[i, c : c + 8]
                x0, x1, x2, x3, x4, x5, x6, x7 = x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
                for j in range(TILE):
                    sums[i, j] += (
                        (_size(near[0, j] - x0, squared) + _size(near[1, j] - x1, squared))
                        + (_size(near[2, j] - x2, squared) + _size(near[3, j] - x3, squared))
                        + (_size(near[4, j] - x4, squared) + _size(near[5, j] - x5, squared))
                        + (_size(near[6, j] - x6, squared) + _size(near[7, j] - x7, squared))
                    )
        for c in range(eights, tiles.shape[1]):
            column = tiles[t, c]
            for i in range(len(queries)):
                value = queries[i, c]
                for j in range(TILE):
                    sums[i, j] += min(_size(column[j] - value, squared), one)
        for i in range(len(queries)):
            into = distances[i, t * TILE :]
            for j in range(TILE):
                into[j] = sums[i, j]
    return distances


@njit(nogil=True, cache=True, fastmath=True)
def _distance(a: Floats, b: Floats, squared: bool) -> float:
    total = 0.0
    for c in range(len(a)):
        total += min(_size(a[c] - b[c], squared), 1.0)
    return total


@njit(nogil=True, cache=True, fastmath=True)
def _add_differences(into: Floats, a: Floats, b: Floats, weight: float, squared: bool) -> None:
    for c in range(len(a)):
        into[c] += weight * min(_size(a[c] - b[c], squared), 1.0)


@njit(nogil=True, cache=True)
def _kth_smallest(values: Floats, k: int, top: Floats) -> float:
    top[:k] = np.inf
    bound = np.inf
    for index in range(len(values)):
        value = values[index]
        if value < bound:
            place = k - 1
            while place > 0 and top[place - 1] > value:
                top[place] = top[place - 1]
                place -= 1
            top[place] = value
            bound = top[k - 1]
    return bound


@njit(nogil=True, cache=True)
def visit(
    values: Floats,
    tiles: Floats,
    plain: int,
    squared: bool,
    visited: Ints,
    bounds: Ints,
    factors: Floats,
    numbers: Floats,
    k: int,
) -> tuple[Floats, float]:
    """Sum the mean differences from each visited row to its `k` nearest of each class.

    Rows are sorted by class, and class c lies between `bounds[c]` and `bounds[c + 1]`. The first
    row of sums is weighted by `factors[own class, neighbour's class]`. With a numeric target in
    `numbers`, the second is weighted by its differences, whose sum is also returned.
    """
    width = values.shape[1]
    rough = _rough_distances(tiles, values[visited].astype(np.float32), plain, squared)
    sums, target_sum, top = np.zeros((2, width)), 0.0, np.empty(k)
    found, exact = np.empty(len(values), np.intp), np.empty(len(values))
    for i, row in enumerate(visited):
        rough[i, row] = np.inf
        own = np.searchsorted(bounds, row, side="right") - 1
        for c in range(len(bounds) - 1):
            start, near = bounds[c], rough[i, bounds[c] : bounds[c + 1]]
            wanted = min(k, len(near) - (c == own))
            if wanted < 1:
                continue
            bound = _kth_smallest(near, wanted, top)
            doubt = _EPSILON * (4 * width + (width / 8 + width - plain + 16) * bound) + _TIE
            count = 0
            for j in range(len(near)):
                if near[j] <= bound + doubt:
                    found[count] = start + j
                    count += 1
            share, low, high = 1.0, np.inf, np.inf
            exact[:count] = 0.0
            if count > wanted:  # rows as far as the k-th share what the nearer ones leave
                for j in range(count):
                    exact[j] = _distance(values[row], values[found[j]], squared)
                bound = _kth_smallest(exact[:count], wanted, top)
                low, high = bound * (1 - _TIE) - _TIE, bound * (1 + _TIE) + _TIE
                nearer = within = 0
                for j in range(count):
                    nearer += exact[j] < low
                    within += exact[j] <= high
                share = (wanted - nearer) / (within - nearer)
            for j in range(count):
                if exact[j] <= high:
                    a, b = values[row], values[found[j]]
                    weight = (1.0 if exact[j] < low else share) / wanted
                    _add_differences(sums[0], a, b, weight * factors[own, c], squared)
                    if len(numbers):
                        weight *= abs(numbers[row] - numbers[found[j]])
                        _add_differences(sums[1], a, b, weight, squared)
                        target_sum += weight
    return sums, target_sum
