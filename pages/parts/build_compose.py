"""Composing a feature from menus. What is typed is only ever a number or words to look for."""

from typing import Any

import pandas as pd
import streamlit as st

from fselect_core.induction import OPERATIONS, Formula
from fselect_core.induction.formulas import AMOUNT, COLUMN, NUMBER, TEST, VALUE
from fselect_core.induction.proposals import thresholds_of
from fselect_core.loading import Dataset
from pages.parts import text

MOST_VALUES_OFFERED = 500
_KINDS_TAKEN = {"above": ("number",), "at_most": ("number",), "has": ("text", "category")}


def own_formulas(data: Dataset) -> list[Formula]:
    """Show the composer, and return what the visitor has composed for this data."""
    key = f"build-own-{data.digest[:16]}"
    own: list[Formula] = st.session_state.setdefault(key, [])
    *slots, last = st.columns([3, 3, 3, 2], vertical_alignment="bottom")
    name = slots[0].selectbox(
        "Formula",
        [name for name in OPERATIONS if name not in ("column", "yes")],
        format_func=lambda name: OPERATIONS[name].label,
        key="build-operation",
    )
    arguments: list[Any] = []
    for slot, letter, kind in zip(slots[1:], "AB", OPERATIONS[name].takes, strict=False):
        with slot:
            arguments.append(_argument(data, own, name, kind, letter, arguments))
    complete = all(each is not None and each != "" for each in arguments)
    formula = Formula(name, tuple(arguments))
    unusable = not complete or formula in own
    last.button("Add", on_click=own.append, args=(formula,), disabled=unusable, width="stretch")
    hint = "A feature that you add can be a part of the next."
    if TEST in OPERATIONS[name].takes:
        hint = "A and B are yes/no columns, or tests that you have added, such as “A > a number”."
    st.caption(f"{OPERATIONS[name].explanation} {hint}")
    for place, each in enumerate(own):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text.code(each), width="content")
            st.button(
                "Remove", f"{key}-{place}", on_click=own.remove, args=(each,), type="tertiary"
            )
    return list(own)


def _argument(
    data: Dataset, own: list[Formula], operation: str, kind: str, letter: str, earlier: list[Any]
) -> Any:
    key = f"build-{letter}-{kind}-{data.digest[:16]}"
    if kind in (TEST, AMOUNT):
        tests = [Formula("yes", (name,)) for name in _columns(data, "yes_no")]
        amounts = [Formula("column", (name,)) for name in _columns(data, "number")]
        options = [*amounts, *tests, *own] if kind == AMOUNT else [*tests, *own]
        named = {str(each): each for each in options if kind == AMOUNT or each.is_test}
        return named.get(_choice(letter, list(named), key, len(earlier)))
    if kind == COLUMN:
        usual = ("number", "ordered", "category", "yes_no")
        names = _columns(data, *_KINDS_TAKEN.get(operation, usual))
        return _choice(letter, names, f"{key}-{operation}", len(earlier))
    if earlier[0] is None:
        return None
    known, key = data.X[earlier[0]].dropna(), f"{key}-{earlier[0]}"
    if kind == VALUE:
        values = pd.Series(known.value_counts().index[:MOST_VALUES_OFFERED]).sort_values()
        return _choice("Value", values.tolist(), key, 0)
    if kind == NUMBER:
        middle = thresholds_of(known.to_numpy(float), 1)[0] if known.nunique() > 1 else 0.0
        return st.number_input("Number", value=middle, format="%g", key=key)
    return st.text_input("Word or phrase", max_chars=100, key=key).strip()


def _columns(data: Dataset, *kinds: str) -> list[str]:
    return [name for name in data.X.columns if data.kinds.get(name) in kinds]


def _choice(label: str, options: list[Any], key: str, first: int) -> Any:
    index = min(first, max(len(options) - 1, 0))
    return st.selectbox(label, options, index, placeholder="Nothing suits", key=key)
