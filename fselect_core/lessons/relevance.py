"""Lesson 7: what makes a column relevant, and three families of ways to find out."""

from functools import cache

import numpy as np
import pandas as pd

from fselect_core.evaluation import relevance_report
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, choice, slider
from fselect_core.lessons.tools import (
    GREY,
    HEIGHT,
    apart,
    bars,
    example,
    kept_or_not,
    listed,
    scores_of,
)
from fselect_core.loading import generated
from fselect_core.plots import style
from fselect_core.plots.trace import trace_plot
from fselect_core.plots.tree import tree_plot
from fselect_core.selection import RankSelector, SearchSelector, TreeSelector, rank
from fselect_core.splits import Resampling

_ROLE_COLOURS = {"strong": style.ACCENT, "weak": style.HIGHLIGHT, "irrelevant": GREY}
_CORRAL = "The class is (A0 and A1) or (B0 and B1)"
_ALONE = "Bits about the class, alone"
_RIVALS = ["worst radius", "worst perimeter", "worst area", "worst concave points"]
_FOLDS, _SHUFFLES = 5, 20


def roles(table: str) -> Scene:
    frame = generated.parity() if table == "parity" else generated.corral()
    if table == "copy":
        frame.insert(1, "Copy of A0", frame["A0"])
    X, y = apart(frame)
    found = relevance_report(X, y, n_jobs=1).roles
    members = {role: list(found.index[found == role]) for role in _ROLE_COLOURS}
    bits = rank(X, y, "information_gain", n_jobs=1)[X.columns]
    kinds = {role: (colour, members[role]) for role, colour in _ROLE_COLOURS.items()}
    figure = bars(bits, _ALONE, kinds, most=0.2)
    figure.update_yaxes(ticktext=[f"{name}: <b>{role}</b>" for name, role in found.items()])
    remark = {
        "corral": f"{_CORRAL}. Alone, *{bits.idxmax()}* tells the most, yet it is "
        f"{found[str(bits.idxmax())]}.",
        "copy": f"With a copy beside it, *A0* is {found.get('A0')}: either may go, but not both.",
        "parity": f"{len(members['strong'])} bits are strong, though none tells more than "
        f"{bits.max():z.2f} bits alone.",
    }
    text = (
        "A **strong** column tells something even when all the others are known. A **weak** one "
        "does so only when some others are missing. An **irrelevant** one never does.\n\n"
        + remark[table]
    )
    setup = Setup("Embedded", frame if table == "copy" else table, settings={"tab": "Relevance"})
    return Scene([figure], text, {"roles": found, "bits": bits}, setup)


def families(family: str) -> Scene:
    data = example("corral")
    X, y, size = data.X, data.y, 4
    if family == "filter":
        selector = RankSelector("information_gain", size, n_jobs=1).fit(X, y)
        kinds = kept_or_not(selector.selected_, X.columns)
        figure = bars(selector.ranking_["score"], _ALONE, kinds)
        how = "A **filter** scores columns without the learner, here one at a time."
        setup = Setup("Rank", "corral", (), {"scorer": "information_gain", "n_features": size})
    elif family == "wrapper":
        selector = SearchSelector("id3", "backward", size, n_jobs=1).fit(X, y)
        tried = selector.candidates(1)
        dropped = [X.columns.difference(subset)[0] for subset in tried["subset"]]
        without = pd.Series(tried["score"].to_numpy(), dropped)
        kinds = kept_or_not(selector.selected_, X.columns)
        figure = bars(without, "First step: the tree's score without this column", kinds, ".0%")
        how = "A **wrapper** tries subsets on the learner itself, here a tree, dropping one by one."
        settings = {"learner": "id3", "search": "backward", "n_features": size}
        setup = Setup("Search", "corral", (), settings)
    else:
        selector = TreeSelector("id3", max_depth=None, n_jobs=1).fit(X, y)
        figure = tree_plot(selector.model_, max_depth=3)
        how = "An **embedded** method chooses as it fits: a tree keeps the columns it asks about."
        setup = Setup("Embedded", "corral", (), {"method": "A tree's columns", "tree": "id3"})
    kept = list(map(str, selector.selected_))
    verdict = "It falls for the decoy." if "Decoy" in kept else "It drops the decoy."
    text = (
        f"{_CORRAL}. The decoy agrees with it in {(X['Decoy'] == (y == 'yes')).mean():.0%} of rows."
        f"\n\n{how}\n\nIt keeps {listed(sorted(kept))}. **{verdict}**"
    )
    return Scene([figure.update_layout(height=HEIGHT)], text, {"kept": kept}, setup)


