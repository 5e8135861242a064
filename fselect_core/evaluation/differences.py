"""Which differences between methods are more than noise, and how far their subsets agree."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from fselect_core.arrays import Floats
from fselect_core.evaluation.nested import Evaluation
from fselect_core.splits import Fold

LEVEL = 0.05


def corrected_t(differences: Floats, test_rows: float, train_rows: float) -> float:
    """Nadeau and Bengio's two-sided p for paired fold scores; NaN with a single fold."""
    count = len(differences)
    if count < 2:
        return float("nan")
    spread = differences.std(ddof=1)
    if spread < 1e-12:  # the same gap in every fold is still only known to within a row
        spread = 1 / test_rows
    t = differences.mean() / (spread * np.sqrt(1 / count + test_rows / train_rows))
    return float(2 * stats.t.sf(abs(t), count - 1))


def holm(p: Floats) -> Floats:
    """Adjusted so that the chance of even one false claim among them is at most the level."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def pairwise(results: Mapping[str, Evaluation], folds: Sequence[Fold]) -> pd.DataFrame:
    """A row for every pair, the better one first."""
    train, test = np.mean([list(map(len, fold)) for fold in folds], axis=0)
    ranked = sorted(results, key=lambda name: -results[name].score)
    rows = [
        (
            better,
            worse,
            results[better].score - results[worse].score,
            corrected_t(results[better].fold_scores - results[worse].fold_scores, test, train),
        )
        for better, worse in combinations(ranked, 2)
    ]
    table = pd.DataFrame(rows, columns=["better", "worse", "difference", "p"])
    table["adjusted_p"] = holm(table["p"].to_numpy(float))
    table["beyond_noise"] = table["adjusted_p"] < LEVEL
    return table


def overlap(subsets: Mapping[str, Sequence[Sequence[Hashable]]]) -> pd.DataFrame:
    """Jaccard's index of two methods' subsets in the same fold, averaged over the folds."""

    def shared(one: str, other: str) -> float:
        pairs = zip(map(set, subsets[one]), map(set, subsets[other]), strict=True)
        return float(np.mean([len(a & b) / len(a | b) if a | b else 1 for a, b in pairs]))

    names = list(subsets)
    return pd.DataFrame([[shared(a, b) for b in names] for a in names], names, names)
