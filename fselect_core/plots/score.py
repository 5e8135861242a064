"""An honest score beside what it should be compared with."""

import plotly.graph_objects as go

from fselect_core.evaluation import Evaluation
from fselect_core.plots import style


def score_plot(evaluation: Evaluation, optimistic: float | None = None) -> go.Figure:
    """The nested score with its interval, all columns and chance.

    `optimistic` is the score that the selection itself maximised, if it has the same metric.
    """
    rows = [
        ("<b>Chosen columns</b>", evaluation.score, style.ACCENT, "circle"),
        ("On the test rows", evaluation.test_score, style.ACCENT, "square"),
        ("All columns", evaluation.all_features_score, style.MUTED, "circle"),
        ("Chance", evaluation.chance_score, style.MUTED, "circle"),
        ("Search's own<br>(optimistic)", optimistic, style.HIGHLIGHT, "circle-open"),
    ]
    names, scores, colours, shapes = zip(*(row for row in rows if row[1] is not None), strict=True)
    outlines = [2.5 * shape.endswith("open") for shape in shapes]
    figure = style.new_figure(260, showlegend=False, margin={"t": 5, "r": 25})
    figure.add_scatter(
        x=list(evaluation.interval),
        y=[0, 0],
        mode="lines",
        line={"color": style.faded(style.ACCENT, 0.5), "width": 6},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=scores,
        y=list(range(len(names))),
        mode="markers+text",
        text=[style.number(score) for score in scores],
        textposition="top center",
        marker={"color": colours, "symbol": shapes, "size": 12, "line": {"width": outlines}},
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.update_xaxes(title=evaluation.metric.label)
    return figure.update_yaxes(
        tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.6, -0.8]
    )
