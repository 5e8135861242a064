"""Least squares and LDA: each neighbour is a low-rank update of the base subset's solution."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from scipy.linalg import lapack

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.linear import LinearModel
from fselect_core.predictions import Predictions

_MOST_COLUMNS_FOR_WHOLE_GRAM = 1000


def _solve_each(matrices: Floats, sides: Floats) -> Floats:
    return sides / matrices if matrices.shape[-1] == 1 else np.linalg.solve(matrices, sides)


def _times(left: Floats, right: Floats) -> Floats:
    return left * right if left.shape[-1] == 1 else left @ right  # matmul is slow on so few


def _inverse_roots(matrices: Floats) -> Floats:
    """L⁻¹, where L Lᵀ is a matrix. Working with it keeps the digits that an inverse loses."""
    if not matrices.size:
        return matrices
    return np.array([lapack.dtrtri(root, lower=True)[0] for root in np.linalg.cholesky(matrices)])


class LinearEvaluator:
    """The first axis of every array counts folds: one, until several evaluators are `joined`."""

    def __init__(self, model: LinearModel, train: Floats, y: Any, test: Floats) -> None:
        system = model.system(train, y)
        self.form, self.scale, self.gram = model.form, system.scale, None
        if len(system.ridge) <= _MOST_COLUMNS_FOR_WHOLE_GRAM:
            self.gram = (system.design.T @ system.design + np.diag(system.ridge))[None]
        else:
            self.design, self.ridge = np.ascontiguousarray(system.design.T), system.ridge
        self.moments, self.offsets = system.moments[None], system.offsets[None, None]
        self.anchors = system.anchors[None]
        self.queries = np.ones((1, len(system.ridge) + 1, len(test)))  # the last is the intercept's
        self.queries[0, :-1] = ((test - system.centre) / system.scale).T
        self.real_rows: Ints | None = None

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self | None:
        if parts[0].gram is None:
            return None
        whole, lengths = copy(parts[0]), np.array([part.queries.shape[2] for part in parts])
        for name in ("gram", "moments", "anchors", "offsets"):
            setattr(whole, name, np.concatenate([getattr(part, name) for part in parts]))
        whole.queries = np.zeros((len(parts), len(whole.scale) + 1, lengths.max()))
        for padded, part, length in zip(whole.queries, parts, lengths, strict=True):
            padded[:, :length] = part.queries[0]
        if lengths.min() < lengths.max():
            whole.real_rows = np.flatnonzero(np.arange(lengths.max()) < lengths[:, None])
        return whole

    def _products(self, left: Ints, right: Ints) -> Floats:
        """Inner products of columns, for each leading index that the two sides share."""
        rows, columns = left[..., :, None], right[..., None, :]
        if self.gram is not None:
            cells = self.gram.reshape(len(self.gram), -1)
            return np.asarray(cells.take(rows * len(self.scale) + columns, axis=1))
        ridge = self.ridge[rows] * (rows == columns)
        return np.asarray(self.design[left] @ self.design[right].mT + ridge)[None]

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        root = _inverse_roots(self._products(base, base))
        own = blocks if adding else blocks[:, :0]
        weights = (self._add if adding else self._drop)(base, blocks, root)
        (n_folds, n_models, n_planes, _), split = weights.shape, len(base)
        shared, added = weights[..., : split + 1], weights[..., split + 1 :]
        at_anchors = np.vecdot(shared[..., :split], self.anchors.take(base, axis=1).mT[:, None])
        at_anchors += np.vecdot(added, self.anchors.take(own, axis=1).mT)
        shared[..., split] = self.offsets - at_anchors

        values = np.empty((n_models * n_planes, n_folds, self.queries.shape[2]))
        queries = self.queries.take([*base.tolist(), -1], axis=1)
        by_fold = values.transpose(1, 0, 2)
        np.matmul(shared.reshape(n_folds, -1, split + 1), queries, out=by_fold)
        if own.size:
            queries = self.queries.take(own, axis=1)
            by_fold += _times(added, queries).reshape(by_fold.shape)
        values = values.reshape(n_models, n_planes, -1)
        if self.real_rows is not None:
            values = values.take(self.real_rows, axis=2)
        return Predictions(values, self.form)

    def least_novelty(self, base: Ints, blocks: Ints, adding: bool) -> Floats:
        """For each model, a bound on the least variance that a column adds to those before it."""
        root = _inverse_roots(self._products(base, base))
        least = np.full(len(blocks), np.min(root.diagonal(axis1=1, axis2=2) ** -2, initial=1))
        if not adding or not blocks.size:
            return least
        _, unexplained = self._beyond_base(base, blocks, root)
        smallest = unexplained[..., 0] if blocks.shape[1] == 1 else np.linalg.eigvalsh(unexplained)
        return np.asarray(np.minimum(least, smallest.min(axis=(0, 2))))

    def _beyond_base(self, base: Ints, blocks: Ints, root: Floats) -> tuple[Floats, Floats]:
        """The blocks' columns in the base's own axes, and the products of what is left of them."""
        overlap = self._products(blocks.ravel(), base) @ root.mT
        by_block = overlap.reshape(len(root), *blocks.shape, len(base))
        explained = np.vecdot(by_block[:, :, :, None], by_block[:, :, None])
        return overlap, self._products(blocks, blocks) - explained

    def _add(self, base: Ints, blocks: Ints, root: Floats) -> Floats:
        """By fold, model and plane: the base's weights, room for an intercept, the block's."""
        moments, split = root @ self.moments.take(base, axis=1), len(base)
        weights = np.empty((len(root), len(blocks), moments.shape[2], split + 1 + blocks.shape[1]))
        along = moments.mT[:, None]
        if blocks.size:
            overlap, unexplained = self._beyond_base(base, blocks, root)
            pull = self.moments.take(blocks, axis=1)
            pull -= (overlap @ moments).reshape(pull.shape)
            weights[..., split + 1 :] = added = _solve_each(unexplained, pull).mT
            along = along - _times(added, overlap.reshape(*pull.shape[:3], split))
        if split:
            flat = along.reshape(len(root), -1, split) @ root
            weights[..., :split] = flat.reshape(along.shape)
        return weights

    def _drop(self, base: Ints, blocks: Ints, root: Floats) -> Floats:
        order = np.argsort(base)
        places = order[np.searchsorted(base, blocks, sorter=order)]
        inverse = root.mT @ root
        whole = inverse @ self.moments.take(base, axis=1)
        undone = _solve_each(inverse[:, places[:, :, None], places[:, None, :]], whole[:, places])
        weights = np.empty((len(root), len(blocks), whole.shape[2], len(base) + 1))
        weights[..., :-1] = whole.mT[:, None] - _times(undone.mT, inverse.take(places, axis=1))
        weights[:, np.arange(len(blocks))[:, None], :, places] = 0
        return weights
