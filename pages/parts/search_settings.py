"""The Search page's controls, read into a `SearchSelector`."""

from typing import Any

import streamlit as st

from fselect_core.learners import LEARNERS
from fselect_core.metrics import METRICS
from fselect_core.objectives import OBJECTIVES
from fselect_core.scorers import SCORERS
from fselect_core.searches import SEARCHES
from fselect_core.selection import RankSelector, SearchSelector
from fselect_core.splits import RESAMPLINGS, Resampling
from pages.parts import features, menus, state

# These need no compiling, so the first result is there at once.
FIRST_LEARNERS = ("lda", "linear")
TREE_LEARNERS = ("tree", "id3")
STARTS = {
    "usual": "The usual start",
    "none": "No columns",
    "all": "All columns",
    "given": "Columns that I choose",
    "filter": "A filter's pick",
}
SMALL_NUMBER: dict[str, Any] = {"step": 0.001, "format": "%.4f"}

Settings = dict[str, Any]


def plain_choices(slots: list[Any]) -> Settings:
    with slots[0]:
        learner = menus.method("Learner", LEARNERS, "search-learner", FIRST_LEARNERS)
    with slots[1]:
        search = menus.method("Search", SEARCHES, "search-search")
    with slots[2]:
        size = menus.optional_number(
            "Columns to choose",
            state.data_key("search-size"),
            "Automatic",
            min_value=1,
            max_value=features.dataset().X.shape[1],
            help="Leave it empty to take the size with the best score.",
        )
    return {"learner": learner, "search": search, "n_features": size or "auto"}


def further_choices(plain: Settings) -> SearchSelector:
    with st.expander("More options"):
        columns, stopping, scoring = st.tabs(["Columns", "Stopping", "Scoring"])
        with columns:
            settings = plain | _columns(plain["search"])
        with stopping:
            settings |= _stopping()
        with scoring:
            settings |= _scoring(plain["learner"])
    return SearchSelector(preparation=state.preparation(), **settings)


def _columns(search: str) -> Settings:
    first, second, third, fourth = st.columns(4)
    with first:
        keep = menus.columns("Always in", "search-keep")
    with second:
        exclude = menus.columns("Never in", "search-exclude")
    with fourth:
        start = None if search == "exhaustive" else _start(search)
    with third:
        bundles: list[list[str]] = []
        while bundle := menus.columns(
            f"Bundle {len(bundles) + 1}",
            f"search-bundle-{len(bundles)}",
            tip="Columns that are collected together enter and leave together.",
        ):
            bundles.append(bundle)
    return {"start": start, "keep": keep, "exclude": exclude, "bundles": bundles}


def _start(search: str) -> Any:
    impossible = {"forward": "all", "backward": "none"}.get(search.removeprefix("floating_"))
    start = st.selectbox(
        "Start from",
        [name for name in STARTS if name != impossible],
        format_func=STARTS.__getitem__,
        key="search-start",
        persist_state="session",
    )
    if start == "given":
        return menus.columns("Starting columns", "search-starting") or None
    if start == "filter":
        return _filter()
    return None if start == "usual" else start


def _filter() -> RankSelector:
    """The selector itself and not its pick, so that the honest score repeats it in each fold."""
    scorer = menus.method("Filter", SCORERS, "search-filter", ("relieved", "relieff"))
    size = menus.optional_number(
        "Columns that it passes", "search-filter-size", "All that score above 0", min_value=1
    )
    cut = {"n_features": size} if size else {"threshold": 0.0}
    return RankSelector(scorer, preparation=state.preparation(), **cut)


def _stopping() -> Settings:
    fields: list[tuple[str, str, str, str, dict[str, Any]]] = [
        (
            "max_features",
            "At most this many columns",
            "No limit",
            "The best size up to this one is taken.",
            {"min_value": 1},
        ),
        (
            "min_gain",
            "Smallest gain worth a step",
            "Any",
            "Stop when a step gains less. A negative value lets a backward search lose a little.",
            SMALL_NUMBER,
        ),
        (
            "patience",
            "Steps without a gain",
            "The search's usual",
            "Stop after this many steps in a row that do not beat the best so far.",
            {"min_value": 1},
        ),
        (
            "budget",
            "Budget of subsets",
            "No limit",
            "Stop once this many subsets have been scored.",
            {"min_value": 1, "step": 100},
        ),
    ]
    settings = {}
    for slot, (name, label, unset, tip, options) in zip(st.columns(4), fields, strict=True):
        with slot:
            settings[name] = menus.optional_number(
                label, f"search-{name}", unset, help=tip, **options
            )
    return settings


def _scoring(learner: str) -> Settings:
    first, second, third = st.columns(3)
    many_classes = state.dataset().y.nunique() > 2
    unfit = [name for name, metric in METRICS.items() if metric.two_classes and many_classes]
    with first:
        objective = menus.method("Judge subsets by", OBJECTIVES, "search-objective")
        scoring = menus.method("Metric", METRICS, "search-metric", without=unfit)
    settings: Settings = {"objective": objective, "scoring": scoring}
    uses_learner = OBJECTIVES[objective].build is None
    with second:
        if uses_learner:
            settings["cv"] = _resampling()
        else:
            st.caption("This judge needs no learner. The learner still gives the honest score.")
    with third:
        settings["tolerance"] = _cost(
            "Tolerance", "tolerance", "Take the fewest columns that score within this of the best."
        )
        settings["penalty"] = _cost(
            "Penalty per column", "penalty", "Taken off a subset's score for each of its columns."
        )
        if uses_learner and learner in TREE_LEARNERS:
            settings["tree_penalty"] = _cost(
                "Penalty per tree node", "tree-penalty", "Favours subsets that give small trees."
            )
    return settings


def _cost(label: str, key: str, tip: str) -> float:
    options = {"min_value": 0.0, "help": tip} | SMALL_NUMBER
    return menus.optional_number(label, f"search-{key}", "None", **options) or 0.0


def _resampling() -> Resampling:
    method = menus.method("Hold rows out by", RESAMPLINGS, "search-resampling")
    kept: dict[str, Any] = {"persist_state": "session"}
    settings: Settings = {}
    if method in ("kfold", "repeated"):
        settings["folds"] = st.number_input("Folds", 2, 100, 5, key="search-folds", **kept)
    if method in ("repeated", "bootstrap"):
        settings["repeats"] = menus.optional_number(
            "Repeats", f"search-repeats-{method}", "The usual", min_value=1, max_value=500
        )
    if method == "hold_out":
        settings["test_share"] = st.slider(
            "Share held out", 0.1, 0.9, 0.3, 0.05, key="search-share", **kept
        )
    return Resampling(method, **settings)
