"""The Space page: the rows as points, in the user's columns or on new axes."""

import streamlit as st

from pages.parts import space_points, space_projections, text

PICTURES = {
    "2D": lambda: space_points.show_scatter(2),
    "3D": lambda: space_points.show_scatter(3),
    "Matrix": space_points.show_matrix,
    "Projections": space_projections.show,
}


def main() -> None:
    with text.title_row("Space"):
        picture = st.segmented_control(
            "Picture",
            list(PICTURES),
            default="2D",
            required=True,
            label_visibility="collapsed",
            key="space-picture",
            persist_state="session",
        )
    PICTURES[picture]()


main()
