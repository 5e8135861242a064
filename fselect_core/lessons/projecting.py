"""Lesson 11: selecting against projecting."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Floats
from fselect_core.learners import make_learner
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice, slider
from fselect_core.lessons.tools import GREY, HEIGHT, apart, example, to_scale, two_classes
from fselect_core.plots import style
from fselect_core.plots.scatter import Trace, figure_of, points_at, view_plot
from fselect_core.preparation import Preparation
from fselect_core.selection import RankSelector, rank
from fselect_core.spaces import project, view_of

_CENTRED = Preparation(scale="centre")
_STEP = 5
_BUILDS = "PCA builds new columns out of all the old ones. It selects none."


def _first_axis(frame: pd.DataFrame) -> Floats:
    loadings: Any = project(*apart(frame), preparation=_CENTRED).loadings
    return np.asarray(loadings.iloc[:, 0][frame.columns[:-1]])


def _onto(frame: pd.DataFrame, direction: Floats) -> tuple[Any, float]:
    """The rows dropped onto an axis, and its share of the variance."""
    X, y = apart(frame)
    points, middle = X.to_numpy(), X.to_numpy().mean(axis=0)
    along = (points - middle) @ direction
    feet = middle + np.outer(along, direction)
    drops = np.stack([points, feet, np.full_like(feet, np.nan)], axis=1).reshape(-1, 2)
    ends = middle + np.outer([-20, 20], direction)
    under: list[Trace] = [
        points_at(drops, "lines", line={"color": GREY, "width": 1}, showlegend=False),
        points_at(ends, "lines", line={"color": style.PALETTE[2], "width": 4}, name="the axis"),
    ]
    figure = figure_of(view_of(X, y), [t | {"hoverinfo": "skip"} for t in under], height=HEIGHT)
    return to_scale(figure), float(along.var() / points.var(axis=0).sum())


def _projections(data: Any, method: str = "pca") -> Setup:
    return Setup("Space", data, (), {"picture": "Projections", "projection": method}, _CENTRED)


def turning(degrees: int, rows: int = 80) -> Scene:
    long, thin = np.random.default_rng(0).normal(size=(2, rows)) * [[2], [0.6]]
    frame = two_classes({"x": 0.8 * long - 0.6 * thin, "y": 0.6 * long + 0.8 * thin}, long > 0)
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    figure, share = _onto(frame, direction)
    across, up = _first_axis(frame)
    best = float(np.degrees(np.arctan2(up, across)) % 180)
    if abs(degrees - best) <= _STEP / 2:
        verdict = f"**You have found PCA's axis**, which lies at {best:.0f}°."
    elif degrees % 90 == 0:
        verdict = f"This axis is the column *{'y' if degrees == 90 else 'x'}*: that is selecting."
    else:
        verdict = "Turn it until the grey lines, which are what is lost, are shortest."
    text = (
        f"Each row drops onto the axis and becomes one number, {direction[0]:z.2f} x "
        f"{'−' if direction[1] < -1e-9 else '+'} {abs(direction[1]):.2f} y. "
        f"That keeps **{share:.0%}** of the variance.\n\n{verdict}"
    )
    return Scene([figure], text, {"share": share, "best": best}, _projections(frame))


def rolling(way: str) -> Scene:
    data = example("swiss_roll")
    view = (
        view_of(data.X, data.y)
        if way == "columns"
        else project(data.X, data.y, way, preparation=_CENTRED).view
    )
    follows = max(abs(spearmanr(along, view.target.values)[0]) for along in view.points.T)
    remark = {
        "columns": "The rows lie on a rolled-up sheet, coloured by their place along it.",
        "pca": "PCA can only turn the roll and look from one side. It stays rolled up.",
        "isomap": "Isomap measures distance along paths between near rows, and so unrolls it.",
    }
    text = (
        f"{remark[way]}\n\nThe best of these axes follows the colour with a rank correlation of "
        f"**{follows:.2f}**."
    )
    setup = _projections("swiss_roll", way)
    if way == "columns":
        setup = Setup("Space", "swiss_roll", list(data.X.columns), {"picture": "3D"})
    figure = view_plot(view, HEIGHT)
    if way == "columns":
        figure.update_layout(scene_camera_eye={"x": 0.35, "y": -0.9, "z": 1.75})
    return Scene([figure], text, {"follows": follows}, setup)


def wrong_axis(way: str, rows: int = 160) -> Scene:
    random, second = np.random.default_rng(0), np.arange(rows) % 2
    columns = {"x": random.normal(0, 3, rows), "y": random.normal(2 * second - 1, 0.4)}
    frame = two_classes(columns, second)
    X, y = apart(frame)
    best = rank(X, y, "f_test", n_jobs=1).index[0]
    direction = _first_axis(frame) if way == "pca" else (X.columns == best) * 1.0
    figure, share = _onto(frame, direction)
    learner = make_learner("lda")
    steps = [("keep", PCA(1) if way == "pca" else RankSelector("f_test", 1, n_jobs=1))]
    score = float(cross_val_score(Pipeline([*steps, ("learn", learner)]), X, y).mean())
    remark = {
        "pca": "PCA never sees the classes. It takes the direction with the most spread.",
        "select": f"The F-test looks at the classes, and keeps the column *{best}*.",
    }
    text = (
        f"{remark[way]}\n\nThis axis keeps **{share:.0%}** of the variance. On it, a linear "
        f"discriminant gets **{score:.0%}** of held-out rows right."
    )
    setup = _projections(frame) if way == "pca" else Setup("Rank", frame, (), {"scorer": "f_test"})
    return Scene([figure], text, {"share": share, "score": score}, setup)


LESSON = Lesson(
    "projecting",
    "Selecting against projecting",
    (
        Part(
            "turn",
            "Turn an axis",
            "Which single axis keeps the most of a cloud?",
            "At what angle will the axis keep the most variance?",
            slider("Angle", range(0, 180, _STEP), 0, "°"),
            35,
            turning,
            "Pearson 1901; Hotelling 1933.",
            _BUILDS,
        ),
        Part(
            "roll",
            "Swiss roll",
            "What if the data lies on a curved sheet?",
            "The sheet is flat once unrolled. Can PCA unroll it?",
            choice("Axes", {"columns": "The columns", "pca": "PCA", "isomap": "Isomap"}),
            "pca",
            rolling,
            "Tenenbaum, de Silva and Langford 2000.",
        ),
        Part(
            "wrong",
            "The wrong axis",
            "Is the axis with the most variance the most useful?",
            "PCA's axis keeps far more of the variance. Will it predict better?",
            choice("Keep one axis", {"select": "The best column", "pca": "PCA's first"}),
            "pca",
            wrong_axis,
            "Jolliffe 1982.",
            _BUILDS,
        ),
    ),
)
