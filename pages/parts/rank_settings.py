"""The Rank page's choices: the scorers, and how many columns to keep."""

from typing import Any

import streamlit as st

from fselect_core.learners import LEARNERS
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.problem import Problem
from fselect_core.scorers import DEFAULT_SCORER, SCORERS
from fselect_core.selection import SIZE_RULES, RankSelector
from pages.parts import menus, state

MOST_ROWS_FOR_NEIGHBOURS = 10_000
_CUTS = Catalogue(
    "cut",
    *SIZE_RULES.values(),
    Method("count", "A number of columns", "The best few.", BOTH_TASKS),
    Method("share", "A percentage", "The best part of all columns.", BOTH_TASKS),
    Method("threshold", "Above a score", "Every column that scores more than this.", BOTH_TASKS),
    Method(
        "weights",
        "Weights instead of a cut",
        "Scale each column by its score, so that nearest neighbours heed the good ones most.",
        BOTH_TASKS,
    ),
)
_KEPT: dict[str, Any] = {"persist_state": "session"}


def choices(problem: Problem) -> tuple[RankSelector, list[str]]:
    """The selector that the visitor asks for, and the scorers to show beside its own."""
    objections = {name: why for name in SCORERS if (why := SCORERS[name].objection(problem))}
    wordy = bool(problem.table.from_sparse.any())
    hidden = [*objections, *(name for name in SCORERS if SCORERS[name].for_words and not wordy)]
    first, second, third = st.columns(3, vertical_alignment="bottom")
    with first:
        key = state.data_key("rank-scorer")
        scorer = menus.method(
            "Rank by", SCORERS, key, ["information_gain" if wordy else DEFAULT_SCORER], hidden
        )
    tall = len(problem) > MOST_ROWS_FOR_NEIGHBOURS
    with second:
        key = state.data_key("rank-cut")
        cut = menus.method("Keep", _CUTS, key, ["count" if tall or wordy else "one_se"])
    with third:
        settings = _amount(cut, scorer, problem.table.shape[1])
    left, right = st.columns([2, 1], vertical_alignment="bottom")
    usual = ["f_test", "mrmr"] if tall else ["f_test", "relieff", "mrmr"]
    usual = ["bns", "chi2", "mrmr"] if wordy else usual
    others = left.multiselect(
        "Compare with",
        [name for name in SCORERS if name not in hidden],
        default=[name for name in usual if name not in hidden],
        format_func=lambda name: SCORERS[name].label,
        placeholder="No other scorer",
        help="\n\n".join(["Other scorers to show beside the first.", *objections.values()]),
        key=state.data_key("rank-others"),
        **_KEPT,
    )
    learner = "knn"
    if cut != "weights":
        with third if cut in SIZE_RULES else right:
            preferred = ["svm"] if wordy else ["lda", "linear"] if tall else ["knn"]
            learner = menus.method("Judged by", LEARNERS, state.data_key("rank-learner"), preferred)
    st.caption(f"**{SCORERS[scorer].label}.** {SCORERS[scorer].explanation}")
    selector = RankSelector(scorer, learner=learner, preparation=state.preparation(), **settings)
    return selector, [name for name in others if name != scorer]


def _amount(cut: str, scorer: str, width: int) -> dict[str, Any]:
    key = state.data_key(f"rank-{cut}")
    if cut == "count":
        return {
            "n_features": st.number_input("Columns", 1, width, min(10, width), key=key, **_KEPT)
        }
    if cut == "share":
        percent = st.number_input("Percent", 0.01, 100.0, 25.0, 5.0, "%g", key=key, **_KEPT)
        return {"n_features": percent / 100}
    if cut == "threshold":
        start = SCORERS[scorer].floor + 0.1
        options = {"step": 0.05, "format": "%g", "key": f"{key}-{scorer}", **_KEPT}
        return {"threshold": st.number_input("Score", value=start, **options)}
    return {"weighted": True} if cut == "weights" else {"n_features": cut}
