"""The compiled search for nearest rows, for many subsets of the columns at once.

Sorting distances costs far more than computing them. So the training rows are stacked in
layers, and element-wise minima, which the processor takes many at a time, reduce them to a few
lanes. The k-th smallest lane bounds the k-th distance, and only lanes within it are opened.
"""

import numpy as np
from numba import njit

from fselect_core.arrays import Floats, Ints

LAYERS = 8
_ROWS_AT_ONCE = 16
_TIE, _TIE_AT_ZERO = 1e-9, 1e-26  # squared distances this close are equal
_CANCELLATION = 1e-5


@njit(nogil=True, cache=True)
def _lanes_for(k: int) -> int:
    return 16 * (1 + k // 8)


def stacked(X: Floats, k: int) -> Floats:
    """The training rows as (columns, layers, width), padded with zeros."""
    round_to = LAYERS * _lanes_for(k)
    padded = np.zeros((X.shape[1], -(-len(X) // round_to) * round_to))
    padded[:, : len(X)] = X.T
    return padded.reshape(X.shape[1], LAYERS, -1)


@njit(nogil=True, cache=True, inline="always")
def _add(
    into: Floats, i: int, to: Floats, j: int, train: Floats, c: int, x: float, sign: float
) -> None:
    for layer in range(LAYERS):
        for place in range(train.shape[2]):
            gap = train[c, layer, place] - x
            into[i, layer, place] = to[j, layer, place] + sign * gap * gap


@njit(nogil=True, cache=True, inline="always")
def _kth_nearest(
    distances: Floats, k: int, minima: Floats, lanes: Floats, near: Floats, rows: Ints, top: Floats
) -> tuple[float, int]:
    """The k-th distance. Fills `near` and `rows` with a few rows, those within it among them."""
    width, n_lanes = len(minima), len(lanes)
    for place in range(width):
        least = distances[0, 0, place]
        for layer in range(1, LAYERS):
            other = distances[0, layer, place]
            least = other if other < least else least
        minima[place] = least
    for lane in range(n_lanes):
        lanes[lane] = minima[lane]
    for start in range(n_lanes, width, n_lanes):
        for lane in range(n_lanes):
            other = minima[np.uintp(start + lane)]
            lanes[lane] = other if other < lanes[lane] else lanes[lane]
    bound = _kth_smallest(lanes, n_lanes, k, top) * (1 + _TIE) + _TIE_AT_ZERO

    # Written always and kept by counting, as these comparisons cannot be predicted.
    last, opened, found = np.uintp(len(rows) - 1), np.uintp(0), np.uintp(0)
    for place in range(width):
        rows[last - opened] = place
        opened += np.uintp(minima[place] <= bound)
    for index in range(opened):
        place = rows[last - np.uintp(index)]
        for layer in range(LAYERS):
            near[found], rows[found] = distances[0, layer, np.uintp(place)], layer * width + place
            found += np.uintp(distances[0, layer, np.uintp(place)] <= bound)
    return _kth_smallest(near, np.intp(found), k, top), np.intp(found)


@njit(nogil=True, cache=True, inline="always")
def _kth_smallest(values: Floats, count: int, k: int, top: Floats) -> float:
    for rank in range(k):
        top[rank] = np.inf
    for index in range(count):
        value = values[index]
        for rank in range(k):
            held = top[rank]
            top[rank] = value if value < held else held
            value = value if value > held else held
    return top[k - 1]  # type: ignore[no-any-return]


@njit(nogil=True, cache=True)
def tally(
    train: Floats,
    test: Floats,
    base: Ints,
    blocks: Ints,
    adding: bool,
    k: int,
    planes: Ints,
    votes: Floats,
    totals: Floats,
) -> None:
    """Add the `votes` of each test row's neighbours to `totals[block, plane, row]`."""
    width = train.shape[2]
    start = np.zeros((1, LAYERS, width))
    start.reshape(-1)[len(votes) :] = np.inf
    shared, farthest = np.empty((_ROWS_AT_ONCE, LAYERS, width)), np.zeros(_ROWS_AT_ONCE)
    distances = np.empty((1, LAYERS, width))
    minima, lanes, top = np.empty(width), np.empty(_lanes_for(k)), np.empty(k)
    near, rows = np.empty(LAYERS * width + 1), np.empty((LAYERS + 1) * width + 2, np.intp)
    sign = 1.0 if adding else -1.0

    for first in range(0, len(test), _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, len(test) - first)
        for i in range(count):
            _add(shared, i, start, 0, train, 0, 0.0, 0.0)
        for column in base:
            for i in range(count):
                _add(shared, i, shared, i, train, column, test[first + i, column], 1.0)
        if not adding:
            for i in range(count):
                farthest[i] = shared[i].reshape(-1)[: len(votes)].max()

        for model in range(len(blocks)):
            for i in range(count):
                row = first + i
                column, weight = (blocks[model, 0], sign) if blocks.shape[1] else (0, 0.0)
                _add(distances, 0, shared, i, train, column, test[row, column], weight)
                for slot in range(1, blocks.shape[1]):
                    column = blocks[model, slot]
                    _add(distances, 0, distances, 0, train, column, test[row, column], sign)
                kth, found = _kth_nearest(distances, k, minima, lanes, near, rows, top)
                if kth < _CANCELLATION * farthest[i]:  # subtracting lost digits: add up afresh
                    _add(distances, 0, start, 0, train, 0, 0.0, 0.0)
                    for column in base:
                        if column not in blocks[model]:
                            _add(distances, 0, distances, 0, train, column, test[row, column], 1.0)
                    kth, found = _kth_nearest(distances, k, minima, lanes, near, rows, top)

                margin = kth * _TIE + _TIE_AT_ZERO
                nearer = within = 0
                for index in range(found):
                    nearer += near[index] < kth - margin
                    within += near[index] <= kth + margin
                share = (k - nearer) / max(within - nearer, 1)
                for index in range(found):
                    if near[index] <= kth + margin and rows[index] < len(votes):
                        part = 1.0 if near[index] < kth - margin else share
                        totals[model, planes[rows[index]], row] += part * votes[rows[index]]
