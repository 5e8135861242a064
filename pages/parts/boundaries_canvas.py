"""The painting canvas."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import streamlit as st

from fselect_core.loading.concepts import CLASS_NAMES, COLUMNS, TARGET
from fselect_core.plots import style

Points = list[list[float]]

MARKS = "●■◆✚✖▲▼"  # the shapes of `style.SHAPES`
BRUSHES = 4
REACH = 10
MOST_POINTS = 2000
_KEY = "painting"
_SCRIPT = Path(__file__).with_name("boundaries_canvas.js").read_text(encoding="utf-8")
_HTML = '<div class="tools"></div><canvas aria-label="Canvas to paint points on"></canvas>'
_STYLE = """
.tools { display: flex; flex-wrap: wrap; gap: 3px; margin-bottom: 6px }
button {
  flex: auto; padding: 5px 4px; font: 600 14px var(--st-font); color: inherit; cursor: pointer;
  background: none; border: 1px solid var(--st-border-color); border-radius: 6px;
}
button[aria-pressed="true"] { border-color: currentColor; box-shadow: inset 0 0 0 1px currentColor }
button:disabled { opacity: 0.35; cursor: default }
canvas {
  display: block; width: 100%; box-sizing: border-box; cursor: crosshair; touch-action: none;
  border: 1px solid var(--st-border-color); border-radius: 8px;
}
"""


def show(points: Points, on_stroke: Callable[[Points], None]) -> None:
    classes = [
        {
            "name": name,
            "mark": MARKS[code],
            "colour": style.colour(code),
            "shape": style.shape(code),
        }
        for code, name in enumerate(CLASS_NAMES[:BRUSHES])
    ]
    canvas = st.components.v2.component("painting_canvas", html=_HTML, css=_STYLE, js=_SCRIPT)
    canvas(
        key=_KEY,
        data={"points": points, "classes": classes, "reach": REACH, "most": MOST_POINTS},
        on_points_change=lambda: on_stroke(st.session_state[_KEY]["points"][:MOST_POINTS]),
    )


def frame_of(points: Points) -> pd.DataFrame:
    frame = pd.DataFrame(points, columns=[*COLUMNS, TARGET], dtype=float)
    return frame.assign(**{TARGET: [CLASS_NAMES[int(code)] for code in frame[TARGET]]})
