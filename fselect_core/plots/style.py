"""The look that all figures share, and how users' text gets into them.

Backgrounds are transparent, text takes the page's colour, and every colour here is a mid-tone, so
one figure reads on both a light and a dark page.
"""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe set without its black and yellow, then four of Paul Tol's.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00",
    "#56B4E9", "#999933", "#AA4499", "#44AA99", "#CC6677",
)  # fmt: skip
# Seven shapes against ten colours: 70 classes pass before a pair repeats.
SHAPES = ("circle", "square", "diamond", "cross", "x", "triangle-up", "triangle-down")
SHAPES_3D = ("circle", "square", "diamond", "cross", "x", "circle-open", "square-open")
NUMBER_SCALE = "Viridis"
ACCENT = "#1F84C4"
HIGHLIGHT = PALETTE[1]
MUTED = "#8A8F98"
INK = "#000037"  # all but black; the dashboard swaps this very value for its text colour
CLEAR = "rgba(0,0,0,0)"
RING = {"symbol": "circle-open", "size": 20, "color": PALETTE[4], "line": {"width": 2.5}}

# Opaque, because Plotly picks the colour of a cell's text from that of the cell.
_BLUES = [[0, "#EEF5FB"], [0.6, "#8CBFE3"], [1, "#0B62A0"]]
SHARE_CELLS = {"zmin": 0, "zmax": 1, "colorscale": _BLUES, "showscale": False, "xgap": 3, "ygap": 3}

TOOLBAR = {"displaylogo": False, "showSendToCloud": False}
LONGEST_LABEL = 28


def colour(index: int) -> str:
    """The colour of the class at `index` among the sorted classes."""
    return PALETTE[index % len(PALETTE)]


def shape(index: int, in_3d: bool = False) -> str:
    shapes = SHAPES_3D if in_3d else SHAPES
    return shapes[index % len(shapes)]


def faded(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def escape(text: object) -> str:
    """Users' text for a label or a hover template: no tag, `%{field}` or `$formula$` survives."""
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def label(text: object, longest: int = LONGEST_LABEL) -> str:
    """Escaped, and shortened in the middle, since names often differ only at their ends."""
    line = str(text)
    if len(line) > longest:
        tail = (longest - 1) // 2
        line = f"{line[: longest - 1 - tail]}…{line[-tail:]}"
    return escape(line)


def labels(
    names: Iterable[object], separator: str = ", ", most: int = 8, longest: int = LONGEST_LABEL
) -> str:
    """Several names as one label, cut short after `most`."""
    every = list(names)
    shown = [label(name, longest) for name in every[:most]]
    return separator.join(shown if len(every) <= most else [*shown, f"{len(every) - most} more"])


def number(score: float) -> str:
    """A score for reading: three decimals near 1, and about four digits in any other unit."""
    if abs(score) >= 1000:
        return f"{score:,.0f}"
    return f"{score:z.3f}" if 0.001 <= abs(score) < 10 else f"{round(score, 14):z.4g}"


def size_axis(sizes: Iterable[int], falling: bool = False) -> dict[str, Any]:
    """An axis for subset sizes. `falling` lets a backward search read from left to right."""
    every = list(sizes)
    span = max(every) - min(every)
    margin = max(0.4, 0.03 * span)
    ends = sorted([min(every) - margin, max(every) + margin], reverse=bool(falling))
    return {"title": "Columns in the subset", "range": ends, "dtick": 1 if span <= 15 else None}


def ticks_by_place(texts: Iterable[str]) -> dict[str, Any]:
    """An axis by place, so that names that look like numbers or like each other stay apart."""
    every = list(texts)
    return {"tickvals": list(range(len(every))), "ticktext": every, "showgrid": False}


def band(x: Any, low: Any, high: Any, **trace: Any) -> go.Scatter:
    """The shading round a curve."""
    looks = {
        "fill": "toself",
        "fillcolor": faded(ACCENT, 0.15),
        "mode": "none",
        "hoverinfo": "skip",
    }
    return go.Scatter(x=np.append(x, np.flip(x)), y=np.append(high, np.flip(low)), **looks | trace)


def new_figure(height: int = 380, **layout: Any) -> go.Figure:
    """An empty figure in the house style, with `layout` on top."""
    figure = go.Figure(
        layout={
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "font": {"size": 14},
            "colorway": PALETTE,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
            "modebar": {"bgcolor": CLEAR, "color": MUTED, "activecolor": ACCENT},
            "hoverlabel": {"align": "left"},
            "xaxis": _axis(),
            "yaxis": _axis(),
        }
    )
    return figure.update_layout(**layout)


def _axis() -> dict[str, Any]:
    lines = {"zeroline": False, "gridcolor": faded(MUTED, 0.2)}
    return {"automargin": True, "tickfont": {"size": 13}} | lines
