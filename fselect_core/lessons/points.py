"""Lesson 1: examples are points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from fselect_core.lessons.base import Control, Lesson, Part, Scene, Setup, choice
from fselect_core.lessons.tools import HEIGHT, example, held_out, listed
from fselect_core.loading import EXAMPLES, Dataset
from fselect_core.loading.examples import COURSE_PREFIX
from fselect_core.plots.boundary import boundary_plot
from fselect_core.plots.scatter import view_plot
from fselect_core.spaces import Stage, view_of

FEDERALIST = f"{COURSE_PREFIX}federalist.csv"
_FEDERALIST_ROLES: dict[str, Any] = {"target": "author", "unknown": ["disputed"]}
_SOUNDS = {
    "formants": ["F1 (Hz)", "F2 (Hz)"],
    "pitch": ["F1 (Hz)", "pitch (Hz)"],
    "neither": ["F3 (Hz)", "pitch (Hz)"],
}
_HARD_MARGIN = 1000
_CLINTONS_FIRST_YEAR = 1993


def vowels(pair: str) -> Scene:
    data, columns = example("vowels"), _SOUNDS[pair]
    score = held_out(data.X[columns], data.y, "knn", groups=data.groups)
    view = view_of(data.X[columns], data.y)
    text = (
        f"Each of these {len(data.X):,} points is one spoken vowel, placed by two measurements. "
        "F1, F2 and F3 are resonances of the mouth and throat. "
        "Columns are axes, so choosing columns is choosing a space.\n\n"
        f"In this space, the nearest points name **{score:.0%}** of a new speaker's vowels "
        f"rightly. Guessing gets {1 / data.y.nunique():.0%}."
    )
    setup = Setup("Space", "vowels", columns, {"picture": "2D"})
    return Scene([view_plot(view, HEIGHT)], text, {"score": score}, setup)


def _plane(data: Dataset, name: str, words: Sequence[str], texts: str) -> Scene:
    view = view_of(data.X, data.y, words, data.unlabelled)
    fitted = Stage(view).fit("svm", C=_HARD_MARGIN)
    wrong, verdicts = len(fitted.mistakes), fitted.verdicts
    shares = " and ".join(f"**{count} to {_word(author)}**" for author, count in verdicts.items())
    parting = f"leaves **{wrong}** of them on the wrong side" if wrong else "**parts them all**"
    text = (
        f"Count {listed(words)} in every 1,000 words, and a text becomes a point. "
        f"Among the {len(data.X)} {texts} of known author, the plane {parting}.\n\n"
        f"It gives the {len(data.unlabelled)} unlabelled ones, the hollow diamonds, "
        f"{shares or 'to nobody'}."
    )
    settings = {"view": "3D", "learners": ["svm"], "C": _HARD_MARGIN}
    predicted = view.target.classes[fitted.predicted[len(view.target) :].astype(int)]
    facts = {"mistakes": wrong, "verdicts": verdicts, "predicted": predicted}
    figure = boundary_plot(fitted, height=HEIGHT)
    figure.data = [trace for trace in figure.data if trace.name != "margin"]
    return Scene([figure], text, facts, Setup("Boundaries", name, words, settings))


def _word(name: object) -> str:
    """A course file's label, with nothing left that Markdown would act on."""
    return "".join(letter for letter in str(name) if letter.isalnum() or letter == " ")


def authors(words: str) -> Scene:
    data = example("authors")
    scene = _plane(data, "authors", words.split("-"), "passages")
    years = EXAMPLES["authors"].frame()["year"][data.unlabelled.index]
    truth = np.where(years < _CLINTONS_FIRST_YEAR, "Eisenhower", "Clinton")
    right = int((scene.facts["predicted"] == truth).sum())
    text = f"{scene.text} The speeches' dates show that **{right}** are right."
    return replace(scene, text=text, facts={**scene.facts, "right": right})


@cache
def _papers(path: object) -> Dataset:
    """`path` only keeps one course folder's table apart from another's."""
    return EXAMPLES[FEDERALIST].load(**_FEDERALIST_ROLES)


def federalist(words: str) -> Scene:
    scene = _plane(_papers(EXAMPLES[FEDERALIST].table), FEDERALIST, words.split("-"), "papers")
    return replace(scene, setup=replace(scene.setup, roles=_FEDERALIST_ROLES))


def _triples(*triples: str) -> Control:
    return choice("Words", {words: words.replace("-", ", ") for words in triples})


LESSON = Lesson(
    "points",
    "Examples are points",
    (
        Part(
            "vowels",
            "Vowels in 2D",
            "Can two numbers tell one vowel from another?",
            "Put the pitch of the voice in place of F2. Will the vowels stay apart?",
            choice(
                "Axes",
                {"formants": "F1 and F2", "pitch": "F1 and pitch", "neither": "F3 and pitch"},
            ),
            "pitch",
            vowels,
            "Measurements: Peterson and Barney 1952.",
        ),
        Part(
            "authors",
            "Authors in 3D",
            "Can three small words tell who wrote a speech?",
            "The three commonest words do it. Would any three, such as *a*, *in* and *on*?",
            _triples("the-to-of", "been-of-which", "a-in-on"),
            "a-in-on",
            authors,
            "Drag to turn. After Mosteller and Wallace 1964, and Fung 2003. Of all triples, "
            "*been*, *of*, *which* has the widest margin on the known passages.",
        ),
        Part(
            "federalist",
            "The Federalist papers",
            "Who wrote the disputed Federalist papers?",
            "Other words also part the known papers. Will they give the same verdict?",
            _triples("to-upon-would", "as-our-upon", "the-of-and"),
            "as-our-upon",
            federalist,
            "Drag to turn the picture. Words: Mosteller and Wallace 1964. Counts: Bosch and "
            "Smith 1998. Plane: Fung 2003.",
            needs=FEDERALIST,
        ),
    ),
)
