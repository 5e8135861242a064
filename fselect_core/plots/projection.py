"""Projections: the rows on their new axes, and what the axes are made of."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.arrays import Floats
from fselect_core.plots import style
from fselect_core.plots.scatter import view_plot
from fselect_core.spaces import project

MOST_LOADINGS = 10


def projection(X: Any, y: Any, method: str = "pca", **options: Any) -> go.Figure:
    """The rows on two new axes. `options` are those of `project`."""
    made = project(X, y, method, **options)
    return view_plot(made.view).update_layout(meta={"notes": list(made.notes)})


def loadings_plot(loadings: pd.DataFrame) -> go.Figure:
    """The columns that weigh most in the two axes, each axis scaled to length 1."""
    unit = loadings / np.linalg.norm(loadings, axis=0)
    top = unit.iloc[np.argsort(-unit.abs().max(axis=1).to_numpy(), kind="stable")[:MOST_LOADINGS]]
    places = np.arange(len(top))
    names = {"tickvals": places, "ticktext": [style.label(name, 22) for name in top.index]}
    figure = style.new_figure(
        110 + 26 * len(top),
        xaxis={"title": "Loading", "zeroline": True, "zerolinecolor": style.MUTED},
        yaxis=names | {"autorange": "reversed", "showgrid": False},
    )
    for axis, colour in enumerate((style.INK, style.MUTED)):  # the palette is for classes
        bars = {"x": top.iloc[:, axis], "y": places, "orientation": "h", "hoverinfo": "x"}
        figure.add_bar(**bars, name=f"Axis {axis + 1}", marker_color=colour)
    return figure


def variance_plot(explained: Floats) -> go.Figure:
    """The share of the variance along each of the first principal axes, and its running total."""
    numbers = np.arange(1, len(explained) + 1)
    figure = style.new_figure(
        240,
        xaxis={"title": "PCA axis", "dtick": 1},
        yaxis={"title": "Variance explained", "tickformat": ".0%", "range": [0, 1.05]},
    )
    figure.add_bar(x=numbers, y=explained, name="Each axis", marker_color=style.MUTED)
    return figure.add_scatter(x=numbers, y=explained.cumsum(), name="So far", line_color=style.INK)
