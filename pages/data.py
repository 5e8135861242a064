"""Data: choose a table and its target, and see how it was understood."""

import streamlit as st

from fselect_core.loading import EXAMPLES, Table, limits
from fselect_core.methods import BOTH_TASKS
from pages.parts import (
    data_columns,
    data_preparation,
    data_reading,
    data_rows,
    data_table,
    state,
    text,
)
from pages.parts.data_source import Desk, Source, desk
from pages.parts.state import tied


def choose_source(on_desk: Desk) -> None:
    left, right = st.columns(2, gap="large")
    key = f"upload-{on_desk.uploads}"
    megabytes = min(limits.MOST_MEGABYTES, st.get_option("server.maxUploadSize"))
    left.file_uploader(
        "Upload a table",
        key=key,
        help="CSV or other text, Excel, Parquet or ARFF, gzipped or not. Up to "
        f"{megabytes} MB, {limits.MOST_ROWS:,} rows "
        f"and {limits.MOST_COLUMNS:,} columns.",
        max_upload_size=megabytes,
        on_change=on_desk.open_upload,
        args=(key,),
    )
    source = on_desk.current
    right.selectbox(
        "Or try an example",
        list(EXAMPLES),
        index=None,
        format_func=lambda name: EXAMPLES[name].label,
        placeholder="Choose an example",
        **tied("example", source.example, on_desk.open_example),
    )
    if example := EXAMPLES.get(source.example or ""):
        right.caption(example.description, help=example.credit or None)
    else:
        right.caption(f"Now showing your file {text.code(source.name)}.")


def show_problem(source: Source) -> None:
    if source.problem is not None:
        text.show_error(source.problem)
        data = state.dataset()
        st.caption(
            f"Until this is settled, every page keeps the data from before: "
            f"{text.code(data.name)}, with the target {text.code(data.target)}."
        )
        if source.unreadable:
            data_reading.mend(source)


def choose_target(source: Source, table: Table) -> str | None:
    data = source.data
    suggested = data.target if data is not None and data.target in table.columns else None
    left, right = st.columns(2, gap="large")
    target: str | None = left.selectbox(
        "Target",
        list(table.columns),
        index=0 if suggested else None,
        filter_mode="contains",
        placeholder="The column to predict",
        help="The column to predict.",
        **source.bind(source.roles, "target", suggested),
    )
    right.radio(
        "Task",
        BOTH_TASKS,
        index=None,
        format_func=str.capitalize,
        horizontal=True,
        help="Classification predicts a class, even one written as a number. "
        "Regression predicts an amount.",
        **source.bind(source.roles, "task", data.task if data and data.target == target else None),
    )
    return target


def show_details(source: Source, table: Table, target: str | None) -> None:
    data = None if source.problem else source.data
    if data is not None:
        data_table.describe(data)
        data_table.lead_to_answer()
    labels = ["Table", "Columns", "Rows", "Preparation", "File"]
    cells, columns, rows, preparation, file = st.tabs(labels, key="data-tab", on_change="rerun")
    if cells.open:
        with cells:
            data_table.show(table, target)
    if columns.open:
        with columns:
            data_columns.show(source, table, data)
    if rows.open:
        with rows:
            data_rows.show(source, table, target, data)
    if preparation.open:
        with preparation:
            data_preparation.show(state.dataset())
    if file.open:
        with file:
            if source.unreadable:
                st.caption("The reading options are above, below the message.")
            else:
                data_reading.show(source)


st.title("Data", anchor=False)
on_desk = desk()
top = st.container()
with st.container(), st.spinner("Reading the table…"):
    on_desk.refresh()
with top:
    choose_source(on_desk)
with st.container():
    if on_desk.waiting is not None:
        with st.container(border=True):
            st.markdown(f"**Could not read** {text.code(on_desk.waiting.name)}")
            show_problem(on_desk.waiting)
            st.button("Discard this file", on_click=on_desk.discard_waiting)
current = on_desk.current
if current.table is not None:
    chosen = choose_target(current, current.table)
    with st.container():
        show_problem(current)
    show_details(current, current.table, chosen)
