"""Single columns: how they are distributed, and how they relate to the target."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.plots import style

Series: TypeAlias = "pd.Series[Any]"

HEIGHT = 320
MOST_LEVELS = 15
MOST_POINTS = 3000
MISSING, OTHERS = "(missing)", "(all others)"


def distribution(column: Series) -> go.Figure:
    """A histogram of numbers or dates; otherwise a bar for each common level, and for gaps."""
    figure = _figure(column.name, "Rows", bargap=0.05)
    if _is_amount(column):
        known = column.dropna()
        dated = known.dtype.kind == "M"
        values = known.to_numpy("datetime64[s]" if dated else float).astype(float)
        counts, edges = np.histogram(values, bins=min(30, max(1, known.nunique())))
        middles = (edges[1:] + edges[:-1]) / 2
        figure.add_bar(x=middles.astype("datetime64[s]") if dated else middles, y=counts)
    else:
        levels = _levels(column)
        figure.add_bar(y=np.bincount(levels.codes, minlength=len(levels.categories)))
        figure.update_xaxes(_ticks(levels)).update_layout(bargap=0.2)
    return figure.update_traces(marker_color=style.ACCENT, hovertemplate="%{y} rows<extra></extra>")


def against_target(column: Series, y: Series) -> go.Figure:
    """Points, boxes or shares of the classes, as the two kinds call for."""
    classes = isinstance(y.dtype, pd.CategoricalDtype)
    if _is_amount(column):
        return _boxes(_levels(y), column, y.name) if classes else pair(column, y)
    levels = _levels(column)
    if not classes:
        return _boxes(levels, y, column.name)
    shares = pd.crosstab(levels, _levels(y), normalize="index", dropna=False)
    figure = _figure(column.name, "Share of rows", barmode="stack", legend_traceorder="normal")
    figure.update_layout(legend_title=style.label(y.name))
    for at, name in enumerate(shares):
        figure.add_bar(
            y=shares[name].to_numpy(),
            name=style.label(name),
            marker_color=style.colour(at),
            hovertemplate="%{y:.0%}",
        )
    return figure.update_xaxes(_ticks(levels)).update_yaxes(tickformat=".0%")


def pair(first: Series, second: Series, y: "Series | None" = None) -> go.Figure:
    """One column against another, coloured by the target. Levels are spread out a little."""
    random = np.random.default_rng(0)
    rows = np.sort(random.choice(len(first), min(len(first), MOST_POINTS), replace=False))
    figure = _figure(first.name, second.name)
    places = []
    for column, axis in ((first, figure.layout.xaxis), (second, figure.layout.yaxis)):
        if column.dtype.kind in "iufM":
            places.append(column.iloc[rows].to_numpy())
        else:
            levels = _levels(column)
            places.append(levels.codes[rows] + random.uniform(-0.2, 0.2, len(rows)))
            axis.update(_ticks(levels))
    across, up = places
    if y is not None and isinstance(y.dtype, pd.CategoricalDtype):
        classes = _levels(y)
        figure.update_layout(legend_title=style.label(y.name))
        for at, name in enumerate(classes.categories):
            own = classes.codes[rows] == at
            marker = {"color": style.colour(at), "symbol": style.shape(at)}
            figure.add_scatter(x=across[own], y=up[own], name=style.label(name), marker=marker)
    else:
        colour = style.ACCENT if y is None else y.iloc[rows].to_numpy(float)
        figure.add_scatter(
            x=across, y=up, marker={"color": colour, "colorscale": style.NUMBER_SCALE}
        )
    return figure.update_traces(mode="markers", marker_opacity=0.7, hoverinfo="x+y")


def _figure(across: object, up: object, **layout: Any) -> go.Figure:
    titles = {"xaxis_title": style.label(across, 40), "yaxis_title": style.label(up)}
    return style.new_figure(HEIGHT, **titles, **layout)


def _is_amount(column: Series) -> bool:
    """Numbers with only a few values are easier to read as levels."""
    return column.dtype.kind == "M" or (column.dtype.kind in "iuf" and column.nunique() > 10)


def _levels(column: Series) -> "pd.Categorical[Any]":
    """The commonest levels in their own order, then the rest together, then the gaps."""
    values = pd.Categorical(column).remove_unused_categories()
    counts = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories))
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    places = np.full(len(counts) + 1, len(kept))
    places[kept], places[-1] = np.arange(len(kept)), len(kept) + 1
    names = [str(level) for level in values.categories[kept]]
    names += [name + " " * (name in names) for name in (OTHERS, MISSING)]
    levels = pd.Categorical.from_codes(places[values.codes], pd.Index(names))
    return levels.remove_unused_categories()


def _ticks(levels: "pd.Categorical[Any]") -> dict[str, Any]:
    names = [style.label(level, 18) for level in levels.categories]
    return style.ticks_by_place(names)


def _boxes(levels: "pd.Categorical[Any]", amounts: Series, name: object) -> go.Figure:
    figure = _figure(name, amounts.name, showlegend=False)
    for at in range(len(levels.categories)):
        own = amounts[levels.codes == at].dropna()
        own = own.sample(min(len(own), MOST_POINTS), random_state=0)
        figure.add_box(y=own.to_numpy(), x0=at, marker_color=style.colour(at), hoverinfo="y")
    return figure.update_xaxes(_ticks(levels))
