"""Laying a column of any kind along an axis, with a place of its own for the gaps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Bools, Floats, Ints

MISSING = "missing"
OTHER = "(others)"
MOST_LEVELS = 30
MOST_NUMBERS_AS_LEVELS = 7
FEWEST_ROWS_FOR_SLOTS = 13
JITTER = 0.35
PADDING, PADDING_OF_FEW_ROWS = 0.04, 0.2


@dataclass(frozen=True)
class Axis:
    """Where each row lies, and the cells into which the axis is cut.

    Cell `i` spans `edges[i]` to `edges[i + 1]` and stands for the column's value `values[i]`,
    unless it is `blank`. `ticks` label positions; there are none where plain numbers will do.
    A scale, unlike slots, has `to_values`, which holds from the position `start` upwards.
    """

    name: str
    positions: Floats
    edges: Floats
    values: "pd.Series[Any]"
    blank: Bools
    ticks: dict[float, str]
    jittered: bool = False
    to_values: Callable[[Floats], Any] | None = None
    start: float = -np.inf
    log: bool = False

    @property
    def ends(self) -> Floats:
        return self.edges[[0, -1]]

    def spaced(self, count: int) -> Floats:
        return np.linspace(self.edges[0], self.edges[-1], count)

    def cells_at(self, positions: Floats) -> Ints:
        return np.clip(np.searchsorted(self.edges, positions) - 1, 0, len(self.values) - 1)

    def values_at(self, positions: Floats) -> Any:
        """The column's own values at any positions along the axis."""
        if self.to_values is None:
            return self.values.array.take(self.cells_at(positions))
        return self.to_values(np.where(positions < self.start, np.nan, positions))

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2


def axis_of(
    column: "pd.Series[Any]",
    cells: int = 160,
    random_state: int = 0,
    log: bool = False,
    slots: bool = True,
) -> Axis:
    """Numbers and dates keep their scale. Categories, and a few repeated numbers, get slots.

    `log` applies to a scale of numbers of which none is negative. Without `slots`,
    numbers that vary always get a scale.
    """
    random = np.random.default_rng(random_state)
    if pd.api.types.is_float_dtype(column):
        column = column.replace([np.inf, -np.inf], np.nan)
    distinct = column.nunique()
    repeated = slots and len(column) >= max(2 * distinct, FEWEST_ROWS_FOR_SLOTS)
    few = distinct < 2 or (distinct <= MOST_NUMBERS_AS_LEVELS and repeated)
    if few or not (_is_date(column) or is_amount(column)):
        return level_axis(column, random)
    return _scale_axis(column, cells, random, log and can_take_log(column))


def is_amount(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def can_take_log(column: "pd.Series[Any]") -> bool:
    many = is_amount(column) and column.nunique() > MOST_NUMBERS_AS_LEVELS
    return many and bool(column.min() >= 0)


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


def _scale_axis(
    column: "pd.Series[Any]", cells: int, random: np.random.Generator, log: bool
) -> Axis:
    gaps, dated = column.isna().to_numpy(), _is_date(column)
    origin, day = column.min(), pd.Timedelta(days=1)
    numbers = (column - origin) / day if dated else column
    positions = numbers.to_numpy(dtype=float, na_value=np.nan, copy=True)
    zero = None
    if log:  # zeros lie at half the smallest positive value, where the preparation puts them
        floor = positions[positions > 0].min() / 2
        zero = float(np.log10(floor)) if origin == 0 else None
        positions = np.log10(np.maximum(positions, floor))

    def to_values(at: Floats) -> Any:
        if dated:
            return (origin + pd.TimedeltaIndex(np.round(at * 86_400_000).astype("m8[ms]"))).array
        return 10**at if log else at

    low, high = np.nanmin(positions), np.nanmax(positions)
    span = high - low
    padding = span * (PADDING if len(column) >= FEWEST_ROWS_FOR_SLOTS else PADDING_OF_FEW_ROWS)
    edges = np.linspace(low - padding, high + padding, cells + 1)
    centres, blank = (edges[:-1] + edges[1:]) / 2, np.zeros(cells, dtype=bool)
    ticks: dict[float, str] = {}
    if log:
        ticks = _log_ticks(low, high, zero)
    elif dated:
        pattern = "%Y-%m-%d" if span > 10 else "%Y-%m-%d %H:%M"
        ticks = {at: (origin + at * day).strftime(pattern) for at in _round_numbers(low, high)}
    elif gaps.any():
        ticks = {at: _written(at) for at in _round_numbers(low, high)}
    start = edges[0] if gaps.any() else -np.inf
    if gaps.any():  # a strip below the scale, and a blank cell between the two
        strip = start - span * np.array([0.13, 0.03])
        positions[gaps] = strip.mean() + span * random.uniform(-0.03, 0.03, gaps.sum())
        edges, centres = np.append(strip, edges), np.append([np.nan, np.nan], centres)
        blank = np.concatenate([[False, True], blank])
        ticks = {float(strip.mean()): MISSING} | ticks
    values = pd.Series(to_values(centres), name=column.name)
    name = str(column.name)
    return Axis(name, positions, edges, values, blank, ticks, False, to_values, start, log)


def _log_ticks(low: float, high: float, zero: float | None) -> dict[float, str]:
    decades = np.arange(np.floor(low), high + 1, max(1, (high - low) // 6))
    marks = np.outer(10**decades, [1, 2, 5] if high - low < 3 else [1]).ravel().tolist()
    if high - low < 1:
        marks = [mark for mark in _round_numbers(10**low, 10**high) if mark > 0]
    first = low if zero is None else low + 0.06 * (high - low)
    ticks = {float(np.log10(mark)): _written(mark) for mark in marks}
    ticks = {at: mark for at, mark in ticks.items() if first <= at <= high}
    return ticks if zero is None else {zero: "0"} | ticks


def _round_numbers(low: float, high: float) -> list[float]:
    rough = (high - low) / 6
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = steps[steps >= rough][0]
    return [float(n * step) for n in range(int(np.ceil(low / step)), int(high // step) + 1)]


def _is_date(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_datetime64_any_dtype(column)


def _written(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)
