"""Figures of rankings: the scores and their cut, scorers side by side, size and redundancy."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.plots import style
from fselect_core.scorers import Ranking

MOST_BARS = 20
_ROW_PIXELS = 24
_LOG_BEYOND = 40
# Opaque and pale, so that dark figures read on them in either theme.
_SHADES, _FIGURES = [[0, "#F1F6FB"], [1, "#62ACDD"]], {"size": 13, "color": "#1A1A1A"}
_CUT = {"color": style.HIGHLIGHT, "dash": "dash", "width": 2}


def _named_axis(names: Iterable[object], **more: Any) -> dict[str, Any]:
    return style.ticks_by_place(map(style.label, names)) | more


def _rows_figure(names: Iterable[object], extra: int, **layout: Any) -> go.Figure:
    axis = _named_axis(names)
    rows = len(axis["tickvals"])
    height = extra + max(rows * _ROW_PIXELS, min(rows * 2 * _ROW_PIXELS, 280))
    return style.new_figure(height, yaxis={**axis, "range": [rows - 0.5, -0.5]}, **layout)


def _count_axis(title: str, most: int) -> dict[str, Any]:
    if most <= _LOG_BEYOND:
        return {"title": title, "dtick": 1 if most <= 15 else 5}
    steps = (1, 2, 5) if most < 300 else (1,)
    ticks = [step * 10**power for power in range(8) for step in steps]
    return {"title": title, "type": "log", "tickvals": ticks, "tickformat": ","}


def score_bars(ranking: Ranking, kept: int, directions: "pd.Series[str]") -> go.Figure:
    """The best columns, with a line under those that are kept."""
    top = ranking.series().iloc[:MOST_BARS]
    figure = _rows_figure(top.index, 100, xaxis={"title": ranking.scorer.label}, barmode="overlay")
    rows = np.arange(len(top))
    for name, part, colour in (
        ("Kept", rows[:kept], style.ACCENT),
        ("Left out", rows[kept:], style.faded(style.MUTED, 0.6)),
    ):
        figure.add_bar(
            x=top.iloc[part].tolist(),
            y=part.tolist(),
            width=0.75,
            orientation="h",
            name=name,
            marker_color=colour,
            hovertext=[style.escape(column) for column in top.index[part]],
            customdata=[style.escape(directions[column]) for column in top.index[part]],
            hovertemplate="%{hovertext}: %{x:.4g}<br>%{customdata}<extra></extra>",
        )
    if kept < len(top):
        figure.add_hline(kept - 0.5, line=_CUT)
    return figure


def score_profile(ranking: Ranking, kept: int) -> go.Figure:
    """Every column's score against its rank, for tables too wide for bars."""
    scores = ranking.scores[ranking.order]
    ranks = np.unique(np.geomspace(1, len(scores), 500).round().astype(int))
    axes = {"xaxis": _count_axis("Rank", len(scores)), "yaxis": {"title": ranking.scorer.label}}
    figure = style.new_figure(320, **axes)
    figure.add_scatter(
        x=ranks.tolist(),
        y=scores[ranks - 1].tolist(),
        line_color=style.ACCENT,
        showlegend=False,
        hovertext=[style.escape(name) for name in ranking.names[ranking.order[ranks - 1]]],
        hovertemplate="%{x}. %{hovertext}: %{y:.4g}<extra></extra>",
    )
    reach = [scores.min(), scores.max()]
    return figure.add_scatter(x=[kept + 0.5] * 2, y=reach, mode="lines", line=_CUT, name="The cut")


def rank_grid(ranks: pd.DataFrame) -> go.Figure:
    """A row for each column and its rank under each scorer; better ranks are darker."""
    labels = [str(label).replace(" ", "<br>") for label in ranks.columns]
    axis = {**_named_axis(labels, side="top", tickangle=0), "ticktext": labels}
    figure = _rows_figure(ranks.index, 80, xaxis=axis)
    return figure.add_heatmap(
        z=(-np.log(ranks.to_numpy() + 2)).tolist(),
        text=ranks.map("{:,}".format).to_numpy().tolist(),
        texttemplate="%{text}",
        textfont=_FIGURES,
        colorscale=_SHADES,
        showscale=False,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )


def size_plot(curve: pd.DataFrame, metric: str, kept: int) -> go.Figure:
    """The cross-validated score against the number of columns, with its standard error."""
    sizes, scores, errors = curve.index.tolist(), curve["inner_score"], curve["standard_error"]
    axes = {"xaxis": _count_axis("Columns kept", sizes[-1]), "yaxis": {"title": metric}}
    figure = style.new_figure(320, **axes)
    figure.add_trace(style.band(sizes, scores - errors, scores + errors, name="± 1 standard error"))
    figure.add_scatter(
        x=sizes,
        y=scores.tolist(),
        mode="lines+markers",
        line_color=style.ACCENT,
        showlegend=False,
        hovertemplate="%{x} columns: %{y:.3f}<extra></extra>",
    )
    if kept:
        reach = [(scores - errors).min(), (scores + errors).max()]
        figure.add_scatter(x=[kept] * 2, y=reach, mode="lines", line=_CUT, name="The cut")
    return figure


def redundancy_grid(shared: pd.DataFrame) -> go.Figure:
    """What each pair of columns has in common, once for each pair."""
    values = np.where(np.tri(len(shared), k=-1, dtype=bool), shared, np.nan)[1:, :-1]
    figure = _rows_figure(shared.index[1:], 170, xaxis=_named_axis(shared.index[:-1], tickangle=35))
    names = [style.escape(name) for name in shared.index]
    return figure.add_heatmap(
        z=values,
        zmin=0,
        zmax=1,
        text=[["" if np.isnan(value) else f"{value:.2f}" for value in row] for row in values],
        texttemplate="%{text}",
        textfont=_FIGURES,
        hovertext=[[f"{a} and {b}" for b in names[:-1]] for a in names[1:]],
        hovertemplate="%{hovertext}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
        colorscale=_SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
    )


def mrmr_plot(steps: pd.DataFrame) -> go.Figure:
    """For each step, what its column tells about the target and what it repeats."""
    steps = steps.iloc[:MOST_BARS]
    names = [f"{step}. {name}" for step, name in steps["column"].items()]
    figure, rows = _rows_figure(names, 100, xaxis={"title": "Bits"}), list(range(len(steps)))
    for name, values, colour in (
        ("Relevance", steps["relevance"], style.ACCENT),
        ("− Redundancy", -steps["redundancy"], style.HIGHLIGHT),
    ):
        figure.add_bar(x=values.tolist(), y=rows, orientation="h", name=name, marker_color=colour)
    marker = {"color": style.PALETTE[2], "size": 11, "symbol": "diamond", "line_width": 1}
    figure.add_scatter(x=steps["gain"].tolist(), y=rows, mode="markers", marker=marker, name="Gain")
    return figure.update_traces(hovertemplate="%{x:.3f}").update_layout(barmode="relative")