def parity(search: str) -> Scene:
    data, needed = example("parity"), {f"bit {number}" for number in generated.PARITY_BITS}
    selector = SearchSelector("knn", search, len(needed), n_jobs=1).fit(data.X, data.y)
    found, score = len(needed & set(selector.selected_)), selector.trace_["score"].iloc[-1]
    figure = trace_plot(selector.trace_, "Balanced accuracy", selector.best_step_)
    figure.update_layout(height=HEIGHT, yaxis_range=[0, 1.05]).add_hline(
        0.5, line={"dash": "dot", "color": style.MUTED}, annotation_text="chance"
    )
    reason = {
        "forward": "No smaller group of them tells anything, so each step forward is a guess.",
        "backward": "Backward search starts with them all together, and notices when one is lost.",
    }
    text = (
        f"The class says whether an odd number of {len(needed)} particular bits are set. "
        f"{reason[search]}\n\nIt ends with **{found} of the {len(needed)}**, and its own score "
        f"is **{score:.0%}**."
    )
    settings = {"learner": "knn", "search": search, "n_features": len(needed)}
    facts = {"found": found, "score": score}
    return Scene([figure], text, facts, Setup("Search", "parity", (), settings))


@cache
def _tumours() -> pd.DataFrame:
    data = example("breast_cancer")
    return data.X[_RIVALS].assign(diagnosis=data.y).sample(frac=1, random_state=0)


def wobble(rows: int) -> Scene:
    frame = _tumours().iloc[:rows]
    cv = Resampling("repeated", _FOLDS, _SHUFFLES)
    folds = scores_of(*apart(frame), [[name] for name in _RIVALS], "knn", cv).fold_scores
    scores = folds.reshape(len(_RIVALS), _SHUFFLES, _FOLDS).mean(axis=2)
    winners, span = scores.argmax(axis=0), float(np.ptp(scores, axis=1).mean())
    figure = style.new_figure(
        HEIGHT,
        xaxis={"title": "Shuffle of the same rows into folds", "dtick": 1},
        yaxis={"title": "Cross-validated score", "tickformat": ".0%", "range": [0.72, 1]},
    )
    for index, (name, own) in enumerate(zip(_RIVALS, scores, strict=True)):
        marker = {"size": np.where(winners == index, 14, 6), "symbol": style.shape(index)}
        shuffles = np.arange(1, _SHUFFLES + 1)
        looks = {"mode": "lines+markers", "line": {"color": style.colour(index), "width": 1.5}}
        figure.add_scatter(x=shuffles, y=own, name=name, marker=marker | {"opacity": 1}, **looks)
    text = (
        f"Four columns of the breast cancer table are each cross-validated on {rows} rows, "
        f"{_SHUFFLES} times. Only the folds change. A large mark is the winner.\n\n"
        f"A column's score moves over **{100 * span:.1f} points** on average, and "
        f"**{len(set(winners))} of the {len(_RIVALS)}** win at least once. A search that "
        "chases smaller gains than that is chasing luck."
    )
    settings = {"learner": "knn", "n_features": 1, "resampling": "repeated"}
    facts = {"span": span, "winners": len(set(winners))}
    return Scene([figure], text, facts, Setup("Search", frame, (), settings))


_JOHN = "John, Kohavi and Pfleger 1994."

LESSON = Lesson(
    "relevance",
    "Relevance",
    (
        Part(
            "roles",
            "Strong and weak",
            "What makes a column relevant?",
            "A0 is strong. What will it be once an exact copy of it joins the table?",
            choice("Table", {"corral": "Corral", "copy": "With a copy of A0", "parity": "Parity"}),
            "copy",
            roles,
            _JOHN,
        ),
        Part(
            "families",
            "Filter, wrapper, embedded",
            "Which kind of method sees through a decoy?",
            "The filter is fooled. Will asking the learner itself do better?",
            choice("Method", {"filter": "Filter", "wrapper": "Wrapper", "embedded": "Embedded"}),
            "wrapper",
            families,
            f"{_JOHN} The three families: Blum and Langley 1997.",
        ),
        Part(
            "parity",
            "Parity",
            "Can a search find columns that work only all together?",
            "Forward search gets lost. Will starting from all ten bits help?",
            choice("Search", {"forward": "Forward", "backward": "Backward"}),
            "backward",
            parity,
            "Kohavi and John 1997. A score can fall below chance: holding a row out of a complete "
            "table leaves its class outvoted.",
            "Forward search cannot find parity, except by luck.",
        ),
        Part(
            "wobble",
            "Cross-validation varies",
            "How far can one cross-validation be trusted?",
            "With a tenth of the rows, how much will the scores move between shuffles?",
            slider("Rows", (50, 100, 200, 500), 500),
            50,
            wobble,
            "Kohavi 1995. Data: Wolberg, Street and Mangasarian.",
        ),
    ),
)
