"""What a fitted model predicts between the rows.

The model is only ever asked about raw rows, so the regions are its own, in the user's units,
whatever it does inside to scale, encode or fill them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from fselect_core.arrays import Bools, Floats
from fselect_core.spaces.axes import Axis
from fselect_core.targets import Target

COARSE_CELLS, HALVINGS = 64, 3
_MOST_CELLS_AT_ONCE = 2_000_000
_MOST_SHADES_ASKED = 6_000  # in each halving; borders between classes are always asked
_SMOOTH_STEP = 0.06


@dataclass(frozen=True, eq=False)
class Field:
    """A fitted model as a function of places on the axes, given as one row for each place.

    `held` is one row with all the model's columns; those on the axes are overwritten.
    With `heeded`, the model takes only that many of the axes.
    """

    model: Any
    axes: Sequence[Axis]
    target: Target
    held: pd.DataFrame | None = None
    heeded: int | None = None

    def rows_at(self, places: Floats) -> pd.DataFrame:
        pairs = zip(self.axes[: self.heeded], places.T, strict=False)
        moving = {axis.values.name: axis.values_at(along) for axis, along in pairs}
        if self.held is None:
            return pd.DataFrame(moving)
        rows = self.held.take(np.zeros(len(places), dtype=np.intp)).reset_index(drop=True)
        for name, values in moving.items():
            rows[name] = values
        return rows

    def _batches(self, places: Floats) -> Iterator[pd.DataFrame]:
        width = len(self.axes) if self.held is None else self.held.shape[1]
        pieces = np.array_split(places, 1 + len(places) * width // _MOST_CELLS_AT_ONCE)
        return map(self.rows_at, pieces)

    def predict_rows(self, rows: pd.DataFrame) -> Floats:
        """Class codes, or numbers."""
        predicted = self.model.predict(rows)
        if self.target.n_classes:
            predicted = pd.Index(self.target.classes).get_indexer(predicted)
        return np.asarray(predicted, dtype=float)

    def __call__(self, places: Floats) -> Floats:
        return np.concatenate([self.predict_rows(rows) for rows in self._batches(places)])

    def with_confidence(self, places: Floats) -> tuple[Floats, Floats]:
        """Class codes, and the lead of the likeliest class over the next, from 0 to 1.

        A model without probabilities gives margins, which are squashed to the same range.
        """
        if hasattr(self.model, "predict_proba"):
            shares = np.vstack([self.model.predict_proba(rows) for rows in self._batches(places)])
        else:
            margins = np.concatenate(
                [self.model.decision_function(rows) for rows in self._batches(places)]
            )
            margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
            shares = softmax(margins, axis=1)
        runner_up, best = np.sort(shares, axis=1)[:, -2:].T
        return self(places), best - runner_up

    def blank_at(self, places: Floats) -> Bools:
        pairs = zip(self.axes, places.T, strict=True)
        return np.asarray(np.any([axis.blank[axis.cells_at(at)] for axis, at in pairs], axis=0))


def lattice(lines: Sequence[Floats]) -> Floats:
    """Every combination of the positions, one to a row; the last axis changes fastest."""
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1).reshape(-1, len(lines))


def decision_regions(
    model: Any, axes: Sequence[Axis], target: Target, held: pd.DataFrame | None = None
) -> Floats:
    """Predictions with one dimension per axis: class codes or numbers, and NaN in blank cells."""
    field, places = Field(model, axes, target, held), lattice([axis.centres for axis in axes])
    predicted = np.where(field.blank_at(places), np.nan, field(places))
    return predicted.reshape([len(axis.values) for axis in axes])


@dataclass(frozen=True)
class Raster:
    """Evenly spaced predictions from end to end of two axes, indexed [across, up].

    `shades` are the confidence in `labels`, or the predictions of a numeric target.
    """

    labels: Floats
    shades: Floats
    blank: Bools


def raster_of(field: Field, confidence: bool = False) -> Raster:
    """A fine picture for the price of a coarse one: only cells whose corners differ are halved.

    So are the cells that hold a row, where an island smaller than a cell is likeliest.
    """
    ends = np.array([axis.ends for axis in field.axes])
    low, span = ends[:, 0], ends[:, 1] - ends[:, 0]
    rows = (np.column_stack([axis.positions for axis in field.axes]) - low) / span
    unit = 1.0 if field.target.n_classes else float(np.ptp(field.target.values)) or 1.0

    def ask(shares: Floats) -> tuple[Floats, Floats]:
        places = low + shares * span
        if not field.target.n_classes:
            return np.zeros(len(places)), field(places)
        return field.with_confidence(places) if confidence else (field(places), 0 * places[:, 0])

    cells = COARSE_CELLS
    start = ask(lattice([np.linspace(0, 1, cells + 1)] * 2))
    labels, shades = (part.reshape(cells + 1, -1).astype(np.float32) for part in start)
    for halving in range(HALVINGS):
        rough, steps = _spread(labels) > 0, _spread(shades) / unit
        if halving < HALVINGS - 1:
            rough[tuple((rows * cells).astype(int).clip(0, cells - 1).T)] = True
        steep = np.flatnonzero(steps > _SMOOTH_STEP)
        rough.flat[steep[np.argsort(-steps.flat[steep])[: _MOST_SHADES_ASKED // 3]]] = True
        cells *= 2
        labels = labels.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1]
        shades = _doubled(_doubled(shades).T).T
        asked = np.zeros(labels.shape, dtype=bool)
        for across, up in ((1, 1), (0, 1), (2, 1), (1, 0), (1, 2)):
            asked[across::2, up::2][: cells // 2, : cells // 2] |= rough
        if asked.any():
            labels[asked], shades[asked] = ask(np.argwhere(asked) / cells)
    blanks = [axis.blank[axis.cells_at(axis.spaced(cells + 1))] for axis in field.axes]
    return Raster(labels, shades, blanks[0][:, None] | blanks[1])


def _spread(nodes: Floats) -> Floats:
    """For each cell, the range of its four corners."""
    corners = [nodes[:-1, :-1], nodes[1:, :-1], nodes[:-1, 1:], nodes[1:, 1:]]
    return np.asarray(np.ptp(corners, axis=0))


def _doubled(nodes: Floats) -> Floats:
    doubled = nodes.repeat(2, axis=0)[:-1]
    doubled[1::2] = (nodes[:-1] + nodes[1:]) / 2
    return doubled
