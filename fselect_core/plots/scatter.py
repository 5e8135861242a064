"""Rows as points in one, two, three or more columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.plots import style
from fselect_core.plots.hover import UNLABELLED, hover_texts
from fselect_core.plots.regions import region_image
from fselect_core.spaces import Axis, View, axis_of, decision_regions, view_of
from fselect_core.spaces.axes import level_axis
from fselect_core.spaces.regions import Field

MOST_CLASSES_IN_A_ROW = 6
FEWEST_CLASSES_NAMED_IN_PLACE = 5
MOST_MATRIX_COLUMNS = 6

Trace = dict[str, Any]


def scatter(
    X: Any,
    y: Any,
    learner: Any = None,
    *,
    unlabelled: pd.DataFrame | None = None,
    log: Collection[Any] = (),
) -> go.Figure:
    """The rows of `X`, which has one to three columns, coloured by `y`.

    With one or two columns, a copy of `learner` is fitted on the rows shown and its predictions
    are drawn behind them. `figure.layout.meta["notes"]` says what was sampled or moved.
    """
    view = view_of(X, y, unlabelled=unlabelled, log=log)
    if learner is None or len(view.axes) > 2:
        return view_plot(view)
    model = clone(learner).fit(view.frame.iloc[: len(view.target)], view.target.decoded())
    if len(view.axes) == 1 and not view.target.n_classes:
        curve = _curve(view.axes[0], decision_regions(model, view.axes, view.target))
        return figure_of(_with_target_axis(view), under=[curve])
    shown = _with_target_axis(view)
    field = Field(model, shown.axes, view.target, heeded=len(view.axes))
    return figure_of(shown).add_layout_image(region_image(field))


def view_plot(view: View, height: int | None = None) -> go.Figure:
    """A view of one to three columns. A lone column is drawn against the target."""
    if len(view.axes) > 3:
        raise InputError(
            f"A scatter plot shows 1 to 3 columns, not {len(view.axes)}. Choose fewer."
        )
    return figure_of(_with_target_axis(view), height=height)


def _with_target_axis(view: View) -> View:
    if len(view.axes) > 1:
        return view
    y = pd.Series(view.target.decoded(), name=view.target_name).reindex(range(len(view.frame)))
    up = level_axis(y, np.random.default_rng(1)) if view.target.n_classes else axis_of(y)
    return replace(view, axes=(view.axes[0], up))


def _curve(across: Axis, predicted: Floats) -> Trace:
    marker = {"symbol": "line-ew-open", "size": 36, "color": style.HIGHLIGHT, "line": {"width": 4}}
    return {
        "type": "scatter",
        "x": across.centres,
        "y": predicted,
        "name": "prediction",
        "mode": "markers" if across.jittered else "lines",
        "marker": marker,
        "line": {"color": style.HIGHLIGHT, "width": 4},
        "zorder": 1,
        "showlegend": True,
    }


def figure_of(
    view: View,
    under: Sequence[Trace] = (),
    over: Sequence[Trace] = (),
    height: int | None = None,
    small: bool = False,
    mistakes: Ints | None = None,
) -> go.Figure:
    """The view's points between other traces. `small` is for a grid, which shares a legend."""
    in_3d = len(view.axes) == 3
    layout = {f"{at}axis": _axis(axis, small) for at, axis in zip("xyz", view.axes, strict=False)}
    if in_3d:
        lines = {"gridcolor": style.MUTED, "tickfont": {"size": 12}, "zeroline": False}
        # Walls stay clear: a translucent one would wipe out the surfaces in front of it.
        walls = {"showbackground": False, "showgrid": True, "gridwidth": 1, "showspikes": False}
        eye = np.array([1.25, -1.6, 0.65]) * (1.2 if small else 1)
        camera = {"eye": dict(zip("xyz", eye, strict=True)), "center": {"z": -0.15}}
        scene = {name: axis | lines | walls for name, axis in layout.items()}
        layout = {"scene": scene | {"aspectmode": "cube", "camera": camera}}
    elif view.target.n_classes >= FEWEST_CLASSES_NAMED_IN_PLACE:
        layout["annotations"] = _class_names(view, small)  # type: ignore[assignment]
    if small:
        layout["margin"] = {"l": 4, "r": 4, "t": 6, "b": 4, "pad": 2}
    figure = style.new_figure(height or (560 if in_3d else 460), **layout, **_keys(view, small))
    size = marker_size(view, small)
    groups = _groups(view, size, in_3d, mistakes)
    if small and not in_3d:  # a browser paints each translucent point in a layer of its own
        for _, trace in groups:
            trace["marker"]["opacity"] = 1
    points, texts = view.points, hover_texts(view, brief=small)
    traces = [
        points_at(points[rows], hovertext=texts[rows], hoverinfo="text", **trace)
        for rows, trace in groups
    ]
    if mistakes is not None and not small:
        traces += [_plain_key(trace) for trace in traces[: view.target.n_classes]]
    return figure.add_traces([*under, *traces, *over])


