"""Showing a figure from `fselect_core.plots`, with downloads in its toolbar."""

from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fselect_core.plots.style import TOOLBAR

_SCRIPT = Path(__file__).with_name("charts.js").read_text(encoding="utf-8")
_STYLE = """
[class*="st-key-unseen-"], div:has(> .st-key-unseen-tools) { display: none }
.modebar .downloads button {
  border: 0; background: none; color: inherit; cursor: pointer;
  font-size: 11px; font-weight: 600; line-height: 22px; padding: 0 4px; opacity: 0.7;
}
.modebar .downloads button:hover { opacity: 1 }
"""
_CONFIG = TOOLBAR | {"modeBarButtonsToRemove": ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d"]}


def add_tools() -> None:
    """Once on a page: the downloads, and one view for all charts whose key starts `linked-`."""
    with st.container(key="unseen-tools"):
        st.html(f"<style>{_STYLE}</style><script>{_SCRIPT}</script>", unsafe_allow_javascript=True)


def show(figure: go.Figure, key: str, **options: Any) -> Any:
    """Draw the figure in the visitor's theme. Its container gets the CSS class `st-key-<key>`."""
    height: Any = figure.layout.height or "content"
    event = st.plotly_chart(figure, key=key, config=_CONFIG, height=height, **options)
    # The toolbar presses this, since only the server has a copy of Plotly to put in the file.
    st.download_button(
        "HTML",
        lambda: _page(figure),
        f"{key}.html",
        "text/html",
        f"unseen-{key}",
        on_click="ignore",
    )
    return event


def _page(figure: go.Figure) -> str:
    alone = go.Figure(figure).update_layout(template="plotly_white")
    if "own_notes" in (alone.layout.meta or {}):  # one of a grid, which shares a legend
        alone.update_layout(showlegend=True, coloraxis_showscale=True, height=640)
    return str(alone.to_html(config=TOOLBAR, include_plotlyjs=True))
