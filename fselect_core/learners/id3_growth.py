"""The compiled loops of ID3. Imported on first use, because numba is slow to load."""

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.compiling import njit

_EQUAL = 1e-10  # entropies per row that differ by less are tied


@njit(nogil=True, cache=True, inline="always")
def _disorder(counts: Ints, weights: Floats, terms: Floats, least: float) -> float:
    """Weighted rows times entropy. Whole counts make it independent of the order of rows."""
    total = parts = 0.0
    for label in range(len(counts)):
        total += counts[label] * weights[label]
        parts += terms[label, counts[label]]
    if 0 < total < least:  # too light for a branch, which rules the split out
        return np.inf
    return float(total * np.log(total) - parts) if total else 0.0


@njit(nogil=True, cache=True)
def _best_split(
    values: Floats, rows: Ints, y: Ints, multiway: bool, counts: Ints, weights: Floats,
    terms: Floats, least: float, left: Ints, right: Ints,
) -> tuple[float, float]:  # fmt: skip
    """The disorder left by one column's best split, and its threshold. `rows` are sorted."""
    known = len(rows)
    for label in range(len(counts)):
        left[label], right[label] = 0, counts[label]
    while known and np.isnan(values[rows[known - 1]]):
        known -= 1
        left[y[rows[known]]] += 1
        right[y[rows[known]]] -= 1
    if not known:
        return np.inf, np.nan
    in_gaps = _disorder(left, weights, terms, least)
    if values[rows[0]] == values[rows[known - 1]]:
        apart = in_gaps + _disorder(right, weights, terms, least) if known < len(rows) else np.inf
        return apart, np.inf
    left[:] = 0
    best, threshold = 0.0 if multiway else np.inf, np.nan
    for place in range(known - 1):
        low, high = values[rows[place]], values[rows[place + 1]]
        left[y[rows[place]]] += 1
        right[y[rows[place]]] -= 1
        if low == high:
            continue
        if multiway:
            best += _disorder(left, weights, terms, least)
            left[:] = 0
            continue
        disorder = _disorder(left, weights, terms, least) + _disorder(right, weights, terms, least)
        if disorder < best - _EQUAL * len(rows):
            middle = low / 2 + high / 2
            best, threshold = disorder, middle if middle < high else low
    if multiway:
        left[y[rows[known - 1]]] += 1
        best += _disorder(left, weights, terms, least)
    return best + in_gaps, threshold


@njit(nogil=True, cache=True, inline="always")
def _branch(value: float, threshold: float, multiway: bool) -> float:
    if np.isnan(value):
        return np.inf
    return value if multiway else 1.0 * (value > threshold)


@njit(nogil=True, cache=True)
def grow(
    columns: Floats, order: Ints, y: Ints, multiway: Bools, weights: Floats, terms: Floats,
    most_depth: int, least: float,
) -> tuple[Ints, Floats, Ints]:  # fmt: skip
    """Breadth first. `order` sorts each column, gaps last; of tied columns the first wins.

    Returns, by node: (column, parent, first child, children), (threshold, branch, gain), counts.
    """
    room = 2 * len(y)
    links, facts = np.zeros((room, 4), np.int64), np.zeros((room, 3))
    spans, counts = np.zeros((room, 3), np.int64), np.zeros((room, len(weights)), np.int64)
    left, right = np.zeros(len(weights), np.int64), np.zeros(len(weights), np.int64)
    child_of, spare = np.zeros(len(y), np.int64), np.zeros(len(y), np.int64)
    cursor = np.zeros(room, np.int64)
    for label in y:
        counts[0, label] += 1
    spans[0, 1], node, size = len(y), -1, 1
    while node + 1 < size:
        node += 1
        start, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        best, chosen, threshold = np.inf, -1, np.nan
        if depth < most_depth and counts[node].max() < end - start:
            for column in range(len(columns)):
                disorder, cut = _best_split(
                    columns[column], order[column, start:end], y, multiway[column],
                    counts[node], weights, terms, least, left, right,
                )  # fmt: skip
                if disorder < best - _EQUAL * (end - start):
                    best, chosen, threshold = disorder, column, cut
        links[node, 0], links[node, 2] = chosen, size
        if chosen < 0:
            continue
        facts[node, 0] = threshold
        facts[node, 2] = max(_disorder(counts[node], weights, terms, least) - best, 0.0)
        for place in range(start, end):
            row = order[chosen, place]
            branch = _branch(columns[chosen, row], threshold, multiway[chosen])
            if place == start or branch != facts[size - 1, 1]:
                links[size, 1], facts[size, 1] = node, branch
                spans[size, 0], spans[size, 2] = place, depth + 1
                size += 1
            spans[size - 1, 1], child_of[row] = place + 1, size - 1
            counts[size - 1, y[row]] += 1
        links[node, 3] = size - links[node, 2]
        for column in range(len(columns)):  # a stable partition keeps each child's rows sorted
            for child in range(links[node, 2], size):
                cursor[child] = spans[child, 0]
            for row in order[column, start:end]:
                spare[cursor[child_of[row]]] = row
                cursor[child_of[row]] += 1
            for place in range(start, end):
                order[column, place] = spare[place]
    return links[:size].copy(), facts[:size].copy(), counts[:size].copy()


@njit(nogil=True, cache=True)
def descend(values: Floats, multiway: Bools, links: Ints, facts: Floats) -> Ints:
    """The node at which each row ends: a leaf, or one with no branch for its value."""
    ends = np.zeros(len(values), np.int64)
    for row in range(len(values)):
        node = 0
        while links[node, 0] >= 0:
            column, low = links[node, 0], links[node, 2]
            branch = _branch(values[row, column], facts[node, 0], multiway[column])
            high = low + links[node, 3] - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if facts[middle, 1] < branch else (low, middle)
            if facts[low, 1] != branch:
                break
            node = low
        ends[row] = node
    return ends
