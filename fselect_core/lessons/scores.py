"""Lesson 5: what one-column scores miss."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.evaluation import evaluate
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice, slider
from fselect_core.lessons.tools import (
    HEIGHT,
    apart,
    bars,
    example,
    headed,
    held_out,
    kept_or_not,
    listed,
    scores_of,
    two_classes,
)
from fselect_core.plots import style
from fselect_core.plots.scatter import view_plot
from fselect_core.selection import RankSelector, rank
from fselect_core.spaces import view_of

_JUDGES = {
    "variance": ("Variance", "Variance never looks at the class, and changes with the units."),
    "f_test": ("F-test", "The F-test compares the classes' means, so it is blind to a U."),
    "mutual_information": (
        "Mutual information",
        "Mutual information sees any shape, and ranks continuous columns by cutting them into "
        "bins. A rare clue scores little, however sure it is.",
    ),
    "learner": (
        "The learner itself",
        "Here kNN is cross-validated on each column alone. That costs the most, and judges what "
        "this learner can use.",
    ),
}
_KEPT = 3


def four_columns(rows: int = 600) -> pd.DataFrame:
    random, second = np.random.default_rng(0), np.arange(rows) % 2
    sides = np.where(np.arange(rows) % 4 < 2, -1, 1)
    rare = second * (random.random(rows) < 0.08)
    columns = {
        "monotone": random.normal(1.6 * second - 0.8, 1),
        "U-shaped": random.normal(1.8 * second * sides, 0.55),
        "rarely useful": rare * random.uniform(4, 10, rows),
        "useless": random.uniform(-3.5, 3.5, rows),
    }
    return two_classes(columns, second)


def _strips(X: pd.DataFrame, y: "pd.Series[Any]") -> go.Figure:
    """Each column's values in a band of its own, with one class above the other."""
    names = {"tickvals": np.arange(X.shape[1]), "ticktext": list(X.columns), "showgrid": False}
    figure = style.new_figure(
        HEIGHT,
        xaxis={"title": "Value", "domain": [0, 0.62]},
        yaxis=names | {"range": [X.shape[1] - 0.5, -0.5], "tickfont": {"size": 15}},
        legend_itemsizing="constant",
    )
    for code, (name, rows) in enumerate(X.groupby(y)):
        jitter = np.random.default_rng(code).uniform(-0.13, 0.13, rows.shape)
        heights = np.arange(X.shape[1]) + 0.32 * code - 0.16 + jitter
        marker = {"size": 4, "color": style.colour(code), "symbol": style.shape(code)}
        places = {"x": rows.to_numpy().ravel(), "y": heights.ravel().round(3)}
        figure.add_scatter(**places, name=f"class {name}", mode="markers", marker=marker)
    return figure.update_traces(hoverinfo="skip")


def judges(scorer: str) -> Scene:
    frame = four_columns()
    X, y = apart(frame)
    if scorer == "learner":
        scores = pd.Series(scores_of(X, y, [[name] for name in X.columns], "knn").scores, X.columns)
        setup = Setup("Search", frame, settings={"learner": "knn", "n_features": 1})
    else:
        scores = rank(X, y, scorer, n_jobs=1)[X.columns]
        setup = Setup("Rank", frame, settings={"scorer": scorer})
    label, remark = _JUDGES[scorer]
    written = {"learner": ".0%", "f_test": ".1f"}.get(scorer, ".2f")
    beside = bars(scores, label, written=written)
    figure = _strips(X, y).add_trace(beside.data[0].update(xaxis="x2", showlegend=False))
    axis = {"domain": [0.68, 1], "range": [0, 1.5 * scores.max()], "showticklabels": False}
    figure.update_layout(xaxis2=axis | {"title": label, "showgrid": False})
    ranges = X.max() - X.min()
    first, *others = scores.sort_values(ascending=False).index
    text = f"{remark}\n\nIt puts **{first}** first, then {listed(others)}."
    if scorer == "variance":
        text += f" Variance is not range: the widest range is that of *{ranges.idxmax()}*."
    return Scene([figure], text, {"scores": scores, "ranges": ranges}, setup)


