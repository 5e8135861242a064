"""The Space page's pictures of the user's own columns, with best views and the lasso."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from fselect_core.errors import InputError
from fselect_core.plots import style
from fselect_core.plots.scatter import MOST_MATRIX_COLUMNS, matrix_plot, view_plot
from fselect_core.spaces import BestViews, View, contrast, view_of
from pages.parts import charts, features, space_columns, state, text

VIEWS_LISTED = 8
MOST_COLUMNS_LISTED = 40


def show_scatter(size: int) -> None:
    data, subset = features.dataset(), state.subset()
    pool = list(data.X.columns)
    menus = st.container(horizontal=True)
    picture, side = st.columns([5, 2], gap="medium")
    with side:
        st.subheader("Best views", anchor=False)
        if subset is not None and len(subset.columns) >= size:
            own = st.toggle("Only the current subset", key="space-own", persist_state="session")
            pool = list(subset.columns) if own else pool
    size = min(size, len(pool))
    with menus:
        columns = space_columns.choose("space", pool, size)
        log = space_columns.log_axes("space", columns)
    with side:
        _best_views(pool, size, columns)
    view = _view(columns, log)
    with picture:
        chosen = _draw(view, view_plot(view, 580), lasso=size < 3)
    _describe(view, chosen)


def show_matrix() -> None:
    data, subset = features.dataset(), state.subset()
    names = list(data.X.columns)
    first, origin = space_columns.subset_or_all(2), "the current subset"
    if subset is None or len(subset.columns) < 2:
        views = space_columns.ranked(names, 2)
        if isinstance(views, BestViews):
            first = list(views.table["columns"].head(30).explode().unique()[:4])
        origin = "the columns of the best views, since there is no subset of two or more yet"
    left, right = st.columns([5, 2], gap="medium")
    columns = left.multiselect(
        "Columns",
        names,
        first[:MOST_MATRIX_COLUMNS],
        max_selections=MOST_MATRIX_COLUMNS,
        select_all=False,
        key=state.data_key(f"space-matrix-{space_columns.digest(first)}"),
        persist_state="session",
    )
    with right:
        log = space_columns.log_axes("space", columns)
    cut = f" (its first {MOST_MATRIX_COLUMNS})" * (len(first) > MOST_MATRIX_COLUMNS)
    st.caption(f"It opens on {origin}{cut}.")
    view = _view(columns, log)
    _describe(view, _draw(view, matrix_plot(view), lasso=True))


def _view(columns: Sequence[str], log: Sequence[str]) -> View:
    data = features.drawable(columns)
    return view_of(data.X, data.y, columns, data.unlabelled, log)


def _best_views(pool: Sequence[str], size: int, shown: Sequence[str]) -> None:
    views = space_columns.ranked(pool, size)
    if isinstance(views, InputError):
        st.caption(text.plain(str(views)))
        return
    keys = space_columns.keys("space", pool, size)
    with st.container(key="best-views", gap="xxsmall"):
        for place, (columns, score) in enumerate(views.table.head(VIEWS_LISTED).to_numpy()):
            st.button(
                f"**{style.number(score)}** &nbsp;{text.plain(', '.join(columns))}",
                key=f"best-view-{place}",
                type="primary" if set(columns) == set(shown) else "secondary",
                width="stretch",
                wrap=True,
                on_click=st.session_state.update,
                args=(dict(zip(keys, columns, strict=True)),),
            )
    about = f"{views.measure} of {text.count(views.neighbours, 'nearest neighbour')}"
    chose = f" These scores were used to choose among {views.compared:,} views, so are optimistic."
    st.caption(f"{about}, cross-validated.{chose * (views.compared > 1)}")
    text.show_notes(views.notes)
    features.warn_if_built(pool)


def _draw(view: View, figure: go.Figure, lasso: bool) -> list[int]:
    """The rows of the view that are inside the lasso."""
    chosen: list[int] = []
    if lasso:
        figure.update_layout(dragmode="lasso")
        event = charts.show(figure, "space", on_select="rerun", selection_mode=("lasso", "box"))
        for point in event.selection.points:
            chosen.append(figure.data[point["curve_number"]].customdata[point["point_index"]])
    else:
        charts.show(figure, "space")
    how = "Draw round some points to see what sets them apart." if lasso else "Drag to turn it."
    st.caption(text.plain(" ".join(["Hover to see a row.", how, *view.notes])))
    return sorted(set(chosen))


def _describe(view: View, chosen: list[int]) -> None:
    if not chosen:
        return
    st.subheader(f"{text.count(len(chosen), 'row')} in the lasso", anchor=False)
    truth = pd.Series(view.target.decoded(), dtype=object).reindex(range(len(view.frame)))
    st.markdown(_about_target(view, truth, chosen))
    left, right = st.columns(2, gap="medium")
    with left, text.input_errors_shown():
        st.markdown("**What sets them apart**")
        apart = contrast(view.frame, np.array(chosen))
        titles = {"column": "Column", "chosen": "These rows", "others": "The rest"}
        bar = st.column_config.ProgressColumn(
            "Mutual information", format="%.2f", max_value=max(apart["information"].max(), 1e-9)
        )
        st.dataframe(apart, hide_index=True, column_config={**titles, "information": bar})
    with right:
        st.markdown("**The rows**")
        names = list(dict.fromkeys([*view.columns, *view.frame.columns[:MOST_COLUMNS_LISTED]]))
        rows = view.frame.iloc[chosen][names]
        rows.insert(0, view.target_name, truth.iloc[chosen].to_numpy(), allow_duplicates=True)
        st.dataframe(rows.set_axis(rows.index + 1).rename_axis("Row"), height=318)


def _about_target(view: View, truth: "pd.Series[Any]", chosen: list[int]) -> str:
    name, inside = text.code(view.target_name), truth.iloc[chosen]
    if view.target.n_classes:
        counts = inside.fillna("unlabelled").value_counts().head(10)
        return f"{name}: " + ", ".join(f"{n:,} {text.code(label)}" for label, n in counts.items())
    sides = [side.dropna() for side in (inside, truth.drop(index=chosen))]
    here, elsewhere = (style.number(side.median()) if len(side) else "unknown" for side in sides)
    return f"The median {name} is {here} here, and {elsewhere} in the rest."
