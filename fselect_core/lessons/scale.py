"""Lesson 3: scale matters, and so do gaps."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.evaluation import evaluate
from fselect_core.learners import make_learner
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice
from fselect_core.lessons.tools import (
    HEIGHT,
    NEW_ROWS,
    apart,
    held_out,
    score_on,
    to_scale,
    two_classes,
)
from fselect_core.plots import style
from fselect_core.plots.scatter import view_plot
from fselect_core.preparation import Preparation
from fselect_core.selection import RankSelector
from fselect_core.spaces import view_of

_SCALINGS = {
    "none": "The numbers for mass are far larger than those for length, so mass alone decides "
    "which rows are near.",
    "centre": "Centring subtracts the means. The cloud moves, but no distance changes.",
    "standardise": "Standardising also divides by the standard deviations. Both columns count, "
    "but what they share, size, still outweighs build.",
    "whiten": "Whitening also removes the correlation, so every direction has the same spread. "
    "Here that helps; it would hurt if the thin direction were noise.",
}
_SCALING_LABELS = {name: name.capitalize() for name in _SCALINGS}
_KEPT, _WIDTH = 3, 40
_WAYS = {"alike": "All alike", "drop": f"Keep the best {_KEPT}", "weigh": "Weigh by score"}


def _fish(rows: int, seed: int) -> pd.DataFrame:
    random, stout = np.random.default_rng(seed), np.arange(rows) % 2
    size, build = random.normal(size=rows), random.normal(0.1 * stout - 0.05, 0.027)
    columns = {"mass (g)": 900 + 200 * (size + build), "length (cm)": 40 + 6 * (size - build)}
    return two_classes(columns, stout)


def _fitted(scale: str) -> tuple[Any, float]:
    model = make_learner("knn", preparation=Preparation(scale=scale)).fit(*apart(_fish(100, 0)))
    return model, score_on(model, _fish(NEW_ROWS, 1))


def _earlier(labels: Mapping[str, str], now: str, score: Callable[[str], float]) -> str:
    """The scores of the choices before this one, to compare it with."""
    before = list(labels)[: list(labels).index(now)]
    scores = ", ".join(f"{labels[each].lower()} ({score(each):.0%})" for each in before)
    return f" Compare: {scores}." if before else ""


def scaling(scale: str) -> Scene:
    frame, preparation = _fish(100, 0), Preparation(scale=scale)
    X, y = apart(frame)
    model, score = _fitted(scale)
    seen = model[0].transform(X)
    shown = pd.DataFrame(seen, columns=model[0].get_feature_names_out())[X.columns]
    if done := {"standardise": "standardised", "whiten": "whitened"}.get(scale):
        shown = shown.set_axis([f"mass, {done}", f"length, {done}"], axis=1)
    figure = to_scale(view_plot(view_of(shown, y), HEIGHT))
    text = (
        "Two made-up kinds of fish, drawn to scale as kNN sees them. B is the "
        f"stouter.\n\n{_SCALINGS[scale]}\n\n"
        f"kNN gets **{score:.0%}** of {NEW_ROWS:,} new fish right."
        + _earlier(_SCALING_LABELS, scale, lambda each: _fitted(each)[1])
    )
    setup = Setup("Boundaries", frame, settings={"learners": ["knn"]}, preparation=preparation)
    return Scene([figure], text, {"score": score}, setup)


def _fading(rows: int = 400, width: int = _WIDTH) -> pd.DataFrame:
    second = np.arange(rows) % 2
    values = np.random.default_rng(0).normal(size=(rows, width))
    values += np.outer(second, 1.0 * 0.88 ** np.arange(width))
    return two_classes({f"x{n + 1}": column for n, column in enumerate(values.T)}, second)


def _selector(way: str) -> RankSelector:
    count = _KEPT if way == "drop" else _WIDTH
    return RankSelector("golub", count, weighted=way == "weigh", n_jobs=1)


def _nested(way: str) -> float:
    return evaluate(_selector(way), *apart(_fading())).score


def weighting(way: str) -> Scene:
    frame, score = _fading(), _nested(way)
    X, y = apart(frame)
    selector = _selector(way).fit(X, y)
    weights = selector.weights_ if way == "weigh" else selector.get_support() * 1.0
    figure = style.new_figure(
        HEIGHT,
        xaxis_title="Columns, from the most telling to the least",
        yaxis={"title": "Weight in the distance", "range": [0, 1.05]},
    ).add_bar(x=list(X.columns), y=np.asarray(weights), marker_color=style.ACCENT)
    effect = {
        "alike": "With equal weights, the weak columns blur what the strong ones say.",
        "drop": f"Selecting is weighting by 0 or 1. Keeping the best {_KEPT} removes the blur, "
        "and all that the others knew.",
        "weigh": "Multiplying each column by its score lets every column speak as loudly as it "
        "deserves. But all of them must still be measured.",
    }
    text = (
        f"Each of {X.shape[1]} made-up columns tells a little less than the one before.\n\n"
        f"{effect[way]}\n\nkNN gets **{score:.0%}** of held-out rows right."
        + _earlier(_WAYS, way, _nested)
    )
    cut = {"cut": "weights"} if way == "weigh" else {"n_features": selector.n_features}
    setup = Setup("Rank", frame, settings={"scorer": "golub", **cut})
    return Scene([figure], text, {"score": score}, setup)


def _patients(why: str, rows: int = 300) -> pd.DataFrame:
    random, ill = np.random.default_rng(0), np.arange(rows) % 2
    age, test = random.normal(50 + 5 * ill, 10), random.normal(5 + 0.6 * ill, 1)
    skipped = random.random(rows) < (0.45 if why == "random" else np.where(ill, 0.1, 0.8))
    columns = {"age": age.round(), "blood test": np.where(skipped, np.nan, test.round(2))}
    return pd.DataFrame({**columns, "patient": np.where(ill, "ill", "healthy")})


def gaps(why: str) -> Scene:
    frame = _patients(why)
    X, y = apart(frame)
    filled, marked = (
        held_out(X, y, "logistic", preparation=Preparation(missing_indicator=mark))
        for mark in (False, True)
    )
    cause = {
        "random": "Samples were lost at random, so a gap says nothing.",
        "signal": "Doctors seldom test those who look well, so the gap is itself the signal. "
        "It lasts only while they keep that habit.",
    }
    text = (
        f"Of {len(X)} made-up patients, {X['blood test'].isna().sum()} have no blood test. "
        f"{cause[why]}\n\nWith the mean in each gap, logistic regression gets **{filled:.0%}** "
        f"of held-out rows right. With a was-missing column as well, it gets **{marked:.0%}**."
    )
    setup = Setup("Space", frame, list(X.columns), {"picture": "2D"})
    facts = {"filled": filled, "marked": marked}
    return Scene([view_plot(view_of(X, y), HEIGHT)], text, facts, setup)


LESSON = Lesson(
    "scale",
    "Scale matters",
    (
        Part(
            "scaling",
            "Scaling",
            "Do the units change which rows are near?",
            "Centring, standardising, whitening: which will help kNN most, and which not at all?",
            choice("Scaling", _SCALING_LABELS),
            "whiten",
            scaling,
            "Whitened distance: Mahalanobis 1936.",
        ),
        Part(
            "weights",
            "Weighting",
            "Must a column be either in or out?",
            "Will turning the weak columns down beat dropping them?",
            choice("Columns", _WAYS),
            "weigh",
            weighting,
            "Wettschereck, Aha and Mohri 1997. Score: Golub and others 1999.",
        ),
        Part(
            "gaps",
            "Gaps",
            "Does an empty cell tell us anything?",
            "Suppose that doctors order the test only when worried. Is filling the gaps enough?",
            choice("The test is missing", {"random": "At random", "signal": "For a reason"}),
            "signal",
            gaps,
            "Rubin 1976.",
        ),
    ),
)
