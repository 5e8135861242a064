"""The compiled loops of CART trees, on columns that were sorted once.

A node puts its rows in a column's order by marking their places in a bitmap and reading it back.
Nothing is compared, and the columns that it does not try cost nothing. As in `random_cuts`, a row
adds `values[row]` to the plane `planes[row]`, so one criterion is both Gini and squared error.
"""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit
from fselect_core.learners.random_cuts import below

_index = np.uintp  # unsigned, or every access would check for a negative index
_ONE, _WORD, _BIT = np.uint64(1), np.uint64(6), np.uint64(63)
_TIED = 1e-10  # gains this close, as a share of the node's squares, are equal
_NUDGE = 1e-9  # of the gap, so that a value halfway goes left however it was rounded

# De Bruijn's way to number a word's lowest bit.
_SEQUENCE, _TOP = np.uint64(0x03F79D71B4CB0A89), np.uint64(58)
_BIT_NUMBERS = np.argsort(_SEQUENCE << np.arange(64, dtype=np.uint64) >> _TOP).astype(np.uint64)

COLUMN, LEFT, ROWS, DEPTH, START = range(5)
"""The fields of a node. In a leaf COLUMN and LEFT are -1. The right child follows the left."""
THRESHOLD, CUT, GAIN = range(3)
"""The fields of a split. CUT is the THRESHOLD with its nudge."""


@njit(nogil=True, cache=True, inline="always")
def _lowest_bit(word: np.uint64) -> np.uint64:
    return _BIT_NUMBERS[(word & (~word + _ONE)) * _SEQUENCE >> _TOP]  # type: ignore[no-any-return]


@njit(nogil=True, cache=True, inline="always")
def _sort_places(places: Ints, rows: Ints, marks: Ints, used: Ints, result: Ints) -> None:
    """`marks` has a bit for each place and `used` one for each word of those. Both end empty."""
    for row in rows:
        place = np.uint64(places[row])
        marks[place >> _WORD] |= _ONE << (place & _BIT)
        used[place >> _WORD >> _WORD] |= _ONE << (place >> _WORD & _BIT)
    count = _index(0)
    for group in range(len(used)):
        words, used[group] = used[group], 0
        while words:
            word = np.uint64(group) << _WORD | _lowest_bit(words)
            bits, marks[word] = marks[word], 0
            while bits:
                result[count] = word << _WORD | _lowest_bit(bits)
                count += _ONE
                bits &= bits - _ONE
            words &= words - _ONE


