"""From held-out predictions to one score: by fold, pooled, or the .632+ blend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, cast

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.metrics import formulas
from fselect_core.metrics.catalogue import Metric
from fselect_core.predictions import Predictions, join_rows
from fselect_core.splits import Fold, Splits
from fselect_core.targets import Target

_NO_INFORMATION_VALUES = 50


@dataclass(frozen=True)
class FoldScoring:
    """Scores many models' predictions, given as one `Predictions` for each of `folds`."""

    metric: Metric
    target: Target
    splits: Splits

    @cached_property
    def folds(self) -> list[Fold]:
        """The bootstrap also needs a model trained and scored on all rows."""
        everything = np.arange(len(self.target))
        return self.splits.folds + [Fold(everything, everything)] * self.splits.bootstrap

    @cached_property
    def held_out(self) -> Ints:
        return np.concatenate([fold.test for fold in self.splits.folds])

    @cached_property
    def _truths(self) -> list[Target]:
        return [self.target.take(fold.test) for fold in self.splits.folds]

    @cached_property
    def _whole_truth(self) -> Target:
        return self.target.take(self.held_out)

    @cached_property
    def _stretches(self) -> list[slice]:
        """Where each fold's rows are in `held_out`."""
        ends = accumulate((len(fold.test) for fold in self.splits.folds), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    @cached_property
    def _summed(self) -> bool:
        """Whether each fold's score is a sum over its rows. R² of a constant fold is not."""
        if not isinstance(self.metric.formula, formulas.RowSum) or self.splits.bootstrap:
            return False
        varied = self.target.n_classes or all(np.ptp(truth.values) for truth in self._truths)
        return bool(varied) and not self.pooled

    @cached_property
    def _row_shares(self) -> Floats:
        shares = cast(formulas.RowSum, self.metric.formula).shares
        return np.concatenate([shares(truth, np.ones(len(truth))) for truth in self._truths])

    @cached_property
    def _loss_weights(self) -> Floats:
        weights: Floats = np.ones(len(self.target))
        if self.metric.balanced:
            weights = formulas.equal_class_weights(self.target, weights)
        scale = 1.0 if self.target.n_classes else self.target.values.var() or 1.0
        return np.asarray(weights[self.held_out] / (scale * weights[self.held_out].sum()))

    @property
    def pooled(self) -> bool:
        return self.splits.tiny and not self.metric.row_mean

    def __call__(self, predicted: Sequence[Predictions]) -> tuple[Floats, Floats]:
        """Each model's score, and its scores by fold (one column, when pooled)."""
        held_out = predicted[: len(self._truths)]
        if self.pooled:
            by_fold = [self.metric(self._whole_truth, join_rows(held_out))]
        else:
            by_fold = [self.metric(*pair) for pair in zip(self._truths, held_out, strict=True)]
        fold_scores = np.column_stack(by_fold)
        if self.splits.bootstrap:
            return self._blend(join_rows(held_out), predicted[-1]), fold_scores
        return fold_scores.mean(axis=1), fold_scores

    def with_losses(self, predicted: Sequence[Predictions]) -> tuple[Floats, Floats, Floats]:
        """Also a smooth loss near the scale of 0 to 1: Brier's, or the share of variance missed.

        Except for the bootstrap, all the folds' predictions may come as one, end to end.
        """
        formula: Any = self.metric.formula
        parts = list(zip(self._truths, self._stretches, strict=True))
        if len(predicted) == 1:
            parts = [(self._whole_truth, slice(0, len(self.held_out)))]
        sums, losses = [], np.zeros(len(predicted[0].values))
        for (truth, rows), part in zip(parts, predicted, strict=False):
            weights = self._loss_weights[rows]
            if self.target.n_classes:
                losses += formulas.brier(truth, part, weights) * weights.sum()
            else:
                losses += formulas.weighed(errors := formulas.squared_errors(truth, part), weights)
            if self._summed:
                if formula.errors is not formulas.squared_errors:
                    errors = formula.errors(truth, part)
                sums.append(self._sum_by_fold(errors, rows))
        if self._summed:
            by_fold = formula.best - np.hstack(sums)
            return by_fold.sum(axis=1) / by_fold.shape[1], by_fold, losses
        if len(predicted) == 1 and not self.pooled:
            predicted = [predicted[0].take(rows) for rows in self._stretches]
        return *self(predicted), losses

    def _sum_by_fold(self, errors: Floats, rows: slice) -> Floats:
        if rows.stop - rows.start < len(self.held_out):
            return formulas.weighed(errors, self._row_shares[rows])[:, None]
        errors *= self._row_shares
        return np.add.reduceat(errors, [stretch.start for stretch in self._stretches], axis=1)

    def _blend(self, out_of_bag: Predictions, apparent: Predictions) -> Floats:
        rows = self.held_out
        left_out = self.metric(self._whole_truth, out_of_bag, 1 / np.bincount(rows)[rows])
        return blend_632_plus(
            self.metric(self.target, apparent), left_out, self._no_information(apparent)
        )

    def _no_information(self, apparent: Predictions) -> Floats:
        """The score when every prediction meets every target (or 50 quantiles of a number)."""
        values, counts = np.unique(self.target.values, return_counts=True)
        if len(values) > _NO_INFORMATION_VALUES and not self.target.n_classes:
            shares = (np.arange(_NO_INFORMATION_VALUES) + 0.5) / _NO_INFORMATION_VALUES
            values, counts = np.quantile(self.target.values, shares), np.ones(len(shares), int)
        n_rows = len(self.target)
        truth = replace(self.target, values=np.repeat(values, n_rows))
        rows, weights = np.tile(np.arange(n_rows), len(values)), np.repeat(counts * 1.0, n_rows)
        models = np.arange(len(apparent.values))[:, None]
        return np.concatenate(
            [self.metric(truth, apparent.of_models(one).take(rows), weights) for one in models]
        )


def blend_632_plus(training: Floats, left_out: Floats, no_information: Floats) -> Floats:
    """Efron and Tibshirani's estimate, in scores rather than errors."""
    room = training - no_information
    overfit = np.clip((training - left_out) / np.where(room > 0, room, np.inf), 0, 1)
    weight = 0.632 / (1 - 0.368 * overfit)
    return np.asarray((1 - weight) * training + weight * left_out)
