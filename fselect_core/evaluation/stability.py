"""How much the folds agree on which columns to keep."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import numpy as np


def stability(subsets: Sequence[Collection[Hashable]], n_columns: int) -> float:
    """Nogueira's index: 1 when all subsets are equal, near 0 when they look drawn at random.

    The formula is undefined when all are empty or complete; they agree, so that gives 1.
    With a single subset there is nothing to compare, and it is NaN.
    """
    if len(subsets) < 2:
        return float("nan")
    counts = Counter(name for subset in subsets for name in subset)
    rates, n_columns = np.array(list(counts.values())) / len(subsets), max(n_columns, len(counts))
    share = rates.sum() / n_columns
    if not 0 < share < 1:
        return 1.0
    variance = len(subsets) / (len(subsets) - 1) * (rates * (1 - rates)).sum() / n_columns
    return float(1 - variance / (share * (1 - share)))
