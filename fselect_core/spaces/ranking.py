"""Best views: the pairs and triples of columns in which near rows agree on the target."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.errors import InputError
from fselect_core.learners import make_learner
from fselect_core.metrics import find_metric
from fselect_core.objectives.resampled import Resampled
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint
from fselect_core.sampling import sample_rows
from fselect_core.spaces.sampling import rows_of
from fselect_core.spaces.view import as_frame, checked_target
from fselect_core.splits import make_splits
from fselect_core.table import shuffled_by_name

MOST_COLUMNS = 150
FEWEST_ROWS, MOST_ROWS = 300, 2000
MOST_TRIPLES = 4500
FINALISTS = 40
_DISTANCES = 6e8  # views times rows squared, in the first round

Ids = tuple[int, ...]


@dataclass(frozen=True)
class BestViews:
    """`table` has `columns` and `score`, best first. The scores chose, so they flatter."""

    table: pd.DataFrame
    measure: str
    neighbours: int
    compared: int
    notes: tuple[str, ...]

    @property
    def best(self) -> list[Any]:
        return list(self.table["columns"].iloc[0])


class _Judge:
    """Scores sets of columns by cross-validated kNN, in batches that share all but one."""

    def __init__(self, problem: Problem, preparation: Preparation, n_jobs: int | None) -> None:
        self.problem, self.metric = problem, find_metric(None, problem.task)
        self.k = 10 if len(problem) >= 200 else 5 if len(problem) >= 30 else 1
        learner = make_learner("knn", problem.task, preparation=preparation, n_neighbors=self.k)
        units = list(np.arange(problem.table.shape[1])[:, None])
        splits = make_splits(problem)
        self.objective = Resampled(problem, units, learner, self.metric, splits, n_jobs)
        self.objective.on_pause = checkpoint
        self.scores: dict[Ids, float] = {}

    def ranked(self, views: Iterable[Ids], by_loss: bool = False) -> list[Ids]:
        batches: dict[Ids, list[int]] = {}
        for view in views:
            batches.setdefault(view[:-1], []).append(view[-1])
        keys = {}
        for base, moves in batches.items():
            checkpoint()
            scores, _, losses, _ = self.objective(frozenset(base), np.array(moves))
            rounded = zip(scores.round(10).tolist(), losses.round(10).tolist(), strict=True)
            for move, (score, loss) in zip(moves, rounded, strict=True):
                self.scores[*base, move] = score
                keys[*base, move] = (0 if by_loss else -score, loss)
        return sorted(keys, key=keys.__getitem__)


def best_views(
    X: Any,
    y: Any,
    size: int = 2,
    groups: Any = None,
    time: Any = None,
    preparation: Preparation | None = None,
    n_jobs: int | None = 1,
) -> BestViews:
    """Rank pairs (`size=2`) or triples. `notes` say what was sampled or screened."""
    X, preparation = as_frame(X), preparation or Preparation()
    target, width = checked_target(X, y), X.shape[1]
    if size not in (2, 3) or width < size:
        raise InputError(f"A view has 2 or 3 of the table's columns; {size} of {width} cannot be.")
    names = X.columns[shuffled_by_name(np.asarray(X.columns, dtype=object))]

    def judge(most_rows: int, columns: Any, choices: Preparation) -> _Judge:
        rows = sample_rows(target, most_rows, balanced=True, seed=0)
        roles = target.take(rows).decoded(), rows_of(groups, rows), rows_of(time, rows)
        return _Judge(Problem.of(X.iloc[rows][columns], *roles, target.task), choices, n_jobs)

    kept = min(width, MOST_COLUMNS)
    every_view = size == 2 or comb(kept, 3) <= MOST_TRIPLES
    planned = comb(kept, size if every_view else 2)
    first_rows = int(np.clip(np.sqrt(_DISTANCES / planned), FEWEST_ROWS, MOST_ROWS))
    # Preparation that mixes columns has no batch evaluator, so only the finalists get it.
    apart = preparation
    if preparation.couples_columns:
        apart = replace(preparation, impute="mean", scale="auto")
    first, notes = judge(first_rows, names, apart), []

    alone = [view[0] for view in first.ranked(((id_,) for id_ in range(width)), by_loss=True)]
    ids = alone[:kept]
    if kept < width:
        notes.append(
            f"Only the {kept} of {width:,} columns that do best alone were combined, so columns "
            "that work only together may be missed."
        )
    if every_view:
        views = first.ranked(combinations(ids, size))
    else:
        pairs = first.ranked(combinations(ids, 2))[: MOST_TRIPLES // kept]
        triples: dict[frozenset[int], Ids] = {}
        for triple in ((*pair, id_) for pair in pairs for id_ in ids if id_ not in pair):
            triples.setdefault(frozenset(triple), triple)
        views = first.ranked(triples.values())
        notes.append(f"Triples were made by adding each column to the {len(pairs)} best pairs.")
    compared, last = len(views), first
    if len(first.problem) < min(len(X), MOST_ROWS) or apart is not preparation:
        used = sorted({id_ for view in views[:FINALISTS] for id_ in view})
        finalists = [tuple(used.index(id_) for id_ in view) for view in views[:FINALISTS]]
        names = names[used]
        last = judge(MOST_ROWS, names, preparation)
        views = last.ranked(finalists)
        plainly = "" if apart is preparation else " with each column prepared by itself"
        notes.append(
            f"A first round on {len(first.problem):,} rows{plainly} chose {len(views)} finalists."
        )
    if len(last.problem) < len(X):
        notes.append(f"Scored on a sample of {len(last.problem):,} of the {len(X):,} rows.")
    place, listed = {name: index for index, name in enumerate(X.columns)}, names.tolist()
    columns = [
        tuple(sorted((listed[id_] for id_ in view), key=place.__getitem__)) for view in views
    ]
    table = pd.DataFrame({"columns": columns, "score": [last.scores[view] for view in views]})
    return BestViews(table, last.metric.label, last.k, compared, tuple(notes))
