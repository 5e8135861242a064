"""Menus that come from the core's declarations."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from fselect_core.methods import Catalogue
from pages.parts import state, words


def method(
    label: str,
    catalogue: Catalogue[Any],
    key: str,
    preferred: Sequence[str] = (),
    without: Sequence[str] = (),
) -> str:
    """A choice among the methods that suit the data, opening on the first `preferred` one."""
    task = state.dataset().task
    names = [name for name in catalogue.suited_to(task) if name not in without]
    if not words.columns():
        names = [name for name in names if not getattr(catalogue[name], "for_words", False)]
    return st.selectbox(
        label,
        names,
        index=next((names.index(name) for name in preferred if name in names), 0),
        format_func=lambda name: catalogue[name].label,
        help="\n".join(f"- **{catalogue[n].label}.** {catalogue[n].explanation}" for n in names),
        key=f"{key}-{task}",
        persist_state="session",
    )


def columns(label: str, key: str, tip: str | None = None) -> list[str]:
    """A choice of the data's columns, forgotten when the data changes."""
    texts = words.columns()
    names = [name for name in state.dataset().X.columns if name not in texts]
    return st.multiselect(
        label,
        names,
        help=tip,
        **words.typing(),
        select_all=False,
        filter_mode="contains",
        key=state.data_key(key),
        persist_state="session",
    )


def optional_number(label: str, key: str, unset: str, **options: Any) -> Any:
    """A number, or None while the field is empty and reads `unset`."""
    return st.number_input(
        label, value=None, placeholder=unset, key=key, persist_state="session", **options
    )
