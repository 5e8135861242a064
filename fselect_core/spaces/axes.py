"""Laying a column of any kind along an axis, with a place of its own for the gaps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Bools, Floats

MISSING = "missing"
OTHER = "(others)"
MOST_LEVELS = 30
MOST_NUMBERS_AS_LEVELS = 7
JITTER = 0.3


@dataclass(frozen=True)
class Axis:
    """Where each row lies, and the cells into which the axis is cut.

    Cell `i` spans `edges[i]` to `edges[i + 1]` and stands for the column's value `values[i]`,
    unless it is `blank`. `ticks` label positions; there are none where plain numbers will do.
    """

    name: str
    positions: Floats
    edges: Floats
    values: "pd.Series[Any]"
    blank: Bools
    ticks: dict[float, str]
    jittered: bool = False

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2


def axis_of(column: "pd.Series[Any]", cells: int = 160, random_state: int = 0) -> Axis:
    """Numbers and dates keep their scale. Categories, and a few repeated numbers, get slots."""
    random = np.random.default_rng(random_state)
    if pd.api.types.is_float_dtype(column):
        column = column.replace([np.inf, -np.inf], np.nan)
    distinct = column.nunique()
    few = distinct <= MOST_NUMBERS_AS_LEVELS and (distinct < 2 or 2 * distinct <= len(column))
    if few or not (_is_date(column) or pd.api.types.is_numeric_dtype(column)):
        return level_axis(column, random)
    return _scale_axis(column, cells, random)


def level_axis(column: "pd.Series[Any]", random: np.random.Generator) -> Axis:
    """One slot for each common value, with the rows spread inside it so that all can be seen."""
    codes, levels = pd.factorize(column, sort=True)
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    common = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    members = [codes == code for code in common]
    names = [_written(levels[code]) for code in common]
    for name, rows in ((OTHER, (codes >= 0) & ~np.isin(codes, common)), (MISSING, codes < 0)):
        if rows.any():
            members.append(rows)
            names.append(name)
    slots = np.arange(len(names))
    return Axis(
        name=str(column.name),
        positions=np.argmax(members, axis=0) + random.uniform(-JITTER, JITTER, len(column)),
        edges=np.arange(len(names) + 1) - 0.5,
        values=column.iloc[np.argmax(members, axis=1)].reset_index(drop=True),
        blank=(slots == len(common)) & (len(levels) > len(common)),
        ticks={float(slot): name for slot, name in enumerate(names)},
        jittered=True,
    )


def _scale_axis(column: "pd.Series[Any]", cells: int, random: np.random.Generator) -> Axis:
    gaps = column.isna().to_numpy()
    origin, day = column.min(), pd.Timedelta(days=1)
    numbers = (column - origin) / day if _is_date(column) else column
    positions = numbers.to_numpy(dtype=float, na_value=np.nan, copy=True)
    low, high = np.nanmin(positions), np.nanmax(positions)
    span = high - low
    edges = np.linspace(low - 0.04 * span, high + 0.04 * span, cells + 1)
    values: pd.Series[Any] = pd.Series((edges[:-1] + edges[1:]) / 2)
    blank = np.zeros(cells, dtype=bool)
    ticks: dict[float, str] = {}
    if gaps.any() or _is_date(column):
        ticks = {tick: _written(tick) for tick in _round_numbers(low, high)}
    if gaps.any():  # a strip below the scale, and a blank cell between the two
        strip = low - span * np.array([0.17, 0.07])
        positions[gaps] = strip.mean() + span * random.uniform(-0.03, 0.03, gaps.sum())
        edges = np.concatenate([strip, edges])
        values = pd.Series([np.nan, np.nan, *values])
        blank = np.concatenate([[False, True], blank])
    if _is_date(column):
        values = origin + pd.to_timedelta(values, unit="D")
        pattern = "%Y-%m-%d" if span > 10 else "%Y-%m-%d %H:%M"
        ticks = {tick: (origin + tick * day).strftime(pattern) for tick in ticks}
    if gaps.any():
        ticks = {float(strip.mean()): MISSING} | ticks
    values.name = column.name
    return Axis(str(column.name), positions, edges, values, blank, ticks)


def _round_numbers(low: float, high: float) -> list[float]:
    rough = (high - low) / 6
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = steps[steps >= rough][0]
    return [float(n * step) for n in range(int(np.ceil(low / step)), int(high // step) + 1)]


def _is_date(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_datetime64_any_dtype(column)


def _written(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
