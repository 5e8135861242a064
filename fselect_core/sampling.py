"""Fewer rows, where more would cost time and change little."""

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.targets import Target

_FEWEST_OF_A_CLASS = 10


def sample_rows(target: Target, most: int, balanced: bool, seed: int) -> Ints:
    """About `most` rows, in order. With `balanced`, only the common classes give up rows.

    That suits a metric that weighs classes equally; any other needs their true shares.
    """
    if len(target) <= most:
        return np.arange(len(target))
    shuffled = np.random.default_rng(seed).permutation(len(target))
    if not target.n_classes:
        return np.sort(shuffled[:most])
    counts = target.counts()
    quotas = np.maximum(counts * most // len(target), _FEWEST_OF_A_CLASS)
    if balanced:
        rising = np.sort(counts)
        shares = (most - np.cumsum(rising) + rising) // np.arange(len(counts), 0, -1)
        quotas[:] = max(shares.max(), _FEWEST_OF_A_CLASS)
    by_class = shuffled[np.argsort(target.values[shuffled], kind="stable")]
    place = np.arange(len(target)) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.sort(by_class[place < np.repeat(quotas, counts)])
