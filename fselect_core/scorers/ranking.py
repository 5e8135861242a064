"""From any scorer to an order: the rules for constant columns, ties and false discoveries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.errors import InputError
from fselect_core.problem import Problem
from fselect_core.scorers.base import Run, Scored, Scorer, column_blocks
from fselect_core.scorers.catalogue import DEFAULT_SCORER, find_scorer
from fselect_core.table import shuffled_by_name

_DECIMALS = 12
_BITS = 32  # scores that agree in this many leading bits are equal
_PROBE_ROWS = 8


@dataclass(frozen=True)
class Ranking:
    """Arrays are in the table's order; `order` lists its positions, best first."""

    scorer: Scorer
    names: NDArray[np.object_]
    scores: Floats
    order: Ints
    varies: Bools
    p: Floats | None = None
    steps: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()

    @property
    def q(self) -> Floats | None:
        """Benjamini and Hochberg's false-discovery rates, over the columns that vary."""
        from scipy.stats import false_discovery_control

        if self.p is None:
            return None
        q = np.ones(len(self.p))
        q[self.varies] = false_discovery_control(self.p[self.varies])
        return q

    @property
    def places(self) -> Ints:
        """Each column's rank, from 1."""
        return np.argsort(self.order) + 1

    def series(self) -> "pd.Series[float]":
        index = pd.Index(self.names[self.order], name="column", tupleize_cols=False)
        return pd.Series(self.scores[self.order], index, name=self.scorer.name)

    def frame(self) -> pd.DataFrame:
        """By column, best first: score and rank, with p and q where the scorer is a test."""
        parts = {"score": self.scores, "rank": self.places, "p": self.p, "q": self.q}
        columns = {name: part[self.order] for name, part in parts.items() if part is not None}
        return pd.DataFrame(columns, self.series().index)


def rank_columns(
    problem: Problem,
    scorer: Any = DEFAULT_SCORER,
    run: Run | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Ranking:
    """Rank by a named scorer, or by a function of `X` and `y`."""
    method, run, table = find_scorer(scorer, problem), run or Run(), problem.table
    if settings and (unknown := [name for name in settings if name not in method.settings]):
        known = ", ".join(method.settings) or "none"
        raise InputError(f"{method.label} has no setting {unknown[0]!r}. Its settings: {known}.")
    varies = varying(table.values)
    # A user's function may count on getting every column.
    given = np.arange(len(varies)) if callable(scorer) else np.flatnonzero(varies)
    if varies.any() and np.ptp(problem.target.values) > 0:
        part = problem if len(given) == len(varies) else problem.select(given)
        found = method.compute(part, run, **(settings or {}))
    else:
        found = Scored(np.zeros(len(given)))

    def spread(values: Floats, otherwise: float) -> Floats:
        whole = np.full(len(varies), otherwise)
        whole[given] = np.nan_to_num(values, nan=otherwise)
        return np.where(varies, whole, otherwise)

    scores = spread(found.scores, 0.0)
    merits = scores if found.merits is None else spread(found.merits, 0.0)
    if not method.in_units:
        scores, merits = np.round(scores, _DECIMALS) + 0.0, np.round(merits, _DECIMALS)
    order = best_first(np.where(varies, merits, -np.inf), table.names, run.seed)
    scores[order[: varies.sum()]] = np.minimum.accumulate(scores[order[: varies.sum()]])  # ties
    p = None if found.p is None else spread(found.p, 1.0)
    return Ranking(method, table.names, scores, order, varies, p, found.steps, found.notes)


def varying(values: Floats) -> Bools:
    """The columns that are not the same in every row. A gap differs from any value."""
    varies = _differs(values[:_PROBE_ROWS])
    for columns, block in column_blocks(values, np.flatnonzero(~varies)):
        varies[columns] = _differs(block)
    return varies


def _differs(block: Floats) -> Bools:
    return np.asarray(((block != block[0]) & ~(np.isnan(block) & np.isnan(block[0]))).any(axis=0))


def best_first(merits: Floats, names: NDArray[np.object_], seed: int) -> Ints:
    """Positions by falling merit. Ties go by a seeded order of the names."""
    fractions, exponents = np.frexp(merits)
    with np.errstate(over="ignore"):
        rounded = np.ldexp(np.round(fractions * 2.0**_BITS), exponents - _BITS)
    _, tier, sizes = np.unique(-rounded, return_inverse=True, return_counts=True)
    tied, luck = np.flatnonzero(sizes[tier] > 1), np.zeros(len(merits), dtype=np.intp)
    luck[tied[shuffled_by_name(names[tied], seed)]] = np.arange(len(tied))
    return np.argsort(tier * len(merits) + luck)
