"""The surface in three columns at which any model's answer changes."""

from dataclasses import dataclass

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.spaces.regions import Field, lattice

NODES = 24
_BISECTIONS = 5
_AROUND_AN_EDGE = np.array([[-1, -1], [0, -1], [0, 0], [-1, 0]])


@dataclass(frozen=True)
class Mesh:
    """`sides` holds the two classes, or bands of a number, that each triangle parts."""

    vertices: Floats
    triangles: Ints
    sides: Ints


def levels_of(field: Field) -> Floats:
    """The values of a numeric target at which surfaces are drawn: its quartiles."""
    return np.unique(np.quantile(field.target.values, [0.25, 0.5, 0.75]))


def isosurface(field: Field, nodes: int = NODES) -> Mesh:
    """A surface net: one vertex in each cell that the boundary passes through.

    Crossings are found by bisecting the model's own answers, so it needs no smooth score.
    """
    ends = np.array([axis.ends for axis in field.axes])
    low, step = ends[:, 0], (ends[:, 1] - ends[:, 0]) / (nodes - 1)

    def label(at: Floats) -> Ints:
        predicted = field(low + at * step)
        if field.target.n_classes:
            return predicted.astype(np.intp)
        return np.digitize(predicted, levels_of(field))

    labels = label(lattice([np.arange(nodes) * 1.0] * 3)).reshape([nodes] * 3)
    cut = [np.argwhere(np.diff(labels, axis=axis)) for axis in range(3)]
    starts, ways = np.vstack(cut), np.repeat(np.arange(3), [len(part) for part in cut])
    if not len(starts):
        return Mesh(np.empty((0, 3)), np.empty((0, 3), np.intp), np.empty((0, 2), np.intp))
    along = np.eye(3, dtype=np.intp)[ways]
    near, far = labels[tuple(starts.T)], labels[tuple((starts + along).T)]
    shares = np.full(len(starts), 0.5)
    for halving in range(_BISECTIONS):
        before = label(starts + along * shares[:, None]) == near
        shares += np.where(before, 1, -1) * 0.5 ** (halving + 2)
    crossings = starts + along * shares[:, None]

    # The four cells around each cut edge; those outside the box hold the rim of the surface.
    sideways = np.stack([np.roll(along, turn, axis=1) for turn in (1, 2)], axis=1)
    cells = starts[:, None] + _AROUND_AN_EDGE @ sideways + 1
    names = np.ravel_multi_index(tuple(cells.reshape(-1, 3).T), [nodes + 1] * 3)
    quads = np.unique(names, return_inverse=True)[1]
    sums = [np.bincount(quads, coordinate.repeat(4)) for coordinate in crossings.T]
    vertices = np.column_stack(sums) / np.bincount(quads)[:, None]
    quads = quads.reshape(-1, 4)
    quads = np.where((near < far)[:, None], quads, quads[:, ::-1])  # all face one way, for light
    triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
    sides = np.tile(np.sort(np.column_stack([near, far]), axis=1), (2, 1))
    return Mesh(low + vertices * step, triangles, sides)
