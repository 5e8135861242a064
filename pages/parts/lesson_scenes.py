"""Scenes depend on nothing of a visitor's, so each is computed once and shared by all."""

from dataclasses import replace

import streamlit as st

from fselect_core.lessons import LESSONS, Scene
from fselect_core.lessons.base import Value
from fselect_core.lessons.tools import for_a_projector

MOST_SCENES_KEPT = 300


@st.cache_resource(max_entries=MOST_SCENES_KEPT, show_spinner=False)
def scene(lesson: str, part: str, value: Value, present: bool) -> Scene:
    """Shared: never change it."""
    if not present:
        return LESSONS[lesson].parts[part].scene(value)
    usual = scene(lesson, part, value, False)
    return replace(usual, figures=[for_a_projector(figure) for figure in usual.figures])
