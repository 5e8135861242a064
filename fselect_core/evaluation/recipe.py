"""The settings of an analysis, and the procedures that follow from them."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.evaluation.procedure import Procedure
from fselect_core.induction import followed_by
from fselect_core.metrics import Metric
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback
from fselect_core.selection import AutoSelector, SearchSelector
from fselect_core.selection.units import Units
from fselect_core.selection.workbench import MOST_SCREENED, screened
from fselect_core.splits import Resampling

_QUICK_COLUMNS = 10
_ROWS_FOR_A_QUICK_COLUMN = 50  # on fewer, a forward search soon picks noise


class _FirstLook(SearchSelector):
    """On a wide table it searches the columns that the automatic recipe would keep, not all."""

    def choose(self, problem: Problem, progress: ProgressCallback | None) -> Ints:
        table = problem.table
        if table.is_sparse or table.shape[1] <= MOST_SCREENED:
            return super().choose(problem, progress)
        units = Units.of(table, self.keep, self.exclude, None, self.seed)
        kept = table.positions(self.keep, "keep")
        allowed = problem.without_frame().select(units.usable)
        among = units.usable[screened(allowed, np.searchsorted(units.usable, kept), self.seed)]
        settings = self.get_params(deep=False) | {"keep": list(table.names[kept]), "exclude": None}
        search = SearchSelector(**settings).fit_problem(problem.select(among), progress)
        self.stopped_ = search.stopped_
        return among[search.chosen_]


@dataclass(frozen=True)
class Recipe:
    """`features` is a transformer that builds columns, refitted inside every fold."""

    cv: Any = 5
    scoring: Any = None
    max_features: int | None = None
    keep: tuple[Hashable, ...] = ()
    exclude: tuple[Hashable, ...] = ()
    preparation: Preparation | None = None
    features: Any = None
    random_state: int = 0

    def outer_folds(self, rows: int) -> Any:
        """On a small table one split is mostly luck, so a number of folds is repeated."""
        if not isinstance(self.cv, int) or rows >= 300:
            return self.cv
        return Resampling("repeated", self.cv, 3 if rows < 150 else 2)

    def procedure(self, metric: Metric, quick: str | None = None, rows: int = 0) -> Procedure:
        """The automatic recipe or, given a `quick` learner, a short forward search with it."""
        shared: dict[str, Any] = {
            "keep": list(self.keep),
            "exclude": list(self.exclude),
            "scoring": metric,
            "preparation": self.preparation,
            "random_state": self.random_state,
            "n_jobs": 1,
        }
        selector: Any = AutoSelector(max_features=self.max_features, **shared)
        if quick:
            most = len(self.keep) + min(_QUICK_COLUMNS, 2 + rows // _ROWS_FOR_A_QUICK_COLUMN)
            most = min(most, self.max_features or most)
            selector = _FirstLook(quick, max_features=most, patience=2, **shared)
        selector = followed_by(self.features, selector)
        return Procedure(selector, None, metric, self.preparation, self.random_state)
