"""The transformer that applies a `Preparation` to raw columns."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fselect_core.arrays import Floats, Ints
from fselect_core.preparation import steps
from fselect_core.preparation.choices import Preparation
from fselect_core.preparation.discretise import quantile_classes
from fselect_core.preparation.levels import GAP_LEVEL, Levels
from fselect_core.sparsity import holding, side_by_side
from fselect_core.table import CATEGORY, DATE, NUMBER, Table, shuffled_by_name
from fselect_core.targets import Target

_FEW_WORDS = 100  # up to here, dense arithmetic is quicker


class _Block(NamedTuple):
    """Prepared columns, the table column that each comes from, and what to add to its name."""

    values: Floats
    owners: Ints
    suffixes: NDArray[np.object_]

    @classmethod
    def of(cls, values: Floats, owners: Ints, suffix: Any = "") -> "_Block":
        return cls(values, owners, np.full(len(owners), suffix, dtype=object))

    def where(self, columns: Any) -> "_Block":
        return _Block(self.values[:, columns], self.owners[columns], self.suffixes[columns])

    def holding(self, values: Floats) -> "_Block":
        return _Block(values, self.owners, self.suffixes)


def _joined(blocks: list[_Block]) -> _Block:
    filled = [block for block in blocks if len(block.owners)] or blocks[:1]
    if len(filled) == 1:
        return filled[0]
    return _Block(*(np.concatenate(parts, axis=-1) for parts in zip(*filled, strict=True)))


class Preparer(TransformerMixin, BaseEstimator):
    """Turns numbers, categories, dates and gaps into a complete matrix.

    `owners_` gives the input column behind each output column. Named columns come out in an
    order set by their names, so that no model depends on the order in which they came in.
    `standardise` settles the choice `scale="auto"`. Sparse columns pass through as they are;
    with `keep_sparse`, many of them make the whole result a sparse matrix.
    """

    def __init__(
        self,
        preparation: Preparation | None = None,
        standardise: bool = True,
        keep_sparse: bool = False,
    ) -> None:
        self.preparation = preparation
        self.standardise = standardise
        self.keep_sparse = keep_sparse

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return _own(self.learn(Table.of(X), y))

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return _own(self.apply(Table.of(X, like=self.schema_)))

    def learn(self, table: Table, y: Any) -> Floats:
        """`fit_transform` without conversions. The result may share the table's memory."""
        self.schema_ = table.take(np.arange(0))
        self.n_features_in_ = table.shape[1]
        if table.named:
            self.feature_names_in_ = table.names
        self.steps_: dict[str, Any] = {}
        prepared = self._prepare(table, y)
        places = prepared.owners
        if table.named:
            places = np.argsort(shuffled_by_name(table.names))[places]
        in_order = (places[1:] >= places[:-1]).all()
        self.order_ = slice(None) if in_order else np.argsort(places, kind="stable")
        values, self.owners_, self.suffixes_ = prepared.where(self.order_)
        return values

    def apply(self, table: Table) -> Floats:
        return self._prepare(table, None).values[:, self.order_]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = self.schema_.names if input_features is None else np.asarray(input_features)
        pairs = zip(names[self.owners_], self.suffixes_, strict=True)
        return np.array([f"{name}{suffix}" for name, suffix in pairs], dtype=object)

    def _step(self, name: str, fit: Callable[[], Any]) -> Any:
        """The named step, fitted the first time it is reached, which is on the training rows."""
        if name not in self.steps_:
            self.steps_[name] = fit()
        return self.steps_[name]

    def _prepare(self, table: Table, y: Any) -> _Block:
        from_sparse = self.schema_.from_sparse
        if not from_sparse.any():
            return self._prepare_ordinary(table, np.arange(table.shape[1]), y)
        words, others = np.flatnonzero(from_sparse), np.flatnonzero(~from_sparse)
        own, blocks = table.select(words), []
        if len(others):
            blocks.append(self._prepare_ordinary(table.select(others), others, y))
        if not (self.keep_sparse and self.schema_.is_sparse) or len(words) <= _FEW_WORDS:
            return _joined([*blocks, _Block.of(np.nan_to_num(own.values), words)])
        cells = sparse.csc_array(own.cells)
        blocks.append(_Block.of(holding(cells, np.nan_to_num(cells.data)), words))
        values, owners, suffixes = zip(*blocks, strict=True)
        return _Block(side_by_side(*values), np.concatenate(owners), np.concatenate(suffixes))

    def _prepare_ordinary(self, table: Table, places: Ints, y: Any) -> _Block:
        choices = self.preparation or Preparation()
        raw = _Block.of(table.values, places)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            numbers, flags = self._complete(_numbers_in(raw, table.kinds), choices)
            codes = raw.where(table.kinds == CATEGORY)
            if choices.discretise != "none" and len(numbers.owners):
                binner = self._step("bins", lambda: _fit_bins(numbers.values, y, choices))
                bins = numbers.holding(binner(numbers.values))
                numbers = numbers.where(slice(0))
                codes = _joined([codes, bins._replace(suffixes=bins.suffixes + " bin")])
            levels = self._encode(codes, choices) if len(codes.owners) else codes
            if choices.encoding == "ordinal":
                numbers, levels = _joined([numbers, levels]), levels.where(slice(0))
            return _joined([self._scale(numbers, choices), flags, levels])

    def _complete(self, numbers: _Block, choices: Preparation) -> tuple[_Block, _Block]:
        values = numbers.values
        if choices.log:
            measured = self.schema_.kinds[numbers.owners] == NUMBER
            values = self._step("log", lambda: steps.FlooredLog(values, measured))(values)
        values = self._step("tame", lambda: steps.Tame(values))(values)
        fill = self._step("fill", lambda: steps.Fill(values, choices.impute))
        if not (choices.missing_indicator and fill.gappy.any()):
            return numbers.holding(fill(values)), numbers.where(slice(0))
        flagged = self._step("flags", lambda: _flagged(numbers.owners, np.flatnonzero(fill.gappy)))
        flags = _Block.of(np.isnan(values[:, flagged]) * 1.0, numbers.owners[flagged], " missing")
        return numbers.holding(fill(values)), flags

    def _encode(self, codes: _Block, choices: Preparation) -> _Block:
        levels = self._step("levels", lambda: Levels(codes.values, choices))
        owners = codes.owners[levels.sources]
        pairs = zip(owners.tolist(), levels.meanings, strict=True)
        names = self._step("names", lambda: np.array([self._level(*p) for p in pairs], object))
        return _Block(levels(codes.values), owners, codes.suffixes[levels.sources] + names)

    def _level(self, owner: int, code: float | None) -> str:
        if code is None:
            return ""
        if code == GAP_LEVEL:
            return " missing"
        if math.isnan(code):
            return " = (rare)"
        is_category = self.schema_.kinds[owner] == CATEGORY
        return f" = {self.schema_.levels[owner][int(code)] if is_category else int(code) + 1}"

    def _scale(self, numbers: _Block, choices: Preparation) -> _Block:
        method = choices.scale
        if method == "auto":
            method = "standardise" if self.standardise else "none"
        if method == "none" or not len(numbers.owners):
            return numbers
        scale = self._step("scale", lambda: steps.Scale(numbers.values, method))
        return numbers.holding(scale(numbers.values))

    def __sklearn_tags__(self) -> Any:
        return takes_raw_columns(super().__sklearn_tags__())


