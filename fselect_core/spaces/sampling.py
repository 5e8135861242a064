"""Choosing the rows of a large table that a picture shows."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.targets import Target

MOST_ROWS_SHOWN = 3000
FEWEST_PER_CLASS = 20


def sample_rows(target: Target, most: int = MOST_ROWS_SHOWN, random_state: int = 0) -> Ints:
    """Sorted positions of at most `most` rows, in the classes' proportions, rare classes kept."""
    if len(target) <= most:
        return np.arange(len(target))
    shuffled = np.random.default_rng(random_state).permutation(len(target))
    if not target.n_classes:
        return np.sort(shuffled[:most])
    codes, counts = target.values[shuffled], target.counts()
    by_class = np.argsort(codes, kind="stable")
    turn = np.empty(len(codes))
    turn[by_class] = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
    # Each class's first few rows come before all others; then classes advance in proportion.
    urgency = np.where(turn < FEWEST_PER_CLASS, turn - FEWEST_PER_CLASS, turn / counts[codes])
    return np.sort(shuffled[np.argsort(urgency, kind="stable")[:most]])


def rows_of(values: Any, rows: Ints) -> Any:
    """Some rows of a group or time column, if there is one."""
    return None if values is None else pd.Series(values).iloc[rows]
