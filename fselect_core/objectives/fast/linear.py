"""Least squares and LDA: each neighbour is a low-rank update of the base subset's solution."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from fselect_core.arrays import Floats, Ints
from fselect_core.learners.linear import LinearModel
from fselect_core.predictions import Predictions

_MOST_COLUMNS_FOR_WHOLE_GRAM = 1000


def positions_in(base: Ints, blocks: Ints) -> Ints:
    order = np.argsort(base)
    return order[np.searchsorted(base, blocks, sorter=order)]


def solve_each(matrices: Floats, sides: Floats) -> Floats:
    return sides / matrices if matrices.shape[1] == 1 else np.linalg.solve(matrices, sides)


def _inverse_root(matrix: Floats) -> Floats:
    """L⁻¹, where L Lᵀ is the matrix. Working with it keeps the digits that an inverse loses."""
    if not matrix.size:
        return matrix
    return np.asarray(lapack.dtrtri(np.linalg.cholesky(matrix), lower=True)[0])


class LinearEvaluator:
    def __init__(self, model: LinearModel, train: Floats, y: Any, test: Floats) -> None:
        self.system = system = model.system(train, y)
        self.form = model.form
        self.design = system.design.T
        narrow = len(self.design) <= _MOST_COLUMNS_FOR_WHOLE_GRAM
        self.gram = self.design @ system.design if narrow else None
        # Each plane's anchor is scored like one more test row, and subtracted at the end.
        self.queries = np.hstack([((test - system.centre) / system.scale).T, system.anchors])
        self.queries = np.ascontiguousarray(self.queries)

    def _products(self, left: Ints, right: Ints) -> Floats:
        """Inner products of columns, for each leading index that the two sides share."""
        if self.gram is not None:
            return np.asarray(self.gram[left[..., :, None], right[..., None, :]])
        return np.asarray(self.design[left] @ np.swapaxes(self.design[right], -1, -2))

    def _own_products(self, columns: Ints) -> Floats:
        ridge = self.system.ridge[columns][..., None] * np.eye(columns.shape[-1])
        return np.asarray(self._products(columns, columns) + ridge)

    def __call__(self, base: Ints, blocks: Ints, adding: bool) -> Predictions:
        root = _inverse_root(self._own_products(base))
        scores = (self._add if adding else self._drop)(base, blocks, root)
        n_planes = scores.shape[1]
        at_anchors = np.einsum("mpp->mp", scores[:, :, -n_planes:])
        shifts = (self.system.offsets - at_anchors)[:, :, None]
        return Predictions(scores[:, :, :-n_planes] + shifts, self.form)

    def least_novelty(self, base: Ints, blocks: Ints, adding: bool) -> Floats:
        """For each model, a bound on the least variance that a column adds to those before it."""
        shared = np.linalg.cholesky(self._own_products(base))
        least = np.full(len(blocks), np.min(shared.diagonal() ** 2, initial=1))
        if not adding or not blocks.size:
            return least
        overlap = self._products(blocks, base) @ np.linalg.inv(shared).T
        unexplained = self._own_products(blocks) - overlap @ overlap.transpose(0, 2, 1)
        smallest = unexplained[:, 0] if blocks.shape[1] == 1 else np.linalg.eigvalsh(unexplained)
        return np.asarray(np.minimum(least, smallest[:, 0]))

    def _add(self, base: Ints, blocks: Ints, root: Floats) -> Floats:
        moments, queries = root @ self.system.moments[base], root @ self.queries[base]
        shared = moments.T @ queries
        if not blocks.size:
            return shared[None]
        overlap = self._products(blocks.ravel(), base) @ root.T
        by_block = overlap.reshape(*blocks.shape, len(base))
        unexplained = self._own_products(blocks) - by_block @ by_block.transpose(0, 2, 1)
        weights = solve_each(unexplained, self.system.moments[blocks] - by_block @ moments)
        novel = self.queries[blocks]
        novel -= (overlap @ queries).reshape(novel.shape)
        weights = weights.transpose(0, 2, 1)
        scores = weights * novel if blocks.shape[1] == 1 else weights @ novel
        scores += shared
        return np.asarray(scores)

    def _drop(self, base: Ints, blocks: Ints, root: Floats) -> Floats:
        places, models = positions_in(base, blocks), np.arange(len(blocks))[:, None]
        inverse = root.T @ root
        whole = inverse @ self.system.moments[base]
        undone = solve_each(inverse[places[:, :, None], places[:, None, :]], whole[places])
        weights = whole.T - undone.transpose(0, 2, 1) @ inverse[places]
        weights[models, :, places] = 0
        scores = weights.reshape(-1, len(base)) @ self.queries[base]
        return np.asarray(scores.reshape(*weights.shape[:2], -1))
