"""The Relief family: a column is good if it differs between near rows whose targets differ."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from fselect_core.arrays import Bools, Floats
from fselect_core.errors import whole_number
from fselect_core.parallel import map_in_threads
from fselect_core.problem import Problem
from fselect_core.scorers.base import Run, Scored
from fselect_core.scorers.canonical import shuffled_rows
from fselect_core.targets import Target

VISITS, POOL = 5_000, 50_000
_GAP = -3.0  # at least 1 from every value and code, so a gap is a value of its own
_VISITS_AT_ONCE = 32
_WORK_WORTH_A_TASK = 100_000_000


def relieff(
    problem: Problem, run: Run, *, neighbours: int = 10, visits: int = VISITS, pool: int = POOL
) -> Scored:
    return _score(problem, run, neighbours, visits, pool)


def relief(problem: Problem, run: Run, *, visits: int = VISITS, pool: int = POOL) -> Scored:
    return _score(problem, run, 1, visits, pool, squared=True)


def relieved(problem: Problem, run: Run, *, visits: int = POOL, pool: int = POOL) -> Scored:
    return _score(problem, run, 1, visits, pool)


def _score(
    problem: Problem, run: Run, neighbours: int, visits: int, pool: int, squared: bool = False
) -> Scored:
    values, target, notes = problem.table.values, problem.target, []
    pool = min(whole_number("pool", pool, 2), len(problem))
    if (visits := min(whole_number("visits", visits), pool)) < len(problem):
        rows = shuffled_rows(problem, run.seed)[:pool]
        values, target = values[rows], target.take(rows)
        notes.append(
            f"Relief visited a sample of {visits:,} of the {len(problem):,} rows, "
            f"and sought their neighbours among {pool:,}."
        )
    categories = problem.table.is_category
    weights = relief_weights(values, target, neighbours, visits, categories, squared, run)
    return Scored(weights, notes=tuple(notes))


def relief_weights(
    values: Floats,
    target: Target,
    neighbours: int = 10,
    visits: int | None = None,
    categories: Bools | None = None,
    squared: bool = False,
    run: Run | None = None,
) -> Floats:
    """ReliefF, or RReliefF for a numeric target, on any matrix. It visits the first `visits` rows.

    Shuffle the rows first if there are more. Columns are scaled to their ranges, except for
    `categories`, which hold codes.
    """
    from fselect_core.scorers.relief_loops import tiled, visit

    run, (n_rows, width) = run or Run(), values.shape
    k = min(whole_number("neighbours", neighbours), n_rows)
    if target.n_classes:
        rows, sizes = np.argsort(target.values, kind="stable"), target.counts()
        factors = sizes / np.maximum(n_rows - sizes[:, None], 1)
        np.fill_diagonal(factors, -1.0)
        numbers = np.empty(0)
    else:
        rows, sizes, factors = np.arange(n_rows), np.array([n_rows]), np.ones((1, 1))
        numbers = (target.values - target.values.min()) / (np.ptp(target.values) or 1.0)
    scaled = np.ascontiguousarray(values[rows], dtype=float)
    capped = _scale(scaled, np.zeros(width, dtype=bool) if categories is None else categories)
    columns = np.argsort(capped, kind="stable")
    if capped.any():
        scaled = scaled.take(columns, axis=1)
    shared = scaled, tiled(scaled), int(width - capped.sum()), squared
    bounds, visited = np.append(0, np.cumsum(sizes)), np.flatnonzero(rows < (visits or n_rows))
    task = _VISITS_AT_ONCE * max(1, _WORK_WORTH_A_TASK // (_VISITS_AT_ONCE * n_rows * (width + 20)))

    def work(first: int) -> tuple[Floats, float]:
        run.tell(first / len(visited))
        starts = range(first, min(first + task, len(visited)), _VISITS_AT_ONCE)
        parts = (visited[start : start + _VISITS_AT_ONCE] for start in starts)
        return _total(visit(*shared, part, bounds, factors, numbers, k) for part in parts)

    sums, apart = _total(map_in_threads(work, range(0, len(visited), task), run.n_jobs))
    (weights, both), apart = sums / len(visited), apart / len(visited)
    if not target.n_classes:
        weights = both / (apart or np.inf) - (weights - both) / ((1 - apart) or np.inf)
    return np.asarray(weights[np.argsort(columns)])


def _total(parts: Iterable[tuple[Floats, float]]) -> tuple[Floats, float]:
    return reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), parts)


def _scale(values: Floats, categories: Bools) -> Bools:
    """Scale numbers to [0, 1] and mark gaps, in place. Returns the columns that go beyond."""
    low, high = values.min(axis=0), values.max(axis=0)
    if (gappy := np.isnan(low)).any():
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    reach = high / 2 - low / 2  # halves cannot overflow
    values *= 0.5
    values -= np.where(categories, 0.0, low / 2)
    values /= np.where(categories | ~(reach > 0), 0.5, reach)
    if gappy.any():
        np.nan_to_num(values, copy=False, nan=_GAP)
    return np.asarray(gappy | categories)
