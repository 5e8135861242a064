"""Lesson 2: how each learner cuts the space."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.learners import LEARNERS
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice, slider
from fselect_core.lessons.tools import HEIGHT, NEW_ROWS, apart, score_on, to_scale, two_classes
from fselect_core.loading.concepts import CONCEPTS
from fselect_core.plots import style
from fselect_core.plots.boundary import boundary_plot
from fselect_core.plots.scatter import figure_of, points_at
from fselect_core.spaces import Boundary, Stage, geometry, view_of
from fselect_core.spaces.regions import lattice

_SHOWN = ("logistic", "svm", "naive_bayes", "knn", "tree", "forest", "rbf_svm", "neural_net")
_GRID = 80
_LINES = {"lda": ("generative", style.PALETTE[3]), "logistic": ("discriminative", style.PALETTE[2])}


def _fit(frame: pd.DataFrame, learner: str, **settings: Any) -> Boundary:
    return Stage(view_of(*apart(frame))).fit(learner, **settings)


def _on_concept(name: str, learner: str, **settings: Any) -> tuple[Boundary, float]:
    fitted = _fit(CONCEPTS[name].frame(), learner, **settings)
    return fitted, score_on(fitted.field.model, CONCEPTS[name].frame(NEW_ROWS, seed=1))


def shapes(learner: str) -> Scene:
    fitted, score = _on_concept("moons", learner)
    text = (
        f"**{LEARNERS[learner].label}.** {_explanation(learner)}\n\n"
        f"It gets {fitted.training_score:.0%} of these rows right, and **{score:.0%}** of "
        f"{NEW_ROWS:,} new ones. The dotted line is the best boundary there is."
    )
    figure = boundary_plot(fitted, truth=CONCEPTS["moons"].truth, height=HEIGHT)
    facts = {"score": score, "model": fitted.field.model[-1]}
    setup = Setup("Boundaries", "moons", settings={"learners": list(_SHOWN)})
    return Scene([figure], text, facts, setup)


def _explanation(learner: str) -> str:
    if learner == "forest":  # the picture has fewer trees than the catalogue's forest
        return "Many trees vote, each grown on resampled rows."
    return LEARNERS[learner].explanation


def neighbours(k: int) -> Scene:
    fitted, score = _on_concept("overlap", "knn", n_neighbors=k)
    places = lattice([np.linspace(axis.ends[0], axis.ends[1], _GRID) for axis in fitted.field.axes])
    labels = fitted.field(places).reshape(_GRID, _GRID)
    # A line at a random angle crosses 4 / π grid lines for each cell of its length.
    crossings = sum(np.count_nonzero(np.diff(labels, axis=axis)) for axis in (0, 1))
    length = crossings / _GRID * np.pi / 4
    voters = "The nearest row decides" if k == 1 else f"The {k} nearest rows vote"
    text = (
        f"{voters}. The boundary is about **{length:.1f}** times as long as the picture is wide."
        f"\n\nIt gets {fitted.training_score:.0%} of these rows right, and **{score:.0%}** of "
        f"{NEW_ROWS:,} new ones."
    )
    facts = {"length": length, "score": score, "training": fitted.training_score}
    setup = Setup("Boundaries", "overlap", settings={"learners": ["knn"], "n_neighbors": k})
    return Scene([boundary_plot(fitted, height=HEIGHT)], text, facts, setup)


def _clouds(kind: str, rows: int = 120) -> pd.DataFrame:
    random = np.random.default_rng(0)
    second = np.arange(2 * rows) >= rows
    if kind == "yes_no":
        rates = np.where(second[:, None], [0.8, 0.7], [0.25, 0.2])
        x, y = np.where(random.random(rates.shape) < rates, "yes", "no").T
    else:
        cloud = random.normal(size=(rows, 2))
        # Turned round, a cloud has exactly the variances that it had.
        x, y = np.vstack([cloud, [1.8, 1.2] - cloud * (1 if kind == "shared" else 0.4)]).T
    return two_classes({"x": x, "y": y}, second)


def naive_bayes(kind: str) -> Scene:
    frame = _clouds(kind)
    fitted = _fit(frame, "naive_bayes")
    prepare, model = fitted.field.model[0], fitted.field.model[-1]
    seen = prepare.transform(apart(frame)[0])
    odds, design = model.terms(seen).sum(axis=0)[0], np.column_stack([seen, np.ones(len(seen))])
    bend = float(np.var(odds - design @ np.linalg.lstsq(design, odds)[0]) / np.var(odds))
    reason = {
        "shared": "Both classes have the same variances, so the squared terms cancel.",
        "own": "Class B has smaller variances, so the squared terms stay and the boundary bends.",
        "yes_no": "Each answer adds a fixed amount of evidence, which is a weighted sum.",
    }
    text = (
        f"Naive Bayes adds up each column's evidence, in log odds. {reason[kind]}\n\n"
        f"A linear rule reproduces **{1 - bend:.1%}** of the variation in its log odds."
    )
    setup = Setup("Boundaries", frame, settings={"learners": ["naive_bayes"]})
    return Scene([boundary_plot(fitted, height=HEIGHT)], text, {"bend": bend}, setup)


def _with_far_group(distance: int, rows: int = 80, far: int = 20) -> pd.DataFrame:
    points = np.random.default_rng(1).normal(0, 0.8, (2 * rows + far, 2))
    points += np.repeat([[-1, -1], [1, 1], [1 + distance, 1]], [rows, rows, far], axis=0)
    return two_classes({"x": points[:, 0], "y": points[:, 1]}, np.arange(len(points)) >= rows)


def two_lines(distance: int) -> Scene:
    frame, lines, turns = _with_far_group(distance), [], {}
    for learner, (kind, colour) in _LINES.items():
        before, now = (_line(each, learner) for each in (_with_far_group(0), frame))
        turns[learner] = abs((_angle(now) - _angle(before) + 90) % 180 - 90)
        middle, way = now.mean(axis=0), (now[1] - now[0]) / np.linalg.norm(now[1] - now[0])
        ends = np.array([middle - 40 * way, middle + 40 * way])
        looks = {"color": colour, "width": 4, "dash": "solid" if learner == "lda" else "dash"}
        lines.append(points_at(ends, "lines", name=kind, line=looks))
    figure = figure_of(view_of(*apart(frame)), over=lines, height=HEIGHT)
    figure.update_layout(xaxis_range=[-4, 16], yaxis_range=[-6, 6])
    text = (
        "A **generative** learner (linear discriminant) models each class's cloud, and derives a "
        "line from that. A **discriminative** one (logistic regression) fits the line itself."
    )
    if distance:
        text += (
            "\n\nRows that are safely right still change their cloud's shape. "
            f"The move has turned the generative line by **{turns['lda']:.0f}°**, and the "
            f"discriminative one by **{turns['logistic']:.0f}°**."
        )
    setup = Setup("Boundaries", frame, settings={"learners": list(_LINES), "C": 100})
    return Scene([to_scale(figure)], text, turns, setup)


def _line(frame: pd.DataFrame, learner: str) -> Any:
    # So light a penalty leaves the line to the rows, whatever their spread.
    field = _fit(frame, learner, **({"C": 100} if learner == "logistic" else {})).field
    flat: Any = geometry.flat_of(field)
    return (geometry.class_planes(field, flat) or {})[0, 1]


def _angle(ends: Any) -> float:
    across, up = ends[1] - ends[0]
    return float(np.degrees(np.arctan2(up, across)))


LESSON = Lesson(
    "learners",
    "How learners cut the space",
    (
        Part(
            "shapes",
            "Each learner",
            "What shape of boundary can each learner draw?",
            "A decision tree asks about one column at a time. Sketch its boundary.",
            choice("Learner", {name: LEARNERS[name].label for name in _SHOWN}),
            "tree",
            shapes,
            "Trees: Breiman and others 1984. SVM: Cortes and Vapnik 1995. Forest: Breiman 2001.",
            "A forest samples the columns anew at each split, not once for each tree.",
        ),
        Part(
            "k",
            "The k in kNN",
            "What does the number of neighbours change?",
            "With many more neighbours, will the boundary be more wiggly or less?",
            slider("Neighbours, k", (1, 3, 5, 9, 15, 25, 51, 101), 1),
            25,
            neighbours,
            "Fix and Hodges 1951; Cover and Hart 1967.",
            "A larger k makes kNN smoother, not more flexible.",
        ),
        Part(
            "bayes",
            "Naive Bayes",
            "Is naive Bayes a linear classifier?",
            "Make one class tighter than the other. Will the boundary stay straight?",
            choice(
                "Columns",
                {"shared": "Shared variances", "own": "Unequal variances", "yes_no": "Yes/no"},
            ),
            "own",
            naive_bayes,
            "Duda, Hart and Stork 2001.",
            "Naive Bayes is linear for yes/no columns or shared variances, and curved otherwise.",
        ),
        Part(
            "lines",
            "Generative or discriminative",
            "Why do two straight lines differ?",
            "Move some rows of B far off, deep into B's side. Which line will turn?",
            slider("Move some rows of B by", range(0, 13, 2), 0),
            12,
            two_lines,
            "Fisher 1936; Ng and Jordan 2001.",
        ),
    ),
)
