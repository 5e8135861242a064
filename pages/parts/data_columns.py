"""Every column at a glance, and one at a time with its kind and its pictures."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from fselect_core.loading import KINDS, Dataset, Table
from fselect_core.loading.columns import label_of
from fselect_core.loading.summary import summarise, training_column
from fselect_core.plots import columns as plots
from pages.parts import charts, text
from pages.parts.data_source import Source
from pages.parts.state import tied

_MOST_LEVELS_TO_ORDER = 50
_OVERVIEW = {
    "column": st.column_config.TextColumn("Column"),
    "kind": st.column_config.TextColumn("Kind", width=130),
    "use": st.column_config.TextColumn("Used as", width=180),
    "gaps": st.column_config.NumberColumn("Gaps", format="percent"),
    "distribution": st.column_config.BarChartColumn("Distribution", y_min=0, color="blue"),
    "relation": st.column_config.ProgressColumn(
        "Relation to the target",
        help="From 0 to 1, for each column by itself. A column can score 0 here and still matter "
        "together with others.",
        min_value=0,
        max_value=1,
        format="%.2f",
        color="blue",
    ),
}


def show(source: Source, table: Table, data: Dataset | None) -> None:
    names = list(table.columns)
    key = f"column-{source.id}"
    if st.session_state.get(key) not in table.columns:
        st.session_state[key] = names[0] if data is None else data.X.columns[0]
    if data is not None:
        _overview(source, table, data, key)
    st.multiselect(
        "Leave out",
        names,
        filter_mode="contains",
        placeholder="Columns that would not be known when predicting",
        **source.bind(source.roles, "drop", []),
    )
    left, right = st.columns(2)
    name = left.selectbox(
        "Look at", names, filter_mode="contains", key=key, persist_state="session"
    )
    with right:
        _kind(source, table, data, name)
    if data is not None:
        _pictures(table, data, name)
    with st.expander("Change the kind of several columns"):
        chosen = st.multiselect("Columns to change", names, filter_mode="contains")
        kind = st.selectbox("Their kind", list(KINDS), format_func=_label)
        arguments = (source, table, chosen, kind)
        st.button("Change", on_click=_set_kind, args=arguments, disabled=not chosen)


def _overview(source: Source, table: Table, data: Dataset, key: str) -> None:
    def look_at_selected() -> None:
        for row in st.session_state[f"overview-{source.id}"].selection.rows:
            st.session_state[key] = summary.index[row]

    summary = source.made("summary", data.digest, lambda: summarise(table, data))
    st.dataframe(
        summary.assign(kind=summary["kind"].map(_label), use=summary["use"].map(_use)),
        column_config=_OVERVIEW,
        height=min(38 + 35 * len(summary), 353),
        placeholder="",
        key=f"overview-{source.id}",
        on_select=look_at_selected,
        selection_mode="single-row",
    )


def _label(kind: str) -> str:
    return KINDS[kind].label


def _use(use: str) -> str:
    used = use == "feature" or use.startswith("the ")
    return use.removeprefix("the ").capitalize() if used else f"Left out as {use}"


def _kind(source: Source, table: Table, data: Dataset | None, name: str) -> None:
    def set_order(levels: list[str]) -> None:
        _set_kind(source, table, [name], [*levels, *(w for w in order if w not in levels)])

    choice = source.roles.get("kinds", {}).get(name, table.guesses[name].kind)
    kind = choice if isinstance(choice, str) else "ordered"
    st.selectbox(
        "Kind",
        list(KINDS),
        format_func=_label,
        help=KINDS[kind].explanation,
        **tied(f"kind-{source.id}", kind, lambda new: _set_kind(source, table, [name], new)),
    )
    if kind == "ordered" and data is not None and name in data.X:
        order = [label_of(level) for level in data.X[name].cat.categories]
        if len(order) <= _MOST_LEVELS_TO_ORDER:
            st.multiselect(
                "Order, from low to high",
                sorted(order),
                help="Remove a level to send it to the end.",
                **tied(f"order-{source.id}", order, set_order),
            )


def _set_kind(source: Source, table: Table, names: Iterable[str], kind: Any) -> None:
    kinds = {**source.roles.get("kinds", {}), **dict.fromkeys(names, kind)}
    changed = {name: kind for name, kind in kinds.items() if kind != table.guesses[name].kind}
    source.change(source.roles, "kinds", changed)


def _pictures(table: Table, data: Dataset, name: str) -> None:
    column = training_column(table, data, name)
    facts = [
        text.count(column.nunique(), "different value"),
        text.count(column.isna().sum(), "gap"),
    ]
    left_out = f" {_use(data.left_out[name])}." if name in data.left_out else ""
    st.caption(f"{text.code(name)} has {' and '.join(facts)} in the training rows.{left_out}")
    if data.kinds[name] in ("text", "identifier"):
        st.dataframe({"First values": column.head(5)}, hide_index=True)
        return
    left, right = st.columns(2)
    with left:
        charts.show(plots.distribution(column), "column-distribution")
    if name != data.target:
        with right:
            charts.show(plots.against_target(column, data.y), "column-relation")
