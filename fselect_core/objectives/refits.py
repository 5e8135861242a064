"""Predicting for many subsets with a model that has to be fitted anew for each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.fitting import refit
from fselect_core.learners.kernels import RbfKernel
from fselect_core.metrics import Metric
from fselect_core.predictions import Predictions, join_models
from fselect_core.targets import Target


class Refits:
    """One fold's prepared rows. Each block of columns is toggled in the base, for one fit.

    Several threads may call it at once.
    """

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
        self.train, self.test, self.remembers = train, test, _remembers(model)

    def __call__(self, base: Ints, blocks: Ints) -> Predictions:
        kernel = RbfKernel.of(self.model, len(self.train), len(self.test))
        model, parts = kernel.model if kernel else clone(self.model), []
        for block in blocks:
            self.on_pause()
            columns = np.setxor1d(base, block, assume_unique=True)
            seen, unseen = self.train[:, columns], self.test[:, columns]
            finite = bool(np.isfinite(seen.sum() + unseen.sum()))  # cheaper than the model's check
            if kernel:
                seen, unseen = kernel(seen, unseen)
            fresh = clone(model) if self.remembers else model
            with config_context(assume_finite=finite):
                parts.append(refit(fresh, seen, self.target, unseen, self.metric))
        return join_models(parts)


def _remembers(model: Any) -> bool:
    """Whether one fit would change the next: by a warm start, or by drawing from a generator."""
    return any(
        isinstance(value, np.random.RandomState | np.random.Generator)
        or (name.endswith("warm_start") and value)
        for name, value in model.get_params().items()
    )
