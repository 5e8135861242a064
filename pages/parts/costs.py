"""What a job is likely to cost: said before it starts, and deciding whether it starts unasked."""

import streamlit as st

from fselect_core.cost import Shape, in_words
from fselect_core.loading import Dataset
from pages.parts import state

MOST_UNASKED_SECONDS = 6.0
_HOW = (
    "A rough guess from the table's size and the settings, for one core of an ordinary computer. "
    "It can be several times too long or too short. **Stop** ends a run at any time."
)


def shape(data: Dataset | None = None) -> Shape:
    """Of the current data, unless a page brings its own."""
    data = data or state.dataset()
    return state.result(f"shape-{data.digest}", lambda: Shape.of(data, state.preparation()))


def is_small(seconds: float) -> bool:
    return seconds <= MOST_UNASKED_SECONDS


def show(seconds: float, about: str = "", of: str = "") -> None:
    """A caption that ends with the likely time. `about` is Markdown to put before it."""
    st.caption(f"{about} Likely time{of and f' for {of}'}: **{in_words(seconds)}**.", help=_HOW)
