"""Built features and words, for every page.

A page chooses and draws with `current().built`, whose new columns were learned from all rows. Any
held-out score must instead come from `current().before(selector)` on `current().raw`, which
builds them again in each fold.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from fselect_core.induction import followed_by, steps_of
from fselect_core.loading import Dataset
from fselect_core.preparation import WordFeatures
from fselect_core.problem import Problem
from fselect_core.scorers.screen import survivors
from fselect_core.table import Table
from pages.parts import state, words

# Kept by `state`, so that work shared between visitors is told apart by it.
inducer, use = state.inducer, state.set_inducer


@dataclass(frozen=True)
class Features:
    """Holds nothing of the session, so a background job may use it."""

    transformer: Any
    raw: Dataset
    built: Dataset

    def before(self, selector: Any) -> Any:
        """What to pass to `evaluate`, with the rows of `raw`."""
        return followed_by(self.transformer, selector)


def transformer() -> Any:
    """Unfitted, for `analyze(features=...)`: the inducer, then words; None without either."""
    return with_words(inducer(), words.chosen())


def with_words(builder: Any, reader: WordFeatures | None) -> Any:
    named = ("build", builder), ("words", reader)
    steps = [(name, step) for name, step in named if step is not None]
    return Pipeline(steps) if len(steps) > 1 else steps[0][1] if steps else None


def current(exclude: Sequence[Hashable] = ()) -> Features:
    """The features in use. Nothing is built from the columns in `exclude`."""
    data, unfitted = state.dataset(), transformer()
    if unfitted is None:
        return Features(None, data, data)
    key = f"features-{_name(exclude)}"
    built = state.result(key, lambda: _built(unfitted, data, exclude), (unfitted, list(exclude)))
    return Features(unfitted, data, built)


def dataset() -> Dataset:
    """The current data with the built columns: for choosing and drawing, never for scoring."""
    return current().built


def table(exclude: Sequence[Hashable] = ()) -> Table:
    """The built columns as the core reads them, converted once."""
    return state.result(f"table-{_name(exclude)}", lambda: Table.of(current(exclude).built.X))


def drawable(columns: Sequence[Hashable] = ()) -> Dataset:
    """`dataset()` with only the telling words and those in `columns`, as thousands slice slowly."""
    data = dataset()
    if not words.columns():
        return data

    def telling() -> list[Hashable]:
        return list(data.X.columns[survivors(Problem.of(table(), data.y, task=data.task))])

    names = list(dict.fromkeys([*state.result("telling-words", telling), *columns]))
    return replace(data, X=data.X[names], unlabelled=data.unlabelled[names])


def warn_if_built(columns: Sequence[Hashable]) -> None:
    """For a page that scores columns of `dataset()` without building them again in each fold."""
    chosen = inducer()
    if chosen is not None and chosen.method and set(columns) - set(state.dataset().X.columns):
        st.caption(
            ":orange[The built features were found on all rows, so what is called held out here "
            "is optimistic. The Build page has their honest score.]"
        )


def _name(exclude: Sequence[Hashable]) -> str:
    return repr(list(exclude) if inducer() is not None else [])


def _built(unfitted: Any, data: Dataset, exclude: Sequence[Hashable]) -> Dataset:
    X, X_test, unlabelled = data.X, data.X_test, data.unlabelled
    with st.spinner("Building features"):
        for _, step in steps_of(clone(unfitted), exclude):
            builds = has_fit_parameter(step, "groups")
            context = {"groups": data.groups, "time": data.time} if builds else {}
            X = step.fit_transform(X, data.y, **context)
            X_test = None if X_test is None else step.transform(X_test)
            unlabelled = step.transform(unlabelled) if len(unlabelled) else X.iloc[:0]
    return replace(data, X=X, X_test=X_test, unlabelled=unlabelled)
