"""The model that a candidate must improve on: log-linear for classes, linear for a number."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag, orth
from scipy.special import expit, logit

from fselect_core.arrays import Floats, Ints
from fselect_core.targets import Target

PRIOR_VARIANCE = 10.0
_MOST_SIGNALS = 5
_FARTHEST = 3.0
_NOTHING = 1e-9


def standardised(rows: Any) -> Floats:
    """Each row with mean 0 and variance 1, and 0 for its gaps. A constant row becomes zeros."""
    values = np.array(rows, dtype=float, ndmin=2)
    gaps = np.isnan(values)
    values[gaps] = 0
    largest = np.maximum(values.max(axis=1, initial=0), -values.min(axis=1, initial=0))
    values /= np.maximum(largest, 1e-300)[:, None]  # so that squares cannot overflow
    values -= (values.sum(axis=1) / np.maximum((~gaps).sum(axis=1), 1))[:, None]
    values[gaps] = 0
    spread = np.sqrt(np.einsum("ij,ij->i", values, values) / values.shape[1])
    values /= np.where(spread > 1e-13, spread, np.inf)[:, None]
    return values


def likelihood_gain(features: Any, in_class: Any, q: Floats) -> tuple[Floats, Floats]:
    """McCallum's gain in nats for one class, and the weight that reaches it, for each feature.

    The model's probabilities `q` are held fixed, and only the new weight is fitted. Each row of
    `features` is a 0/1 test or any other numbers.
    """
    g = np.array(features, dtype=float, ndmin=2)
    odds, observed = logit(np.clip(q, 1e-12, 1 - 1e-12)), g @ in_class
    weights, longest = np.zeros(len(g)), 2 / np.maximum(g.std(axis=1), 0.5)
    for _ in range(30):
        fitted = expit(odds + weights[:, None] * g)
        pulls = g * fitted
        slope = observed - pulls.sum(axis=1) - weights / PRIOR_VARIANCE
        bend = np.einsum("ij,ij->i", pulls, g - pulls) + 1 / PRIOR_VARIANCE
        weights += np.clip(slope / bend, -longest, longest)
        longest *= 0.85  # ends any swinging to and fro
        if (slope**2 / bend).max() < 1e-5:
            break
    rise = np.logaddexp(0, odds + weights[:, None] * g).sum(axis=1) - np.logaddexp(0, odds).sum()
    return weights * observed - rise - weights**2 / (2 * PRIOR_VARIANCE), weights


class Trial(NamedTuple):
    """`gain` is in nats, `share` is that of all there was to explain, and `robust` is a gain
    that neither a few extreme rows nor the rows of a few groups can make large.
    """

    gain: float
    share: float
    robust: float


class Model:
    """Fitted on `columns`, one standardised column to a row. `loss` is what remains, in nats.

    `signals` are the residuals as rows of unit variance, uncorrelated with each other.
    """

    def __init__(self, columns: Floats, target: Target) -> None:
        self.target, n_rows = target, len(target)
        design = np.vstack([np.ones(n_rows), columns])
        self.basis = orth(design.T, 1e-7).T
        if target.n_classes:
            self.truth = (target.values == np.arange(target.n_classes)[:, None]) * 1.0
            start = np.zeros((target.n_classes - 1, n_rows))
            self.odds, self.loss, self.q = _softmax_fit(design, self.truth, start)
            self.residuals = self.truth - self.q
            shares = self.truth.mean(axis=1)
            self.total = float(-n_rows * shares @ np.log(shares))
        else:
            self.truth = standardised(target.values)
            self.residuals = self.beyond(self.truth)
            self.loss, self.total = float((self.residuals**2).sum()), float(n_rows)
        self.freedom = max(target.n_classes - 1, 1)
        signals = standardised(self.residuals)
        if not target.n_classes:  # or candidates that fit a few outliers would crowd out the rest
            signals = standardised(signals.clip(-_FARTHEST, _FARTHEST))
        directions = np.linalg.svd(signals, full_matrices=False)[2]
        self.signals = directions[: min(self.freedom, _MOST_SIGNALS)] * np.sqrt(n_rows)

    def beyond(self, features: Floats) -> Floats:
        """The part of each feature that the model's columns cannot express."""
        return np.asarray(features - (features @ self.basis.T) @ self.basis)

    def quick_gains(self, features: Floats) -> Floats:
        """Half the score statistic of each standardised feature: about its gain, if small."""
        inside = features @ self.basis.T
        size = np.einsum("ij,ij->i", features, features) - (inside**2).sum(axis=1)
        pulls = features @ self.signals.T - inside @ (self.basis @ self.signals.T)
        return np.asarray((pulls**2).sum(axis=1) / np.where(size > 1e-6, 2 * size, np.inf))

    def fixed_gains(self, features: Floats) -> Floats:
        """McCallum's gain of what each feature adds, summed over the classes."""
        if not self.target.n_classes:
            return self.quick_gains(features)
        new = standardised(self.beyond(features))
        classes = range(1 if self.freedom == 1 else 0, self.target.n_classes)
        return np.asarray(sum(likelihood_gain(new, self.truth[c], self.q[c])[0] for c in classes))

    def trial(self, feature: Floats, sources: Floats, groups: Ints | None) -> Trial:
        """What a feature gains over this model once its own `sources` are in it as well."""
        n_rows = len(feature)
        more = self.beyond(sources)
        more = more[np.einsum("ij,ij->i", more, more) > 1e-6]
        extra = orth(more.T, 1e-7).T if len(more) else more
        new = self.beyond(feature)
        new -= (new @ extra.T) @ extra
        if new @ new < _NOTHING * n_rows:
            return Trial(0.0, 0.0, 0.0)
        if self.target.n_classes:
            # Other weights move only along the lines that could stand in for the feature.
            controls = np.vstack([np.ones(n_rows), sources, feature - new])
            _, before, q = _softmax_fit(controls, self.truth, self.odds)
            gain = before - _softmax_fit(np.vstack([controls, feature]), self.truth, self.odds)[1]
            residuals, share = self.truth - q, gain / self.total
        else:
            residuals = self.residuals - (self.residuals @ extra.T) @ extra
            left = float((residuals**2).sum()) + _NOTHING * n_rows
            explained = float((residuals @ new)[0] ** 2 / (new @ new))
            spare_rows = max(n_rows - len(self.basis) - len(extra) - 2, 0)
            gain, share = -spare_rows / 2 * np.log1p(-explained / left), explained / self.total
        pulls = residuals * new
        if groups is not None:
            pulls = np.array([np.bincount(groups, each) for each in pulls])
        robust = pulls.sum(axis=1) ** 2 / (2 * (pulls**2).sum(axis=1) + 1e-300)
        return Trial(float(gain), float(share), float(robust.max()))


