"""CART trees as scikit-learn defines them, on columns that are sorted once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import whole_number
from fselect_core.learners.base import Classifier, Model, Regressor, row_weights
from fselect_core.predictions import Predictions
from fselect_core.progress import checkpoint

_CELLS_SORTED_AT_ONCE = 100_000
_SHARE_DECIMALS = 12  # so that classes of equal weight tie


class Grown(NamedTuple):
    """One tree, as `cart_growth.grow` gives it."""

    nodes: Ints
    splits: Floats
    means: Floats


@dataclass(frozen=True)
class Tree:
    """Laid out like scikit-learn's `tree_`. In a leaf, `feature` and the children are negative."""

    feature: Ints
    threshold: Floats
    children_left: Ints
    children_right: Ints
    n_node_samples: Ints
    value: Floats
    node_count: int


@dataclass(frozen=True)
class Outputs:
    """The target as planes of about unit size: one for a number or two classes, else one each."""

    planes: Ints
    values: Floats
    weights: Floats
    n_classes: int
    low: float = 0.0
    span: float = 1.0

    @classmethod
    def of_classes(cls, y: Ints, class_weight: str | None) -> "Outputs":
        weights, n_classes = row_weights(y, class_weight), int(y.max()) + 1
        if n_classes == 2:
            return cls(np.zeros(len(y), np.uint32), y * 1.0, weights, 2)
        return cls(y.astype(np.uint32), np.ones(len(y)), weights, n_classes)

    @classmethod
    def of_numbers(cls, y: Floats) -> "Outputs":
        low, span = float(y.min()), float(np.ptp(y)) or 1.0
        return cls(np.zeros(len(y), np.uint32), (y - low) / span, np.ones(len(y)), 0, low, span)

    @property
    def n_planes(self) -> int:
        return self.n_classes if self.n_classes > 2 else 1

    def without_rows(self) -> "Outputs":
        """All that a fitted model has to keep."""
        return replace(self, planes=np.empty(0, np.intp), values=np.empty(0), weights=np.empty(0))

    def predictions(self, means: Floats, nodes: Floats | None = None) -> Predictions:
        """`means` has the shape (models, planes, rows)."""
        if not self.n_classes:
            return Predictions(means * self.span + self.low, "value", nodes=nodes)
        shares = np.concatenate([1 - means, means], axis=1) if self.n_classes == 2 else means
        return Predictions(np.abs(shares.round(_SHARE_DECIMALS)), "probability", nodes=nodes)


def sort_columns(X: Floats) -> tuple[Floats, Ints, Ints]:
    """By column: the values rising, their rows, and each row's place among them."""
    ordered = np.empty(X.shape[::-1])
    order, places = (np.empty(ordered.shape, np.uint32) for _ in range(2))
    counting = np.arange(len(X), dtype=np.uint32)
    at_once = 1 + _CELLS_SORTED_AT_ONCE // len(X)
    for first in range(0, X.shape[1], at_once):
        part = slice(first, first + at_once)
        values = np.ascontiguousarray(X[:, part].T)
        order[part] = rows = np.argsort(values)
        ordered[part] = np.take_along_axis(values, rows, 1)
        np.put_along_axis(places[part], rows, counting, 1)
    return ordered, order, places


