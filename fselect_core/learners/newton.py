"""Many logistic regressions that share most of their columns, solved in step.

A model's parameters are a (columns, planes) matrix of log odds against the first class: first
the shared columns, then its own. They are flattened wherever curvature is involved.
"""

from dataclasses import dataclass, replace

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints

_CONVERGED = 1e-14  # in the Newton decrement, so whatever the columns' units
_MOST_STEPS = 200
_MOST_PARAMETERS_TO_REFRESH = 48


def log_odds(parameters: Floats, shared: Floats, own: Floats) -> Floats:
    """Shaped (models, planes, rows), from `shared` (columns, rows) and `own` (models, ., rows)."""
    by_plane, split = parameters.transpose(0, 2, 1), len(shared)
    odds = (by_plane[:, :, :split].reshape(-1, split) @ shared).reshape(*by_plane.shape[:2], -1)
    if own.shape[1]:
        odds += by_plane[:, :, split:] * own if own.shape[1] == 1 else by_plane[:, :, split:] @ own
    return np.asarray(odds)


@dataclass(frozen=True)
class Regressions:
    """`shared` starts with a row of ones. `free` marks the columns that each model may use."""

    shared: Floats
    own: Floats
    free: Bools
    indicators: Floats
    weights: Floats
    penalty: Floats

    @classmethod
    def of(cls, shared: Floats, y: Ints, weights: Floats, C: float) -> "Regressions":
        """One model on the shared columns, penalised as scikit-learn's is."""
        n_planes = int(y.max())
        indicators = (y == np.arange(1, n_planes + 1)[:, None]) * 1.0
        # Penalising every class's weights, written in differences from the first class.
        penalty = (np.eye(n_planes) - (1 / (n_planes + 1) if n_planes > 1 else 0)) / C
        own, free = np.empty((1, 0, len(y))), np.ones((1, len(shared)), dtype=bool)
        return cls(shared, own, free, indicators, weights, penalty)

    def solved_from(self, start: Floats) -> Floats:
        return minimise(self, start, self.inverse_curvature(start))

    def only(self, models: Bools | Ints) -> "Regressions":
        return replace(self, own=self.own[models], free=self.free[models])

    def probabilities(self, parameters: Floats) -> Floats:
        odds = log_odds(parameters, self.shared, self.own)
        if odds.shape[1] == 1:
            odds *= 0.5
            np.tanh(odds, out=odds)
            odds += 1
            odds *= 0.5
            return odds
        top = np.maximum(odds.max(axis=1, keepdims=True), 0)
        odds -= top
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True) + np.exp(-top)
        return odds

    def gradient(self, parameters: Floats) -> Floats:
        errors = self.probabilities(parameters)
        errors -= self.indicators
        errors *= self.weights
        n_models, n_planes, n_rows = errors.shape
        shared = (errors.reshape(-1, n_rows) @ self.shared.T).reshape(n_models, n_planes, -1)
        slope = np.concatenate([shared.transpose(0, 2, 1), self.own @ errors.transpose(0, 2, 1)], 1)
        slope[:, 1:] += parameters[:, 1:] @ self.penalty
        slope *= self.free[:, :, None]
        return np.asarray(slope.reshape(n_models, -1))

    def curvature(self, probabilities: Floats) -> Floats:
        """Each model's Hessian, at its own probabilities or at one set for all models."""
        (n_models, n_own, n_rows), split = self.own.shape, len(self.shared)
        n_columns, n_planes = split + n_own, len(self.penalty)
        hessian = np.empty((n_models, n_columns, n_planes, n_columns, n_planes))
        # Products of shared columns make many Hessians one matrix product, but take memory.
        pairs = None
        if len(probabilities) > split / 2:
            pairs = (self.shared[:, None] * self.shared).reshape(-1, n_rows).T
        for a, b in zip(*np.triu_indices(n_planes), strict=True):
            spread = probabilities[:, a] * ((a == b) - probabilities[:, b]) * self.weights
            block = hessian[:, :, a, :, b]
            if pairs is None:
                block[:, :split, :split] = (spread[:, None] * self.shared) @ self.shared.T
            else:
                block[:, :split, :split] = (spread @ pairs).reshape(-1, split, split)
            weighted = self.own * spread[:, None]
            cross = (weighted.reshape(-1, n_rows) @ self.shared.T).reshape(n_models, n_own, split)
            block[:, split:, :split], block[:, :split, split:] = cross, cross.transpose(0, 2, 1)
            block[:, split:, split:] = weighted @ self.own.transpose(0, 2, 1)
            hessian[:, :, b, :, a] = block
        columns = np.arange(1, n_columns)
        hessian[:, columns, :, columns, :] += self.penalty
        hessian[:, 0, :, 0, :] += 1e-12 * np.eye(n_planes)  # were every probability 0 or 1
        return hessian.reshape(n_models, n_columns * n_planes, -1)

    def inverse_curvature(self, parameters: Floats) -> Floats:
        hessian = self.curvature(self.probabilities(parameters))
        free = np.repeat(self.free, len(self.penalty), axis=1)
        both = free[:, :, None] & free[:, None, :]
        return np.asarray(np.linalg.inv(np.where(both, hessian, np.eye(free.shape[1]))) * both)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("mi,mi->m", left, right))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray((matrices @ vectors[:, :, None])[:, :, 0])


