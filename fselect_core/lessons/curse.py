"""Lesson 4: the curse of dimensionality."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.arrays import Floats
from fselect_core.learners import LEARNERS, make_learner
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, slider
from fselect_core.lessons.tools import (
    GREY,
    HEIGHT,
    apart,
    score_on,
    share_axis,
    two_classes,
)
from fselect_core.loading.concepts import CONCEPTS
from fselect_core.plots import style
from fselect_core.plots.scatter import view_plot
from fselect_core.spaces import view_of
from fselect_core.spaces.geometry import Flat

DIMENSIONS = (10, 50, 100, 500, 1000, 5000, 10_000)
NOISE_COLUMNS = (0, 2, 5, 10, 20, 50, 100)
_POINTS, _PARTNERS = 1000, 10
_SAMPLE, _STEPS = 1000, 10
_SUFFERERS = ("knn", "rbf_svm", "logistic", "naive_bayes", "tree")
_TRAINING_ROWS, _TEST_ROWS = 200, 600


def _cube(rows: int, dimensions: int) -> pd.DataFrame:
    """Random points with random classes."""
    random = np.random.default_rng(dimensions)
    values = random.random((rows, dimensions))
    columns = {f"x{n + 1}": column for n, column in enumerate(values.T)}
    return two_classes(columns, random.permutation(rows) % 2)


@cache
def _distances(dimensions: int) -> Floats:
    """Each point is paired with the next few, which saves drawing two new ones for each pair."""
    random, squares = np.random.default_rng(dimensions), np.zeros((_PARTNERS, _POINTS))
    for block in np.array_split(np.arange(dimensions), 1 + dimensions // 100):
        points = random.random((_POINTS + _PARTNERS, len(block)), dtype=np.float32)
        for step in range(_PARTNERS):
            offsets = points[:_POINTS] - points[step + 1 :][:_POINTS]
            squares[step] += np.einsum("ij,ij->i", offsets, offsets)
    return np.sqrt(squares.ravel())


def distances(dimensions: int) -> Scene:
    found = _distances(dimensions)
    axis = {"title": "Distance between two random points", "range": [0, 1.12 * found.max()]}
    figure = style.new_figure(HEIGHT, xaxis=axis, yaxis_title="Pairs", showlegend=False)
    for each in (size for size in DIMENSIONS if size <= dimensions):
        counts, edges = np.histogram(_distances(each), 30)
        colour = style.ACCENT if each == dimensions else GREY
        middles = (edges[1:] + edges[:-1]) / 2
        figure.add_scatter(x=middles, y=counts, fill="tozeroy", mode="lines", line_color=colour)
        top = {"x": _distances(each).mean(), "y": counts.max(), "yshift": 14}
        figure.add_annotation(text=f"{each:,}", showarrow=False, **top)
    mean, span, ratio = float(found.mean()), float(np.ptp(found)), found.max() / found.min()
    text = (
        f"Take {len(found):,} pairs of random points in a unit cube of {dimensions:,} dimensions. "
        f"Their mean distance is **{mean:.2f}**, and the range is **{span:.2f}**.\n\n"
        f"The farthest pair is **{ratio:.2f}** times as far apart as the nearest. As that "
        "falls towards one, being the nearest neighbour means less and less."
    )
    setup = Setup(
        "Space",
        _cube(100, min(dimensions, 1000)),
        (),
        {"picture": "Projections", "projection": "pca"},
    )
    return Scene([figure], text, {"mean": mean, "range": span, "ratio": ratio}, setup)


def coverage(dimensions: int) -> Scene:
    frame = _cube(_SAMPLE, dimensions)
    cells = (apart(frame)[0].to_numpy() * _STEPS).astype(int).clip(max=_STEPS - 1)
    share = len(np.unique(cells, axis=0)) / _STEPS**dimensions
    # The fullest slab flatters the sample, so it cannot be accused of being unlucky.
    slabs = np.unique(cells[:, 2:], axis=0, return_inverse=True)[1] if dimensions > 2 else 0
    slabs = np.broadcast_to(np.ravel(slabs), len(cells))
    inside = slabs == np.bincount(slabs).argmax()
    filled = np.zeros((_STEPS, _STEPS))
    filled[cells[inside, 1], cells[inside, 0]] = 1
    tones = [[0, style.faded(style.MUTED, 0.12)], [1, style.faded(style.ACCENT, 0.35)]]
    middles = (np.arange(_STEPS) + 0.5) / _STEPS
    axis = {"range": [0, 1], "showgrid": False, "constrain": "domain"}
    figure = style.new_figure(
        HEIGHT, xaxis=axis | {"title": "x1"}, yaxis=axis | {"title": "x2", "scaleanchor": "x"}
    )
    looks = {"zmin": 0, "zmax": 1, "xgap": 2, "ygap": 2, "showscale": False, "hoverinfo": "skip"}
    figure.add_heatmap(x=middles, y=middles, z=filled, colorscale=tones, **looks)
    shown = frame[inside]
    figure.add_scatter(x=shown["x1"], y=shown["x2"], mode="markers", marker_color=style.ACCENT)
    picture = "all of them" if dimensions == 2 else "the fullest layer of cells"
    text = (
        f"Cut each of {dimensions} columns into {_STEPS} steps, and the space has "
        f"**{_STEPS**dimensions:,}** cells. The picture shows {picture}.\n\n"
        f"A sample of {_SAMPLE:,} rows reaches **{100 * share:.3g}%** of the cells. Where no "
        "row has been, a learner has only its assumptions to go on."
    )
    setup = Setup("Space", frame, ["x1", "x2"], {"picture": "2D"})
    return Scene([figure], text, {"share": share}, setup)


def _planes(points: Floats, signs: Floats) -> Floats:
    """For each column of signs, the weights and then the offset of its least-squares plane."""
    return np.linalg.lstsq(np.column_stack([points, np.ones(len(points))]), signs)[0]


def _heights(points: Floats, planes: Floats) -> Floats:
    return np.asarray(points @ planes[:-1] + planes[-1])


def _every_labelling() -> go.Figure:
    points = np.array([[0.25, 0.25], [0.78, 0.35], [0.45, 0.78]])
    signs = np.array(list(product((-1.0, 1.0), repeat=3))).T
    hidden = {"visible": False, "constrain": "domain"}
    figure = style.new_figure(HEIGHT, xaxis=hidden, yaxis=hidden | {"scaleanchor": "x"})
    corners = np.array([[1.12 * (n % 3), -1.12 * (n // 3)] for n in range(signs.shape[1])])
    for (left, low), plane in zip(corners, _planes(points, signs).T, strict=True):
        box = {"x0": left, "x1": left + 1, "y0": low, "y1": low + 1}
        figure.add_shape(type="rect", line={"color": GREY, "width": 1}, **box)
        if np.abs(plane[:2]).max() > 1e-9:  # with one class, the line lies outside the box
            line = Flat(np.array([left, low]), np.ones(2), np.zeros(2), np.eye(2)).zeros_of(plane)
            looks = {"line_color": style.PALETTE[2], "showlegend": False, "hoverinfo": "skip"}
            figure.add_scatter(x=line[:, 0], y=line[:, 1], mode="lines", **looks)
    places = corners[:, None] + points
    for code, name in enumerate("AB"):
        x, y = places[2 * code - 1 == signs.T].T
        marker = {"size": 16, "color": style.colour(code), "symbol": style.shape(code)}
        figure.add_scatter(x=x, y=y, name=name, mode="markers", marker=marker, hoverinfo="skip")
    return figure


def any_labelling(dimensions: int, tries: int = 200) -> Scene:
    count = dimensions + 1
    frame = _cube(2 * count, dimensions)
    points, signs = apart(frame)[0].to_numpy(), np.where(frame["class"] == "B", 1.0, -1.0)
    random = np.random.default_rng(0)
    labellings = np.column_stack([signs, random.choice([-1.0, 1.0], (2 * count, tries - 1))])
    heights = _heights(points, _planes(points[:count], labellings[:count]))
    right = np.sign(heights) == labellings
    fitted, new = int(right[:count].all(axis=0).sum()), float(right[count:].mean())
    if dimensions == 2:
        figure, picture = _every_labelling(), "Here is every way to label them."
    else:
        rows = np.repeat(["fitted rows", "new rows"], count)
        shown = pd.DataFrame({"Side of the plane": np.arcsinh(heights[:, 0]), " ": rows})
        figure = view_plot(view_of(shown, frame["class"]), HEIGHT).add_vline(0, line_width=3)
        figure.update_xaxes(showticklabels=False, showgrid=False)
        picture = "The picture shows one labelling, with the plane edge-on."
    text = (
        f"Take {count} points in {dimensions} dimensions. {picture}\n\n"
        f"A plane fitted **{fitted} of {tries}** coin-toss labellings without a mistake, and then "
        f"got **{new:.0%}** of new points right."
    )
    if dimensions > 2:
        text += " With about as many columns as rows, a perfect fit proves nothing."
    setup = Setup("Space", frame, settings={"picture": "Projections", "projection": "lda"})
    if dimensions == 2:
        setup = Setup("Boundaries", frame, settings={"learners": ["svm"]})
    return Scene([figure], text, {"fitted": fitted / tries, "new": new}, setup)


@cache
def _with_noise(count: int) -> dict[str, float]:
    moons = CONCEPTS["moons"]
    X, y = apart(moons.frame(_TRAINING_ROWS, noise_columns=count))
    new = moons.frame(_TEST_ROWS, noise_columns=count, seed=1)
    return {name: score_on(make_learner(name).fit(X, y), new) for name in _SUFFERERS}


def noise(count: int) -> Scene:
    counts = [each for each in NOISE_COLUMNS if each <= count]
    scores = pd.DataFrame([_with_noise(each) for each in counts])
    steps = {"tickvals": list(range(len(NOISE_COLUMNS))), "ticktext": list(map(str, NOISE_COLUMNS))}
    figure = style.new_figure(
        HEIGHT,
        xaxis={"title": "Noise columns", "range": [-0.2, len(NOISE_COLUMNS) - 0.8], **steps},
        yaxis=share_axis("New rows right", 0.5),
    )
    for index, name in enumerate(_SUFFERERS):
        marker = {"size": 10, "color": style.colour(index), "symbol": style.shape(index)}
        figure.add_scatter(y=scores[name], name=LEARNERS[name].label, marker=marker, line_width=3)
    first, last = scores.iloc[0], scores.iloc[-1]
    text = (
        f"Two columns hold the moons, in {_TRAINING_ROWS} rows. Beside them stand {count} of noise."
        f"\n\nkNN counts every column in its distances, and goes from {first['knn']:.0%} to "
        f"**{last['knn']:.0%}**. A tree picks its columns as it grows, and goes from "
        f"{first['tree']:.0%} to **{last['tree']:.0%}**."
    )
    frame = CONCEPTS["moons"].frame(_TRAINING_ROWS, noise_columns=count)
    setup = Setup("Search", frame, settings={"learner": "knn", "search": "forward"})
    return Scene([figure], text, {"losses": (first - last).to_dict()}, setup)


LESSON = Lesson(
    "curse",
    "The curse of dimensionality",
    (
        Part(
            "distances",
            "Distances",
            "How far apart are random points?",
            "With a thousand times the dimensions, distances grow. Will their range grow too?",
            slider("Dimensions", DIMENSIONS, 10),
            10_000,
            distances,
            "Beyer, Goldstein, Ramakrishnan and Shaft 1999.",
        ),
        Part(
            "coverage",
            "Empty space",
            "How much of the space does a sample cover?",
            "The rows fill the square. What share of the cells will they reach in six columns?",
            slider("Columns", range(2, 9), 2),
            6,
            coverage,
            "Bellman 1961.",
        ),
        Part(
            "plane",
            "A plane fits anything",
            "Can a plane fit labels that mean nothing?",
            "Toss a coin for the class of 101 points in 100 dimensions. Can a plane part them?",
            slider("Dimensions", (2, 10, 30, 100, 300), 2),
            100,
            any_labelling,
            "Cover 1965. It holds for points in general position: no three on a line, and so on.",
        ),
        Part(
            "noise",
            "Noise columns",
            "Which learners suffer from useless columns?",
            "Add a hundred columns of noise. Which learner will lose the most?",
            slider("Noise columns", NOISE_COLUMNS, 2),
            100,
            noise,
            "Langley and Iba 1993; Blum and Langley 1997.",
        ),
    ),
)