def _with_copies(copies: int, rows: int = 500) -> pd.DataFrame:
    random, second = np.random.default_rng(0), np.arange(rows) % 2
    shifts = {"strong": 1.6, "good": 1.3, "fair": 1.15, "noise": 0}
    columns = {name: random.normal(shift * second) for name, shift in shifts.items()}
    for number in range(1, copies + 1):
        columns[f"copy {number}"] = columns["strong"] + random.normal(0, 0.05, rows)
    return two_classes(columns, second)


def copies(count: int) -> Scene:
    frame = _with_copies(count)
    X, y = apart(frame)
    scores, facts, figures = rank(X, y, n_jobs=1), {}, []
    for scorer, title in (("mutual_information", f"Top {_KEPT}"), ("mrmr", "mRMR")):
        selector = RankSelector(scorer, _KEPT, learner="lda", n_jobs=1)
        facts[scorer] = evaluate(selector, X, y).score
        kinds = kept_or_not(selector.fit(X, y).selected_, X.columns)
        figures.append(headed(bars(scores, "Bits, alone", kinds, most=1.15 * scores.max()), title))
    text = (
        "A score for one column cannot know that another says the same. Blue columns are kept."
        f"\n\nThe top {_KEPT} get **{facts['mutual_information']:.0%}** of held-out rows right. "
        "mRMR subtracts what a column shares with those already taken, and gets "
        f"**{facts['mrmr']:.0%}**."
    )
    setup = Setup("Rank", frame, settings={"scorer": "mrmr", "n_features": _KEPT})
    return Scene(figures, text, facts, setup)


def together(shown: str) -> Scene:
    data, columns = example("xor"), list(shown)
    X = data.X[columns]
    score, bits = held_out(X, data.y, "knn"), float(rank(X, data.y, n_jobs=1).max())
    ending = (
        "Opposite corners share a class: each column means something only beside the other. "
        "Any ranking of single columns would throw both away."
        if len(columns) == 2
        else "By itself, it looks like noise."
    )
    text = (
        f"With {listed(columns)}, kNN gets **{score:.0%}** of held-out rows right. "
        f"Scored alone, {'neither tells more than' if len(columns) == 2 else 'it tells'} "
        f"{bits:.2f} bits.\n\n{ending}"
    )
    setup = Setup("Rank", "xor", settings={"scorer": "relieff"})
    figure = view_plot(view_of(X, data.y), HEIGHT)
    return Scene([figure], text, {"score": score, "bits": bits}, setup)


LESSON = Lesson(
    "scores",
    "What one-column scores miss",
    (
        Part(
            "judges",
            "Four scores",
            "Which of these columns would you keep?",
            "The U-shaped column parts the classes best. Where will the F-test rank it?",
            choice("Score", {name: label for name, (label, _) in _JUDGES.items()}),
            "f_test",
            judges,
            "Guyon and Elisseeff 2003.",
            "Variance is not range. And continuous columns can be ranked, as all of these are.",
        ),
        Part(
            "copies",
            "Copies",
            "Are the best three columns the best three together?",
            "Add near-copies of the strongest column. What will become of the top three?",
            slider("Near-copies of the strong column", range(5), 0),
            3,
            copies,
            "mRMR: Peng, Long and Ding 2005.",
        ),
        Part(
            "together",
            "Useful together",
            "Can two useless columns be useful?",
            "Neither x nor y says anything alone. How well can the pair predict?",
            choice("Columns", {"x": "x alone", "y": "y alone", "xy": "Both"}),
            "xy",
            together,
            "Minsky and Papert 1969; Guyon and Elisseeff 2003.",
        ),
    ),
)
