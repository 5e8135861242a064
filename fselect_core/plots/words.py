"""Forman's two pictures: F-measure by number of words, and the words over a metric's contours."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.stats import rankdata

from fselect_core.evaluation.word_study import WordStudy
from fselect_core.plots import style
from fselect_core.scorers import SCORERS
from fselect_core.scorers.forman import FORMULAS, Counts

_STUDY_HEIGHT, _RATES_HEIGHT = 380, 520
_BLIND = {"dfreq": "dash", "rand": "dot"}
_RATES = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)
_GRID = 121
_MOST_DRAWN, _MOST_NAMED = 4000, 16
_LETTER_WIDTH, _LINE_HEIGHT = 0.016, 0.04  # as shares of the axes


def study_plot(study: WordStudy, metric: str) -> go.Figure:
    """Every metric's curve, with this one in bold."""
    sizes = study.scores.index.tolist()
    figure = style.new_figure(
        _STUDY_HEIGHT,
        xaxis={"title": "Words kept", "type": "log", "tickvals": sizes, "tickangle": 0},
        yaxis={"title": "F-measure on held-out rows", "range": [-0.02, 1.02]},
        legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"},
        margin_t=10,
    )
    for place, name in enumerate(study.scores.columns):
        bold, colour = name == metric, style.MUTED if name in _BLIND else style.colour(place)
        figure.add_scatter(
            x=sizes,
            y=study.scores[name].tolist(),
            name=SCORERS[name].label,
            mode="lines+markers" if bold or len(sizes) == 1 else "lines",
            line={"color": colour, "width": 4 if bold else 1.5, "dash": _BLIND.get(name)},
            marker_size=8,
            zorder=int(bold),
            hovertemplate="%{x} words: %{y:.3f}<extra>%{fullData.name}</extra>",
        )
    return figure.add_scatter(
        x=[sizes[0], sizes[-1]],
        y=[study.all_words] * 2,
        name="All words",
        mode="lines",
        line={"color": style.INK, "width": 2, "dash": "dash"},
        hovertemplate="All words: %{y:.3f}<extra></extra>",
    )


def rates_plot(rates: pd.DataFrame, metric: str, kept: int, pos: int, neg: int) -> go.Figure:
    """From `word_rates`. The axes are square roots, or most words would share one corner."""
    ticks = {"tickvals": np.sqrt(_RATES), "ticktext": [f"{rate:.0%}" for rate in _RATES]}
    axis = ticks | {"range": [-0.03, 1.03], "showgrid": False}
    figure = style.new_figure(
        _RATES_HEIGHT,
        xaxis=axis | {"title": "False positive rate: other texts with the word"},
        yaxis=axis | {"title": "True positive rate: positive texts with the word"},
    )
    figure.update_yaxes(range=[-0.07, 1.03])
    ranked = rates.sort_values(metric, ascending=False, kind="stable")
    best, rest = ranked.iloc[:kept], ranked.iloc[kept:].drop_duplicates(["tpr", "fpr"])
    if metric in FORMULAS:
        _add_contours(figure, metric, float(best[metric].iloc[-1]), pos, neg)
    for part, name, marker in (
        (rest.nlargest(_MOST_DRAWN, "dfreq"), "Other words", {"color": style.MUTED, "size": 4}),
        (best, f"The best {len(best):,}", {"color": style.PALETTE[4], "size": 7}),
    ):
        figure.add_scatter(
            x=np.sqrt(part["fpr"]).tolist(),
            y=np.sqrt(part["tpr"]).tolist(),
            text=[style.label(word) for word in part.index],
            customdata=part[["tpr", "fpr", metric]].to_numpy(),
            name=name,
            mode="markers",
            marker=marker | {"opacity": 0.8},
            hovertemplate="<b>%{text}</b><br>in %{customdata[0]:.1%} of the positive texts and "
            "%{customdata[1]:.1%} of the others<br>score %{customdata[2]:.3g}<extra></extra>",
        )
    _name_words(figure, best)
    return figure


def _add_contours(figure: go.Figure, metric: str, cut: float, pos: int, neg: int) -> None:
    roots = np.linspace(0, 1, _GRID)
    fpr, tpr = (grid.ravel() for grid in np.meshgrid(roots**2, roots**2))
    scores = FORMULAS[metric](Counts(tpr * pos, fpr * neg, pos, neg)).reshape(_GRID, _GRID)
    shared = {"x": roots, "y": roots, "showscale": False, "hoverinfo": "skip"}
    # By rank, so that the bands are even whatever the metric's range.
    places = rankdata(scores).reshape(scores.shape) / scores.size
    figure.add_contour(
        z=places,
        contours={"start": 0.125, "end": 0.9, "size": 0.125, "coloring": "lines"},
        colorscale=[[0, style.faded(style.ACCENT, 0.2)], [1, style.faded(style.ACCENT, 0.6)]],
        line_width=1,
        **shared,
    )
    level = float((scores < cut).mean())
    figure.add_contour(
        z=places,
        name="Above the cut",
        contours={"type": "constraint", "operation": "<", "value": level},
        fillcolor=style.faded(style.ACCENT, 0.12),
        line={"color": style.ACCENT, "width": 2},
        **shared,
    )


def _name_words(figure: go.Figure, best: pd.DataFrame) -> None:
    """The best words, where a name would not cover another."""
    placed: list[tuple[float, float, float]] = []
    for word, x, y in zip(best.index, np.sqrt(best["fpr"]), np.sqrt(best["tpr"]), strict=True):
        width = _LETTER_WIDTH * (min(len(word), style.LONGEST_LABEL) + 1)
        left = x if x + width < 1 else x - width
        if len(placed) < _MOST_NAMED and not any(
            abs(y - at) < _LINE_HEIGHT and left < end and start < left + width
            for start, end, at in placed
        ):
            placed.append((left, left + width, y))
            side = {"xanchor": "left", "xshift": 3} if left == x else {"xanchor": "right"}
            if y < _LINE_HEIGHT:  # clear of the many dots along the axis
                side = {"yanchor": "top", "yshift": -2}
            figure.add_annotation(
                font_color=style.INK, x=x, y=y, text=style.label(word), showarrow=False, **side
            )
