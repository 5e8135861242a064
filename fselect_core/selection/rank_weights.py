"""Scaling columns by their scores, so that a distance heeds the good ones most."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.learners import parts_of
from fselect_core.preparation import Preparation, Preparer
from fselect_core.scorers import Ranking
from fselect_core.table import Table


class WeightingPreparer(Preparer):
    """Multiplies each prepared column by the weight of the named column that it comes from."""

    def __init__(
        self,
        preparation: Preparation | None = None,
        standardise: bool = True,
        weights: Mapping[Hashable, float] | None = None,
    ) -> None:
        super().__init__(preparation, standardise)
        self.weights = weights

    def learn(self, table: Table, y: Any) -> Floats:
        prepared, weights = super().learn(table, y), self.weights or {}
        self.factors_ = np.array([weights.get(name, 1.0) for name in table.names])[self.owners_]
        return np.asarray(prepared * self.factors_)

    def apply(self, table: Table) -> Floats:
        return np.asarray(super().apply(table) * self.factors_)


def weights_from(ranking: Ranking) -> Floats:
    """1 for the best column, and 0 for one that is no better than nothing."""
    lift = np.maximum(ranking.scores - ranking.scorer.floor, 0.0)
    return np.asarray(lift / lift.max() if lift.any() else np.ones(len(lift)))


def weighted_learner(learner: Any, weights: Mapping[Hashable, float]) -> Pipeline:
    preparer, model = parts_of(learner)
    if preparer is None and isinstance(learner, Pipeline):
        raise InputError("Weights cannot be put inside your own Pipeline. Pass the bare estimator.")
    prepare = WeightingPreparer(preparer and preparer.preparation, True, weights)
    return Pipeline([("prepare", prepare), ("model", model)])