@dataclass(kw_only=True, eq=False, repr=False)
class Cart(Model):
    """What a tree and a forest share. A sparse table goes to scikit-learn's own model."""

    takes_sparse = True
    stock: ClassVar[type]
    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: Any = None
    random_state: int | None = 0

    def outputs(self, y: Any) -> Outputs:
        if is_classifier(self):
            return Outputs.of_classes(y, self.class_weight)
        return Outputs.of_numbers(y)

    def limits(self, n_columns: int) -> tuple[int, int, int]:
        """The columns that a split tries, the fewest rows in a leaf, and the greatest depth."""
        tries = self.max_features
        if tries is None or tries == "sqrt":
            tries = n_columns if tries is None else max(1, int(n_columns**0.5))
        elif isinstance(tries, float) and 0 < tries <= 1:
            tries = max(1, int(tries * n_columns))
        depth = 2**31 - 1 if self.max_depth is None else self.max_depth
        return (
            whole_number("max_features", tries),
            whole_number("min_samples_leaf", self.min_samples_leaf),
            whole_number("max_depth", depth),
        )

    def learn(self, X: Floats, y: Any) -> None:
        for _ in self.learning(X, y):
            checkpoint()

    def learning(self, X: Floats, y: Any) -> Iterator[float]:
        """Learns, and yields the share that is done now and then."""
        self.grown_: list[Grown] = []
        self.stock_, self.n_columns_ = None, X.shape[1]
        if sparse.issparse(X):
            self.stock_ = self.stock(**self.get_params()).fit(X, y)
            return
        outputs = self.outputs(y)
        self.outputs_ = outputs.without_rows()
        yield from self._growing(sort_columns(X), outputs)

    def _growing(self, sorted_columns: Any, outputs: Outputs) -> Iterator[float]:
        raise NotImplementedError

    def grow(self, sorted_columns: Any, columns: Ints, outputs: Outputs, seed: int) -> Grown:
        from fselect_core.learners.cart_growth import grow

        target = outputs.planes, outputs.values, outputs.weights
        return Grown(*grow(*sorted_columns, columns, *target, *self.limits(len(columns)), seed))

    def predictions(self, X: Floats) -> Predictions:
        from fselect_core.learners.cart_growth import add_means

        if self.stock_ is not None and is_classifier(self):
            return Predictions(self.stock_.predict_proba(X).T[None], "probability")
        if self.stock_ is not None:
            return Predictions(self.stock_.predict(X)[None, None], "value")
        rows = np.require(X.toarray() if sparse.issparse(X) else X, float, ["C", "W"])  # type: ignore[attr-defined]
        totals = np.zeros((self.outputs_.n_planes, len(rows)))
        for tree in self.grown_:
            add_means(rows, *tree, totals)
        return self.outputs_.predictions(totals[None] / len(self.grown_))

    @property
    def trees_(self) -> list[Any]:
        if self.stock_ is not None:
            return [tree.tree_ for tree in getattr(self.stock_, "estimators_", [self.stock_])]
        return [self._laid_out(tree) for tree in self.grown_]

    def _laid_out(self, tree: Grown) -> Tree:
        from fselect_core.learners.cart_growth import COLUMN, LEFT, ROWS, THRESHOLD

        column, left, rows = tree.nodes.T[[COLUMN, LEFT, ROWS]]
        value = self.outputs_.predictions(tree.means.T[None]).values[0].T[:, None]
        right = left + (left >= 0)
        return Tree(column, tree.splits[:, THRESHOLD], left, right, rows, value, len(left))

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of a tree's drop in impurity, averaged over the trees."""
        from fselect_core.learners.cart_growth import COLUMN, GAIN

        if self.stock_ is not None:
            return np.asarray(self.stock_.feature_importances_)
        total = np.zeros(self.n_columns_)
        for nodes, splits, _ in self.grown_:
            gains = np.bincount(nodes[:, COLUMN] + 1, splits[:, GAIN], self.n_columns_ + 1)[1:]
            total += gains / (gains.sum() or 1)
        return np.asarray(total / (total.sum() or 1))


@dataclass(kw_only=True, eq=False, repr=False)
class CartClassifier(Classifier, Cart):
    class_weight: str | None = None

    def fit(self, X: Any, y: Any) -> Self:
        if len(super().fit(X, y).classes_) == 1:  # one leaf, so that there is a tree to read
            self.learn(np.zeros((len(y), self.n_features_in_)), np.zeros(len(y), np.intp))
        return self


class SingleTree(Cart):
    """`random_state` only settles ties between columns, unless `max_features` is set."""

    seconds_per_row = 2e-7

    def seed(self) -> int:
        return int(np.random.default_rng(self.random_state).integers(2**62))

    def _growing(self, sorted_columns: Any, outputs: Outputs) -> Iterator[float]:
        self.grown_ = [self.grow(sorted_columns, np.arange(self.n_columns_), outputs, self.seed())]
        yield 1.0

    def predictions(self, X: Floats) -> Predictions:
        size = len(self.grown_[0].nodes) if self.grown_ else self.tree_.node_count
        return replace(super().predictions(X), nodes=np.array([size], float))

    @property
    def tree_(self) -> Any:
        return self.trees_[0]


class TreeClassifier(CartClassifier, SingleTree):
    stock = DecisionTreeClassifier


class TreeRegressor(Regressor, SingleTree):
    stock = DecisionTreeRegressor
