"""Which rows to learn from, and how they may be split."""

import streamlit as st

from fselect_core.loading import Dataset, Table
from fselect_core.loading.columns import categorical, label_of
from pages.parts.data_source import Source, second_file

_MOST_VALUES = 1000


def show(source: Source, table: Table, target: str | None, data: Dataset | None) -> None:
    others = [name for name in table.columns if name != target]
    classes, folds, test = st.columns(3, gap="large")
    with classes:
        st.subheader("Classes")
        values = _values(
            table, target, *source.roles.get("classes", ()), *source.roles.get("unknown", ())
        )
        st.multiselect(
            "Use only these classes",
            values,
            placeholder="All",
            disabled=data is not None and data.task == "regression",
            **source.bind(source.roles, "classes", []),
        )
        st.multiselect(
            "Values that mean unknown",
            values,
            placeholder="None",
            help="Their rows are set aside to be predicted, like rows with no target.",
            **source.bind(source.roles, "unknown", []),
        )
    with folds:
        st.subheader("Folds")
        explanation = "A patient or a speaker: a group's rows are never split across folds."
        _column(source, "group", "Group column", others, explanation)
        explanation = "Models train on the past and are tested on what follows."
        _column(source, "time", "Time order", others, explanation)
    with test:
        st.subheader("Test set")
        if "test" not in source.companions:
            explanation = "Its test rows are kept out of every choice and scored at the end."
            _column(source, "split", "Split column", others, explanation)
        if split := source.roles.get("split"):
            st.selectbox(
                "Value that marks test rows",
                _values(table, split),
                index=None,
                placeholder="Automatic",
                **source.bind(source.roles, "test_value"),
            )
        else:
            second_file(source, "test", "Test file", "A second file with the same columns.")


def _column(source: Source, role: str, label: str, names: list[str], explanation: str) -> None:
    if (chosen := source.roles.get(role)) and chosen not in names:
        names = [chosen, *names]  # it became the target: the page says so, and it can be cleared
    binding = source.bind(source.roles, role)
    st.selectbox(
        label,
        names,
        index=None,
        placeholder="None",
        filter_mode="contains",
        help=explanation,
        **binding,
    )


def _values(table: Table, name: str | None, *chosen: str) -> list[str]:
    """Values chosen earlier stay on offer, so that they can be removed."""
    if name is None:
        return []
    levels = categorical(table.columns[name]).categories
    return list(dict.fromkeys([*map(label_of, levels[:_MOST_VALUES]), *chosen]))
