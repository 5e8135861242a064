"""Lesson 6: selection as search."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.lessons.base import Control, Lesson, Part, Scene, Setup, choice
from fselect_core.lessons.tools import HEIGHT, apart
from fselect_core.plots import style
from fselect_core.selection import SearchSelector

COLUMNS = "ABCDEF"
SIZE = 3
_SEED = 575  # of the mixtures tried, the first on which the four methods clearly disagree
_WIDE, _WIDE_SIZE = 40, 10
_METHODS = {
    "top": (f"Top {SIZE}", "Score each column alone, and take the best."),
    "forward": ("Forward", "Start with none, and add the column that helps most."),
    "backward": ("Backward", "Start with all, and drop the column that is missed least."),
    "exhaustive": ("Exhaustive", "Try every subset, up to the wanted size."),
}


def _table(rows: int = 300) -> pd.DataFrame:
    random = np.random.default_rng(_SEED)
    values = random.normal(size=(rows, 7)) @ random.normal(size=(7, 7))
    return pd.DataFrame(values.round(3), columns=[*COLUMNS, "target"])


def _word(subset: Iterable[Any]) -> str:
    return "".join(sorted(subset))


@cache
def _search(search: str, size: int) -> tuple[list[str], dict[str, float]]:
    """The path, and the score of each subset tried. Every search has the same folds."""
    selector = SearchSelector("linear", search, size, n_jobs=1).fit(*apart(_table()))
    tried = pd.concat([selector.candidates(step) for step in range(len(selector.trace_))])
    path = [_word(subset) for subset in selector.trace_["subset"]]
    scores = dict(zip(map(_word, tried["subset"]), tried["score"], strict=True))
    return {"forward": ["", *path], "exhaustive": path[-1:]}.get(search, path), scores


def score_of(subset: str) -> float:
    return _search("exhaustive", len(subset))[1][subset] if subset else 0.0


def _run(method: str) -> tuple[list[str], dict[str, float]]:
    if method != "top":
        return _search(method, SIZE)
    alone = _search("exhaustive", 1)[1]
    return [_word(sorted(alone, key=alone.__getitem__)[-SIZE:])], alone


def _lattice(scored: dict[str, float], path: Sequence[str]) -> go.Figure:
    """Every subset by name. The page's own lattice leaves names to the pointer, unlike a slide."""
    places = {
        _word(subset): (size, ((len(level) - 1) / 2 - index) * min(19 / len(level), 2))
        for size in range(len(COLUMNS) + 1)
        for level in [list(combinations(COLUMNS, size))]
        for index, subset in enumerate(level)
    }
    figure = style.new_figure(
        HEIGHT,
        xaxis=style.size_axis(range(len(COLUMNS) + 1)) | {"showgrid": False, "range": [-0.4, 6.7]},
        yaxis={"visible": False, "range": [-9.7, 9.7]},
        showlegend=False,
        margin_t=5,
    )
    edges = [(word, _word(word + new)) for word in places for new in COLUMNS if new not in word]
    for pairs, colour, width in (
        (edges, style.faded(style.MUTED, 0.13), 1),
        (list(pairwise(path)), style.HIGHLIGHT, 4),
    ):
        points = [point for a, b in pairs for point in (places[a], places[b], (None, None))]
        ends = {"x": [x for x, _ in points], "y": [y for _, y in points]}
        figure.add_scatter(**ends, mode="lines", line={"color": colour, "width": width})
    notes = []
    for word, (x, y) in places.items():
        note = {"x": x, "y": y, "text": word or "none", "showarrow": False, "borderpad": 0}
        note["font"] = {"size": 12, "color": style.MUTED}
        if word in scored or word in path:
            note["text"] = f"<b>{word or 'none'}</b> {score_of(word):z.2f}"
            note["font"] = {"size": 13, "color": "#1A1C23"}
            note["bgcolor"] = "#F5C65B" if word in path else "#CFE4F5"
        notes.append(note)
    return figure.update_traces(hoverinfo="skip").update_layout(annotations=notes)


def _cost_when_wide(method: str) -> int:
    if method == "top":
        return _WIDE
    return SearchSelector("linear", method, _WIDE_SIZE).cost(np.eye(_WIDE))


def methods(method: str) -> Scene:
    path, scored = _run(method)
    found, best, wide = path[-1], _run("exhaustive")[0][-1], _cost_when_wide(method)
    verdict = f"The best three reach {score_of(best):.2f}."
    if found == best:
        verdict = "No three do better."
    text = (
        f"Each name is a subset, with its R² if it was scored. {_METHODS[method][1]}\n\n"
        f"It scores **{len(scored)}** subsets and ends on **{found}**, at "
        f"**{score_of(found):.2f}**. {verdict}\n\n"
        f"To choose {_WIDE_SIZE} of {_WIDE} columns, it would score **{wide:,}**."
    )
    settings = {"learner": "linear", "search": method, "n_features": SIZE}
    setup = Setup("Search", _table(), settings=settings)
    if method == "top":
        setup = Setup("Rank", _table(), settings={"scorer": "pearson", "n_features": SIZE})
    facts = {"subset": found, "score": score_of(found), "cost": len(scored), "wide": wide}
    return Scene([_lattice(scored, path)], text, facts, setup)


def by_hand(picked: str) -> Scene:
    score = score_of(picked)
    rivals = {label: score_of(_run(name)[0][-1]) for name, (label, _) in _METHODS.items()}
    beaten = [label for label, theirs in rivals.items() if score > theirs + 1e-9]
    if len(picked) != SIZE:
        verdict = f"Tick exactly {SIZE} columns to compete."
    elif picked == _run("exhaustive")[0][-1]:
        verdict = "**No three do better.** Exhaustive search can be matched, never beaten."
    else:
        verdict = f"You beat **{len(beaten)}** of them. Try a swap."
    to_beat = ", ".join(f"{label.lower()} ({theirs:.2f})" for label, theirs in rivals.items())
    text = (
        f"Your subset, **{picked or 'none'}**, has an R² of **{score:z.2f}**.\n\n"
        f"The scores to beat: {to_beat}.\n\n{verdict}"
    )
    settings = {"learner": "linear", "search": "exhaustive", "n_features": SIZE}
    setup = Setup("Search", _table(), list(picked), settings)
    return Scene([_lattice({}, [picked])], text, {"score": score, "beaten": beaten}, setup)


_CREDIT = (
    "Marill and Green 1963; Whitney 1971; Kohavi and John 1997. The table is made up. "
    "These cross-validated scores were used to choose, so the winner's is optimistic."
)

LESSON = Lesson(
    "search",
    "Selection as search",
    (
        Part(
            "methods",
            "Four searches",
            "Which three of six columns predict best?",
            "Forward search takes the best step each time. Will it end on the best subset?",
            choice("Search", {name: label for name, (label, _) in _METHODS.items()}),
            "forward",
            methods,
            _CREDIT,
        ),
        Part(
            "hand",
            "Try it by hand",
            "Can you beat the searches?",
            "How many tries will you need to find the best three columns?",
            Control("Your columns", {name: name for name in COLUMNS}, "A", "picks"),
            "CEF",
            by_hand,
            _CREDIT,
        ),
    ),
)
