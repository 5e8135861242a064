"""Methods that choose columns while they fit: elimination, the lasso and a tree's own columns."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from sklearn.base import clone

from fselect_core.evaluation import Evaluation, evaluate
from fselect_core.learners import LEARNERS
from fselect_core.plots import style
from fselect_core.plots.embedded import elimination_plot, inner_score_plot, path_plot
from fselect_core.plots.score import score_plot
from fselect_core.plots.tree import tree_plot
from fselect_core.progress import share_of
from fselect_core.selection import EliminationSelector, LassoSelector, Selector, TreeSelector
from fselect_core.selection.elimination_weights import WEIGHTED_LEARNERS
from fselect_core.selection.embedded_tree import TREES
from pages.parts import charts, features, jobs, menus, state, text
from pages.parts.features import Features

JOB = "embedded"
OUTER_FOLDS = 5
MOST_UNASKED_CELLS = 20_000
SECONDS_WORTH_WAITING = 0.5
ELIMINATION, LASSO, TREE = "Recursive elimination", "Lasso", "A tree's columns"
METHODS = {
    ELIMINATION: "Fit the learner, drop the columns that it leans on least, and fit again.",
    LASSO: "Charge a linear model for the size of its weights, so that most become exactly zero.",
    TREE: "Grow one decision tree and keep the columns that it asks about.",
}
STEPS = {"A tenth of those left": 0.1, "Half of those left": 0.5, "One column": 1}
SIZES = {"Fewest near the best": "one_se", "Best-scoring number": "auto"}
DEPTHS = {"Cross-validated": "auto", "Grown in full": None} | {str(n): n for n in range(1, 9)}


@dataclass
class Run:
    """`evaluation` is None if the run was stopped, or failed, before the honest score."""

    title: str
    selector: Any
    evaluation: Evaluation | None = None


@dataclass
class Memory:
    """The latest run that gave a result stays until another does."""

    shown: Run | None = None
    replaces_subset: bool = False


def show() -> None:
    columns, memory = features.current(), state.result("embedded-memory", Memory)
    *slots, button = st.columns([3, 3, 3, 3, 2], vertical_alignment="bottom")
    title, selector = _settings(slots)
    asked = button.button("Select", type="primary", width="stretch")
    if asked or (state.job(JOB) is None and columns.built.X.size <= MOST_UNASKED_CELLS):
        memory.replaces_subset = asked or state.subset() is None
        work = partial(_select_then_score, title, selector, columns)
        state.start_job(JOB, work, (title, selector, columns.transformer)).wait(
            SECONDS_WORTH_WAITING
        )
    if (job := state.job(JOB)) is None:
        st.info("Press **Select** to run this method.")
        return
    if job.running:
        jobs.watch(job, lambda: None)
        return
    if job.error is not None:
        text.show_error(job.error)
    elif job.result is None:
        st.info("The run was stopped before it had chosen.")
    if job.result is not None:
        memory.shown = job.result
        if memory.replaces_subset:
            state.set_subset(job.result.selector.selected_, job.result.title)
            memory.replaces_subset = False
    if memory.shown is not None:
        if repr(selector) != repr(memory.shown.selector):
            st.caption(":orange[The result below is for the earlier settings.]")
        _result(memory.shown)


def _choice(label: str, key: str, options: Any, **more: Any) -> Any:
    return st.selectbox(label, options, key=f"embedded-{key}", persist_state="session", **more)


def _learner(label: str, key: str, allowed: tuple[str, ...]) -> str:
    others = [name for name in LEARNERS if name not in allowed]
    return menus.method(label, LEARNERS, f"embedded-{key}", allowed, others)


def _size() -> Any:
    counts = [str(n) for n in range(1, min(features.dataset().X.shape[1], 200) + 1)]
    size = _choice("Columns to keep", state.data_key("size"), [*SIZES, *counts])
    return SIZES.get(size) or int(size)


def _settings(slots: list[Any]) -> tuple[str, Selector]:
    preparation = state.preparation()
    with slots[0]:
        method = _choice("Method", "method", list(METHODS))
    st.caption(METHODS[method])
    if method == LASSO:
        with slots[1]:
            selector = LassoSelector(_size(), preparation=preparation)
        return LASSO if state.dataset().task == "regression" else "Lasso (L1-logistic)", selector
    if method == TREE:
        with slots[1]:
            tree = _learner("Tree", "tree", TREES)
        with slots[2]:
            depth = DEPTHS[_choice("Depth", "depth", list(DEPTHS))]
        return f"{TREE} ({LEARNERS[tree].label})", TreeSelector(
            tree, depth, preparation=preparation
        )
    with slots[1]:
        learner = _learner("Learner", "learner", WEIGHTED_LEARNERS)
    with slots[2]:
        size = _size()
    with slots[3]:
        step = STEPS[_choice("Drop in each round", "step", list(STEPS))]
    title = f"{ELIMINATION} ({LEARNERS[learner].label})"
    return title, EliminationSelector(learner, size, step, preparation=preparation)


def _select_then_score(
    title: str, settings: Selector, columns: Features, job: jobs.Job[Run]
) -> Run:
    data = columns.raw
    rows: dict[str, Any] = {"y": data.y, "groups": data.groups, "time": data.time}
    share = 1 / (1 + OUTER_FOLDS)
    selecting = share_of(job.report, "Selecting", 0, share)
    selector = clone(settings).fit(columns.built.X, **rows, progress=selecting)
    run = job.result = Run(title, selector)
    run.evaluation = evaluate(
        columns.before(settings),
        data.X,
        **rows,
        cv=OUTER_FOLDS,
        test=None if data.X_test is None else (data.X_test, data.y_test),
        progress=share_of(job.report, "Repeating the selection for an honest score", share, 1),
    )
    return run


def _result(run: Run) -> None:
    selector = run.selector
    with st.container(key="embedded-chosen"):
        st.markdown(
            f"**{run.title} kept {len(selector.selected_):,} of "
            f"{text.count(selector.n_features_in_, 'column')}:** {text.codes(selector.selected_)}"
        )
    left, right = st.columns((2, 1), gap="medium")
    with left:
        chosen = _figure(selector)
    with right, st.container(key="embedded-score", border=True, gap="xsmall"):
        _honest_score(run)
    notes = [*selector.notes_, *(run.evaluation.notes if run.evaluation else [])]
    text.show_notes(list(dict.fromkeys(notes)))
    if selector.curve_ is not None:
        with st.expander(f"How the {selector.curve_.index.name} was chosen"):
            measure = run.evaluation.metric.label if run.evaluation else "Score"
            charts.show(inner_score_plot(selector.curve_, chosen, measure), "embedded-curve")
            st.caption(
                "Cross-validated, with the method redone in each fold; the band is one standard "
                "error. These scores were used to choose, so the ringed one is optimistic."
            )


def _figure(selector: Any) -> float:
    """Draw the method's own picture, and return the setting that it ended on."""
    if isinstance(selector, LassoSelector):
        charts.show(path_plot(selector.path_, selector.selected_, selector.penalty_), "path")
        st.caption(
            "As the penalty falls, columns enter one by one; the dashed line marks the one used. "
            "A column with a weight for each class or level shows the size of its largest."
        )
        return selector.penalty_
    if isinstance(selector, TreeSelector):
        depth = st.slider("Questions shown", 1, 8, 3, key="embedded-shown", width=240)
        charts.show(tree_plot(selector.model_, depth), "tree")
        st.caption(
            "Read from the left. In brackets: training rows. A hollow mark is a branch that goes "
            "on. Hover over a mark for its whole rule."
        )
        return float(selector.depth_ or 0)
    charts.show(elimination_plot(selector.importances_, selector.selected_), "elimination")
    st.caption(
        "Read from the left: each line ends where its column was dropped, and the others take up "
        "its share. The dashed line marks the size kept."
    )
    return len(selector.selected_)


def _honest_score(run: Run) -> None:
    if (evaluation := run.evaluation) is None:
        st.markdown("**No honest score**")
        st.caption("It needs a finished run.")
        return
    low, high = map(style.number, evaluation.interval)
    st.metric(
        "Honest score (nested)",
        style.number(evaluation.score),
        help=f"The whole selection was repeated {OUTER_FOLDS} times, each time without a part of "
        "the rows, and its choice was scored on that part.",
    )
    learner = LEARNERS[run.selector.learner or LassoSelector.usual_learner(state.dataset().task)]
    st.caption(
        f"{evaluation.metric.label} on held-out rows; 95% interval {low} to {high}. "
        f"Learner: {learner.label}."
    )
    charts.show(score_plot(evaluation), "embedded-scores")
    if evaluation.interval[0] <= evaluation.chance_score:
        st.warning("This is not clearly better than chance.")
