"""Every column as a few levels, and what those levels share with a target or with each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import entr

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import whole_number
from fselect_core.preparation.discretise import mdl_cuts, quantile_classes
from fselect_core.progress import checkpoint
from fselect_core.scorers.base import column_blocks, level_codes
from fselect_core.table import Table
from fselect_core.targets import Target

BIT = np.log(2)
_FEW_VALUES = 10
_COMMON_FROM = 5
_MOST_BINS = 16


def classes_of(target: Target) -> Ints:
    """The classes, or five equally full bands of a numeric target."""
    return target.values if target.n_classes else quantile_classes(target.values)


class Counted:
    """What follows from the `sizes` of all levels, of which each column's begin at `starts`."""

    rows: int
    sizes: Ints
    starts: Ints

    def against(self, other: Ints) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def summed(self, by_level: Floats) -> Floats:
        return np.add.reduceat(by_level, self.starts[:-1])

    @cached_property
    def entropies(self) -> Floats:
        return np.asarray(self.summed(entr(self.sizes / self.rows)) / BIT)

    def by_chance(self, other: Ints) -> Floats:
        """Each column's mean information about `other` over all shuffles of the rows."""
        from fselect_core.scorers.counting import chance_information

        sizes, which = np.unique(self.sizes, return_inverse=True)
        return np.asarray(self.summed(chance_information(sizes, np.bincount(other))[which]) / BIT)

    def uncertainty(self, other: Ints) -> Floats:
        """Each column's symmetrical uncertainty with `other`."""
        entropy = entr(np.bincount(other) / len(other)).sum() / BIT
        return ratio(2 * self.against(other)[0], self.entropies + entropy)


@dataclass(frozen=True)
class Levels(Counted):
    """`codes` has a row for each column. A gap is a level; some codes may be unused."""

    codes: Ints

    @classmethod
    def of(
        cls,
        table: Table,
        bins: int | None = None,
        cut_by: Ints | None = None,
        pool_identifiers: bool = False,
    ) -> "Levels":
        """Numbers with many values go into equally full bins, or MDL bins for classes `cut_by`.

        With `pool_identifiers`, a category's rare levels become one where there are many of them.
        """
        from fselect_core.scorers.counting import bin_by_rank

        rows, few = len(table), 0
        if bins is None:
            bins, few = min(max(round(rows ** (1 / 3)), 2), _MOST_BINS), min(_FEW_VALUES, rows // 2)
        bins = min(whole_number("bins", bins, 2), rows)
        few, codes = max(few, bins), np.empty(table.shape[::-1], dtype=np.int32)
        for columns, block in column_blocks(table.values, np.flatnonzero(~table.is_category)):
            values = np.array(block.T, order="C")
            codes[columns], distinct = bin_by_rank(values, np.sort(values), bins, few)
            if cut_by is not None:
                for column, own in zip(
                    columns[distinct > few], values[distinct > few], strict=True
                ):
                    checkpoint()
                    binned = np.searchsorted(mdl_cuts(own, cut_by), own, side="right") + 1
                    codes[column] = np.where(np.isnan(own), 0, binned)
        for column in np.flatnonzero(table.is_category):
            coded = level_codes(table.values[:, column])
            sizes = np.bincount(coded)
            rare = (sizes > 0) & (sizes < _COMMON_FROM)
            if pool_identifiers and rare.sum() > _FEW_VALUES:
                coded = np.where(rare[coded], len(sizes), coded)
            codes[column] = (np.cumsum(np.bincount(coded) > 0) - 1)[coded]
        return cls(codes)

    @cached_property
    def starts(self) -> Ints:  # type: ignore[override]
        """Where each column's levels begin in `sizes`, and then where the last one's end."""
        return np.append(0, np.cumsum(self.codes.max(axis=1) + 1, dtype=np.intp))

    @cached_property
    def sizes(self) -> Ints:  # type: ignore[override]
        from fselect_core.scorers.counting import level_sizes

        return np.asarray(level_sizes(self.codes, self.starts))

    @property
    def rows(self) -> int:  # type: ignore[override]
        return int(self.codes.shape[1])

    def against(self, other: Ints, columns: Ints | None = None) -> tuple[Floats, Floats]:
        """Each column's information about `other` in bits, and their chi-squared."""
        from fselect_core.scorers.counting import cross

        columns = np.arange(len(self.codes)) if columns is None else columns.astype(np.intp)
        other = other.astype(np.int32)
        found = cross(self.codes, self.starts, self.sizes, columns, other, np.bincount(other))
        nats, chi_squared = np.maximum(found, 0.0)
        return nats / BIT, chi_squared


def ratio(above: Floats, below: Floats) -> Floats:
    """0/0 is 0."""
    return np.asarray(above / np.where(below > 0, below, np.inf))