def minimise(models: Regressions, start: Floats, inverse: Floats) -> Floats:
    """Quasi-Newton steps from rough inverse Hessians; true ones are taken where those fail."""
    solved, active, parameters = start.copy(), np.arange(len(start)), start
    slope = models.gradient(start)
    previous: Floats = np.full(len(start), np.inf)
    small = inverse.shape[1] <= _MOST_PARAMETERS_TO_REFRESH
    step = _times(inverse, slope)
    for count in range(_MOST_STEPS):
        decrement = _dot(slope, step)
        slow = (decrement > 0.02 * previous) & (decrement > 1e-4)
        if slow.any() and (small or count % 12 == 11):
            inverse[slow] = models.only(slow).inverse_curvature(parameters[slow])
            step = _times(inverse, slope)
            decrement = _dot(slope, step)
        moved: Floats = parameters - step.reshape(parameters.shape)
        solved[active] = moved
        if not (going := decrement > _CONVERGED).all():
            if not going.any():
                break
            models, active, inverse = models.only(going), active[going], inverse[going]
            parameters, moved, slope, step, decrement = (
                x[going] for x in (parameters, moved, slope, step, decrement)
            )
        new_slope = _shorten(models, parameters, moved, step, decrement)
        step = _learn_curvature(inverse, -step, new_slope - slope, new_slope)
        parameters, slope, previous = moved, new_slope, decrement
    return solved


def _shorten(
    models: Regressions, start: Floats, moved: Floats, step: Floats, decrement: Floats
) -> Floats:
    """Cut back, in place, the steps that overshoot. Returns the gradient where they land."""
    slope = models.gradient(moved)
    for _ in range(60):
        uphill = -_dot(slope, step)
        over = uphill > np.where(decrement > 1, 0.2, 0.9) * decrement
        if not over.any():
            break
        shrink = np.clip(decrement[over] / (decrement[over] + uphill[over]), 0.1, 0.8)
        step[over] *= shrink[:, None]
        decrement[over] *= shrink
        moved[over] = start[over] - step[over].reshape(start[over].shape)
        slope[over] = models.only(over).gradient(moved[over])
    return slope


def _learn_curvature(inverse: Floats, move: Floats, change: Floats, slope: Floats) -> Floats:
    """The BFGS update, in place. Returns the next step."""
    along = _dot(move, change)
    rate = (1 / np.where(along > 0, along, np.inf))[:, None]
    mapped = _times(inverse, change)
    mixed = rate * (move * (1 + rate * _dot(change, mapped)[:, None]) / 2 - mapped)
    inverse += np.stack([move, mixed], axis=2) @ np.stack([mixed, move], axis=1)
    return _times(inverse, slope)
