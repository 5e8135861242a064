"""The lasso and L1-penalised logistic regression along falling penalties.

Each fit starts from the last, and works only on the columns that are in or about to enter.
"""

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.special import expit, logit

from fselect_core.arrays import Floats, Ints

_SETTLED = 1e-7  # the error allowed in a gradient, as a share of the largest at the start
_MOST_STEPS = 100
_SWEEPS = 12


class SparseFit:
    """Minimises the mean loss plus `penalty` times the sum of the absolute weights.

    The loss is half the squared error or, when `logistic`, the log loss of a target of 0s and 1s.
    `columns` has one row for each column; `shares` weigh the table's rows and sum to 1.
    """

    def __init__(self, columns: Floats, y: Floats, shares: Floats, logistic: bool) -> None:
        tall = not logistic and len(columns) <= len(y)
        self.columns = columns if tall else np.ascontiguousarray(columns)
        self.y, self.shares, self.logistic = y, shares, logistic
        self.weights = np.zeros(len(columns))
        self.offset = float(logit(shares @ y) if logistic else shares @ y)
        self.scores = np.full(len(y), self.offset)
        self.pulls = columns @ self._residuals()
        self.penalty = float(np.abs(self.pulls).max())  # the smallest that keeps every column out
        self.settled = _SETTLED * self.penalty
        self.gram = None
        if tall:  # then no fit needs to see the rows again
            _, self.means, self.gram = self._curvature(columns)

    def _residuals(self) -> Floats:
        return np.asarray(
            self.shares * (self.y - (expit(self.scores) if self.logistic else self.scores))
        )

    def lower_to(self, penalty: float) -> None:
        likely = np.abs(self.pulls) > min(penalty, max(2 * penalty - self.penalty, 0.9 * penalty))
        self.penalty, working = penalty, likely | (self.weights != 0)
        while working.any():
            if self.gram is None:
                self._fit(np.flatnonzero(working))
                self.pulls = self.columns @ self._residuals()
            else:
                self._fit_on_gram(self.gram, np.flatnonzero(working))
            missed = (np.abs(self.pulls) > penalty + self.settled) & ~working
            if not missed.any():
                return
            working |= missed

    def _fit_on_gram(self, gram: Floats, working: Ints) -> None:
        rows, before = gram[working], self.weights[working]
        after = self._minimise(rows.take(working, 1), self.pulls[working], before)
        self.weights[working] = after
        self.pulls -= (after - before) @ rows
        self.offset -= float(self.means[working] @ (after - before))

    def _fit(self, working: Ints) -> None:
        """Newton steps, each of them a weighted lasso. Squared error needs only one."""
        block, weights = self.columns[working], self.weights[working]
        gram, last_error = None, np.inf
        for _ in range(_MOST_STEPS):
            residuals = self._residuals()
            pulls = block @ residuals
            slack = np.where(weights, pulls - self.penalty * np.sign(weights), 0.0)
            error = max(np.abs(slack).max(), np.abs(pulls).max() - self.penalty)
            if max(error, abs(residuals.sum())) <= 10 * self.settled:
                break
            if gram is None or error > 0.3 * last_error:  # else the old curvature still serves
                curvature, means, gram = self._curvature(block)
            last_error = error
            change = self._minimise(gram, pulls - means * residuals.sum(), weights) - weights
            shift = residuals.sum() / curvature - means @ change
            moved = change @ block + shift
            reach = self._reach(weights, change, moved) if self.logistic else 1.0
            weights, self.scores = weights + reach * change, self.scores + reach * moved
            self.offset += reach * shift
        self.weights[working] = weights

    def _curvature(self, block: Floats) -> tuple[float, Floats, Floats]:
        """Of the intercept; the means that take it out of the system; and of the weights."""
        by_row = self.shares
        if self.logistic:
            chance = expit(self.scores)
            by_row = by_row * np.maximum(chance * (1 - chance), 1e-9)
        means = block @ by_row / by_row.sum()
        design = block - means[:, None]
        design *= np.sqrt(by_row)
        return float(by_row.sum()), means, design @ design.T

    def _reach(self, weights: Floats, change: Floats, moved: Floats) -> float:
        """How much of a Newton step to take, so that the cost falls."""
        if np.abs(moved).max() < 0.5:  # the curvature hardly changes over so short a step
            return 1.0

        def cost(reach: float) -> float:
            scores = self.scores + reach * moved
            loss = self.shares @ (np.logaddexp(0, scores) - self.y * scores)
            return float(loss + self.penalty * np.abs(weights + reach * change).sum())

        before = cost(0.0)
        return next((reach for reach in 0.5 ** np.arange(30) if cost(reach) <= before), 0.0)

    def _minimise(self, gram: Floats, pulls: Floats, start: Floats) -> Floats:
        """Descent finds which weights are zero. It crawls among correlated columns, so the others
        then jump to their exact values, or as far as the first that would change sign.
        """
        from fselect_core.selection.embedded_descent import descend

        weights = start.copy()
        for _ in range(10 * _MOST_STEPS):
            if descend(gram, pulls, weights, self.penalty, self.settled, _SWEEPS):
                break
            active = np.flatnonzero(weights)
            if not len(active):
                continue
            rows, now = gram[active], weights[active]
            system = rows.take(active, 1)
            system.flat[:: len(active) + 1] *= 1 + 1e-10
            _, jump, failed = dposv(system.T, pulls[active] - self.penalty * np.sign(now))
            if not failed:
                jump /= max(1.0, (-jump / now).max())
                weights[active] += jump
                pulls -= jump @ rows
        return weights
