"""Compiled loops over sorted or coded columns. Each row of a matrix here is one column."""

from math import lgamma, log

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit

_WIDE_VARIANCE = 200.0
_NEGLIGIBLE = 1e-14


@njit(nogil=True, cache=True)
def share_ranks(columns: Floats, orders: Ints) -> Floats:
    ranks = np.empty_like(columns)
    for c in range(len(columns)):
        column, order, start = columns[c], orders[c], 0
        for end in range(1, len(order) + 1):
            if end == len(order) or column[order[end]] != column[order[start]]:
                for place in range(start, end):
                    ranks[c, order[place]] = (start + end + 1) / 2
                start = end
    return ranks


@njit(nogil=True, cache=True)
def bin_by_rank(columns: Floats, ordered: Floats, bins: int, few: int) -> tuple[Ints, Ints]:
    """Codes from 1 for equally full bins, or for up to `few` values, and 0 for gaps.

    Equal values go where their middle rank falls, so a common value cannot swallow the rest.
    Also returns how many distinct values each column has.
    """
    codes = np.empty(columns.shape, np.int32)
    distinct, cuts = np.ones(len(columns), np.intp), np.empty(max(bins, few))
    for c in range(len(columns)):
        values = ordered[c, : np.searchsorted(ordered[c], np.inf)]
        for place in range(1, len(values)):
            distinct[c] += values[place] != values[place - 1]
        count, start, last, per_rank = 0, 0, -1, bins / (2 * max(len(values), 1))
        for end in range(1, len(values) + 1):
            if end == len(values) or values[end] != values[start]:
                bin_ = start if distinct[c] <= few else int((start + end) * per_rank)
                if bin_ != last:
                    cuts[count], last = values[start], bin_
                    count += 1
                start = end
        column, coded = columns[c], codes[c]
        coded[:] = 0
        for cut in cuts[:count]:
            for row in range(len(column)):
                coded[row] += column[row] >= cut
    return codes, distinct


@njit(nogil=True, cache=True)
def level_sizes(codes: Ints, starts: Ints) -> Ints:
    sizes = np.zeros(starts[-1], np.intp)
    for c in range(len(codes)):
        own = sizes[starts[c] :]
        for code in codes[c]:
            own[np.uintp(code)] += 1
    return sizes


@njit(nogil=True, cache=True)
def cross(
    codes: Ints, starts: Ints, sizes: Ints, columns: Ints, other: Ints, other_sizes: Ints
) -> Floats:
    """For each of `columns` against `other`: the information in nats, and chi-squared."""
    rows, width = len(other), len(other_sizes)
    found, counts = np.zeros((2, len(columns))), np.zeros(4 * rows + 1024, np.int32)
    for index, c in enumerate(columns):
        own, coded = sizes[starts[c] : starts[c + 1]], codes[c]
        cells = len(own) * width
        dense = cells <= len(counts)
        keys = np.empty(0, np.intp)
        if dense:
            for row in range(rows):
                counts[np.uintp(coded[row] * width + other[row])] += 1
        else:  # a table with many levels each way is mostly empty: count its runs
            keys, cells = np.sort(coded.astype(np.intp) * width + other), 0
            for row in range(rows):
                if row == 0 or keys[row] != keys[cells - 1]:
                    keys[cells] = keys[row]
                    cells += 1
                counts[cells - 1] += 1
        for cell in range(cells):
            count = counts[cell]
            if count > 0:
                key = cell if dense else keys[cell]
                lift = count * float(rows) / (own[key // width] * other_sizes[key % width])
                found[0, index] += count * log(lift) / rows
                found[1, index] += count * (lift - 1)
                counts[cell] = 0
    return found


@njit(nogil=True, cache=True)
def chance_information(sizes: Ints, class_sizes: Ints) -> Floats:
    """What a level of each size adds to the information, in nats, on average over shuffles."""
    rows, expected = class_sizes.sum(), np.zeros(len(sizes))
    for index, a in enumerate(sizes):
        for b in class_sizes:
            mean = a * b / rows
            if mean == 0:
                continue
            spread = mean * (rows - a) / rows * (rows - b) / (rows - 1)
            if spread > _WIDE_VARIANCE:
                expected[index] += spread / (2 * mean) / rows
                continue
            # Hypergeometric chances, outwards from the likeliest count.
            mode, rest = (a + 1) * (b + 1) // (rows + 2), rows - a - b
            peak = np.exp(_ways(b, mode) + _ways(rows - b, a - mode) - _ways(rows, a))
            k, chance = mode, peak
            while chance > _NEGLIGIBLE:
                expected[index] += chance * k * log(max(k, 1) / mean) / rows
                chance *= (a - k) * (b - k) / ((k + 1) * (rest + k + 1))
                k += 1
            k, chance = mode, peak
            while chance > _NEGLIGIBLE and k > 1:
                chance *= k * (rest + k) / ((a - k + 1) * (b - k + 1))
                k -= 1
                expected[index] += chance * k * log(k / mean) / rows
    return expected


@njit(nogil=True, cache=True)
def _ways(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


@njit(nogil=True, cache=True)
def crowding(by_class: Floats, ordered: Floats, ends: Ints, k: int, digammas: Floats) -> Floats:
    """The mean digamma of how many rows are nearer than a row's k-th neighbour of its class."""
    rows, means = ordered.shape[1], np.zeros(len(ordered))
    for c in range(len(ordered)):
        every, start = ordered[c], 0
        for end in ends:
            own, start = by_class[c, start:end], end
            near, place = min(k, len(own) - 1), 0
            for i, x in enumerate(own):
                reach = np.inf
                for first in range(max(i - near, 0), min(i, len(own) - 1 - near) + 1):
                    reach = min(reach, max(x - own[first], own[first + near] - x))
                while every[place] < x:
                    place += 1
                low, high = place, place + 1
                while low > 0 and x - every[low - 1] < reach:
                    low -= 1
                while high < rows and every[high] - x < reach:
                    high += 1
                means[c] += digammas[high - low] / rows
    return means
