"""What built features change: the honest score, and the boundary."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
from sklearn.pipeline import make_pipeline

from fselect_core.evaluation import Evaluation
from fselect_core.induction import FeatureInducer, Formula
from fselect_core.plots import style
from fselect_core.plots.scatter import scatter


def change_plot(before: Evaluation, after: Evaluation) -> go.Figure:
    """Two nested scores on the same folds, with their 95% intervals and the score of chance."""
    figure = style.new_figure(190, showlegend=False, margin={"t": 22, "r": 25})
    for place, (result, colour) in enumerate([(before, style.MUTED), (after, style.ACCENT)]):
        figure.add_scatter(
            x=list(result.interval),
            y=[place, place],
            mode="lines",
            line={"color": style.faded(colour, 0.5), "width": 6},
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=[result.score],
            y=[place],
            mode="markers",
            marker={"color": colour, "size": 14},
            cliponaxis=False,
            hovertext=[style.number(result.score)],
            hoverinfo="text",
        )
    figure.add_vline(
        after.chance_score,
        line={"color": style.MUTED, "dash": "dot", "width": 1.5},
        annotation={"text": "chance", "font_color": style.MUTED},
        annotation_position="top",
    )
    figure.update_xaxes(title=after.metric.label)
    return figure.update_yaxes(tickvals=[0, 1], ticktext=["Before", "After"], range=[1.6, -0.6])


class Boundaries(NamedTuple):
    """`used` are the features, or parts of them, that the drawn columns are enough to build."""

    before: go.Figure
    after: go.Figure
    used: list[Formula]


def boundary_plots(
    X: pd.DataFrame, y: Any, learner: Any, formulas: Iterable[Formula]
) -> Boundaries:
    """The learner on the one or two columns of `X`, without and with features built from them."""
    used = list(dict.fromkeys(part for each in formulas for part in each.within(set(X.columns))))
    builder = FeatureInducer(method=None, formulas=used)
    return Boundaries(scatter(X, y, learner), scatter(X, y, make_pipeline(builder, learner)), used)
