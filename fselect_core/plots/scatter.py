"""Rows as points in one, two or three columns, over what a learner makes of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.base import clone

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.plots import style
from fselect_core.spaces import Axis, axis_of, decision_regions, sample_rows
from fselect_core.spaces.axes import MISSING, level_axis
from fselect_core.targets import Target, as_series

REGION_OPACITY = 0.22
MOST_CLASSES_IN_A_ROW = 6


def scatter(X: pd.DataFrame, y: Any, learner: Any = None) -> go.Figure:
    """The rows of `X`, which has one to three columns, coloured by `y`.

    With one or two columns, a copy of `learner` is fitted on the rows shown and its predictions
    are drawn behind them. `figure.layout.meta["notes"]` says what was sampled or moved.
    """
    if not 1 <= X.shape[1] <= 3:
        raise InputError(f"A scatter plot shows 1 to 3 columns, not {X.shape[1]}. Choose fewer.")
    y, everyone = as_series(y), Target.of(y)
    rows = sample_rows(everyone)
    X, y, target = X.iloc[rows], y.iloc[rows], everyone.take(rows)
    axes = [axis_of(X[name], random_state=seed) for seed, name in enumerate(X)]
    figure = style.new_figure(
        560 if len(axes) == 3 else 460, meta={"notes": _notes(X, axes, len(everyone))}
    )
    regions = None
    if learner is not None and len(axes) < 3:
        regions = decision_regions(clone(learner).fit(X, y), axes, target)
    y = y.rename("target" if y.name is None else y.name)
    if len(axes) == 1:
        axes.append(level_axis(y, np.random.default_rng(1)) if target.n_classes else axis_of(y))
    if regions is not None:
        figure.add_trace(_predictions(regions, axes, target))
    figure.add_traces(_points(axes, target, _hover_texts(X, y), str(y.name)))
    return _lay_out(figure.update_layout(legend_title_text=style.label(y.name)), axes, target)


def _notes(X: pd.DataFrame, axes: Sequence[Axis], all_rows: int) -> list[str]:
    notes = []
    if len(X) < all_rows:
        notes.append(f"Drawn from a sample of {len(X):,} of the {all_rows:,} rows.")
    if any(axis.jittered for axis in axes):
        notes.append("Rows with the same value are spread out a little, so that all can be seen.")
    if X.isna().to_numpy().any():
        notes.append(f"Rows with a gap lie in the strip marked “{MISSING}”.")
    return notes


def _predictions(regions: Floats, axes: Sequence[Axis], target: Target) -> Any:
    across, up = axes
    if regions.ndim == 1 and not target.n_classes:
        return go.Scatter(
            x=across.centres,
            y=regions,
            name="prediction",
            mode="markers" if across.jittered else "lines",
            marker={
                "symbol": "line-ew-open",
                "size": 36,
                "color": style.HIGHLIGHT,
                "line_width": 4,
            },
            line={"color": style.HIGHLIGHT, "width": 4},
            zorder=1,
            showlegend=True,
        )
    if target.n_classes:
        count = target.n_classes
        bands = [((n + end) / count, style.colour(n)) for n in range(count) for end in (0, 1)]
        colours = {"colorscale": bands, "zmin": -0.5, "zmax": count - 0.5, "showscale": False}
    else:
        colours = {"coloraxis": "coloraxis"}
    return go.Heatmap(
        x=across.edges,
        y=up.edges if regions.ndim == 2 else up.edges[[0, -1]],
        z=np.atleast_2d(regions.T).astype(np.float32),
        name="prediction",
        opacity=REGION_OPACITY if target.n_classes else 2 * REGION_OPACITY,
        hoverinfo="skip",
        **colours,
    )


def _points(axes: Sequence[Axis], target: Target, hover: Any, target_name: str) -> list[Any]:
    in_3d = len(axes) == 3
    size = (8 if len(target) <= 800 else 5) * (0.6 if in_3d else 1)

    def points(rows: Any, name: str, **marker: Any) -> Any:
        return (go.Scatter3d if in_3d else go.Scatter)(
            **{letter: axis.positions[rows] for letter, axis in zip("xyz", axes, strict=False)},
            name=name,
            mode="markers",
            marker={"size": size, "opacity": 0.85, "line": {"width": 0}} | marker,
            hovertext=hover[rows],
            hoverinfo="text",
            showlegend=bool(target.n_classes),
        )

    if not target.n_classes:
        edge = {"width": 0.5, "color": style.MUTED}
        name = style.label(target_name)
        return [points(slice(None), name, color=target.values, coloraxis="coloraxis", line=edge)]
    return [
        points(
            target.values == code,
            style.label(name),
            color=style.colour(code),
            symbol=style.shape(code, in_3d),
        )
        for code, name in enumerate(target.classes)
    ]


def _hover_texts(X: pd.DataFrame, y: "pd.Series[Any]") -> Any:
    def line(name: object, value: Any) -> str:
        shown = f"{value:.6g}" if isinstance(value, float) else value
        return f"{style.label(name)}: {MISSING if pd.isna(value) else style.label(shown)}"

    columns = [
        [line(name, value) for value in column] for name, column in [(y.name, y), *X.items()]
    ]
    return np.array(["<br>".join(lines) for lines in zip(*columns, strict=True)], dtype=object)


def _lay_out(figure: go.Figure, axes: Sequence[Axis], target: Target) -> go.Figure:
    settings = {f"{letter}axis": _axis(axis) for letter, axis in zip("xyz", axes, strict=False)}
    if len(axes) == 3:
        for axis in settings.values():
            axis |= {"gridcolor": style.MUTED, "tickfont": {"size": 12}, "zeroline": False}
        camera = {"eye": {"x": 1.25, "y": -1.6, "z": 0.65}, "center": {"z": -0.15}}
        figure.update_layout(scene=settings | {"aspectmode": "cube", "camera": camera})
    else:
        figure.update_layout(settings).update_yaxes(showgrid=False)
    if target.n_classes > MOST_CLASSES_IN_A_ROW:
        figure.update_layout(legend={"orientation": "v", "x": 1.01, "yanchor": "top"})
    if not target.n_classes:
        figure.update_coloraxes(
            colorscale=style.NUMBER_SCALE,
            cmin=target.values.min(),
            cmax=target.values.max(),
            colorbar={"title": {"text": figure.data[-1].name, "side": "right"}, "thickness": 14},
        )
    return figure.update_layout(legend_itemsizing="constant", legend_font_size=14)


def _axis(axis: Axis) -> dict[str, Any]:
    settings: dict[str, Any] = {"title": style.label(axis.name, 40), "range": axis.edges[[0, -1]]}
    if axis.ticks:
        settings["tickvals"] = list(axis.ticks)
        settings["ticktext"] = [style.label(name, 18) for name in axis.ticks.values()]
    return settings
