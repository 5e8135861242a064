"""One learner's boundary over the rows, with the geometry that explains it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.learners import parts_of
from fselect_core.plots import style
from fselect_core.plots.regions import region_image
from fselect_core.plots.scatter import Trace, figure_of, marker_size, points_at
from fselect_core.preparation import Preparation
from fselect_core.spaces import Boundary, Stage, View, axis_of, geometry, view_of
from fselect_core.spaces.boundaries import MOST_ROWS_FITTED
from fselect_core.spaces.regions import Field, lattice
from fselect_core.spaces.surfaces import isosurface, levels_of

Truth = Callable[[Floats], Floats]
"""Places on the two axes to one score for each class; the highest is the true class."""

_BENT = "Its {} are not straight on these axes, so they are not drawn."
_MOST_CLASSES_WITH_MARGINS = 4
_MATT = {"ambient": 0.75, "diffuse": 0.5, "specular": 0.05}


def boundary(
    X: Any,
    y: Any,
    learner: Any = "knn",
    columns: Sequence[Any] | None = None,
    *,
    held: Mapping[Any, Any] | None = None,
    confidence: bool = False,
    unlabelled: pd.DataFrame | None = None,
    log: Collection[Any] = (),
    preparation: Preparation | None = None,
    **settings: Any,
) -> go.Figure:
    """A learner fitted on all the columns of `X`, and drawn in two or three of them.

    Columns that are not drawn are held at their median or commonest value, or at `held`.
    """
    view = view_of(X, y, columns, unlabelled, log, MOST_ROWS_FITTED)
    stage = Stage(view, list(view.frame.columns), preparation=preparation)
    return boundary_plot(stage.fit(learner, **settings).held_at(held or {}), confidence)


def boundary_plot(
    fitted: Boundary,
    confidence: bool = False,
    truth: Truth | None = None,
    height: int | None = None,
    small: bool = False,
    raised: bool = False,
) -> go.Figure:
    """`raised` makes a numeric target the third axis, above the two columns."""
    view, field = fitted.stage.view, fitted.field
    if len(view.axes) not in (2, 3):
        raise InputError(f"A boundary is drawn in 2 or 3 columns, not {len(view.axes)}. Name them.")
    notes: list[str] = []
    if len(view.axes) == 3:
        surfaces, rings = _surfaces(fitted), _rings(fitted, small)
        figure = figure_of(view, surfaces, rings, height, small)
        if not small and [trace["name"] for trace in surfaces].count("plane") == 1:
            figure.update_layout(scene_camera_eye=_nearly_edge_on(view, surfaces[0]))
        if not surfaces:
            notes.append("The prediction is the same throughout this picture.")
    elif raised and not view.target.n_classes:
        view = _with_height(view)
        figure = figure_of(view, [_fitted_surface(field)], (), height, small)
    else:
        outline = [] if truth is None else _outline(view, truth, 45 if small else 70)
        figure = figure_of(view, _lines(fitted, notes), outline, height, small, fitted.mistakes)
        frame = {"showgrid": False, "title": {"standoff": 8 if small else 12}}
        figure.update_layout(images=[region_image(field, confidence)], xaxis=frame, yaxis=frame)
    # `axes` is equal for the figures that can share a zoom.
    axes = style.escape([(axis.name, *axis.ends.tolist()) for axis in view.axes])
    meta = {"notes": [*view.notes, *notes], "own_notes": notes, "axes": axes}
    return figure.update_layout(meta=meta)


def _strokes(pieces: Iterable[Floats], name: str, **line: Any) -> Trace:
    parted = [np.vstack([piece, np.full(piece.shape[1], np.nan)]) for piece in pieces]
    return points_at(np.vstack(parted), "lines", name=name, line=line, hoverinfo="skip")


def _lines(fitted: Boundary, notes: list[str]) -> list[Trace]:
    field, (preparer, model) = fitted.field, parts_of(fitted.field.model)
    kind = {"neural_net": "hidden units", "svm": "margins"}.get(fitted.name or "")
    if getattr(model, "n_neighbors", None) == 1:
        kind = "Voronoi cells"
    if kind == "margins" and not 0 < field.target.n_classes <= _MOST_CLASSES_WITH_MARGINS:
        return []
    if kind is None or preparer is None:
        return []
    if (flat := geometry.flat_of(field)) is None:
        notes.append(_BENT.format(kind))
        return []
    if kind == "margins":
        return _margins(field, flat)
    if kind == "hidden units":
        pieces, width = list(geometry.hidden_lines(field, flat).values()), 1.0
    else:
        edges = geometry.voronoi_edges(flat, preparer.transform(fitted.stage.X))
        pieces, width = list(edges), 1.0 if len(edges) < 1500 else 0.5
    return [_strokes(pieces, kind, color=style.MUTED, width=width)] if pieces else []


def _margins(field: Field, flat: geometry.Flat) -> list[Trace]:
    return [
        _strokes(
            [corners if len(corners) == 2 else np.vstack([corners, corners[:1]])],
            "margin",
            color=style.colour(code),
            dash="dash" if len(field.axes) == 2 else "solid",
            width=2 if len(field.axes) == 2 else 3,
        )
        for code, corners in geometry.margins(field, flat)
    ]


def _outline(view: View, truth: Truth, steps: int) -> list[Trace]:
    across, up = (axis.spaced(steps) for axis in view.axes)
    scores = truth(lattice([across, up]))
    return [
        {
            "type": "contour",
            "name": "true concept",
            "x": across,
            "y": up,
            "z": lead.reshape(len(across), -1).T.astype(np.float32),
            "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
            "line": {"color": style.INK, "width": 1.5, "dash": "dot"},
            "hoverinfo": "skip",
            "showlegend": code == 1,
        }
        for code in range(1, scores.shape[1])
        for lead in [scores[:, code] - np.delete(scores, code, axis=1).max(axis=1)]
    ]


def _rings(fitted: Boundary, small: bool) -> list[Trace]:
    view = fitted.stage.view
    if not len(fitted.mistakes):
        return []
    marker = {"symbol": "circle-open", "size": 1.9 * marker_size(view, small), "color": style.INK}
    places = view.points[fitted.mistakes]
    return [points_at(places, name="mistake", marker=marker, hoverinfo="skip")]


def _mesh(vertices: Floats, triangles: Any, name: str, **looks: Any) -> Trace:
    corners = dict(zip("xyzijk", (*vertices.T, *np.transpose(triangles)), strict=True))
    plain = {"opacity": 0.35, "hoverinfo": "skip", "lighting": _MATT}
    return {"type": "mesh3d", "name": name, **corners, **plain, **looks}


def _surfaces(fitted: Boundary) -> list[Trace]:
    field, count = fitted.field, fitted.field.target.n_classes
    flat = geometry.flat_of(field)

    def colour(code: int) -> str:
        return style.PALETTE[2] if count == 2 else style.colour(code)

    if flat is not None and (planes := geometry.class_planes(field, flat)) is not None:
        traces = [
            _mesh(corners, fan, "plane", color=colour(pair[1]), opacity=0.28)
            for pair, corners in planes.items()
            if (fan := [(0, n, n + 1) for n in range(1, len(corners) - 1)])
        ]
        if rims := [np.vstack([corners, corners[:1]]) for corners in planes.values()]:
            rim = colour(0) if count == 2 else style.MUTED
            traces.append(_strokes(rims, "separating plane", color=rim, width=4))
        with_margins = fitted.name == "svm" and count == 2
        return traces + (_margins(field, flat) if with_margins else [])
    mesh, traces = isosurface(field), []
    for side in np.unique(mesh.sides[:, 1]).tolist():
        used, triangles = np.unique(mesh.triangles[mesh.sides[:, 1] == side], return_inverse=True)
        looks: dict[str, Any] = {"color": colour(side)}
        if not count:
            level = np.full(len(used), levels_of(field)[side - 1])
            looks = {"intensity": level, "coloraxis": "coloraxis"}
        traces.append(_mesh(mesh.vertices[used], triangles.reshape(-1, 3), "isosurface", **looks))
    return traces


def _nearly_edge_on(view: View, plane: Trace) -> dict[str, float]:
    """A place for the eye from which the plane has a class on either side of it."""
    corners = np.column_stack([plane[at] for at in "xyz"]) / [np.ptp(a.ends) for a in view.axes]
    normal = np.linalg.svd(corners - corners.mean(axis=0))[2][-1]
    turns = np.radians(np.r_[-75:-14:3, -165:-104:3])  # never straight along an axis
    eyes = np.column_stack([np.cos(turns), np.sin(turns), np.full(len(turns), 0.2)])
    eye = eyes[np.argmin(np.abs(np.abs(eyes @ normal) - 0.14))]
    return dict(zip("xyz", 1.95 * eye, strict=True))


def _with_height(view: View) -> View:
    y = pd.Series(view.target.values, name=view.target_name).reindex(range(len(view.frame)))
    return replace(view, axes=(*view.axes, axis_of(y, slots=False)))


def _fitted_surface(field: Field) -> Trace:
    across, up = (axis.spaced(50) for axis in field.axes)
    places = lattice([across, up])
    heights = np.where(field.blank_at(places), np.nan, field(places)).reshape(len(across), -1)
    looks = {"coloraxis": "coloraxis", "opacity": 0.7, "hoverinfo": "skip", "lighting": _MATT}
    return {"type": "surface", "name": "prediction", "x": across, "y": up, "z": heights.T, **looks}
