"""Naive Bayes and kNN: a subset's model is a sum over its columns."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.naive_bayes import NaiveBayes
from fselect_core.learners.neighbours import Neighbours
from fselect_core.predictions import Predictions

_HUGE_TERM = 1e3


class NaiveBayesEvaluator:
    def __init__(self, model: NaiveBayes, train: Floats, y: Any, test: Floats) -> None:
        model.learn(train, y)
        self.prior, self.terms = model.prior_odds_, model.terms(test)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        whole, lengths = copy(parts[0]), [part.terms.shape[2] for part in parts]
        whole.prior = np.hstack([part.prior for part in parts]).repeat(lengths, axis=1)
        whole.terms = np.concatenate([part.terms for part in parts], axis=2)
        return whole

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        own = self.terms[blocks[:, 0]] if blocks.shape[1] == 1 else self.terms[blocks].sum(axis=1)
        if adding:
            own += self.prior + self.terms[base].sum(axis=0)
            return Predictions(own, "log_odds")
        kept = np.zeros(len(self.terms), dtype=bool)
        kept[base], kept[blocks] = True, False
        # Subtracting a huge term would lose the small ones, so there the others are added up.
        huge = np.abs(own).max(axis=0) > _HUGE_TERM
        terms, others = own[:, huge], np.zeros((len(own), np.count_nonzero(huge)))
        others[1:] += np.cumsum(terms[:-1], axis=0)
        others[:-1] += np.cumsum(terms[:0:-1], axis=0)[::-1]
        shared = self.prior + self.terms[kept].sum(axis=0)
        np.subtract(shared + own.sum(axis=0), own, out=own)
        own[:, huge] = others + shared[huge]
        return Predictions(own, "log_odds")


class NeighboursEvaluator:
    def __init__(self, model: Neighbours, train: Floats, y: Any, test: Floats) -> None:
        model.learn(train, y)
        self.model, self.test = model, np.ascontiguousarray(test)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        return self.model.vote(self.test, base, blocks, adding)[0]