@njit(nogil=True, cache=True, error_model="numpy")
def grow(
    ordered: Floats,
    order: Ints,
    places: Ints,
    columns: Ints,
    planes: Ints,
    values: Floats,
    weights: Floats,
    tries: int,
    smallest_leaf: int,
    deepest: int,
    seed: int,
) -> tuple[Ints, Floats, Floats]:
    """One tree on `columns` and on the rows that have a weight: its nodes, splits and means.

    For each column, `ordered` holds its values rising, `order` their rows, and `places` the
    inverse of that. Each node tries columns in a random order; of equal cuts, the first wins.
    """
    rows, n_planes = np.empty(len(weights), np.uint32), planes.max() + 1
    n_rows = 0
    for row in range(len(weights)):
        rows[n_rows] = row
        n_rows += weights[row] > 0
    nodes, splits = np.empty((2 * n_rows, 5), np.int32), np.empty((2 * n_rows, 3))
    means, amounts = np.empty((2 * n_rows, n_planes)), np.empty(len(weights))
    whole, left = np.empty(n_planes), np.empty(n_planes)
    marks = np.zeros(len(weights) // 64 + 1, np.uint64)
    used, sorted_places = np.zeros(len(marks) // 64 + 1, np.uint64), np.empty(n_rows, np.uint32)
    columns, state = columns.copy(), np.full(1, seed, np.uint64)
    nodes[0, START], nodes[0, ROWS], nodes[0, DEPTH] = 0, n_rows, 0
    node, n_nodes = -1, 1

    while node + 1 < n_nodes:
        node += 1
        start, count = nodes[node, START], nodes[node, ROWS]
        own, weight, mixed = rows[start : start + count], 0.0, False
        nodes[node, COLUMN] = nodes[node, LEFT] = -1
        splits[node, THRESHOLD] = splits[node, CUT] = splits[node, GAIN] = 0
        whole[:] = 0
        for row in own:
            whole[planes[row]] += weights[row] * values[row]
            weight += weights[row]
            mixed |= (planes[row] != planes[own[0]]) | (values[row] != values[own[0]])
        for plane in range(n_planes):
            means[node, plane] = whole[plane] / weight
        if not mixed or count < 2 * smallest_leaf or nodes[node, DEPTH] >= deepest:
            continue

        centre, squares, all_squared = means[node, 0] if n_planes == 1 else 0.0, 0.0, 0.0
        whole[:] = 0
        for row in own:
            amounts[row] = weights[row] * (values[row] - centre)
            whole[planes[row]] += amounts[row]
            squares += amounts[row] * (values[row] - centre)
        for plane in range(n_planes):
            all_squared += whole[plane] ** 2

        bar, best_column, last_left, first_right, n_left = -1.0, -1, 0, 0, 0
        for drawn in range(len(columns)):
            if drawn >= tries and best_column >= 0:
                break
            pick = drawn + below(state, len(columns) - drawn)
            column, columns[pick] = columns[pick], columns[drawn]
            columns[drawn] = column
            _sort_places(places[column], own, marks, used, sorted_places)
            rising, row_at = ordered[column], order[column]
            if rising[sorted_places[0]] == rising[sorted_places[count - 1]]:
                continue
            left_weight, left_sum, left_squared, right_squared = 0.0, 0.0, 0.0, all_squared
            left[:] = 0
            for at in range(count - smallest_leaf):
                place, following = sorted_places[_index(at)], sorted_places[_index(at + 1)]
                row = row_at[place]
                amount = amounts[row]
                left_weight += weights[row]
                if n_planes == 1:  # centred, so the two sides' sums are opposite
                    left_sum += amount
                    left_squared = right_squared = left_sum * left_sum
                else:
                    before = left[planes[row]]
                    left[planes[row]] = before + amount
                    left_squared += amount * (2 * before + amount)
                    right_squared -= amount * (2 * (whole[planes[row]] - before) - amount)
                right_weight = weight - left_weight
                explained = left_squared * right_weight + right_squared * left_weight
                better = explained > bar * left_weight * right_weight
                if better & (rising[place] < rising[following]) & (at + 1 >= smallest_leaf):
                    bar = explained / (left_weight * right_weight) + _TIED * squares
                    best_column, last_left, first_right, n_left = column, place, following, at + 1
        if best_column < 0:
            continue

        low, high = ordered[best_column, last_left], ordered[best_column, first_right]
        half = high / 2 - low / 2
        splits[node, THRESHOLD] = low + half if low + half < high else low
        cut = low + half + half * _NUDGE
        splits[node, CUT] = cut if cut < high else low
        gain = bar - _TIED * squares - all_squared / weight
        splits[node, GAIN] = gain if gain > _TIED * squares else 0
        middle = _index(0)
        for at in range(count):  # swapping always spares a branch that cannot be predicted
            row = own[at]
            own[at], own[middle] = own[middle], row
            middle += _index(places[best_column, row] <= last_left)
        nodes[node, COLUMN], nodes[node, LEFT] = best_column, n_nodes
        nodes[n_nodes, START], nodes[n_nodes, ROWS] = start, n_left
        nodes[n_nodes + 1, START], nodes[n_nodes + 1, ROWS] = start + n_left, count - n_left
        nodes[n_nodes, DEPTH] = nodes[n_nodes + 1, DEPTH] = nodes[node, DEPTH] + 1
        n_nodes += 2

    return nodes[:n_nodes].copy(), splits[:n_nodes].copy(), means[:n_nodes].copy()


@njit(nogil=True, cache=True)
def add_means(X: Floats, nodes: Ints, splits: Floats, means: Floats, totals: Floats) -> None:
    """Add, to `totals` (planes, rows), the means of the leaves that the rows of `X` reach."""
    for row in range(len(X)):
        node = _index(0)
        while nodes[node, COLUMN] >= 0:
            goes_right = X[row, _index(nodes[node, COLUMN])] > splits[node, CUT]
            node = _index(nodes[node, LEFT] + goes_right)
        for plane in range(len(totals)):
            totals[plane, row] += means[node, plane]
