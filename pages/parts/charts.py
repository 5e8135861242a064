"""Showing a figure from `fselect_core.plots`."""

import plotly.graph_objects as go
import streamlit as st

from fselect_core.plots.style import TOOLBAR


def show(figure: go.Figure, key: str) -> None:
    """Draw the figure in the visitor's theme. Its container gets the CSS class `st-key-<key>`."""
    st.plotly_chart(figure, key=key, config=TOOLBAR, height=figure.layout.height or "content")
