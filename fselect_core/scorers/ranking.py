"""From any scorer to an order: the rules for constant columns, ties and false discoveries."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.errors import InputError
from fselect_core.problem import Problem
from fselect_core.progress import stoppable
from fselect_core.scorers.base import Run, Scored, Scorer, best_first, column_blocks
from fselect_core.scorers.catalogue import DEFAULT_SCORER, find_scorer
from fselect_core.scorers.screen import MOST_WORDS, screen_note, survivors
from fselect_core.sparsity import stored_by_column

_DECIMALS = 12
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
    varies = varying(table.cells)
    every_one_varies = varies.all()
    # A user's function may count on getting every column.
    given = np.arange(len(varies)) if callable(scorer) else np.flatnonzero(varies)
    if varies.any() and np.ptp(problem.target.values) > 0:
        part = problem if len(given) == len(varies) else problem.select(given)
        compute = _on_sparse if part.table.is_sparse and not callable(scorer) else _on_whole
        with stoppable(run.progress, "Ranking") as progress:
            found = compute(method, part, replace(run, progress=progress), settings or {})
    else:
        found = Scored(np.zeros(len(given)))

    def spread(values: Floats, otherwise: float) -> Floats:
        if every_one_varies and np.isfinite(values).all():
            return np.array(values, dtype=float)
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


def _on_whole(method: Scorer, problem: Problem, run: Run, settings: Mapping[str, Any]) -> Scored:
    return method.compute(problem, run, **settings)


def _on_sparse(method: Scorer, problem: Problem, run: Run, settings: Mapping[str, Any]) -> Scored:
    """Sparse and ordinary columns apart or, where columns are judged together, after a screen."""
    from_sparse = problem.table.from_sparse
    width = len(from_sparse)
    if method.sparse:
        if from_sparse.all():
            return method.compute(problem, run, **settings)
        parts = np.flatnonzero(from_sparse), np.flatnonzero(~from_sparse)
        found = [method.compute(problem.select(part), run, **settings) for part in parts]
        back = np.argsort(np.concatenate(parts))
        fields = zip(*((each.scores, each.p, each.merits) for each in found), strict=True)
        return Scored(*(None if a is None else np.append(a, b)[back] for a, b in fields))  # type: ignore[arg-type]
    most = max(MOST_WORDS, run.needed or 0)
    kept = survivors(problem, most)
    seen = method.compute(problem.select(kept).dense(), run, **settings)
    if len(kept) == width:
        return seen
    own = seen.scores if seen.merits is None else seen.merits
    scores, merits = np.full(width, min(seen.scores.min(), 0.0)), np.full(width, own.min() - 1)
    scores[kept], merits[kept] = seen.scores, own
    return Scored(scores, None, merits, seen.steps, (*seen.notes, screen_note(method.label, most)))


def varying(values: Any) -> Bools:
    """The columns that are not the same in every row. A gap differs from any value."""
    if isinstance(values, np.ndarray):
        varies = _differs(values[:_PROBE_ROWS])
        doubtful = ~varies
    else:
        stored = stored_by_column(values)
        varies, doubtful = stored > 0, stored == values.shape[0]
    for columns, block in column_blocks(values, np.flatnonzero(doubtful)):
        varies[columns] = _differs(block)
    return varies


def _differs(block: Floats) -> Bools:
    return np.asarray(((block != block[0]) & ~(np.isnan(block) & np.isnan(block[0]))).any(axis=0))
