"""A 95% interval for a cross-validated score, from the held-out predictions.

The spread between folds collapses near a perfect score, so it is not used. Folds share training
rows, which makes any interval on rows too narrow; `OVERLAP` widens it.
"""

import numpy as np
from scipy import stats

from fselect_core.arrays import Floats, Ints
from fselect_core.metrics import Metric
from fselect_core.metrics.formulas import equal_class_weights
from fselect_core.predictions import Predictions
from fselect_core.targets import Target

OVERLAP = 1.5
_Z = 1.959964
_RESAMPLES = 200
_MOST_CELLS = 4_000_000


def wilson(share: float, rows: float) -> tuple[float, float]:
    share, pull = min(max(share, 0), 1), _Z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return float(max(centre - half, 0)), float(min(centre + half, 1))


def interval(
    score: float, metric: Metric, truth: Target, predicted: Predictions, rows: Ints, units: Ints
) -> tuple[float, float]:
    """`rows` says which row each prediction is for, and `units` its group (or the row again)."""
    units = np.unique(units, return_inverse=True)[1]
    n_units = int(units.max()) + 1
    once = 1 / np.bincount(rows)[rows]  # a row held out in several repeats is still one row
    few_units = stats.t.ppf(0.975, max(n_units - 1, 1)) / _Z if n_units < once.sum() - 0.5 else 1
    if metric.name in ("accuracy", "balanced_accuracy"):
        weights = equal_class_weights(truth, once) if metric.balanced else once
        right = predicted.labels[0] == truth.values
        rows_worth = _effective_rows(right, weights / weights.sum(), rows, units)
        low, high = wilson(score, rows_worth / (OVERLAP * few_units) ** 2)
    else:
        spread = OVERLAP * few_units * _Z * _standard_error(metric, truth, predicted, once, units)
        low, high = _around(score, spread, metric)
        if metric.share:  # resampling sees no spread in a perfect score
            counts = np.bincount(truth.values, once)
            counts = counts[counts > 0]
            plain = wilson(score, len(counts) ** 2 / (1 / counts).sum() / OVERLAP**2)
            low, high = max(min(low, plain[0]), 0), min(max(high, plain[1]), 1)
    return min(low, score), max(high, score)


def _effective_rows(right: np.ndarray, shares: Floats, rows: Ints, units: Ints) -> float:
    """Kish's count for unequal weights, reduced by how far mistakes cluster in groups."""
    deviations = shares * (right - shares @ right)
    by_row, by_unit = ((np.bincount(key, deviations) ** 2).sum() for key in (rows, units))
    count, unit_count = (1 / (np.bincount(key, shares) ** 2).sum() for key in (rows, units))
    if by_row < 1e-20:  # no mistakes to learn from, so assume the worst of the groups
        return float(unit_count)
    return float(count / max(by_unit / by_row, 1))


def _standard_error(
    metric: Metric, truth: Target, predicted: Predictions, weights: Floats, units: Ints
) -> float:
    """By the Bayesian bootstrap of groups, whose smooth weights never lose a rare class."""
    rng = np.random.default_rng(0)
    resamples = int(np.clip(_MOST_CELLS // len(truth), 40, _RESAMPLES))
    draws = (rng.exponential(size=units.max() + 1)[units] for _ in range(resamples))
    return float(np.std([metric(truth, predicted, weights * draw)[0] for draw in draws], ddof=1))


def _around(score: float, spread: float, metric: Metric) -> tuple[float, float]:
    """An error is skewed and never negative, so its interval is taken on a log scale."""
    perfect = 1.0 if metric.name == "r2" else 0.0 if metric.name.startswith("neg_") else None
    if perfect is None or score >= perfect:
        top = 1.0 if metric.name == "matthews_corrcoef" else np.inf
        return max(score - spread, -top), min(score + spread, top)
    error = perfect - score
    factor = float(np.exp(min(spread / error, 10)))
    return perfect - error * factor, perfect - error / factor
