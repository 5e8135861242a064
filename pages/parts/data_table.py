"""What the data is in a sentence, its notes, and the table itself."""

from pathlib import Path

import streamlit as st

from fselect_core import export
from fselect_core.cost import analysis_seconds
from fselect_core.loading import Dataset, Table
from fselect_core.loading.columns import frame_of
from pages.parts import costs, state, text

_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_NOTES = 1000, 100, 5


def describe(data: Dataset) -> None:
    rows, columns = data.X.shape
    what = f"{data.y.nunique():,} classes" if data.task == "classification" else "a number"
    parts = [
        f"**{data.task.capitalize()}:** predict {text.code(data.target)} ({what}) "
        f"from {text.count(columns, 'column')} and {text.count(rows, 'row')}."
    ]
    if data.X_test is not None:
        parts.append(f"{text.count(len(data.X_test), 'row')} kept for the test.")
    if len(data.unlabelled):
        parts.append(f"{text.count(len(data.unlabelled), 'row')} to predict.")
    with st.container(border=True, key="data-summary", gap="xsmall"):
        st.markdown(" ".join(parts))
        bullets = [f"- {text.plain(note)}" for note in data.notes]
        shown = len(bullets) if len(bullets) <= _SHOWN_NOTES + 1 else _SHOWN_NOTES
        if bullets:
            st.caption("\n".join(bullets[:shown]))
        if more := bullets[shown:]:
            st.expander(text.count(len(more), "more note")).caption("\n".join(more[:200]))


def lead_to_answer() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/answer.py", label=":primary[**Which columns matter? →**]")
        costs.show(analysis_seconds(costs.shape(), state.inducer()))


def show(table: Table, target: str | None) -> None:
    names = sorted(table.columns, key=lambda name: name != target)[:_SHOWN_COLUMNS]
    rows = min(len(table), _SHOWN_ROWS)
    frame = frame_of({name: table.columns[name][:rows] for name in names}, rows)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].astype(object)  # or every level would be sent to the browser
    st.dataframe(frame.set_axis(frame.index + 1), placeholder="")
    shown = f"{rows:,} of {len(table):,} rows and {len(names):,} of {len(table.columns):,} columns"
    st.caption(f"Showing {shown}, the target first. An empty cell is a gap.")
    st.download_button(
        "Download the table as read",
        lambda: export.to_csv(table.frame),
        f"{Path(table.name).name.partition('.')[0]} (tidy).csv",
        export.CSV_TYPE,
        on_click="ignore",
    )
