"""The compiled search for nearest rows, for many subsets of the columns at once.

Sorting distances costs far more than computing them. So the training rows are stacked in
layers, and element-wise minima, which the processor takes many at a time, reduce each place in
the stack, and then each lane of places, to one number. The k-th smallest lane bounds the k-th
distance, and only the lanes and places within that bound are opened.
"""

import numpy as np
from numba import njit

from fselect_core.arrays import Bools, Floats, Ints

LAYERS = 8
_ROWS_AT_ONCE = 4
_TIE, _TIE_AT_ZERO = 1e-9, 1e-26  # squared distances this close are equal
_CANCELLATION = 1e-5

_inlined = njit(nogil=True, cache=True, inline="always")
_index = np.uintp  # unsigned, or every access would check for a negative index


def stacked(X: Floats, k: int) -> Floats:
    """The training rows as (columns, layers, places), padded with zeros."""
    n_lanes = max(-(-len(X) // LAYERS**2), k + 3)
    padded = np.zeros((X.shape[1], n_lanes * LAYERS**2))
    padded[:, : len(X)] = X.T
    return padded.reshape(X.shape[1], LAYERS, -1)


@_inlined
def _add(sums: Floats, at: int, train: Floats, column: int, x: float, sign: float) -> None:
    for layer in range(LAYERS):
        for place in range(train.shape[2]):
            gap = train[column, layer, place] - x
            sums[at, layer, place] += sign * gap * gap


@_inlined
def _copy(sums: Floats, source: int, to: int) -> None:
    for layer in range(LAYERS):
        for place in range(sums.shape[2]):
            sums[to, layer, place] = sums[source, layer, place]


@_inlined
def _ordered(a: float, b: float) -> tuple[float, float]:
    return (a if a < b else b), (a if a > b else b)


@_inlined
def _kth_smallest(values: Floats, count: int, k: int, top: Floats) -> float:
    if k == 5:  # the usual k, held in registers
        a = b = c = d = e = np.inf
        for index in range(count):
            a, rest = _ordered(a, values[index])
            b, rest = _ordered(b, rest)
            c, rest = _ordered(c, rest)
            d, rest = _ordered(d, rest)
            e, rest = _ordered(e, rest)
        return e
    for rank in range(k):
        top[rank] = np.inf
    for index in range(count):
        rest = values[index]
        for rank in range(k):
            top[rank], rest = _ordered(top[rank], rest)
    return float(top[k - 1])


@njit(nogil=True, cache=True, fastmath={"contract"}, error_model="numpy", _nrt=False)
def _nearest(
    sums: Floats,
    at: int,
    train: Floats,
    column: int,
    x: float,
    sign: float,
    k: int,
    minima: Floats,
    lanes: Floats,
    top: Floats,
    near: Floats,
    rows: Ints,
    opened: Ints,
) -> tuple[float, int]:
    """The k-th smallest of `sums[at]` with one more column's term, and a count of rows.

    That many of `near` and `rows` are filled; all rows within the k-th distance are among them.
    """
    n_places, n_lanes = len(minima), len(lanes)
    for place in range(n_places):
        least = np.inf
        for layer in range(LAYERS):
            gap = train[column, layer, place] - x
            least = _ordered(sums[at, layer, place] + sign * gap * gap, least)[0]
        minima[place] = least
    for lane in range(n_lanes):
        least = np.inf
        for layer in range(LAYERS):
            least = _ordered(minima[_index(layer * n_lanes + lane)], least)[0]
        lanes[lane] = least
    bound = _kth_smallest(lanes, n_lanes, k, top)
    bound += abs(bound) * 2 * _TIE + _TIE_AT_ZERO

    # Each is written, and kept by counting, as these comparisons cannot be predicted.
    n_open_lanes = n_open_places = found = _index(0)
    for lane in range(n_lanes):
        rows[n_open_lanes] = lane
        n_open_lanes += _index(lanes[lane] <= bound)
    for index in range(n_open_lanes):
        lane = rows[index]
        for layer in range(LAYERS):
            opened[n_open_places] = layer * n_lanes + lane
            n_open_places += _index(minima[_index(layer * n_lanes + lane)] <= bound)
    for index in range(n_open_places):
        spot = _index(opened[index])
        for layer in range(LAYERS):
            gap = train[column, layer, spot] - x
            distance = sums[at, layer, spot] + sign * gap * gap
            near[found], rows[found] = distance, layer * n_places + opened[index]
            found += _index(distance <= bound)
    return _kth_smallest(near, np.intp(found), k, top), int(np.intp(found))


@njit(nogil=True, cache=True, error_model="numpy")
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
) -> Bools:
    """Add the `votes` of each test row's neighbours to `totals[block, plane, row]`.

    Returns, for each block, whether rows that vote differently ever shared a last place.
    """
    tied = np.zeros(len(blocks), np.bool_)
    n_places, n_train, width = train.shape[2], len(votes), blocks.shape[1]
    empty, scratch = _ROWS_AT_ONCE, _ROWS_AT_ONCE + 1
    sums, farthest = np.zeros((scratch + 1, LAYERS, n_places)), np.zeros(_ROWS_AT_ONCE)
    sums[empty].reshape(-1)[n_train:] = np.inf
    minima, lanes, top = np.empty(n_places), np.empty(n_places // LAYERS), np.empty(k)
    near, rows = np.empty(LAYERS * n_places + 1), np.empty(LAYERS * n_places + 1, np.intp)
    opened, sign = np.empty(n_places + 1, np.intp), 1.0 if adding else -1.0

    for first in range(0, len(test), _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, len(test) - first)
        for i in range(count):
            _copy(sums, empty, i)
        for column in base:
            for i in range(count):
                _add(sums, i, train, column, test[first + i, column], 1.0)
        for i in range(0 if adding else count):
            farthest[i] = sums[i].reshape(-1)[:n_train].max()

        for model in range(len(blocks)):
            last, weight = (blocks[model, 0], sign) if width else (0, 0.0)
            for i in range(count):
                row, at = first + i, i
                if width > 1:
                    at = scratch
                    _copy(sums, i, at)
                for slot in range(1, width):
                    _add(sums, at, train, blocks[model, slot], test[row, blocks[model, slot]], sign)
                kth, found = _nearest(
                    sums, at, train, last, test[row, last], weight,
                    k, minima, lanes, top, near, rows, opened,
                )  # fmt: skip
                if kth < _CANCELLATION * farthest[i]:  # subtracting lost digits: add up afresh
                    _copy(sums, empty, scratch)
                    for column in base:
                        if column not in blocks[model]:
                            _add(sums, scratch, train, column, test[row, column], 1.0)
                    kth, found = _nearest(
                        sums, scratch, train, last, 0.0, 0.0,
                        k, minima, lanes, top, near, rows, opened,
                    )  # fmt: skip

                margin = kth * _TIE + _TIE_AT_ZERO
                nearer = within = 0
                for index in range(found):
                    nearer += near[index] < kth - margin
                    within += near[index] <= kth + margin
                share = (k - nearer) / max(within - nearer, 1)
                for index in range(found):
                    part = 1.0 if near[index] < kth - margin else share
                    part = part if near[index] <= kth + margin else 0.0
                    voter = _index(min(rows[index], n_train - 1))
                    totals[model, _index(planes[voter]), row] += part * votes[voter]
                other = -1
                for index in range(found if within > k and not tied[model] else 0):
                    if abs(near[index] - kth) <= margin:
                        one, other = rows[index], rows[index] if other < 0 else other
                        tied[model] |= planes[one] != planes[other] or votes[one] != votes[other]
    return tied