def _own(values: Any) -> Any:
    """A copy that shares no memory with the user's table."""
    return values.tocsr(copy=True) if sparse.issparse(values) else np.array(values)


def takes_raw_columns(tags: Any) -> Any:
    accepted = tags.input_tags
    accepted.allow_nan = accepted.string = accepted.sparse = True
    return tags


def _numbers_in(raw: _Block, kinds: Ints) -> _Block:
    if not kinds.any():
        return raw
    suffixes = [f" {part}" for part in steps.DATE_PARTS]
    dates = [
        _Block.of(steps.date_parts(raw.values[:, column]), np.full(len(suffixes), owner), suffixes)
        for column, owner in zip(
            np.flatnonzero(kinds == DATE), raw.owners[kinds == DATE], strict=True
        )
    ]
    return _joined([raw.where((kinds != CATEGORY) & (kinds != DATE)), *dates])


def _flagged(owners: Ints, gappy: Ints) -> Ints:
    """The columns that get a was-missing flag; a date's parts share one."""
    return gappy[np.unique(owners[gappy], return_index=True)[1]]


def _fit_bins(values: Floats, y: Any, choices: Preparation) -> steps.Bins:
    labels = None
    if choices.discretise == "mdl":
        target = y if isinstance(y, Target) else Target.of(y)
        labels = target.values if target.n_classes else quantile_classes(target.values)
    return steps.Bins(values, labels, choices)
