"""Fayyad and Irani's discretisation by minimum description length."""

import numpy as np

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
    from fselect_core.preparation.mdl import best_cut

    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    ordered, labels = values[order], labels[order].astype(np.intp)
    weighed = np.arange(len(order) + 1.0)
    weighed[1:] *= np.log2(weighed[1:])
    cuts, spans = [], [(ordered, labels)]
    while spans:
        ordered, labels = spans.pop()
        whole = np.bincount(labels)
        cut = best_cut(ordered, labels, weighed, np.zeros_like(whole), whole.copy())
        if cut and _pays(whole, np.bincount(labels[:cut], minlength=len(whole)), weighed):
            cuts.append(ordered[cut - 1] / 2 + ordered[cut] / 2)
            spans += [(ordered[:cut], labels[:cut]), (ordered[cut:], labels[cut:])]
    return np.sort(cuts)


def _pays(whole: Ints, left: Ints, weighed: Floats) -> bool:
    """Whether a cut saves more bits than it takes to describe, from the counts of the classes."""
    sides = np.array([whole, left, whole - left])
    rows, present = sides.sum(axis=1), np.count_nonzero(sides, axis=1)
    bits = weighed[rows] - weighed[sides].sum(axis=1)
    price = np.log2(rows[0] - 1) + np.log2(3.0 ** min(present[0], 600) - 2)
    price += (present * bits / rows) @ [-1, 1, 1]
    return bool(bits @ [1, -1, -1] > max(price, 0) + 1e-9)
