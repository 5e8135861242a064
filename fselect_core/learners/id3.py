"""Quinlan's ID3 on the user's own columns: one branch for each level, and no pruning."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import xlogy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners.base import row_weights
from fselect_core.preparation.preparer import takes_raw_columns
from fselect_core.table import Table, shuffled_by_name

_TIE_BREAK = 1e-9


@dataclass(frozen=True)
class MultiwayTree:
    """One row for each node, breadth first. `counts` are the training rows of each class."""

    links: Ints
    facts: Floats
    counts: Ints
    shares: Floats

    @property
    def node_count(self) -> int:
        return len(self.links)

    @property
    def feature(self) -> Ints:
        """The column that each node tests; negative at a leaf."""
        return self.links[:, 0]

    @property
    def threshold(self) -> Floats:
        return self.facts[:, 0]

    @property
    def branch(self) -> Floats:
        """What leads to each node: a level's code, 0 or 1 for low or high, infinity for a gap."""
        return self.facts[:, 1]

    def children(self, node: int) -> range:
        first, count = self.links[node, 2:]
        return range(first, first + count)


class ID3(ClassifierMixin, BaseEstimator):
    """Splits on the largest information gain, even if that is zero, until the leaves are pure.

    Numbers, dates and ordered categories split at a threshold, and gaps get their own branch.
    A row with no branch to follow gets the class shares of the node where it stands. Tied columns
    go by a seeded hash of their names; tied classes, by the nearest node above with a favourite.
    """

    def __init__(
        self,
        class_weight: str | dict[Any, float] | None = None,
        max_depth: int | None = None,
        min_weight_fraction_leaf: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.class_weight = class_weight
        self.max_depth = max_depth
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        from fselect_core.learners.id3_growth import grow

        table = Table.of(X)
        self.classes_, labels = np.unique(_checked_labels(y, len(table)), return_inverse=True)
        self.schema_, self.n_features_in_ = table.take(np.arange(0)), table.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if table.named:
            self.feature_names_in_ = table.names
        weights = self._class_weights(labels)
        masses = weights[:, None] * np.arange(np.bincount(labels).max() + 1)
        places = shuffled_by_name(table.names, self.random_state or 0)
        columns = np.ascontiguousarray(table.values.T[places])
        links, facts, counts = grow(
            columns,
            np.argsort(columns, axis=1),
            labels,
            table.is_category[places],
            weights,
            xlogy(masses, masses),
            len(table) if self.max_depth is None else int(self.max_depth),
            float(self.min_weight_fraction_leaf * weights[labels].sum()),
        )
        links[:, 0] = np.append(places, -1)[links[:, 0]]
        self.tree_ = MultiwayTree(links, facts, counts, _shares(counts * weights, links[:, 1]))
        return self

    def _class_weights(self, labels: Ints) -> Floats:
        if isinstance(self.class_weight, dict):
            given = [self.class_weight.get(label, 1.0) for label in self.classes_.tolist()]
            if min(given) <= 0:
                raise InputError(
                    "A class weight is 0 or less. Leave that class's rows out instead."
                )
            return np.array(given, dtype=float)
        weights = np.empty(len(self.classes_))
        weights[labels] = row_weights(labels, self.class_weight)
        return weights

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of all the information gained."""
        tests = self.tree_.feature >= 0
        gains = np.bincount(
            self.tree_.feature[tests], self.tree_.facts[tests, 2], self.n_features_in_
        )
        return np.asarray(gains / (gains.sum() or 1.0))

    def predict_proba(self, X: Any) -> Floats:
        from fselect_core.learners.id3_growth import descend

        check_is_fitted(self)
        values = np.array(Table.of(X, like=self.schema_).values, order="C")
        tree = self.tree_
        return np.asarray(
            tree.shares[descend(values, self.schema_.is_category, tree.links, tree.facts)]
        )

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        return takes_raw_columns(super().__sklearn_tags__())


def _checked_labels(y: Any, rows: int) -> Any:
    if not (isinstance(y, np.ndarray) and y.ndim == 1 and y.dtype.kind == "i"):
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
    if len(y) != rows:
        raise InputError(f"The table has {rows} rows but the target {len(y)}. Give one for each.")
    return y


def _shares(masses: Floats, parents: Ints) -> Floats:
    """Class shares by node, with ties tipped towards the class that leads higher up."""
    shares = masses / masses.sum(axis=1, keepdims=True)
    leading = shares > shares.max(axis=1, keepdims=True) - _TIE_BREAK
    tied = np.flatnonzero(leading.sum(axis=1) > 1)
    above: Ints = tied
    while len(tied) and above.any():
        above = parents[above]
        there = np.where(leading[tied], shares[above], -1.0)
        leading[tied] = there > there.max(axis=1, keepdims=True) - _TIE_BREAK
    favourites = np.eye(shares.shape[1])[leading[tied].argmax(axis=1)]
    shares[tied] += _TIE_BREAK * (favourites - shares[tied])
    return np.asarray(shares)
