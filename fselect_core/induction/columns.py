"""The values of formulas on a set of rows."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.errors import InputError
from fselect_core.induction.formulas import Formula
from fselect_core.loading.spelling import is_yes_no
from fselect_core.preparation.tokens import words_of
from fselect_core.table import NUMBER, Table

_YES = {"1", "true", "yes", "y", "t", "on", "oui", "ja", "si", "sí", "sim"}
_LOGIC: dict[str, Callable[..., Any]] = {
    "and": np.logical_and,
    "or": np.logical_or,
    "xor": np.logical_xor,
    "not": np.logical_not,
}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "product": np.multiply,
    "ratio": np.divide,
    "difference": np.subtract,
    "sum": np.add,
    "square": np.square,
    "cube": lambda values: values * values * values,
    "log": np.log,
}


class Text:
    """A text column as one run of word numbers, with -1 after each row."""

    def __init__(self, column: "pd.Series[Any]") -> None:
        rows = [[*words_of(str(cell)), None] if pd.notna(cell) else [None] for cell in column]
        self.ids, words = pd.factorize(np.fromiter(chain.from_iterable(rows), dtype=object))
        self.words = pd.Index(words, dtype=object)
        self.rows = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        self.n_rows = len(rows)
        self.has = cache(self._has)

    def _has(self, phrase: str) -> Bools:
        found = np.zeros(self.n_rows, dtype=bool)
        wanted = self.words.get_indexer(pd.Index(words_of(phrase), dtype=object))
        if len(wanted) and wanted.min() >= 0:
            places = np.flatnonzero(self.ids == wanted[0])
            for word in wanted[1:]:
                places = places[self.ids[places + 1] == word] + 1
            found[self.rows[places]] = True
        return found

    def phrases(self, length: int, fewest_rows: int) -> tuple[Any, Ints]:
        """Which rows hold each run of `length` words, sparse, and each run's word numbers."""
        padded = np.append(self.ids, np.full(length, -1))
        runs = np.lib.stride_tricks.sliding_window_view(padded, length)
        places = np.flatnonzero(runs.min(axis=1) >= 0)
        keys = runs[places] @ len(self.words) ** np.arange(length)
        _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
        cells = np.ones(len(codes), dtype=bool), (codes, self.rows[places])
        held = sparse.csr_array(cells, shape=(len(first), self.n_rows))
        common = np.flatnonzero(np.diff(held.indptr) >= fewest_rows)
        return held[common].astype(float), runs[places[first[common]]]


class Columns:
    """Tests are False on a gap; arithmetic is empty on a gap and where it is undefined."""

    def __init__(self, frame: pd.DataFrame, texts: Sequence[Hashable], like: Table | None) -> None:
        self.frame, self.n_rows = frame, len(frame)
        self.texts = {name: Text(frame[name]) for name in texts}
        self.others = frame.drop(columns=list(texts)) if len(texts) else frame
        self.table = Table.of(self.others, like) if self.others.shape[1] else None
        self._places: dict[Hashable, int] = {
            name: at for at, name in enumerate(self.others.columns)
        }

    def __call__(self, formula: Formula) -> Any:
        operation, arguments = formula.operation, formula.arguments
        if operation in _LOGIC:
            return _LOGIC[operation](*map(self, arguments))
        if operation in _ARITHMETIC:
            with np.errstate(all="ignore"):
                values = _ARITHMETIC[operation](*(self(part) * 1.0 for part in arguments))
            return np.where(np.isfinite(values), values, np.nan)
        return getattr(self, f"_{operation}")(*arguments)

    def codes(self, name: Hashable) -> tuple[Floats, Any]:
        """A column's numbers and None, or its codes and the levels that they stand for."""
        if self.table is None or name not in self._places:
            raise InputError(f"The column {name!r} is free text. Test it for a word or phrase.")
        place = self._places[name]
        return self.table.column(place), self.table.levels[place]

    def is_number(self, name: Hashable) -> bool:
        return self.table is not None and bool(self.table.kinds[self._places[name]] == NUMBER)

    def is_yes_no(self, name: Hashable) -> bool:
        values, levels = self.codes(name)
        if levels is None:
            return bool(((values == 0) | (values == 1) | np.isnan(values)).all())
        return {_label(level) for level in levels} <= {"0", "1"} or is_yes_no(levels)

    def _column(self, name: Hashable) -> Floats:
        values, levels = self.codes(name)
        if levels is not None:
            raise InputError(f"The column {name!r} holds no numbers. Test it for a value instead.")
        return values

    def _above(self, name: Hashable, threshold: float) -> Bools:
        return self._column(name) > threshold

    def _at_most(self, name: Hashable, threshold: float) -> Bools:
        return self._column(name) <= threshold

    def _among(self, name: Hashable, wanted: Callable[[str], bool]) -> Bools:
        values, levels = self.codes(name)
        found = np.zeros(self.n_rows, dtype=bool)
        for code, level in enumerate(levels.tolist()):
            if wanted(_label(level)):
                found |= values == code
        return found

    def _is(self, name: Hashable, value: Any) -> Bools:
        values, levels = self.codes(name)
        if levels is None:
            return np.asarray(values == pd.to_numeric(value, errors="coerce"))
        return self._among(name, _label(value).__eq__)

    def _yes(self, name: Hashable) -> Bools:
        values, levels = self.codes(name)
        if levels is None:
            return np.asarray(values == 1)
        return self._among(name, lambda label: label.strip().casefold() in _YES)

    def _same(self, first: Hashable, second: Hashable) -> Bools:
        if self.codes(first)[1] is None and self.codes(second)[1] is None:
            return np.asarray(self._column(first) == self._column(second))
        labels = [self._labels(name) for name in (first, second)]
        return np.asarray((labels[0] == labels[1]) & ~self._missing(first))

    def _labels(self, name: Hashable) -> Any:
        codes, seen = pd.factorize(self.frame[name])
        return np.array([*map(_label, seen), None], dtype=object)[codes]

    def _missing(self, name: Hashable) -> Bools:
        if name in self.texts:
            return self.frame[name].isna().to_numpy()
        return np.isnan(self.codes(name)[0])

    def _has(self, name: Hashable, phrase: str) -> Bools:
        if name not in self.texts:
            self.texts[name] = Text(self.frame[name])
        return self.texts[name].has(phrase)


def _label(level: Any) -> str:
    """The same for 3, 3.0 and "3"."""
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)
