"""From the user's columns, bundles and constraints to the units that a search toggles."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.objectives import Subset
from fselect_core.table import Table, shuffled_by_name


@dataclass(frozen=True)
class Units:
    """`usable` are the table's columns that are not excluded; `members` index into those.

    Units are numbered in a seeded order of their names. That order settles the last ties.
    """

    usable: Ints
    names: NDArray[np.object_]
    members: Sequence[Ints]
    locked: Subset

    @classmethod
    def of(
        cls,
        table: Table,
        keep: Any,
        exclude: Any,
        bundles: Any,
        seed: int,
        screened_out: Ints | None = None,
    ) -> "Units":
        """A unit goes with the `screened_out` columns if it has no other, and is not kept."""
        label = np.argsort(shuffled_by_name(table.names, seed))
        for bundle in bundles.values() if isinstance(bundles, Mapping) else _listed(bundles):
            if len(joined := label[table.positions(bundle, "bundles")]):
                label[np.isin(label, joined)] = joined.min()
        kept = label[table.positions(_listed(keep), "keep")]
        excluded = label[table.positions(_listed(exclude), "exclude")]
        if len(both := np.intersect1d(kept, excluded)):
            name = table.names[label == both[0]][0]
            raise InputError(f"{name!r}, or its bundle, is both kept and excluded. Choose one.")
        allowed = ~np.isin(label, excluded)
        if screened_out is not None and len(screened_out):
            allowed &= np.isin(label, np.append(np.delete(label, screened_out), kept))
        usable = np.flatnonzero(allowed)
        if not len(usable):
            raise InputError("Every column is excluded. Leave at least one to choose from.")
        labels, unit_of = np.unique(label[usable], return_inverse=True)
        order, ends = np.argsort(unit_of, kind="stable"), np.cumsum(np.bincount(unit_of)).tolist()
        members = [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        locked = frozenset(np.searchsorted(labels, kept).tolist())
        return cls(usable, table.names[usable], members, locked)

    @property
    def widths(self) -> Ints:
        return np.array([len(unit) for unit in self.members])

    def require_room(self, most: int) -> None:
        if (kept := sum(len(self.members[unit]) for unit in self.locked)) > most:
            raise InputError(f"{kept} columns must be kept, but only {most} are allowed.")

    def holding(self, columns: Ints) -> Subset:
        """The locked units, and those with any of these columns of the whole table."""
        asked = np.isin(self.usable, columns)
        return self.locked | {i for i, unit in enumerate(self.members) if asked[unit].any()}

    def names_in(self, subset: Subset) -> tuple[Hashable, ...]:
        """In the table's order."""
        columns = sorted(column for unit in subset for column in self.members[unit].tolist())
        return tuple(self.names[columns])


def _listed(names: Any) -> Sequence[Any]:
    return () if names is None else names