def stepwise(columns: Floats, signals: Floats, most: int, least: float) -> list[int]:
    """Up to `most` standardised columns, by least squares, while each gains `least` nats."""
    n_rows, chosen = columns.shape[1], list[int]()
    basis, left = np.empty((0, n_rows)), signals.copy()
    sizes = np.einsum("ij,ij->i", columns, columns)
    while len(chosen) < min(most, len(columns)):
        variances = (left**2).mean(axis=1) + 1e-4
        pulls = (columns @ left.T) ** 2 @ (1 / variances)
        gains = np.round(pulls / np.where(sizes > 1e-6 * n_rows, 2 * sizes, np.inf), 6)
        if gains[best := int(gains.argmax())] < least:
            break
        direction = columns[best] - (basis @ columns[best]) @ basis
        direction /= np.linalg.norm(direction)
        basis = np.vstack([basis, direction])
        left -= np.outer(left @ direction, direction)
        sizes = sizes - (columns @ direction) ** 2
        chosen.append(best)
    return chosen


def _softmax_fit(design: Floats, truth: Floats, offset: Floats) -> tuple[Floats, float, Floats]:
    """Log odds against the first class, penalised loss and probabilities, by damped Newton."""

    def state(weights: Floats) -> tuple[Floats, float, Floats]:
        odds = offset + weights @ design
        top = np.maximum(odds.max(axis=0), 0)
        q = np.exp(np.vstack([-top, odds - top]))
        totals = q.sum(axis=0)
        loss = (top + np.log(totals)).sum() - np.vdot(odds, truth[1:])
        return odds, float(loss + (weights**2).sum() / (2 * PRIOR_VARIANCE)), q / totals

    weights = np.zeros((len(offset), len(design)))
    now = state(weights)
    for _ in range(40):
        q = now[2][1:]
        slope = ((truth[1:] - q) @ design.T - weights / PRIOR_VARIANCE).ravel()
        weighed = q[:, None] * design
        flat = weighed.reshape(-1, design.shape[1])
        blocks = weighed @ design.T
        bend = (blocks[0] if len(blocks) == 1 else block_diag(*blocks)) - flat @ flat.T
        step = np.linalg.solve(bend + np.eye(len(bend)) / PRIOR_VARIANCE, slope)
        if slope @ step < 2e-3:
            break
        step = step.reshape(weights.shape)
        while (then := state(weights + step))[1] > now[1] and np.abs(step).max() > 1e-9:
            step /= 2
        weights, now = weights + step, then
    return now
