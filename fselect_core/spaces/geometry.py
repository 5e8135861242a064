"""Lines, planes and Voronoi cells: found in the space that the learner sees, given on the axes."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from fselect_core.arrays import Floats
from fselect_core.learners import parts_of
from fselect_core.spaces.regions import Field


@dataclass(frozen=True)
class Flat:
    """The picture as a flat piece of the learner's space.

    A place that is the shares `u` of the way along the axes is seen as `origin + u @ basis`.
    A linear function of it is a row of weights for `u` with a constant at the end.
    """

    low: Floats
    span: Floats
    origin: Floats
    basis: Floats

    def pulled_back(self, weights: Floats, offsets: Any) -> Floats:
        """Linear functions of the learner's columns, one to a row, as functions of `u`."""
        weights = np.atleast_2d(weights)
        return np.column_stack([weights @ self.basis.T, weights @ self.origin + offsets])

    def zeros_of(self, function: Floats, where_positive: Any = ()) -> Floats:
        """The ends of a line, or the corners of a plane, inside the picture; perhaps none."""
        normal, size = function[:-1], len(self.low)
        if not normal.any():
            return np.empty((0, size))
        foot = 0.5 - normal * (normal.sum() / 2 + function[-1]) / (normal @ normal)
        along = np.linalg.svd(normal[None])[2][1:]
        outline = [[-1], [1]] if size == 2 else [[-1, -1], [1, -1], [1, 1], [-1, 1]]
        corners = foot + np.array(outline) @ along
        walls = np.block([[np.eye(size), np.zeros((size, 1))], [-np.eye(size), np.ones((size, 1))]])
        for wall in (*walls, *where_positive):
            corners = _clipped(corners, wall)
        if size == 2 and len(corners):
            corners = corners[np.argsort(corners @ along[0])[[0, -1]]]
        return np.asarray(self.low + corners * self.span)


def _clipped(corners: Floats, wall: Floats) -> Floats:
    heights = corners @ wall[:-1] + wall[-1]
    kept = []
    for this, following in zip(range(len(corners)), np.roll(range(len(corners)), -1), strict=True):
        if heights[this] >= 0:
            kept.append(corners[this])
        if heights[this] * heights[following] < 0:
            share = heights[this] / (heights[this] - heights[following])
            kept.append(corners[this] + share * (corners[following] - corners[this]))
    return np.reshape(kept, (-1, corners.shape[1]))


def flat_of(field: Field) -> Flat | None:
    """None if categories, bins or a log bend the picture on its way to the learner."""
    preparer, axes = parts_of(field.model)[0], field.axes
    if preparer is None or any(axis.jittered for axis in axes):
        return None
    low = np.array([max(axis.start, axis.ends[0]) for axis in axes])
    span = np.array([axis.ends[1] for axis in axes]) - low
    trials = np.random.default_rng(0).uniform(0.15, 0.85, (16, len(axes)))
    seen = preparer.transform(field.rows_at(low + trials * span))
    design = np.column_stack([trials, np.ones(len(trials))])
    solved = np.linalg.lstsq(design, seen - seen[0])[0]
    if np.abs(design @ solved + seen[0] - seen).max() > 1e-7 * np.ptp(seen, axis=0).max():
        return None
    return Flat(low, span, solved[-1] + seen[0], solved[:-1])


def _core(field: Field) -> Any:
    model = parts_of(field.model)[1]
    return getattr(model, "regressor_", model)


def class_planes(field: Field, flat: Flat) -> dict[tuple[int, int], Floats] | None:
    """Where each two classes meet, for a linear classifier; None for any other model."""
    model = _core(field)
    if not field.target.n_classes or not hasattr(model, "coef_"):
        return None
    scores = flat.pulled_back(model.coef_, model.intercept_)
    if len(scores) == 1:
        scores = np.vstack([0 * scores, scores])
    planes = {}
    for a, b in combinations(range(len(scores)), 2):
        rivals = np.delete(scores, [a, b], axis=0)
        if len(corners := flat.zeros_of(scores[a] - scores[b], scores[a] - rivals)):
            planes[a, b] = corners
    return planes


def margins(field: Field, flat: Flat) -> list[tuple[int, Floats]]:
    """The edge of a linear SVM's margin on each class's side: where that class scores 1."""
    model = _core(field)
    scores = flat.pulled_back(model.coef_, model.intercept_)
    if len(scores) == 1:
        scores = np.vstack([-scores, scores])
    edges = []
    for code, score in enumerate(scores):
        winning = score - np.delete(scores, code, axis=0)
        edges.append((code, flat.zeros_of(np.append(score[:-1], score[-1] - 1), winning)))
    return [(code, corners) for code, corners in edges if len(corners)]


def hidden_lines(field: Field, flat: Flat) -> dict[int, Floats]:
    """Where each unit of a network's first layer switches on, if that is inside the picture."""
    model = _core(field)
    units = flat.pulled_back(model.coefs_[0].T, model.intercepts_[0])
    lines = {unit: flat.zeros_of(function) for unit, function in enumerate(units)}
    return {unit: ends for unit, ends in lines.items() if len(ends)}


def voronoi_edges(flat: Flat, seen: Floats) -> Floats:
    """Where the nearest of the prepared rows changes, shaped (edges, 2 ends, 2 axes).

    Rows may lie off the picture, as in a slice, so this is a power diagram: each row is lifted
    to its squared distance, and the underside of the hull has one face for each corner of a cell.
    """
    directions, stretch = np.linalg.qr(flat.basis.T)
    offsets = seen - flat.origin - flat.basis.sum(axis=0) / 2
    reach = max(np.linalg.norm(offsets, axis=1).max(), np.linalg.norm(stretch))
    offsets, stretch = offsets / reach, stretch / reach
    lifted = np.column_stack([offsets @ directions, np.square(offsets).sum(axis=1)])
    # Far rows close every cell, and one above them gives the hull a volume.
    fence = [[5, 5, 50], [5, -5, 50], [-5, 5, 50], [-5, -5, 50], [0, 0, 100]]
    hull = ConvexHull(np.vstack([lifted, fence]))
    under = hull.equations[:, 2] < 0
    corners = -hull.equations[:, :2] / (2 * hull.equations[:, 2:3])
    corners = corners @ np.linalg.pinv(stretch).T + 0.5
    pairs = np.column_stack([np.arange(len(under)).repeat(3), hull.neighbors.ravel()])
    pairs = pairs[(pairs[:, 0] < pairs[:, 1]) & under[pairs].all(axis=1)]
    return np.asarray(flat.low + _inside_unit_square(corners[pairs]) * flat.span)


def _inside_unit_square(edges: Floats) -> Floats:
    start, step = edges[:, 0], edges[:, 1] - edges[:, 0]
    step = np.where(step == 0, 1e-30, step)
    at_walls = np.sort([-start / step, (1 - start) / step], axis=0)
    enters, leaves = at_walls[0].max(axis=1).clip(min=0), at_walls[1].min(axis=1).clip(max=1)
    clipped = start[:, None] + np.column_stack([enters, leaves])[:, :, None] * step[:, None]
    return np.asarray(clipped[(leaves - enters) * np.abs(step).max(axis=1) > 1e-9])
