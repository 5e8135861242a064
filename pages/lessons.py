"""The Lessons page: one question, one control and one picture at a time."""

import streamlit as st

from fselect_core.lessons import Lesson, Part
from pages.parts import charts, lesson_controls, lesson_scenes, lesson_setup, text

PICTURE_BESIDE_TEXT = (5, 3)


def main() -> None:
    lesson, present = lesson_controls.heading()
    part = lesson_controls.part_of(lesson)
    st.subheader(part.question, anchor=False)
    with st.container(key="prediction", horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**Predict first.** {part.prediction}", width="stretch")
        lesson_controls.reveal_button(lesson, part)
    show(lesson, part, present)


def show(lesson: Lesson, part: Part, present: bool) -> None:
    picture, words = st.columns(PICTURE_BESIDE_TEXT, gap="medium")
    with words:
        value = lesson_controls.value_of(lesson, part)
    with picture, text.input_errors_shown():
        scene = lesson_scenes.scene(lesson.name, part.name, value, present)
        for number, slot in enumerate(st.columns(scene.widths or len(scene.figures), gap="xsmall")):
            with slot:
                charts.show(scene.figures[number], f"lesson-figure-{number}")
        with words:
            with st.container(key="lesson-text", gap="xsmall"):
                st.markdown(scene.text)
                if part.caution and value != part.control.default:
                    st.markdown(f":orange[**Remember:**] {part.caution}")
            if not present:
                lesson_setup.button(scene.setup, lesson.title)
    st.caption(part.credit)


main()
