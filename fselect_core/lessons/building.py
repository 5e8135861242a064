"""Lesson 10: building features."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fselect_core.induction import FeatureInducer
from fselect_core.learners import make_learner
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice
from fselect_core.lessons.tools import HEIGHT, NEW_ROWS, apart, bars, headed, listed, score_on
from fselect_core.loading import generated
from fselect_core.loading.concepts import CONCEPTS
from fselect_core.plots import style
from fselect_core.plots.boundary import boundary_plot
from fselect_core.plots.tree import tree_plot
from fselect_core.preparation.words import WordFeatures
from fselect_core.spaces import Stage, view_of

_XOR_BITS = ["A", "B"]
_THINGS = ("film", "plot", "music", "acting", "ending", "script", "cast", "opening")
_OPENINGS = ("I thought", "To be honest", "We all agreed that", "In the end", "For me")
_WEIGHTS_SHOWN = 5


def _leaves(model: Any) -> int:
    return int(np.count_nonzero(model[-1].tree_.feature < 0))


def xor_tree(way: str) -> Scene:
    inputs = generated.truth_table(dict.fromkeys("ABCD", generated.BIT))
    once = generated.labelled(inputs, inputs["A"] != inputs["B"])
    frame = pd.concat([once] * 4, ignore_index=True)
    X, y = apart(frame)
    true = make_learner("id3").fit(X[_XOR_BITS], y)
    if way == "built":
        inducer = FeatureInducer(max_features=1, families=("logic",)).fit(X, y)
        X = inducer.transform(X)
        remark = f"Trying pairs of columns turns up {listed(inducer.formulas_)}."
    else:
        remark = "No single column gains anything, so ID3's first questions are guesses."
    grown = make_learner("id3").fit(X, y)
    figures = [
        headed(tree_plot(model), title).update_layout(height=HEIGHT, margin_r=0, margin_l=0)
        for model, title in ((grown, "ID3's tree"), (true, "The true tree"))
    ]
    text = (
        f"The class says whether A and B differ. C and D are irrelevant. {remark}\n\n"
        f"ID3 grows **{_leaves(grown)} leaves**, where the true tree has {_leaves(true)}."
    )
    setup = Setup("Build", frame, settings={"learner": "id3"})
    facts = {"leaves": _leaves(grown), "true": _leaves(true)}
    return Scene(figures, text, facts, setup, widths=(3, 2))


def _reviews(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    negated, good = np.arange(rows) % 2, np.arange(rows) // 2 % 2
    pieces = (
        random.choice(_OPENINGS, rows),
        random.choice(_THINGS, rows),
        random.choice(_THINGS, rows),
        np.where(negated, "not ", ""),
        np.where(good, "good", "bad"),
    )
    texts = ["{} the {} and the {} were {}{}".format(*row) for row in zip(*pieces, strict=True)]
    return pd.DataFrame({"review": texts, "liked": np.where(negated != good, "yes", "no")})


def phrase(way: str) -> Scene:
    frame, new = _reviews(200, 0), _reviews(400, 1)
    words = WordFeatures(phrases=2 if way == "phrases" else 1)
    model = Pipeline([("words", words), ("learn", make_learner("logistic"))]).fit(*apart(frame))
    names = [name.removeprefix("review: ") for name in model[-1][0].get_feature_names_out()]
    weights = pd.Series(np.ravel(model[-1][-1].coef_), names)
    shown = weights.abs().nlargest(_WEIGHTS_SHOWN).index.union(["good", "bad", "not"])
    top = weights[shown].sort_values(ascending=False)
    kinds = {
        "for “liked”": (style.colour(0), top.index[top > 0]),
        "against": (style.colour(1), top.index[top <= 0]),
    }
    figure, score = bars(top, "Weight", kinds, most=4), score_on(model, new)
    remark = {
        "words": "A bag of words forgets their order, and no weight for *not* can suit both.",
        "phrases": "Pairs of neighbouring words are columns too, so each can have its own weight.",
    }
    text = (
        f"These made-up reviews end in *good*, *bad*, *not good* or *not bad*. {remark[way]}\n\n"
        f"Logistic regression gets **{score:.0%}** of {len(new)} new reviews right."
    )
    setup = Setup("Build", frame, (), {"learner": "logistic"}, roles={"kinds": {"review": "text"}})
    return Scene([figure], text, {"score": score, "weights": top}, setup)


def square(way: str) -> Scene:
    circles, learner = CONCEPTS["circles"], make_learner("logistic")
    if way == "built":
        inducer = FeatureInducer(max_features=1, families=("arithmetic",))
        learner = Pipeline([("build", inducer), ("learn", learner)])
    fitted = Stage(view_of(*apart(circles.frame()))).fit(learner)
    built = list(fitted.field.model[0].formulas_) if way == "built" else []
    score = score_on(fitted.field.model, circles.frame(NEW_ROWS, seed=1))
    remark = (
        f"Among powers, products and ratios, the search picks {listed(built)}. The learner still "
        "draws a flat boundary, but in the larger space, and from here that looks round."
        if built
        else "Logistic regression draws a straight line, and no line parts two rings."
    )
    text = f"{remark}\n\nIt gets **{score:.0%}** of {NEW_ROWS:,} new rows right."
    setup = Setup("Build", "circles", settings={"learner": "logistic"})
    figure = boundary_plot(fitted, height=HEIGHT)
    return Scene([figure], text, {"score": score, "built": built}, setup)


LESSON = Lesson(
    "building",
    "Building features",
    (
        Part(
            "xor",
            "A tree for XOR",
            "Why does a tiny rule get a large tree?",
            "Let the tree use one feature built from two columns. How many leaves will it need?",
            choice("Columns", {"raw": "As they came", "built": "With a built feature"}),
            "built",
            xor_tree,
            "ID3: Quinlan 1986. Building features for trees: Pagallo and Haussler 1990.",
        ),
        Part(
            "phrase",
            "A phrase",
            "Is “not bad” the sum of its words?",
            "Add pairs of words as columns. Which will get the heaviest weights?",
            choice("Columns", {"words": "Single words", "phrases": "Words and pairs"}),
            "phrases",
            phrase,
            "Wang and Manning 2012.",
        ),
        Part(
            "square",
            "A squared term",
            "Can a linear learner draw a circle?",
            "What new column would let a straight boundary part the rings?",
            choice("Columns", {"raw": "As they came", "built": "With a built feature"}),
            "built",
            square,
            "Cover 1965. Choosing features by likelihood gain: McCallum 2003.",
        ),
    ),
)
