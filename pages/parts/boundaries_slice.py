"""With more columns than axes: refit on those shown, or slice the model of them all."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from fselect_core.spaces import Stage
from fselect_core.spaces.axes import MOST_LEVELS, MOST_NUMBERS_AS_LEVELS, is_amount
from pages.parts import features, state, text

REFIT, SLICE = "Refit on these columns", "Slice the full model"
FIRST_SLIDERS = 4


def others(shown: Sequence[str], made: bool) -> list[str]:
    """The further columns to fit on. Made rows open on the slice, where noise columns tell."""
    subset = state.subset()
    pool = list(features.dataset().X.columns)
    if subset is not None and set(subset.columns) - set(shown):
        pool = list(subset.columns)
    rest = [name for name in pool if name not in shown]
    if not rest:
        return []
    with st.container(horizontal=True, vertical_alignment="center"):
        picture = st.segmented_control(
            "Which picture",
            [REFIT, SLICE],
            default=SLICE if made else REFIT,
            required=True,
            label_visibility="collapsed",
            key=f"boundaries-slice-{'made' if made else 'own'}",
            persist_state="session",
        )
        whose = " of the current subset" * (len(pool) < features.dataset().X.shape[1])
        more = f"{text.count(len(rest), 'more column')}{whose}"
        st.caption(
            f"Each learner sees only the columns shown. A slice would add {more}."
            if picture == REFIT
            else f"Each learner also sees {more}, held still in the picture. A row has its own "
            "values there, so it can be right while lying in another class's region.",
            width="stretch",
        )
    return rest if picture == SLICE else []


def held(stage: Stage) -> dict[str, Any]:
    if not stage.others:
        return {}
    movable = stage.others
    if len(movable) > FIRST_SLIDERS:
        movable = st.multiselect(
            "Columns to move; the rest stay at their median or commonest value",
            stage.others,
            stage.others[:FIRST_SLIDERS],
            select_all=False,
            key=state.data_key(f"boundaries-moved-{len(stage.others)}-{stage.view.columns}"),
            persist_state="session",
        )
    values = {}
    for start in range(0, len(movable), FIRST_SLIDERS):
        slots = st.columns(FIRST_SLIDERS, gap="medium")
        for name, slot in zip(movable[start:], slots, strict=False):
            with slot:
                values[name] = _value(name, stage.X[name].dropna(), stage.typical[name])
    return {name: value for name, value in values.items() if value is not None}


def _value(name: str, known: "pd.Series[Any]", typical: Any) -> Any:
    if known.nunique() < 2:
        return None
    label = text.plain(name)
    kept: dict[str, Any] = {"key": state.data_key(f"held-{name}"), "persist_state": "session"}
    if is_amount(known) and known.nunique() > MOST_NUMBERS_AS_LEVELS:
        low, high = float(known.min()), float(known.max())
        return st.slider(label, low, high, typical, (high - low) / 100, "%.4g", **kept)
    if known.dtype.kind == "M":
        dates = sorted({typical, *known.quantile([step / 20 for step in range(21)])})
        return st.select_slider(label, dates, typical, lambda date: f"{date:%Y-%m-%d}", **kept)
    levels = list(dict.fromkeys([typical, *known.value_counts().index[:MOST_LEVELS]]))
    return st.selectbox(label, levels, **kept)
