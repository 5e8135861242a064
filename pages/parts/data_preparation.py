"""The preparation choices, and two columns before and after."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fselect_core.loading import Dataset
from fselect_core.methods import Method
from fselect_core.plots import columns as plots
from fselect_core.preparation import DISCRETISATIONS, ENCODINGS, IMPUTATIONS, SCALINGS, Preparer
from pages.parts import charts, state
from pages.parts.state import tied

_PREVIEW_ROWS = 5000


def show(data: Dataset) -> None:
    st.caption("Every page follows these choices. They are fitted on each fold's training rows.")
    gaps, scaling, bins, categories = st.columns(4)
    with gaps:
        _menu("impute", "Fill gaps with", IMPUTATIONS)
        st.checkbox(
            "Mark filled gaps",
            help="Adds a was-missing indicator, since a gap can itself predict the target.",
            **_tied("missing_indicator"),
        )
    with scaling:
        _menu("scale", "Scaling", SCALINGS)
        st.checkbox(
            "Take logarithms first",
            help="For columns with no negative values. A floor keeps zeros finite.",
            **_tied("log"),
        )
    with bins:
        _menu("discretise", "Cut numbers into bins", DISCRETISATIONS)
        if state.preparation().discretise in ("equal_width", "equal_frequency"):
            st.number_input("Bins", 2, 100, **_tied("bins"))
    with categories:
        _menu("encoding", "Code categories as", ENCODINGS)
        with st.popover("Rare levels"):
            st.number_input("Most levels to keep", 2, 1000, **_tied("max_levels"))
            st.number_input("Fewest rows for a level", 1, 1000, **_tied("min_level_rows"))
    if state.preparation().couples_columns:
        st.info(
            "This choice mixes columns, so a search must refit for every subset, and is slower."
        )
    _before_and_after(data)


def _tied(field: str) -> dict[str, Any]:
    return tied(
        f"preparation-{field}",
        getattr(state.preparation(), field),
        lambda value: state.set_preparation(replace(state.preparation(), **{field: value})),
    )


def _menu(field: str, label: str, methods: Mapping[str, Method]) -> None:
    st.selectbox(
        label,
        list(methods),
        format_func=lambda name: methods[name].label,
        help="\n\n".join(f"**{each.label}:** {each.explanation}" for each in methods.values()),
        **_tied(field),
    )


def _before_and_after(data: Dataset) -> None:
    names = list(data.X.columns)
    chosen = []
    labels = ("First column", "Second column")
    variety = data.X.iloc[:200, :50].select_dtypes("number").nunique()
    start = list(dict.fromkeys([*variety.index[variety > 10], *names])) * 2
    for place, label, default in zip(st.columns(2), labels, start, strict=False):
        key = state.data_key(label)
        chosen.append(
            place.selectbox(
                label,
                names,
                names.index(default),
                filter_mode="contains",
                key=key,
                persist_state="session",
            )
        )
    y = data.y.sample(min(len(data.y), _PREVIEW_ROWS), random_state=0).sort_index()
    before = data.X.loc[y.index, list(dict.fromkeys(chosen))]
    preparer = Preparer(state.preparation())
    values = preparer.fit_transform(before, y)
    after = pd.DataFrame(values, before.index, preparer.get_feature_names_out())
    owners = before.columns[preparer.owners_].tolist()
    after = after.iloc[:, sorted(range(len(owners)), key=lambda at: chosen.index(owners[at]))]
    owners.sort(key=chosen.index)
    rows = before.isna().any(axis=1).sort_values(ascending=False, kind="stable").index
    rows = rows[:2].union(before.index[:4])  # a gap or two, where there are any

    left, right = st.columns(2)
    with left:
        st.subheader("Before")
        charts.show(plots.pair(before[chosen[0]], before[chosen[1]], y), "before")
        st.dataframe(before.loc[rows], hide_index=True, placeholder="")
    with right:
        st.subheader("After")
        if set(chosen) <= set(owners):
            first, second = (after.iloc[:, owners.index(name)] for name in chosen)
            charts.show(plots.pair(first, second, y), "after")
        st.dataframe(after.loc[rows, ~after.columns.duplicated()].round(3), hide_index=True)