def _plain_key(trace: Trace) -> Trace:
    """Takes over the trace's entry in the legend, which would be outlined like a mistake."""
    trace |= {"showlegend": False, "legendgroup": trace["name"]}
    key = {"name": trace["name"], "legendgroup": trace["name"], "showlegend": True}
    return points_at(np.full((1, 2), np.nan), marker=trace["marker"] | {"line": {}}, **key)


def points_at(places: Floats, mode: str = "markers", **trace: Any) -> Trace:
    kind = "scatter3d" if places.shape[1] == 3 else "scatter"
    return {"type": kind, "mode": mode, **dict(zip("xyz", places.T, strict=False)), **trace}


def marker_size(view: View, small: bool) -> float:
    size = np.interp(
        len(view.target), [10, 60, 300, 1500], [12, 8, 6, 3.4] if small else [16, 11, 8.5, 6.5]
    )
    return float(size * (0.6 if len(view.axes) == 3 else 1))


def _groups(
    view: View, size: float, in_3d: bool, mistakes: Ints | None = None
) -> list[tuple[Ints, Trace]]:
    """Each trace's rows of the view, which are also its `customdata`, and its looks."""
    target, groups = view.target, []

    def add(rows: Ints, name: object, legend: bool = True, **marker: Any) -> None:
        marker = {"size": size, "opacity": 0.85, "line": {"width": 0}} | marker
        trace = {"name": style.label(name), "marker": marker, "showlegend": legend}
        groups.append((rows, trace | {"customdata": rows}))

    everyone = np.arange(len(target))
    if not target.n_classes:
        edge: Trace = {"width": 0 if in_3d else size / 14, "color": style.INK}
        add(
            everyone, view.target_name, False, color=target.values, coloraxis="coloraxis", line=edge
        )
    many = target.n_classes > MOST_CLASSES_IN_A_ROW
    for code, name in enumerate(_short_names(view) if many else target.classes):
        rows = everyone[target.values == code]
        symbol = style.shape(code, in_3d)
        # The 3D crosses are drawn far larger than the other shapes.
        shrink = 0.55 if in_3d and symbol == "x" else 1
        edge = {"width": 0}
        if mistakes is not None and not in_3d:
            edge = {"width": np.isin(rows, mistakes) * min(size / 6, 2), "color": style.INK}
        add(rows, name, color=style.colour(code), symbol=symbol, size=size * shrink, line=edge)
    if len(view.frame) > len(target):
        looks: Trace = {"symbol": "diamond-open" if in_3d else "star-open", "line": {"width": 1.5}}
        rows = np.arange(len(target), len(view.frame))
        add(rows, UNLABELLED, color=style.INK, size=size * 1.35, opacity=1, **looks)
    return groups


def _short_names(view: View) -> list[str]:
    """Long class names without the words that all of them start with."""
    names = [str(name) for name in view.target.classes]
    if max(map(len, names), default=0) <= style.LONGEST_LABEL // 2:
        return names
    words = [name.split(" ") for name in names]
    shared = next((n for n, own in enumerate(zip(*words, strict=False)) if len(set(own)) > 1), 0)
    return ["…" * bool(shared) + " ".join(name[shared:]) for name in words]


