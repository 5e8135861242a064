"""Moving between lessons, and each lesson's controls. Their keys are their names in links."""

from typing import Any

import streamlit as st

from fselect_core.lessons import LESSONS, Lesson, Part
from fselect_core.lessons.base import Value

_KEPT: dict[str, Any] = {"persist_state": "session"}
_NAMES = list(LESSONS)
_MOST_IN_A_LIST = 5
_STYLE = """
.stMainBlockContainer { padding-top: 2.9rem !important; padding-bottom: 0 !important }
.stMainBlockContainer > .stVerticalBlock { gap: 0.55rem }
.stMainBlockContainer h1 { padding: 0 0 1rem }
.stMainBlockContainer h3 { padding: 0.2rem 0 1rem; font-size: 1.45rem }
[data-testid="stHeader"] { height: 2.6rem; min-height: 0 }
.st-key-prediction { background: rgba(31, 132, 196, 0.11); border-radius: 0.5rem;
  padding: 0.35rem 0.5rem 0.35rem 0.9rem }
.st-key-lesson-text p { margin-bottom: 0.6rem }
.st-key-lesson-text [data-testid="stMarkdownContainer"] { margin-bottom: -0.6rem }
"""
_PRESENTING = """
html { font-size: clamp(16px, min(1.48vw, 2.37vh), 32px) !important }
[data-testid="stSidebar"], [data-testid="stHeader"] { display: none }
.stMainBlockContainer { padding: 0.5rem 1.6rem 0 !important }
.stMainBlockContainer > .stVerticalBlock { gap: 0.4rem }
.stMainBlockContainer h1 { font-size: 1.5rem }
.st-key-lesson-text p { font-size: 1.2rem; line-height: 1.32 }
.st-key-prediction p { font-size: 1.1rem }
"""


def heading() -> tuple[Lesson, bool]:
    """The current lesson, and whether it is being presented."""
    # The menu is only hidden while presenting: a link needs its widget.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        title = st.container(key="lesson-title", width="stretch")
        name = st.selectbox(
            "Lesson",
            _NAMES,
            format_func=_numbered,
            label_visibility="collapsed",
            width=330,
            key="lesson",
            **_KEPT,
        )
        at = _NAMES.index(name)
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(
                label,
                key=f"{label.lower()}-lesson",
                disabled=not 0 <= at + step < len(_NAMES),
                on_click=_move,
                args=(step,),
            )
        present = st.toggle("Present", key="present", **_KEPT)
    title.title(_numbered(name) if present else "Lessons", anchor=False)
    presenting = _PRESENTING + ".st-key-lesson { display: none }"
    st.html(f"<style>{_STYLE}{presenting if present else ''}</style>")
    return LESSONS[name], present


def _numbered(name: str) -> str:
    return f"{_NAMES.index(name) + 1}. {LESSONS[name].title}"


def _move(step: int) -> None:
    at = _NAMES.index(st.session_state["lesson"]) + step
    st.session_state["lesson"] = _NAMES[min(max(at, 0), len(_NAMES) - 1)]


def part_of(lesson: Lesson) -> Part:
    parts = lesson.parts
    if len(parts) == 1:
        return next(iter(parts.values()))
    name = st.segmented_control(
        "Part",
        list(parts),
        default=next(iter(parts)),
        required=True,
        format_func=lambda name: parts[name].label,
        label_visibility="collapsed",
        key=f"{lesson.name}-part",
        **_KEPT,
    )
    return parts[name]


def _key(lesson: Lesson, part: Part) -> str:
    return f"{lesson.name}-{part.name}"


def value_of(lesson: Lesson, part: Part) -> Value:
    control, key = part.control, _key(lesson, part)
    if control.kind == "picks":
        st.caption(control.label)
        with st.container(horizontal=True, gap="small"):
            ticked = [
                option
                for option, label in control.options.items()
                if st.checkbox(label, option in str(control.default), f"{key}-{option}", **_KEPT)
            ]
        return "".join(ticked)
    options = list(control.options)
    shared = {"format_func": control.options.__getitem__, "key": key, **_KEPT}
    value: Value
    if control.kind == "slider":
        value = st.select_slider(control.label, options, control.default, **shared)
    elif len(options) > _MOST_IN_A_LIST:
        value = st.selectbox(control.label, options, options.index(control.default), **shared)
    else:
        at = options.index(control.default)
        value = st.radio(control.label, options, at, horizontal=True, **shared)
    return value


def reveal_button(lesson: Lesson, part: Part) -> None:
    key = _key(lesson, part)
    values: dict[Any, Any] = {key: part.reveal}
    if part.control.kind == "picks":
        values = {f"{key}-{each}": each in str(part.reveal) for each in part.control.options}
    st.button("Find out", "reveal", type="primary", on_click=st.session_state.update, args=[values])
