"""The figures of a comparison."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.evaluation.comparison import ALL_COLUMNS, BASELINES, Comparison
from fselect_core.plots import style

MOST_COLUMNS = 20


def scores_plot(comparison: Comparison) -> go.Figure:
    """Each method's nested score with its 95% interval, the best on top; baselines in grey."""
    table = comparison.table
    figure = style.new_figure(100 + 42 * len(table), showlegend=False, margin={"t": 5})
    names = []
    for place, (name, row) in enumerate(table.iterrows()):
        colour = style.MUTED if name in BASELINES else style.ACCENT
        figure.add_scatter(
            x=[row["low"], row["high"]],
            y=[place, place],
            mode="lines",
            line={"color": style.faded(colour, 0.45), "width": 6},
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=[row["score"]],
            y=[place],
            mode="markers+text",
            text=[style.number(row["score"])],
            textposition="top center",
            marker={"color": colour, "size": 12},
            hoverinfo="skip",
        )
        names.append(f"{style.label(name, 34)} ({row['size']:,g})")
    chance = comparison.evaluations[ALL_COLUMNS].chance_score
    title = f"{comparison.metric.label} (chance is {style.number(chance)})"
    figure.update_xaxes(title=title, showgrid=True)
    return figure.update_yaxes(style.ticks_by_place(names), range=[len(table) - 0.5, -0.9])


def overlap_plot(comparison: Comparison) -> go.Figure:
    """The share of two methods' columns that both chose."""
    return _shares(comparison.overlap, 44)


def frequency_plot(comparison: Comparison) -> go.Figure:
    """How often each method chose each of the most chosen columns."""
    return _shares(comparison.frequencies.head(MOST_COLUMNS), 26)


def _shares(table: pd.DataFrame, row_height: int) -> go.Figure:
    figure = style.new_figure(90 + row_height * len(table), margin={"t": 5})
    shares = table.to_numpy(float)
    figure.add_heatmap(
        z=shares,
        text=np.where(shares > 0, np.vectorize("{:.0%}".format, otypes=[str])(shares), ""),
        texttemplate="%{text}",
        textfont={"size": 12},
        hoverinfo="skip",
        **style.SHARE_CELLS,
    )
    across = [style.label(name).replace(": ", ":<br>") for name in table.columns]
    figure.update_xaxes(style.ticks_by_place(across), side="top")
    down = style.ticks_by_place([style.label(name) for name in table.index])
    return figure.update_yaxes(down, autorange="reversed")
