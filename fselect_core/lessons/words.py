"""Lesson 9: thousands of words down to fifty."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from fselect_core.learners import make_learner
from fselect_core.lessons.base import Control, Lesson, Part, Scene, Setup, choice
from fselect_core.lessons.tools import HEIGHT, bars, counts_axis, headed, share_axis
from fselect_core.loading import EXAMPLES
from fselect_core.loading.examples import COURSE_PREFIX
from fselect_core.plots import style
from fselect_core.preparation.words import WordFeatures
from fselect_core.problem import Problem
from fselect_core.scorers import SCORERS, Ranking
from fselect_core.scorers.ranking import rank_columns
from fselect_core.splits import make_splits
from fselect_core.table import Table
from fselect_core.targets import Target

REUTERS = f"{COURSE_PREFIX}reuters.csv.gz"
FEW, ALL = 50, 0
_WORDS_SHOWN = 12
_COUNTS = (ALL, 1000, 200, FEW, 20, 5, 1)
_REMARKS = {
    "dfreq": "The commonest words are kept, whatever the class.",
    "information_gain": "A word gains by how much doubt about the class it removes.",
    "bns": "This score prizes a word that is all but absent from one class.",
    "odds": "This score favours the surest signs, however seldom they occur.",
    "rand": "Any score should beat words drawn by lot.",
}
_SCORERS = list(_REMARKS)
_ROLES: dict[str, dict[str, Any]] = {
    REUTERS: {"target": "grain", "drop": ["corn"], "split": "split"}
}
_TASKS = {
    "speeches": "Is a passage from Bush or Obama?",
    REUTERS: "Is a news story about grain?",
}


@dataclass(frozen=True, eq=False)
class _Corpus:
    """The words, like their ranks, come from the training texts alone."""

    train: Table
    test: Table
    y_train: "pd.Series[Any]"
    y_test: "pd.Series[Any]"


@cache
def _corpus(name: str, source: object) -> _Corpus:
    """`source` only keeps one course folder's table apart from another's."""
    data = EXAMPLES[name].load(**_ROLES.get(name, {}))
    X, y, X_test, y_test = data.X, data.y, data.X_test, data.y_test
    if X_test is None or y_test is None:
        fold = make_splits(Problem.of(X, y, data.groups), "hold_out").folds[0]
        X, X_test = X.iloc[fold.train], X.iloc[fold.test]
        y, y_test = y.iloc[fold.train], y.iloc[fold.test]
    words = WordFeatures()
    train = words.fit_table(X)
    return _Corpus(train, words.table(X_test, train), y, y_test)


@cache
def _ranking(corpus: _Corpus, scorer: str) -> Ranking:
    return rank_columns(Problem(corpus.train, Target.of(corpus.y_train)), scorer)


@cache
def _score(corpus: _Corpus, scorer: str, count: int) -> float:
    kept = _ranking(corpus, scorer).order[: count or None]
    model = make_learner("naive_bayes").fit(corpus.train.select(kept), corpus.y_train)
    return float(balanced_accuracy_score(corpus.y_test, model.predict(corpus.test.select(kept))))


def _scene(name: str, scorer: str, count: int, curves: list[str], fewest: int) -> Scene:
    corpus = _corpus(name, EXAMPLES[name].table)
    width, score = corpus.train.shape[1], _score(corpus, scorer, count)
    counts = [each for each in _COUNTS if (each or width) >= (fewest or width)]
    axis = counts_axis("Words kept", [each or width for each in _COUNTS])
    axis["ticktext"] = [f"{each:,}" if each else "all" for each in _COUNTS]
    axis["range"] = [np.log10(width) + 0.15, -0.15]
    figure = style.new_figure(
        HEIGHT, xaxis=axis, yaxis=share_axis("Balanced accuracy, held out", 0.45)
    )
    for each in curves:
        colour = style.colour(_SCORERS.index(each))
        figure.add_scatter(
            x=[n or width for n in counts],
            y=[_score(corpus, each, n) for n in counts],
            name=SCORERS[each].label,
            mode="lines+markers",
            line={"color": colour, "width": 4 if each == scorer else 1.5},
            marker_size=9 if each == scorer else 5,
            showlegend=True,
        )
    figure.add_scatter(x=[count or width], y=[score], marker=style.RING, showlegend=False)
    ranking = _ranking(corpus, scorer)
    best = ranking.series().head(_WORDS_SHOWN).rename(lambda word: str(word).split(": ")[-1])
    beside = bars(best, "Score", written=",.0f" if best.max() > 20 else ".2f")
    beside.update_xaxes(range=[0, 1.45 * best.max()], showticklabels=False, showgrid=False)
    everything = _score(corpus, scorer, ALL)
    text = (
        f"{_TASKS[name]} Each of {width:,} words is a yes/no column. "
        f"With them all, naive Bayes scores **{everything:.0%}** on held-out texts."
    )
    if count:
        text += (
            f"\n\nWith only the top {count:,} by {SCORERS[scorer].label.lower()}, it scores "
            f"**{score:.0%}**."
        )
    text += f"\n\n{_REMARKS[scorer]}"
    settings = {"scorer": scorer, "n_features": count or FEW, "learner": "naive_bayes"}
    settings["view"] = "Rank and keep columns"
    setup = Setup("Rank", name, settings=settings, roles=_ROLES.get(name, {}))
    facts = {"width": width, "score": score, "all": everything, "top": list(best.index)}
    return Scene([figure, headed(beside, "The top words")], text, facts, setup, widths=(3, 2))


def how_many(name: str, count: int) -> Scene:
    return _scene(name, "information_gain", count, ["information_gain", "rand"], count)


def which_score(name: str, scorer: str) -> Scene:
    return _scene(name, scorer, FEW, _SCORERS[: _SCORERS.index(scorer) + 1], 1)


def _parts(name: str, short: str, label: str, reveal: str, credit: str) -> tuple[Part, Part]:
    counts = {count: f"{count:,}" if count else "all" for count in _COUNTS}
    credit = f"Yang and Pedersen 1997; Forman 2003. Texts: {credit}"
    return (
        Part(
            short,
            f"{label}: how many words",
            "How many words does a text classifier need?",
            f"Throw away all but {FEW} of the words. What will happen to the score?",
            Control("Words kept", counts, ALL, "slider"),
            FEW,
            partial(how_many, name),
            credit,
            needs=name,
        ),
        Part(
            f"{short}-score",
            f"{label}: which words",
            f"Which {FEW} words should stay?",
            "Will a score that looks at the classes beat keeping the commonest words?",
            choice("Rank words by", {scorer: SCORERS[scorer].label for scorer in _SCORERS}),
            reveal,
            partial(which_score, name),
            credit,
            needs=name,
        ),
    )


LESSON = Lesson(
    "words",
    "Thousands of words down to fifty",
    (
        *_parts(
            "speeches",
            "speeches",
            "Speeches",
            "information_gain",
            "State of the Union addresses. The words t and s are the ends of don't and it's.",
        ),
        *_parts(REUTERS, "reuters", "Reuters", "bns", "Reuters-21578, prepared by David Lewis."),
    ),
)
