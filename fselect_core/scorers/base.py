"""What a scorer is given, and what it returns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fselect_core.arrays import Floats, Ints
from fselect_core.methods import Method
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, checkpoint, report
from fselect_core.table import shuffled_by_name

_CELLS_IN_CACHE = 1 << 17
_CACHE_LINE = 8
_BITS = 32  # scores that agree in this many leading bits are equal


@dataclass(frozen=True)
class Run:
    """`needed` is how many of the best columns the caller will use, when it knows."""

    seed: int = 0
    n_jobs: int | None = 1
    progress: ProgressCallback | None = None
    needed: int | None = None

    def tell(self, fraction: float) -> None:
        report(self.progress, "Ranking", fraction)


@dataclass(frozen=True)
class Scored:
    """One value for each column. The order follows `merits` where they are given."""

    scores: Floats
    p: Floats | None = None
    merits: Floats | None = None
    steps: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scorer(Method):
    """`compute(problem, run, **settings)` never sees a constant column or a constant target.

    `slow` ones compare rows or fit models. Scores `in_units` may be tiny and still mean
    something. `floor` is the score of a column that varies but says nothing. `sparse` ones
    judge each column alone, and take a table of nothing but sparse columns as it is. Those
    `for_words` are offered on the pages only where there is text.
    """

    compute: Callable[..., Scored]
    slow: bool = False
    two_classes: bool = False
    in_units: bool = False
    floor: float = 0.0
    sparse: bool = False
    for_words: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that it takes, with their defaults."""
        parameters = signature(self.compute).parameters.values()
        return {p.name: p.default for p in parameters if p.kind is Parameter.KEYWORD_ONLY}

    def objection(self, problem: Problem) -> str | None:
        """Why it does not apply to this target, if it does not."""
        if problem.task not in self.tasks:
            return f"{self.label} compares classes, and this target is a number."
        if self.two_classes and problem.target.n_classes > 2:
            return f"{self.label} needs two classes; this target has {problem.target.n_classes}."
        return None


def column_blocks(values: Any, columns: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Rising `columns` a few at a time, so that temporaries stay small. Blocks may be views."""
    width = max(_CACHE_LINE, _CELLS_IN_CACHE // values.shape[0])
    is_sparse = not isinstance(values, np.ndarray)
    values = values.tocsc() if is_sparse and len(columns) else values
    for start in range(0, len(columns), width):
        checkpoint()
        part = columns[start : start + width]
        adjacent = part[-1] - part[0] == len(part) - 1
        block = values[:, part[0] : part[-1] + 1] if adjacent else values[:, part]
        yield part, block.toarray() if is_sparse else block


def level_codes(column: Floats) -> Ints:
    """A category's codes counted from 0, which stands for a gap. Some may be unused."""
    return np.nan_to_num(column + 2, nan=0.0).astype(np.intp)


def best_first(merits: Floats, names: NDArray[np.object_], seed: int) -> Ints:
    """Positions by falling merit. Ties go by a seeded order of the names."""
    fractions, exponents = np.frexp(merits)
    with np.errstate(over="ignore"):
        rounded = np.ldexp(np.round(fractions * 2.0**_BITS), exponents - _BITS)
    order = np.argsort(-rounded)
    if (rounded[order[1:]] < rounded[order[:-1]]).all():
        return order
    _, tier, sizes = np.unique(-rounded, return_inverse=True, return_counts=True)
    tied, luck = np.flatnonzero(sizes[tier] > 1), np.zeros(len(merits), dtype=np.intp)
    if 4 * len(tied) > len(merits):  # the order of all the names is remembered between folds
        tied = np.arange(len(merits))
    luck[tied[shuffled_by_name(names[tied], seed)]] = np.arange(len(tied))
    return np.argsort(tier * len(merits) + luck)


def best_by_column(scores: Floats, owners: Ints, width: int) -> Floats:
    """Each column's highest score among the parts that it owns."""
    best = np.full(width, -np.inf)
    np.maximum.at(best, owners, scores)
    return np.where(best == -np.inf, 0.0, best)


def least_p_by_column(p: Floats, owners: Ints, width: int) -> Floats:
    """Each column's smallest p, with Bonferroni's correction for its number of parts."""
    least = np.ones(width)
    np.minimum.at(least, owners, p * np.bincount(owners)[owners])
    return least