def _class_names(view: View, small: bool) -> list[dict[str, Any]]:
    """Each class's name on its middle, unless another name is already there."""
    points, span = view.points[: len(view.target)], [np.ptp(axis.ends) for axis in view.axes]
    longest, letter, line = (5, 0.032, 0.08) if small else (12, 0.018, 0.055)
    short = _short_names(view)
    if max(map(len, short)) > longest:  # they would hide the rows
        return []
    names: list[dict[str, Any]] = []
    taken: list[tuple[Floats, float]] = []
    for code in np.flatnonzero(view.target.counts()):
        middle = np.median(points[view.target.values == code], axis=0)
        name = short[code]
        reach = letter * (len(name) + 1) / 2
        if any((abs(middle - at) / span < [reach + other, line]).all() for at, other in taken):
            continue
        taken.append((middle, reach))
        names.append(
            {"text": f"<b> {style.label(name)} </b>", "x": middle[0], "y": middle[1]}
            | {"showarrow": False, "font": {"size": 11 if small else 15, "color": "#1A1C23"}}
            | {"bgcolor": "rgba(255,255,255,0.88)", "bordercolor": style.colour(int(code))}
            | {"borderwidth": 1 if small else 2, "borderpad": 0 if small else 2}
        )
    return names


def _keys(view: View, small: bool = False) -> dict[str, Any]:
    """The legend or the colour bar, and the notes."""
    target, title = view.target, style.label(view.target_name)
    legend: dict[str, Any] = {"itemsizing": "constant", "font": {"size": 14}, "tracegroupgap": 0}
    keys = {"legend": legend, "showlegend": not small, "meta": {"notes": list(view.notes)}}
    if target.n_classes > MOST_CLASSES_IN_A_ROW:
        legend |= {"orientation": "v", "x": 1.01, "yanchor": "top"}
    if target.n_classes:
        legend["title"] = {"text": title}
        return keys
    bar = {"title": {"text": title, "side": "right"}, "thickness": 14}
    span = {"cmin": target.values.min(), "cmax": target.values.max(), "showscale": not small}
    return keys | {"coloraxis": {"colorscale": style.NUMBER_SCALE, "colorbar": bar, **span}}


def _axis(axis: Axis, small: bool = False) -> dict[str, Any]:
    title = style.label(axis.name, 28 if small else 60) + " (log scale)" * axis.log
    settings: dict[str, Any] = {
        "title": {"text": title, "font": {"size": 13 if small else 15}},
        "range": axis.ends,
        "tickfont": {"size": 11 if small else 13},
        "showgrid": not small,
        "ticks": "",
    }
    if axis.ticks:
        settings["tickvals"] = list(axis.ticks)
        settings["ticktext"] = [style.label(t, 10 if small else 18) for t in axis.ticks.values()]
    return settings


def scatter_matrix(X: Any, y: Any, **options: Any) -> go.Figure:
    """Every pair of two to six columns. `options` are those of `view_of`."""
    return matrix_plot(view_of(X, y, **options))


def matrix_plot(view: View) -> go.Figure:
    count = len(view.axes)
    if not 2 <= count <= MOST_MATRIX_COLUMNS:
        raise InputError(
            f"A scatter matrix shows 2 to {MOST_MATRIX_COLUMNS} columns, not {count}. "
            "Change the columns."
        )
    layout = _keys(view)
    for number, axis in enumerate(view.axes):
        settings = _axis(axis, small=True)
        settings.update(showline=True, linecolor=style.MUTED)
        settings["title"]["text"] = style.label(axis.name, 90 // count) + " (log)" * axis.log
        suffix = number + 1 if number else ""
        layout |= {f"{at}axis{suffix}": settings | {"zeroline": False} for at in "xy"}
    traces = [
        {
            "type": "splom",
            "dimensions": [{"values": axis.positions[rows]} for axis in view.axes],
            "showupperhalf": False,
            "diagonal": {"visible": False},
            "hovertext": hover_texts(view)[rows],
            "hoverinfo": "text",
            **trace,
        }
        for rows, trace in _groups(view, marker_size(view, count > 3), in_3d=False)
    ]
    return style.new_figure(max(460, 140 * count - 60), **layout).add_traces(traces)
