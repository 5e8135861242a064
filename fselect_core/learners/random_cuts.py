"""The compiled loops of extremely randomised trees.

A row adds `values[row]` to the plane `planes[row]`. One criterion, the drop in squared error over
the planes, then serves numbers (one plane), two classes (one plane) and many classes (Gini).
"""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit

_index = np.uintp  # unsigned, or every access would check for a negative index
_CHANCE_GAIN = 3.0  # about what the best of a few useless cuts gains, in node variances

COLUMN, LEFT, RIGHT = range(3)
"""The fields of a node. In a leaf COLUMN is -1, and its votes run from LEFT to RIGHT."""


@njit(nogil=True, cache=True, inline="always")
def below(state: Ints, bound: int) -> int:
    """A random number under `bound`, by a linear congruential step."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.intp((state[0] >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))  # type: ignore[return-value]


@njit(nogil=True, cache=True, inline="always")
def _random_cut(X: Floats, column: int, rows: Ints, low: int, high: int, state: Ints) -> float:
    """A point between two different values of the node's rows, or NaN if all are equal."""
    first, at = X[column, rows[low + below(state, high - low)]], low + below(state, high - low)
    for _ in range(high - low):
        other = X[column, rows[_index(at)]]
        if other != first:
            small, large = np.float64(min(first, other)), np.float64(max(first, other))
            return float(small + (large - small) * below(state, 1024) / 1024)
        at = at + 1 if at + 1 < high else low
    return np.nan


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "nsz", "contract"})
def grow(
    X: Floats,
    planes: Ints,
    values: Floats,
    weights: Floats,
    rows: Ints,
    tries: int,
    smallest_split: int,
    deepest: int,
    leaf_penalty: float,
    seed: int,
    importance: Floats,
) -> tuple[Ints, Floats, Ints, Floats]:
    """One tree on `rows` of `X` (columns, rows): its nodes, cuts, vote planes and votes.

    A leaf votes its rows' plain mean or, given a `leaf_penalty`, their weighted mean shrunk by it.
    """
    n_rows, n_columns, n_planes = len(rows), len(X), planes.max() + 1
    nodes, cuts = np.empty((2 * n_rows, 3), np.int32), np.zeros(2 * n_rows)
    vote_planes, votes = np.empty(n_rows, np.int32), np.empty(n_rows)
    whole, left, shares = np.empty(n_planes), np.empty(n_planes), np.empty(n_planes)
    own_planes, own_weights, own_sums = np.empty(n_rows, _index), np.empty(n_rows), np.empty(n_rows)
    columns, state = np.arange(n_columns), np.full(1, seed, np.uint64)
    depths = np.zeros(2 * n_rows, np.int32)
    nodes[0, LEFT], nodes[0, RIGHT] = 0, n_rows  # until a node is grown, these span its rows
    pending, n_pending, n_nodes, n_votes = np.zeros(n_rows + 1, np.intp), 1, 1, 0

    while n_pending:
        n_pending -= 1
        node = pending[n_pending]
        low, high = np.intp(nodes[node, LEFT]), np.intp(nodes[node, RIGHT])
        count, weight, squares, mixed, first = high - low, 0.0, 0.0, False, rows[low]
        whole[:], shares[:] = 0, 0
        for i in range(count):
            row = rows[_index(low + i)]
            own_planes[i], own_weights[i] = planes[row], weights[row]
            own_sums[i] = weights[row] * values[row]
            whole[own_planes[i]] += own_sums[i]
            shares[own_planes[i]] += values[row]
            weight += weights[row]
            squares += own_sums[i] * values[row]
            mixed |= (planes[row] != planes[first]) | (values[row] != values[first])

        best, best_column, best_cut, tried = -1.0, -1, 0.0, 0
        splits = mixed and count >= smallest_split and depths[node] < deepest
        for drawn in range(n_columns if splits else 0):
            pick = drawn + below(state, n_columns - drawn)
            column, columns[pick] = columns[pick], columns[drawn]
            columns[drawn] = column
            if drawn >= 2 * tries and tried:  # the rest are mostly constant here
                break
            cut = _random_cut(X, column, rows, low, high, state)
            if np.isnan(cut):
                continue
            left_weight, left_sum = 0.0, 0.0
            if n_planes == 1:
                for i in range(count):
                    goes_left = X[column, rows[_index(low + i)]] <= cut
                    left_weight += own_weights[i] * goes_left
                    left_sum += own_sums[i] * goes_left
                left[0] = left_sum
            else:
                left[:] = 0
                for i in range(count):
                    goes_left = X[column, rows[_index(low + i)]] <= cut
                    left_weight += own_weights[i] * goes_left
                    left[own_planes[i]] += own_sums[i] * goes_left
            explained = 0.0
            for plane in range(n_planes):
                explained += left[plane] ** 2 / (left_weight + leaf_penalty)
                explained += (whole[plane] - left[plane]) ** 2 / (
                    weight - left_weight + leaf_penalty
                )
            if explained > best:
                best, best_column, best_cut = explained, column, cut
            tried += 1
            if tried == tries:
                break

        nodes[node, COLUMN], cuts[node] = best_column, best_cut
        if best_column < 0:
            nodes[node, LEFT] = n_votes
            for plane in range(n_planes):
                if shares[plane]:
                    vote_planes[n_votes], votes[n_votes] = plane, shares[plane] / count
                    if leaf_penalty:
                        votes[n_votes] = whole[plane] / (weight + leaf_penalty)
                    n_votes += 1
            nodes[node, RIGHT] = n_votes
            continue

        before = 0.0
        for plane in range(n_planes):
            before += whole[plane] ** 2 / weight
        by_chance = _CHANCE_GAIN * (squares - before) / count
        importance[best_column] += max(best - before - by_chance, 1e-3 * (best - before))
        middle = low
        for i in range(low, high):  # swapping always spares a branch that cannot be predicted
            row = rows[_index(i)]
            rows[_index(i)], rows[_index(middle)] = rows[_index(middle)], row
            middle += X[best_column, row] <= best_cut
        nodes[node, LEFT], nodes[node, RIGHT] = n_nodes, n_nodes + 1
        nodes[n_nodes, LEFT], nodes[n_nodes, RIGHT] = low, middle
        nodes[n_nodes + 1, LEFT], nodes[n_nodes + 1, RIGHT] = middle, high
        depths[n_nodes] = depths[n_nodes + 1] = depths[node] + 1
        pending[n_pending], pending[n_pending + 1] = n_nodes, n_nodes + 1
        n_pending, n_nodes = n_pending + 2, n_nodes + 2

    kept_votes = vote_planes[:n_votes].copy(), votes[:n_votes].copy()
    return nodes[:n_nodes].copy(), cuts[:n_nodes].copy(), *kept_votes


@njit(nogil=True, cache=True)
def add_votes(
    X: Floats, nodes: Ints, cuts: Floats, vote_planes: Ints, votes: Floats, totals: Floats
) -> None:
    """Add one tree's votes for the rows of `X` (rows, columns) to `totals` (planes, rows)."""
    for row in range(len(X)):
        node = _index(0)
        while nodes[node, COLUMN] >= 0:
            goes_right = X[row, _index(nodes[node, COLUMN])] > cuts[node]
            node = _index(nodes[node, LEFT] + goes_right)
        for vote in range(nodes[node, LEFT], nodes[node, RIGHT]):
            totals[vote_planes[vote], row] += votes[vote]
