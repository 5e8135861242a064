"""Scorers built on the table of levels against classes. Information is in bits."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, digamma

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError, whole_number
from fselect_core.problem import Problem
from fselect_core.scorers.base import Run, Scored, column_blocks
from fselect_core.scorers.levels import BIT, Counted, Levels, classes_of, ratio
from fselect_core.scorers.presence import Presence
from fselect_core.table import Table, shuffled_by_name

_MRMR_STEPS = 100
_JITTER = 1e-10


def chi_squared(problem: Problem, run: Run, *, bins: int | None = None) -> Scored:
    """The bins ignore the target, or the p would be too small."""
    levels, classes = _counted(problem.table, bins), classes_of(problem.target)
    statistic = levels.against(classes)[1]
    freedom = (levels.summed((levels.sizes > 0) * 1.0) - 1) * (len(np.unique(classes)) - 1)
    return Scored(statistic, chdtrc(np.maximum(freedom, 1), statistic))


def _counted(table: Table, bins: int | None, cut_by: Ints | None = None) -> Counted:
    return Presence(table.cells) if table.is_sparse else Levels.of(table, bins, cut_by)


def _levels(problem: Problem, bins: int | None) -> Counted:
    return _counted(problem.table, bins, classes_of(problem.target) if bins is None else None)


def information_gain(problem: Problem, run: Run, *, bins: int | None = None) -> Scored:
    return Scored(_levels(problem, bins).against(classes_of(problem.target))[0])


def gain_ratio(problem: Problem, run: Run, *, bins: int | None = None) -> Scored:
    levels = _levels(problem, bins)
    return Scored(ratio(levels.against(classes_of(problem.target))[0], levels.entropies))


def symmetrical_uncertainty(problem: Problem, run: Run, *, bins: int | None = None) -> Scored:
    return Scored(_levels(problem, bins).uncertainty(classes_of(problem.target)))


def mutual_information(
    problem: Problem, run: Run, *, bins: int | None = None, neighbours: int | None = None
) -> Scored:
    """Less what shuffled rows would give, so that many levels earn nothing by themselves.

    With `neighbours`, complete numeric columns get Ross's estimate, as in scikit-learn.
    """
    table, classes = problem.table, classes_of(problem.target)
    bits, binned = np.zeros(table.shape[1]), np.ones(table.shape[1], dtype=bool)
    if neighbours is not None and not table.is_sparse:
        binned = table.is_category | np.isnan(table.values).any(axis=0)
        for columns, block in column_blocks(table.values, np.flatnonzero(~binned)):
            bits[columns] = _ross(block, problem, whole_number("neighbours", neighbours), run.seed)
    if binned.any():
        levels = _counted(table if binned.all() else table.select(np.flatnonzero(binned)), bins)
        bits[binned] = levels.against(classes)[0] - levels.by_chance(classes)
    return Scored(np.maximum(bits, 0.0), merits=bits)


def _ross(block: Floats, problem: Problem, k: int, seed: int) -> Floats:
    from fselect_core.scorers.counting import crowding

    target = problem.target
    if not target.n_classes or target.counts().max() < 2:
        raise InputError("neighbours needs classes of two or more rows. Leave that setting out.")
    sizes = target.counts()
    rows = np.argsort(target.values, kind="stable")
    rows, sizes = rows[sizes[target.values[rows]] > 1], sizes[sizes > 1]
    by_class, ends = np.array(block[rows].T, order="C"), np.cumsum(sizes)
    by_class -= by_class.min(axis=1, keepdims=True)
    by_class /= np.maximum(by_class.max(axis=1, keepdims=True), np.finfo(float).tiny)
    # The estimate needs distinct values. Sorting first keeps the order of the rows out of it.
    jitter = np.random.default_rng(seed).normal(0, _JITTER, len(rows))
    for start, end in zip(ends - sizes, ends, strict=True):
        by_class[:, start:end] = np.sort(np.sort(by_class[:, start:end]) + jitter[start:end])
    digammas = digamma(np.arange(len(rows) + 1.0))
    own = sizes @ (digammas[np.minimum(k, sizes - 1)] - digammas[sizes]) / len(rows)
    crowded = crowding(by_class, np.sort(by_class), ends, k, digammas)
    return np.asarray((digammas[-1] + own - crowded) / BIT)


def mrmr(
    problem: Problem, run: Run, *, steps: int | None = None, bins: int | None = None
) -> Scored:
    """A column scores the lowest gain up to its step, so scores fall in the order of choice.

    Columns left after the last step are ordered by the gain that they would bring next.
    """
    table, width = problem.table, problem.table.shape[1]
    steps = min(
        whole_number("steps", (run.needed or _MRMR_STEPS) if steps is None else steps), width
    )
    levels = Levels.of(table, bins, pool_identifiers=True)
    relevance, shared = levels.against(classes_of(problem.target))[0], np.zeros(width)
    left, record = shuffled_by_name(table.names, run.seed), []
    for step in range(steps):
        gains = np.round(relevance[left] - shared[left] / max(step, 1), 12)
        best = left[np.argmax(gains)]
        record.append((best, relevance[best], shared[best] / max(step, 1), gains.max()))
        left = left[left != best]
        shared[left] += levels.against(levels.codes[best], left)[0]
        run.tell((step + 1) / steps)
    taken = pd.DataFrame(record, pd.RangeIndex(1, steps + 1, name="step"))
    taken.columns = pd.Index(["column", "relevance", "redundancy", "gain"])
    gains = np.round(relevance[left] - shared[left] / steps, 12)
    order = np.append(taken["column"], left[np.argsort(-gains, kind="stable")])
    falling = np.minimum.accumulate(np.append(taken["gain"], -np.sort(-gains)))
    places = np.argsort(order)
    taken["column"] = table.names[order[:steps]]
    note = f"mRMR took {steps} steps. The other columns are ordered by the gain they would add."
    notes = (note,) if len(left) > 1 else ()
    return Scored(falling[places], merits=-1.0 * places, steps=taken, notes=notes)
