"""What a ranking leaves unsaid: which way a column acts, what it repeats, where scorers differ."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fselect_core.arrays import Ints
from fselect_core.problem import Problem
from fselect_core.scorers.levels import Levels
from fselect_core.scorers.moments import VALUES, moments
from fselect_core.scorers.ranking import Ranking, varying
from fselect_core.scorers.separation import correlations
from fselect_core.table import DATE

NO_DIRECTION = "no clear direction"


def directions(problem: Problem) -> "pd.Series[str]":
    """In words, each column's strongest rank correlation, where that has p under 0.05."""
    found = np.full(problem.table.shape[1], "constant", dtype=object)
    if len(columns := np.flatnonzero(varying(problem.table.cells))):
        found[columns] = _directions(problem.select(columns))
    return pd.Series(found, pd.Index(problem.table.names, name="column"), name="direction")


def _directions(problem: Problem) -> list[str]:
    table, target = problem.table, problem.target
    views = moments(problem, ranked=not table.is_sparse)
    r = correlations(problem, views)
    classes = target.classes[target.counts() > 0] if target.n_classes else target.classes
    labels = [name if isinstance(name, str) else f"class {name}" for name in classes]
    # With many classes, name the one that stands out most; with two, the one that rises.
    rows = np.argmax(r if len(classes) == 2 else np.abs(r), axis=0)
    r, tries = r[rows, np.arange(len(rows))], np.bincount(views.owners)[views.owners]
    clear = np.abs(r) * np.sqrt(len(problem) - 1) > -ndtri(0.025 / tries / max(len(classes) - 1, 1))
    said = [NO_DIRECTION] * table.shape[1]
    for view in np.flatnonzero(clear)[np.argsort(np.abs(r[clear]))]:
        column, code = views.owners[view], views.codes[view]
        if code == VALUES:
            cause = "later" if table.kinds[column] == DATE else "higher"
            cause = "present" if table.from_sparse[column] else cause
        else:
            cause = f"is {table.levels[column][code - 2]}" if code else "missing"
        if len(classes):
            effect = f"{'more' if r[view] > 0 else 'less'} often {labels[rows[view]]}"
        else:
            effect = f"{'higher' if r[view] > 0 else 'lower'} target"
        said[column] = f"{cause} → {effect}"
    return said


def redundancy(problem: Problem, columns: Ints) -> pd.DataFrame:
    """Symmetrical uncertainty between these columns: 0 if unrelated, 1 for copies."""
    levels = Levels.of(problem.table.select(columns), pool_identifiers=True)
    names = pd.Index(problem.table.names[columns])
    return pd.DataFrame([levels.uncertainty(codes) for codes in levels.codes], names, names)


def side_by_side(problem: Problem, rankings: Sequence[Ranking]) -> pd.DataFrame:
    """By column, in the first ranking's order: the direction, then all that each scorer says."""
    parts = [each.frame().add_prefix(f"{each.scorer.label} ") for each in rankings]
    return pd.concat([directions(problem), *parts], axis=1).loc[parts[0].index]


def places(rankings: Sequence[Ranking], most: int) -> pd.DataFrame:
    """Each scorer's rank for the `most` columns that any of them puts highest."""
    ranks = np.column_stack([each.places for each in rankings])
    top = np.lexsort((ranks[:, 0], ranks.min(axis=1)))[:most]
    top = top[np.argsort(ranks[top, 0])]
    return pd.DataFrame(ranks[top], rankings[0].names[top], [r.scorer.label for r in rankings])


class Dispute(NamedTuple):
    column: Hashable
    admirer: str
    best: int
    doubter: str
    worst: int


def disputes(ranks: pd.DataFrame, width: int, most: int = 3) -> list[Dispute]:
    """From `places`, the columns whose ranks lie furthest apart, by ratio."""
    best, worst = ranks.min(axis=1), ranks.max(axis=1)
    wide = (worst >= 2 * best) & (worst - best >= min(max(width / 4, 2), 10))
    names = (worst / (best + 2))[wide].sort_values(ascending=False, kind="stable").index[:most]
    admirers, doubters = ranks.idxmin(axis=1), ranks.idxmax(axis=1)
    return [Dispute(n, admirers[n], int(best[n]), doubters[n], int(worst[n])) for n in names]
