"""Taking an answer away. A file is only made when its button is pressed."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from fselect_core import export
from fselect_core.evaluation import Answer
from fselect_core.export.tables import Predicted, source_columns
from fselect_core.loading import Dataset, Table
from pages.parts import answer_checks, state, text
from pages.parts.data_source import desk

_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 30


def show(answer: Answer) -> None:
    data, table, full = state.dataset(), _table(), answer_checks.with_list(answer)
    files: list[tuple[str, str, str, str, Callable[[], str | bytes]]] = [
        (
            "Report",
            "One page with the figures and a methods paragraph. It opens offline.",
            "(report).html",
            "text/html",
            lambda: export.to_html(full, data),
        ),
        (
            "Reduced table",
            "Every row, with the selected columns and the target.",
            "(reduced).csv",
            export.CSV_TYPE,
            lambda: export.to_csv(export.reduced_table(answer, data, table)),
        ),
        (
            "Python script",
            "Repeats the selection and the score from the original file.",
            "(analysis).py",
            "text/x-python",
            lambda: export.to_script(full, data),
        ),
        (
            "Results and settings",
            "JSON for other programs, or to open here again.",
            "(answer).json",
            "application/json",
            lambda: export.to_json(full, data),
        ),
    ]
    for slot, (label, about, ending, kind, make) in zip(st.columns(4), files, strict=True):
        slot.download_button(
            label, make, _name(data, ending), kind, on_click="ignore", width="stretch"
        )
        slot.caption(about)
    with st.expander("The methods paragraph"):
        st.code(export.methods_paragraph(answer), language=None, wrap_lines=True)
    _predictions(answer, data, table)


def _table() -> Table | None:
    """The file behind the current data, for its identifiers."""
    source = desk().current
    same = source.data is not None and source.data.digest == state.dataset().digest
    return source.table if same and source.problem is None else None


def _name(data: Dataset, ending: str) -> str:
    return f"{Path(data.name).name.partition('.')[0]} {ending}"


def _predictions(answer: Answer, data: Dataset, table: Table | None) -> None:
    st.subheader("Predictions", anchor=False)
    file = st.file_uploader("A second file of rows to predict", key=state.data_key("answer-new"))
    if needed := source_columns(answer, data):
        st.caption(f"It is read like the first, and needs only {text.codes(needed)}.")
    if file is not None:
        _show(export.predict_file(answer, data, file), data, f"of {text.code(file.name)}")
    elif len(data.unlabelled):
        predicted = export.predict_unlabelled(answer, data, table)
        _show(predicted, data, f"with no {text.code(data.target)}")


def _show(predicted: Predicted, data: Dataset, which: str) -> None:
    with st.container(key="predictions"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Predicted {text.count(len(predicted.table), 'row')} {which}.")
            st.download_button(
                "Download the predictions",
                lambda: export.to_csv(predicted.table),
                _name(data, "(predictions).csv"),
                export.CSV_TYPE,
                on_click="ignore",
                type="primary",
            )
        text.show_notes(predicted.notes)
        shown = predicted.table.iloc[:_SHOWN_ROWS, :_SHOWN_COLUMNS]
        st.dataframe(shown, hide_index=True, placeholder="")
