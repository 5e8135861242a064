"""Fayyad and Irani's discretisation by minimum description length."""

import numpy as np
from scipy.special import xlogy

from fselect_core.arrays import Floats, Ints

_REGRESSION_CLASSES = 5


def quantile_classes(values: Floats, count: int = _REGRESSION_CLASSES) -> Ints:
    """A numeric target as equally full classes, for methods that need classes."""
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) <= count:
        return codes
    cuts = np.unique(np.quantile(values, np.arange(1, count) / count, method="lower"))
    return np.searchsorted(cuts[cuts < distinct[-1]] if len(cuts) > 1 else distinct[-2:-1], values)


def mdl_cuts(values: Floats, labels: Ints) -> Floats:
    """The sorted cut points for one column. Gaps are ignored."""
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    ordered = values[order]
    if not len(order):
        return ordered
    ends = np.flatnonzero(np.append(ordered[1:] > ordered[:-1], True))
    running = np.cumsum(labels[order] == np.arange(labels.max() + 1)[:, None], axis=1)
    # Column i counts each class among the i lowest distinct values.
    below = np.column_stack([np.zeros(len(running)), running[:, ends]])
    cuts, spans = [], [(0, len(ends))]
    while spans:
        low, high = spans.pop()
        if (cut := _accepted_cut(below[:, low : high + 1] - below[:, [low]])) is not None:
            last = ends[low + cut - 1]
            cuts.append(ordered[last] / 2 + ordered[last + 1] / 2)
            spans += [(low, low + cut), (low + cut, high)]
    return np.sort(cuts)


def _bits(counts: Floats) -> Floats:
    """Rows times entropy, for class counts along the first axis."""
    total = counts.sum(axis=0)
    return np.asarray((xlogy(total, total) - xlogy(counts, counts).sum(axis=0)) / np.log(2))


def _accepted_cut(below: Floats) -> int | None:
    whole, left = below[:, -1], below[:, 1:-1]
    if not left.size:
        return None
    right = whole[:, None] - left
    costs = np.round(_bits(left) + _bits(right), 9)
    best = int(np.argmin(costs))
    sides = np.column_stack([whole, left[:, best], right[:, best]])
    present, entropies = np.count_nonzero(sides, axis=0), _bits(sides) / sides.sum(axis=0)
    price = np.log2(whole.sum() - 1) + np.log2(3.0 ** min(present[0], 600) - 2)
    price += (present * entropies) @ [-1, 1, 1]
    return best + 1 if _bits(whole) - costs[best] > max(price, 0) else None
