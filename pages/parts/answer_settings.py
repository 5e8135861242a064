"""What a visitor can ask of the answer, by hand or from saved settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fselect_core import export
from fselect_core.errors import InputError
from fselect_core.evaluation.word_steps import free_text
from fselect_core.loading import EXAMPLES
from fselect_core.loading.load import READING_OPTIONS
from fselect_core.metrics import METRICS
from fselect_core.preparation import Preparation
from fselect_core.table import Table
from pages.parts import features, state, text
from pages.parts import words as word_options
from pages.parts.data_source import desk
from pages.parts.state import tied

_MESSAGES = "answer-messages"


def options() -> dict[str, Any]:
    """Keywords for `analyze`. They last as long as the data, whatever its preparation."""
    kept: dict[str, Any] = st.session_state.setdefault(state.data_key("answer-options"), {})
    return kept


def change(name: str, value: Any) -> None:
    if value:
        options()[name] = value
    else:
        options().pop(name, None)


def _bind(name: str, unset: Any = None) -> dict[str, Any]:
    shown = options().get(name, unset)
    return tied(
        state.data_key(f"answer-{name}"), shown, lambda new: change(name, new != unset and new)
    )


def choices() -> dict[str, Any]:
    data = state.dataset()
    st.number_input(
        "At most this many columns",
        min_value=1,
        value=None,
        placeholder="No limit",
        **_bind("max_features"),
    )
    for name, label in (("keep", "Must keep"), ("exclude", "Never use")):
        st.multiselect(
            label,
            list(dict.fromkeys([*data.X.columns, *options().get(name, [])])),
            **word_options.typing(),
            select_all=False,
            filter_mode="contains",
            **_bind(name, []),
        )
    many = data.task == "classification" and data.y.nunique() > 2
    names = [n for n in METRICS.suited_to(data.task) if not (many and METRICS[n].two_classes)]
    st.selectbox(
        "Metric",
        list(dict.fromkeys([*names, options().get("scoring", names[0])])),
        format_func=lambda name: METRICS[name].label if name in METRICS else name,
        help="\n".join(f"- **{METRICS[n].label}.** {METRICS[n].explanation}" for n in names),
        **_bind("scoring", names[0]),
    )
    st.caption("Gaps, scaling and categories follow the Data page's preparation.", width=320)
    st.button("Back to the defaults", on_click=options().clear, disabled=not options())
    return dict(options())


def ask_about_other_columns() -> None:
    """Beside a text there is often another label of it, which a new text would not have."""
    texts, barred = word_options.columns(), options().get("exclude", [])
    others = [name for name in state.dataset().X.columns if name not in (*texts, *barred)]
    if not texts or not others:
        return

    def leave_out() -> None:
        change("exclude", [*barred, *others])
        change("keep", [name for name in options().get("keep", []) if name not in others])

    with st.container(key="beside-words", horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Beside the words, this may use {text.codes(others, 6)}. "
            f"Will {'it' if len(others) == 1 else 'they'} be known for a new text?",
            width="content",
        )
        st.button("Use only the words", on_click=leave_out)


def opener() -> None:
    key = f"answer-saved-{st.session_state.get('answer-opened', 0)}"
    st.file_uploader(
        "Saved answer (JSON)", "json", key=key, on_change=_open, args=(key,), width=360
    )
    st.caption("Load the same table on the Data page first.")


def _open(key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    st.session_state["answer-opened"] = st.session_state.get("answer-opened", 0) + 1
    try:
        warnings = _apply(export.read_settings(file.getvalue()))
        messages = [(st.warning, warning) for warning in warnings]
        messages = messages or [
            (st.success, "The settings were opened, and the table is the same.")
        ]
    except InputError as error:
        messages = [(st.error, f"The settings were not opened. {error}")]
    st.session_state[_MESSAGES] = (state.dataset().digest, dict(options()), messages)


def _apply(saved: "export.Settings") -> list[str]:
    """Tried on a copy of the Data page's source, so that a failure changes nothing."""
    on_desk = desk()
    source = on_desk.waiting or on_desk.current
    saved.require_companions(source.companions)
    second = {role: source.companions[role] for role in saved.companions}
    reading = {name: value for name, value in saved.loading.items() if name in READING_OPTIONS}
    roles = {name: value for name, value in saved.loading.items() if name not in reading}
    trial = replace(source, reading=reading, roles=roles, companions=second, _made={})
    table = source.upload.content if source.upload else EXAMPLES[str(source.example)].source()
    data = saved.load(table, **{role: file.content for role, file in second.items()})
    analysis, columns = dict(saved.analysis), Table.of(data.X.head(1))
    word_prefixes = tuple(f"{name}: " for name in free_text(data))
    for name in ("keep", "exclude", "compare"):
        listed = [each for each in analysis.get(name, []) if not each.startswith(word_prefixes)]
        columns.positions(listed, f"The saved list {name!r}")
    on_desk.current, on_desk.waiting = trial, None
    on_desk.refresh()
    state.set_preparation(analysis.pop("preparation", Preparation()))
    features.use(analysis.pop("features", None))
    word_options.use(analysis.pop("words", None))
    options().clear()
    options().update(analysis)
    return saved.differences(data)


def show_messages() -> None:
    """What was adjusted, and how the last settings opened, for as long as they apply."""
    messages: list[tuple[Callable[[str], object], str]]
    digest, opened, messages = st.session_state.get(_MESSAGES, (None, None, []))
    if digest == state.dataset().digest and opened == options():
        for show, message in messages:
            show(text.plain(message))
    chosen = options()
    words: dict[str, Callable[[Any], str]] = {
        "max_features": lambda most: f"at most {text.count(most, 'column')}",
        "keep": lambda names: f"must keep {text.codes(names, 6)}",
        "exclude": lambda names: f"never use {text.codes(names, 6)}",
        "random_state": lambda seed: f"seed {seed}",
    }
    adjusted = [say(chosen[name]) for name, say in words.items() if chosen.get(name)]
    if features.inducer() is not None:
        adjusted.append("with the Build page's features")
    if adjusted:
        st.caption(f"Adjusted: {'; '.join(adjusted)}")
