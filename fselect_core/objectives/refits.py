"""Predicting for many subsets with a model that has to be fitted anew for each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.fitting import refit
from fselect_core.metrics import Metric
from fselect_core.predictions import Predictions, join_models
from fselect_core.targets import Target


class Refits:
    """One fold's prepared rows. Each block of columns is toggled in the base, for one fit."""

    def __init__(
        self,
        model: Any,
        train: Floats,
        target: Target,
        test: Floats,
        metric: Metric,
        on_pause: Callable[[], None],
    ) -> None:
        self.model, self.target, self.metric, self.on_pause = model, target, metric, on_pause
        self.train, self.test = np.asfortranarray(train), test

    def __call__(self, base: Ints, blocks: Ints) -> Predictions:
        parts = []
        for block in blocks:
            self.on_pause()
            columns = np.setxor1d(base, block, assume_unique=True)
            seen, unseen = self.train[:, columns], self.test[:, columns]
            model = clone(self.model) if getattr(self.model, "warm_start", False) else self.model
            parts.append(refit(model, seen, self.target, unseen, self.metric))
        return join_models(parts)
