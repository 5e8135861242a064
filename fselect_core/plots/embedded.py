"""Figures for methods that choose while they fit, and for relevance."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.evaluation import Relevance
from fselect_core.plots import style

_MOST_LINES = 60
_MOST_BARS = 30
_MOST_ON_A_PLAIN_AXIS = 40
_ROUND_VALUES = [float(f"{digit}e{power}") for power in range(-12, 13) for digit in (1, 2, 5)]
_ROLE_COLOURS = {"strong": style.PALETTE[0], "weak": style.PALETTE[1], "irrelevant": style.MUTED}


def _lines(frame: pd.DataFrame, selected: Sequence[Hashable], at: float, form: str) -> go.Figure:
    """A line for each column, over an axis that falls. The first chosen ones are in colour."""
    figure = style.new_figure(420, legend={"orientation": "v", "x": 1.01, "yanchor": "top"})
    named = list(selected[: len(style.PALETTE)])
    for place, (name, values) in reversed(list(enumerate(frame.iloc[:, :_MOST_LINES].items()))):
        colour = style.faded(style.MUTED, 0.9 if name in selected else 0.55)
        if name in named:
            colour = style.colour(named.index(name))
        figure.add_scatter(
            x=frame.index,
            y=values.to_numpy(),
            mode="lines" if values.count() > 1 else "markers",
            name=style.label(name),
            line={"color": colour, "width": 2.5 if name in named else 1},
            showlegend=name in named,
            legendrank=place,
            hovertemplate=f"{style.label(name, 60)}: %{{y:{form}}}<extra></extra>",
        )
    figure.add_vline(at, line={"color": style.MUTED, "dash": "dash", "width": 1.5})
    return figure.update_xaxes(autorange="reversed", **_scale(frame.index))


def _scale(values: "pd.Index[float]") -> dict[str, object]:
    """Logarithmic, unless the values are a few whole numbers."""
    if values.dtype.kind == "i" and max(values) <= _MOST_ON_A_PLAIN_AXIS:
        return {"dtick": 1 + max(values) // 16}
    if max(values) > 300 * min(values):
        return {"type": "log", "dtick": 1}
    return {"type": "log", "tickvals": _ROUND_VALUES} if max(values) > 5 * min(values) else {}


def path_plot(path: pd.DataFrame, selected: Sequence[Hashable], penalty: float) -> go.Figure:
    """`LassoSelector.path_`: weights grow from zero as the penalty falls."""
    figure = _lines(path, selected, penalty, ".3g")
    figure.update_xaxes(title="Penalty (falling)")
    return figure.update_yaxes(title="Weight, on standardised columns")


def elimination_plot(importances: pd.DataFrame, selected: Sequence[Hashable]) -> go.Figure:
    """`EliminationSelector.importances_`: a line ends where its column was dropped."""
    figure = _lines(importances, selected, len(selected), ".1%")
    figure.update_xaxes(title="Columns still in")
    return figure.update_yaxes(title="Share of the importance", tickformat=".0%")


def inner_score_plot(curve: pd.DataFrame, chosen: float, measure: str) -> go.Figure:
    """A selector's `curve_`, over sizes, penalties or depths, with a band of one standard error."""
    x, scores, errors = curve.index.to_numpy(), curve["inner_score"], curve["standard_error"]
    figure = style.new_figure(300, showlegend=False)
    figure.add_trace(style.band(x, scores - errors, scores + errors))
    hover = "%{x:.3~g}: %{y:.3f}<extra></extra>"
    figure.add_scatter(
        x=x, y=scores, mode="lines+markers", line={"color": style.ACCENT}, hovertemplate=hover
    )
    here = [scores.iloc[int(np.abs(x - chosen).argmin())]]
    figure.add_scatter(x=[chosen], y=here, mode="markers", marker=style.RING, hoverinfo="skip")
    titles = {"size": "Columns kept", "penalty": "Penalty (falling)", "depth": "Depth of the tree"}
    direction = "reversed" if curve.index.name == "penalty" else True
    figure.update_xaxes(
        title=titles[str(curve.index.name)], autorange=direction, **_scale(curve.index)
    )
    return figure.update_yaxes(title=f"{style.escape(measure)} (inner)")


def evidence_plot(report: Relevance) -> go.Figure:
    """For an estimate: the clearest columns, and the bar that they had to pass."""
    top = report.columns.nlargest(_MOST_BARS, "evidence").assign(place=lambda f: range(len(f)))
    figure = style.new_figure(110 + 24 * len(top), showlegend=True, barmode="overlay")
    for role, colour in _ROLE_COLOURS.items():
        part = top[top["role"] == role]
        figure.add_bar(
            x=part["evidence"].clip(lower=0),
            y=part["place"],
            orientation="h",
            name=role,
            marker_color=colour,
            hovertemplate="%{x:.1f}<extra></extra>",
        )
    figure.add_vline(report.bar, line={"color": style.MUTED, "dash": "dash", "width": 1.5})
    figure.update_xaxes(title="Evidence (z score); dashed: the bar to pass")
    names = [style.label(name) for name in top.index]
    return figure.update_yaxes(tickvals=top["place"], ticktext=names, autorange="reversed")
