"""Every subset that separates the classes, and what each one says about new rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fselect_core.errors import Cancelled
from fselect_core.objectives import moved
from fselect_core.objectives.margin import HardMargin
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback
from fselect_core.selection.search import SearchSelector
from fselect_core.table import Table


class Separating(NamedTuple):
    """Both are indexed by subset, widest margin first. `verdicts` has a column for each new row."""

    margins: "pd.Series[float]"
    verdicts: pd.DataFrame


def separating_subsets(
    X: Any, y: Any, size: int, new_rows: Any = None, progress: ProgressCallback | None = None
) -> Separating:
    """Search all subsets of `size` columns for those with a hard margin.

    Many may separate the same rows and still disagree about others, which `verdicts` shows.
    """
    problem = Problem.of(X, y, task="classification")
    search = SearchSelector(search="exhaustive", n_features=size, objective="hard_margin")
    record = search.fit_problem(problem, progress).record_
    if search.stopped_:
        raise Cancelled
    margins = {
        moved(batch.base, batch.moves[index]): batch.found.scores[index]
        for batch in record.batches[-1]
        for index in np.flatnonzero(batch.found.scores)
    }
    subsets = sorted(margins, key=lambda subset: -margins[subset])
    names = pd.Index(
        [record.units.names_in(s) for s in subsets], name="subset", tupleize_cols=False
    )
    verdicts = pd.DataFrame(index=names)
    if new_rows is not None and subsets:
        objective = HardMargin(problem, record.units.members)
        rows = objective.preparer.apply(Table.of(new_rows, like=problem.table))
        labels = problem.target.classes[np.array([objective.verdicts(s, rows) for s in subsets])]
        headings = new_rows.index if isinstance(new_rows, pd.DataFrame) else None
        verdicts = pd.DataFrame(labels, names, headings)
    return Separating(pd.Series([margins[s] for s in subsets], names, float, "margin"), verdicts)
