"""How this session turns free text into words."""

from typing import Any

import streamlit as st

from fselect_core.evaluation.word_steps import free_text
from fselect_core.preparation import WEIGHTINGS, WordFeatures
from pages.parts import state

_PHRASES = {1: "Single words", 2: "Words and pairs", 3: "Words, pairs and triples"}


def columns() -> list[str]:
    return free_text(state.dataset())


def _settings() -> dict[str, Any]:
    kept: dict[str, Any] = st.session_state.setdefault(state.data_key("word-settings"), {})
    return kept


def chosen() -> WordFeatures | None:
    """Unfitted, with the visitor's settings; None for data without text."""
    return WordFeatures(columns()).set_params(**_settings()) if columns() else None


def typing() -> dict[str, Any]:
    """Keywords for a menu of columns, in which words are too many to list and can be typed."""
    if not (texts := columns()):
        return {"placeholder": "None"}
    return {"placeholder": f"Choose, or type {texts[0]}: word", "accept_new_options": True}


def use(words: WordFeatures | None) -> None:
    """Take over saved settings."""
    usual = WordFeatures().get_params()
    _settings().clear()
    _settings().update(
        {k: v for k, v in (words or WordFeatures()).get_params().items() if v != usual[k]}
    )
    state.forget_results()


def _bound(name: str, scale: float = 1) -> dict[str, Any]:
    """Keywords that tie a widget to a setting, which it shows multiplied by `scale`."""
    key, value = state.data_key(f"words-{name}"), getattr(WordFeatures(**_settings()), name)

    def change(new: Any) -> None:
        _settings()[name] = new if scale == 1 else new / scale
        state.forget_results()

    return state.tied(key, value if scale == 1 else round(value * scale), change)


def options() -> None:
    """A button that opens the settings, if there is any text."""
    if not columns():
        return
    with st.popover("Word options"):
        st.selectbox(
            "A word's value",
            list(WEIGHTINGS),
            format_func=lambda name: WEIGHTINGS[name].label,
            help="\n".join(f"- **{w.label}.** {w.explanation}" for w in WEIGHTINGS.values()),
            **_bound("weighting"),
        )
        lengths = sorted({*_PHRASES, _settings().get("phrases", 1)})
        st.selectbox(
            "Phrases",
            lengths,
            format_func=lambda most: _PHRASES.get(most, f"Up to {most} words"),
            **_bound("phrases"),
        )
        st.number_input("In at least this many texts", 1, **_bound("min_rows"))
        st.number_input("In at most this percentage", 1, 100, step=5, **_bound("max_share", 100))
        st.number_input("At most this many words", 1, step=1000, **_bound("max_words"))
        st.caption("These hold on every page. Each fold learns its own vocabulary.", width=300)
