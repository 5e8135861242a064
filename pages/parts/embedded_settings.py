"""The Embedded page's controls, read into a selector."""

from typing import Any

import streamlit as st

from fselect_core.learners import LEARNERS
from fselect_core.selection import EliminationSelector, LassoSelector, Selector, TreeSelector
from fselect_core.selection.elimination_weights import WEIGHTED_LEARNERS
from fselect_core.selection.embedded_tree import TREES
from pages.parts import features, menus, state

ELIMINATION, LASSO, TREE = "Recursive elimination", "Lasso", "A tree's columns"
METHODS = {
    ELIMINATION: "Fit the learner, drop the columns that it leans on least, and fit again.",
    LASSO: "Charge a linear model for the size of its weights, so that most become exactly zero.",
    TREE: "Grow one decision tree and keep the columns that it asks about.",
}
STEPS = {"A tenth of those left": 0.1, "Half of those left": 0.5, "One column": 1}
SIZES = {"Fewest near the best": "one_se", "Best-scoring number": "auto"}
DEPTHS = {"Cross-validated": "auto", "Grown in full": None} | {str(n): n for n in range(1, 9)}


def choices(slots: list[Any]) -> tuple[str, str, Selector]:
    """The method's title and explanation, and its selector."""
    preparation = state.preparation()
    with slots[0]:
        method = _choice("Method", "method", list(METHODS))
    if method == LASSO:
        with slots[1]:
            selector = LassoSelector(_size(), preparation=preparation)
        title = LASSO if state.dataset().task == "regression" else "Lasso (L1-logistic)"
        return title, METHODS[method], selector
    if method == TREE:
        with slots[1]:
            tree = _learner("Tree", "tree", TREES)
        with slots[2]:
            depth = DEPTHS[_choice("Depth", "depth", list(DEPTHS))]
        title = f"{TREE} ({LEARNERS[tree].label})"
        return title, METHODS[method], TreeSelector(tree, depth, preparation=preparation)
    with slots[1]:
        learner = _learner("Learner", "learner", WEIGHTED_LEARNERS)
    with slots[2]:
        size = _size()
    with slots[3]:
        step = STEPS[_choice("Drop in each round", "step", list(STEPS))]
    title = f"{ELIMINATION} ({LEARNERS[learner].label})"
    return title, METHODS[method], EliminationSelector(learner, size, step, preparation=preparation)


def _choice(label: str, key: str, options: Any, **more: Any) -> Any:
    return st.selectbox(label, options, key=f"embedded-{key}", persist_state="session", **more)


def _learner(label: str, key: str, allowed: tuple[str, ...]) -> str:
    others = [name for name in LEARNERS if name not in allowed]
    return menus.method(label, LEARNERS, f"embedded-{key}", allowed, others)


def _size() -> Any:
    counts = [str(n) for n in range(1, min(features.dataset().X.shape[1], 200) + 1)]
    size = _choice("Columns to keep", state.data_key("size"), [*SIZES, *counts])
    return SIZES.get(size) or int(size)
