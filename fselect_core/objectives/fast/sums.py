"""Naive Bayes and kNN: a subset's model is a sum over its columns."""

from typing import Any

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.naive_bayes import NaiveBayes
from fselect_core.learners.neighbours import Neighbours
from fselect_core.predictions import Predictions


class NaiveBayesEvaluator:
    def __init__(self, model: NaiveBayes, train: Floats, y: Any, test: Floats) -> None:
        model.learn(train, y)
        self.prior, self.terms = model.prior_odds_, model.terms(test)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        own = self.terms[blocks[:, 0]] if blocks.shape[1] == 1 else self.terms[blocks].sum(axis=1)
        if not adding:
            # The other blocks are summed, as subtracting a huge term would lose the small ones.
            base, others = np.setdiff1d(base, blocks), np.zeros_like(own)
            others[1:] += np.cumsum(own[:-1], axis=0)
            others[:-1] += np.cumsum(own[:0:-1], axis=0)[::-1]
            own = others
        own += self.prior + self.terms[base].sum(axis=0)
        return Predictions(own, "log_odds")


class NeighboursEvaluator:
    def __init__(self, model: Neighbours, train: Floats, y: Any, test: Floats) -> None:
        model.learn(train, y)
        self.model, self.test = model, np.ascontiguousarray(test)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        return self.model.vote(self.test, base, blocks, adding)[0]
