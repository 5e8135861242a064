"""Free text as one sparse column for each word."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fselect_core.errors import InputError
from fselect_core.preparation.tokens import text_columns, words_of
from fselect_core.preparation.vocabulary import WEIGHTINGS, Vocabulary
from fselect_core.sparsity import Sparse, side_by_side
from fselect_core.table import NUMBER, Table, has_names, names_of

_MOST_IN_A_PHRASE = 5


class WordFeatures(TransformerMixin, BaseEstimator):
    """Replaces each free-text column by sparse columns named like `review: excellent`.

    It takes a DataFrame, whose other columns pass through, or a Series or list of texts.
    docs/text.md explains every setting. After `fit`, `text_columns_` lists the columns that
    were read, and `sources_` gives the one behind each word column.
    """

    def __init__(
        self,
        columns: Any = None,
        weighting: str = "presence",
        phrases: int = 1,
        min_rows: int = 2,
        max_share: float = 1.0,
        max_words: int | None = 50_000,
        include: Any = None,
    ) -> None:
        self.columns = columns
        self.weighting = weighting
        self.phrases = phrases
        self.min_rows = min_rows
        self.max_share = max_share
        self.max_words = max_words
        self.include = include

    def fit(self, X: Any, y: Any = None) -> Self:
        self._learn(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        return self._frame(*self._learn(X))

    def transform(self, X: Any) -> pd.DataFrame:
        return self._frame(*self._apply(X))

    def fit_table(self, X: Any) -> Table:
        """`fit_transform` for the core, which has no use for thousands of pandas columns."""
        return self._table(*self._learn(X), None)

    def table(self, X: Any, like: Table) -> Table:
        return self._table(*self._apply(X), like)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([*self.others_, *self.sources_.index], dtype=object)

    def _learn(self, X: Any) -> tuple[pd.DataFrame, Sparse]:
        self._check_settings()
        frame = _as_frame(X)
        self.n_features_in_, self.inputs_ = frame.shape[1], list(frame.columns)
        self.text_columns_ = self._texts_in(frame)
        self.others_ = [name for name in frame.columns if name not in self.text_columns_]
        self.vocabularies_, blocks, taken = [], [], set(self.others_)
        names, sources = [], []
        for column in self.text_columns_:
            prefix = f"{column}: "
            listed = (str(name) for name in _listed(self.include))
            asked = [name.removeprefix(prefix) for name in listed if name.startswith(prefix)]
            vocabulary = Vocabulary(self.weighting, self.phrases)
            limits = self.min_rows, self.max_share, self.max_words
            blocks.append(vocabulary.learn(_texts(frame[column]), *limits, asked))
            self.vocabularies_.append(vocabulary)
            own = (prefix + word for word in vocabulary.words)
            names += [f"{name} (word)" if name in taken else name for name in own]
            sources += [column] * len(vocabulary.words)
        if not names and not self.others_:
            raise InputError(
                f"No word is in at least {self.min_rows} texts and in at most "
                f"{self.max_share:.0%} of them. Loosen those limits, or give more rows."
            )
        self.sources_ = pd.Series(sources, pd.Index(names, dtype=object), dtype=object)
        return frame[self.others_], side_by_side(np.empty((len(frame), 0)), *blocks)

    def _apply(self, X: Any) -> tuple[pd.DataFrame, Sparse]:
        check_is_fitted(self)
        frame = _as_frame(X)
        if not has_names(X) and frame.shape[1] == len(self.inputs_):
            frame = frame.set_axis(self.inputs_, axis=1)
        if absent := [name for name in self.text_columns_ if name not in frame.columns]:
            raise InputError(f"These rows lack the column {absent[0]!r}. Add it, even if empty.")
        pairs = zip(self.vocabularies_, self.text_columns_, strict=True)
        blocks = [vocabulary.apply(_texts(frame[column])) for vocabulary, column in pairs]
        # Whether an absent ordinary column is needed is for the next step to say.
        others = [name for name in self.others_ if name in frame.columns]
        return frame[others], side_by_side(np.empty((len(frame), 0)), *blocks)

    def _frame(self, others: pd.DataFrame, words: Sparse) -> pd.DataFrame:
        columns = pd.DataFrame.sparse.from_spmatrix(words, others.index, self.sources_.index)  # type: ignore[attr-defined]
        return pd.concat([others, columns], axis=1) if others.shape[1] else columns

    def _table(self, others: pd.DataFrame, words: Sparse, like: Table | None) -> Table:
        names, width = self.sources_.index.to_numpy(object), words.shape[1]
        if not width:
            return Table.of(others, like)
        plain = np.full(width, NUMBER), np.full(width, None, dtype=object)
        table = Table(words, names, *plain, True, np.ones(width, dtype=bool))
        if self.others_:
            first = None if like is None else like.select(np.arange(len(self.others_)))
            table = Table.of(others, first).beside(table)
        return table

    def _texts_in(self, frame: pd.DataFrame) -> list[Hashable]:
        if self.columns is not None:
            if absent := [name for name in _listed(self.columns) if name not in frame.columns]:
                raise InputError(
                    f"columns names {absent[0]!r}, which is not a column. Check its spelling."
                )
            return list(dict.fromkeys(_listed(self.columns)))
        if found := text_columns(frame):
            return found
        # Words were asked for, so short or repetitive texts are better than none.
        strings = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "string"]
        if frame.shape[1] == 1:
            return strings
        starts = {name: frame[name].dropna().head(100) for name in strings}
        return [n for n, own in starts.items() if sum(map(len, map(words_of, own))) >= 2 * len(own)]

    def _check_settings(self) -> None:
        WEIGHTINGS.find(self.weighting)
        counts = {"phrases": self.phrases, "min_rows": self.min_rows, "max_words": self.max_words}
        for name, value in counts.items():
            whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
            if not (whole and value and value >= 1) and (name, value) != ("max_words", None):
                raise InputError(f"{name} must be a whole number of 1 or more, not {value!r}.")
        if self.phrases > _MOST_IN_A_PHRASE:
            raise InputError(f"A phrase has at most {_MOST_IN_A_PHRASE} words. Lower phrases.")
        if not isinstance(self.max_share, int | float) or not 0 < self.max_share <= 1:
            raise InputError(f"max_share must be above 0 and at most 1, not {self.max_share!r}.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = tags.input_tags.one_d_array = True
        return tags


def _listed(names: Any) -> list[Hashable]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, str):
        raise InputError("That is one text. Give a list of texts, one for each row.")
    if isinstance(X, pd.Series):
        return X.to_frame("text" if X.name is None else X.name)
    if not isinstance(X, pd.DataFrame):
        cells = np.asarray(X, dtype=object)
        if cells.ndim == 1:
            return pd.DataFrame({"text": cells})
        X = pd.DataFrame(cells).infer_objects()
    names = names_of(X)
    return X if has_names(X) else X.set_axis(names, axis=1)  # type: ignore[no-any-return]


def _texts(column: "pd.Series[Any]") -> list[str]:
    """A gap is a text without words."""
    return list(map(str, column.to_numpy(dtype=object, na_value="")))
