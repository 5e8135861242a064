"""A user's own function as an objective."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.objectives.base import Objective, Scores, Subset, moved
from fselect_core.problem import Problem


class CustomObjective(Objective):
    """Calls `function(X_subset, y)` on raw columns; it returns a number, higher being better."""

    def __init__(
        self, problem: Problem, units: Sequence[Ints], function: Callable[[Any, Any], float]
    ) -> None:
        super().__init__(units)
        self.problem, self.function = problem, function

    def __call__(self, base: Subset, moves: Ints) -> Scores:
        scores = np.array([self._score(moved(base, move)) for move in moves], dtype=float)
        if not np.isfinite(scores).all():
            raise InputError("The objective returned NaN or infinity. It must return a number.")
        return Scores(scores, scores[:, None], np.zeros(len(moves)))

    def _score(self, subset: Subset) -> float:
        self.on_pause()
        part = self.problem.select(self.columns_of(subset))
        return self.function(part.raw, part.target.decoded())
