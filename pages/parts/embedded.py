"""Methods that choose columns while they fit: elimination, the lasso and a tree's own columns."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from fselect_core.evaluation import Evaluation
from fselect_core.learners import LEARNERS
from fselect_core.plots.embedded import elimination_plot, inner_score_plot, path_plot
from fselect_core.plots.score import score_plot
from fselect_core.plots.tree import tree_plot
from fselect_core.selection import LassoSelector, Selector, TreeSelector
from pages.parts import (
    charts,
    costs,
    embedded_settings,
    features,
    honest_score,
    job_view,
    jobs,
    state,
    text,
)
from pages.parts.features import Features

JOB = "embedded"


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
    title, explanation, selector = embedded_settings.choices(slots)
    costs.show(seconds := honest_score.likely_seconds(selector), explanation)
    asked = button.button("Select", type="primary", width="stretch")
    if asked or (state.job(JOB) is None and costs.is_small(seconds)):
        memory.replaces_subset = asked or state.subset() is None
        work = partial(_select_then_score, title, selector, columns)
        share = title, selector, columns.transformer
        state.start_job(JOB, work, share).wait(job_view.SECONDS_WORTH_WAITING)
    if (job := state.job(JOB)) is None:
        st.info("Press **Select** to run this method.")
        return
    if job.running:
        job_view.watch(job)
        return
    job_view.show_ending(job, "The run was stopped before it had chosen.")
    if job.result is not None:
        memory.shown = job.result
        if memory.replaces_subset:
            state.set_subset(job.result.selector.selected_, job.result.title)
            memory.replaces_subset = False
    if memory.shown is not None:
        if repr(selector) != repr(memory.shown.selector):
            text.show_outdated()
        _result(memory.shown)


def _select_then_score(
    title: str, settings: Selector, columns: Features, job: jobs.Job[Run]
) -> Run:
    run = job.result = Run(title, honest_score.select(settings, columns, job))
    run.evaluation = honest_score.repeat(settings, columns, job, "selection")
    return run


def _result(run: Run) -> None:
    selector = run.selector
    honest_score.show_chosen(f"{run.title} kept", selector, "embedded-chosen")
    left, right = st.columns((2, 1), gap="medium")
    with left:
        chosen = _figure(selector)
    with right, st.container(key="embedded-score", border=True, gap="xsmall"):
        _honest_score(run)
    honest_score.show_notes(selector, run.evaluation)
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
        honest_score.show_absent()
        return
    learner = LEARNERS[run.selector.learner or LassoSelector.usual_learner(state.dataset().task)]
    honest_score.show(evaluation, "selection", f"Learner: {learner.label}.")
    charts.show(score_plot(evaluation), "embedded-scores")
