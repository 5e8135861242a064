"""Where a ranking falls by more than chance would explain."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from fselect_core.arrays import Floats
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, report
from fselect_core.scorers import Ranking
from fselect_core.scorers.canonical import shuffled_rows

_HALVES = 20
_LEVEL = 0.05


def last_gap(
    problem: Problem,
    ranking: Ranking,
    scores_of: Callable[[Problem], Floats],
    seed: int,
    progress: ProgressCallback | None = None,
) -> int | None:
    """How many columns lie above the last significant gap between neighbours, if there is one.

    A score varies between random halves of the rows as much as it would between new samples.
    Halves take whole groups; unlike bootstrap samples, they hold no row twice.
    """
    order = ranking.order[: ranking.varies.sum()]
    rows, rng = shuffled_rows(problem, seed), np.random.default_rng(seed)
    units = np.arange(len(rows)) if problem.groups is None else problem.groups[rows]
    scores, halves = ranking.scores[order] - ranking.scorer.floor, []
    for index in range(_HALVES):
        report(progress, "Testing the gaps", index / _HALVES)
        if index % 2 == 0:
            distinct = np.unique(units)
            inside = np.isin(units, rng.permutation(distinct)[: len(distinct) // 2])
        if len(half := rows[inside if index % 2 else ~inside]) < 2:
            return None
        halves.append(scores_of(problem.take(half))[order] - ranking.scorer.floor)
    # A test statistic grows with the number of rows, so halves are brought to the same size.
    typical = np.abs(np.mean(halves, axis=0)).sum()
    scale = max(np.abs(scores).sum() / typical, 1.0) if typical else 1.0
    errors = np.std(halves, axis=0, ddof=1) * scale
    needed = ndtri(1 - _LEVEL / 2) * np.hypot(errors[:-1], errors[1:])
    # Below a column that is itself no better than nothing, a gap means nothing.
    significant = np.flatnonzero(np.minimum(scores[:-1] - scores[1:], scores[:-1]) > needed)
    return int(significant[-1]) + 1 if len(significant) else None
