"""Linear SVMs: every neighbour starts from the base subset's solution."""

from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.svm import LinearSvm, with_intercept
from fselect_core.predictions import Predictions


class SvmEvaluator:
    def __init__(self, model: LinearSvm, train: Floats, y: Any, test: Floats) -> None:
        self.model, self.margins = model, model.margins(y)
        self.train, self.test = with_intercept(train), with_intercept(test)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        base = np.append(base, len(self.train) - 1)
        solve = self._by_rows if len(base) > self.train.shape[1] else self._by_columns
        return self.model.from_scores(np.array(solve(base, blocks, adding)))

    def _by_columns(self, base: Ints, blocks: Ints, adding: bool) -> list[Floats]:
        start = np.zeros((len(self.margins.costs), len(self.train)))
        start[:, base] = self.margins.solve(self.train[base], False)
        if adding:
            subsets = np.hstack([np.tile(base, (len(blocks), 1)), blocks])
        else:
            subsets = np.array([base[kept] for kept in (base != blocks[:, :, None]).all(axis=1)])
        return [
            self.margins.solve(self.train[columns], False, start[:, columns]) @ self.test[columns]
            for columns in subsets
        ]

    def _by_rows(self, base: Ints, blocks: Ints, adding: bool) -> list[Floats]:
        """With more columns than rows, a move only adds to or takes from the rows' products."""
        seen = self.train[base]
        gram, across = seen.T @ seen, seen.T @ self.test[base]
        start, scores = self.margins.solve(gram, True), []
        for block in blocks:
            signed = self.train[block].T * (1 if adding else -1)
            own, own_across = gram + signed @ self.train[block], across + signed @ self.test[block]
            if own.trace() < 1e-3 * gram.trace():  # what is left would be mostly rounding
                rest = np.setdiff1d(base, block)
                own, own_across = (self.train[rest].T @ x[rest] for x in (self.train, self.test))
            scores.append(self.margins.solve(own, True, start) @ own_across)
        return scores
