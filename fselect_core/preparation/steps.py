"""The single steps of preparation. Each is fitted when built and then applied by calling it."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import impute
from sklearn.preprocessing import MinMaxScaler, Normalizer

from fselect_core.arrays import Floats, Ints
from fselect_core.preparation.choices import Preparation
from fselect_core.preparation.discretise import mdl_cuts

DATE_PARTS = ("year", "month", "day", "day_of_week", "hour")
_MODEL_PREDICTORS = 20


def _plain(transformer: Any) -> Any:
    """Immune to a global `set_config(transform_output="pandas")`."""
    return transformer.set_output(transform="default")


def date_parts(days: Floats) -> Floats:
    dates = pd.to_datetime(np.round(days * 86_400), unit="s")
    return np.column_stack([getattr(dates, part) for part in DATE_PARTS]).astype(float)


class Tame:
    """Keeps squares finite: absurd magnitudes are rescaled, and absurd new values clipped."""

    def __init__(self, values: Floats) -> None:
        exponents = np.frexp(np.fmax.reduce(np.abs(values), initial=0))[1]
        self.shifts = np.where(np.abs(exponents) > 80, -exponents, 0)
        self.bounds = np.ldexp(1e12, exponents + self.shifts)

    def __call__(self, values: Floats) -> Floats:
        if self.shifts.any():
            with np.errstate(over="ignore"):
                values = np.ldexp(values, self.shifts)
        reach = max(values.max(initial=0), -values.min(initial=0))  # NaN if there are gaps
        if not reach <= self.bounds.min(initial=np.inf):
            values = np.clip(values, -self.bounds, self.bounds)
        return values


class FlooredLog:
    """The floor is half the smallest positive training value, so that zeros stay finite."""

    def __init__(self, values: Floats, eligible: np.ndarray) -> None:
        floors = np.min(values, axis=0, where=values > 0, initial=np.inf) / 2
        self.columns = np.flatnonzero(eligible & np.isfinite(floors) & ~(values < 0).any(axis=0))
        self.floors = floors[self.columns]

    def __call__(self, values: Floats) -> Floats:
        logged = values.copy()
        logged[:, self.columns] = np.log(np.maximum(values[:, self.columns], self.floors))
        return logged


class Fill:
    def __init__(self, values: Floats, method: str) -> None:
        # An imputer would only be a slower way to the mean of a complete column.
        self.fills = values.sum(axis=0) / len(values)
        self.gappy = np.isnan(self.fills)
        asked = self.gappy | (method in ("median", "mode"))
        if asked.any():
            strategy = {"mode": "most_frequent", "model": "mean"}.get(method, method)
            imputer = impute.SimpleImputer(strategy=strategy, keep_empty_features=True)
            fills = imputer.fit(values[:, asked]).statistics_
            # A rounded mean must not make a constant column vary.
            low, high = np.fmin.reduce(values[:, asked]), np.fmax.reduce(values[:, asked])
            self.fills[asked] = np.fmin(np.fmax(fills, low), high)
        self.model = None
        if method == "model" and self.gappy.any() and values.shape[1] > 1:
            self.model = _regression_imputer().fit(values.copy())

    def __call__(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        if self.model is not None:
            return np.asarray(self.model.transform(values.copy()))
        return np.where(gaps, self.fills, values)


def _regression_imputer() -> Any:
    if "IterativeImputer" not in vars(impute):  # before scikit-learn 1.10
        from sklearn.experimental import enable_iterative_imputer  # noqa: F401

    one_round = 1e9  # a tolerance that the first round always meets
    imputer = impute.IterativeImputer(
        tol=one_round,
        n_nearest_features=_MODEL_PREDICTORS,
        skip_complete=True,
        keep_empty_features=True,
        random_state=0,
    )
    return _plain(imputer)


class Bins:
    def __init__(self, values: Floats, labels: Ints | None, choices: Preparation) -> None:
        if labels is not None:
            self.cuts = [mdl_cuts(column, labels) for column in values.T]
            return
        # KBinsDiscretizer warns of tied values, and threads cannot silence a warning safely.
        if choices.discretise == "equal_width":
            edges = [np.linspace(x.min(), x.max(), choices.bins + 1) for x in values.T]
        else:
            levels = np.linspace(0, 100, choices.bins + 1)
            edges = list(np.percentile(values, levels, axis=0, method="averaged_inverted_cdf").T)
        self.cuts = [np.unique(own)[1:-1] for own in edges]

    def __call__(self, values: Floats) -> Floats:
        pairs = zip(self.cuts, values.T, strict=True)
        return np.array([np.searchsorted(*pair, side="right") for pair in pairs], dtype=float).T


class Scale:
    def __init__(self, values: Floats, method: str) -> None:
        self.rotation = self.scaler = None
        if kind := {"unit_range": MinMaxScaler, "unit_norm": Normalizer}.get(method):
            self.scaler = _plain(kind()).fit(values)
            return
        # StandardScaler's checks would take ten times as long as these sums.
        self.mean, self.spread = values.mean(axis=0), np.ones(1)
        if method == "standardise":
            centred = values - self.mean
            spread = np.sqrt(np.einsum("rc,rc->c", centred, centred) / len(values))
            rounding = len(values) * np.finfo(float).eps * np.abs(self.mean)
            self.spread = np.where(spread > rounding, spread, 1.0)
        if method == "whiten":
            _, spreads, axes = np.linalg.svd(self(values), full_matrices=False)
            # Directions in which nothing varies have no inverse and are left out.
            varies = spreads > spreads[0] * max(values.shape) * np.finfo(float).eps * 100
            self.rotation = axes[varies], np.sqrt(len(values)) / spreads[varies]

    def __call__(self, values: Floats) -> Floats:
        if self.scaler:
            return np.asarray(self.scaler.transform(values))
        scaled = values - self.mean
        scaled /= self.spread
        if self.rotation is None:
            return np.asarray(scaled)
        axes, stretch = self.rotation
        return np.asarray((scaled @ axes.T * stretch) @ axes)
