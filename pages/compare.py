"""Compare: several methods on the same folds, and a test set that is opened once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from fselect_core.cost import comparison_seconds, in_words
from fselect_core.evaluation.comparison import Comparison, compare
from fselect_core.evaluation.contenders import CONTENDERS, KEPT_VARIANCE, USUAL
from fselect_core.learners import LEARNERS
from fselect_core.metrics import METRICS
from pages.parts import compare_result, costs, features, job_view, jobs, menus, state, text
from pages.parts.compare_test import Envelope

JOB = "compare"
TEST_SHARE = 0.2
ROWS_TO_SPARE = 500
PATIENCE_SECONDS = 40


@dataclass
class Memory:
    asked: dict[str, Any] | None = None
    shown: Comparison | None = None
    shown_for: dict[str, Any] | None = None


def main() -> None:
    st.title("Compare", anchor=False)
    data, memory = state.dataset(), state.result(JOB, Memory)
    envelope = st.session_state.setdefault(state.data_key("compare-envelope"), Envelope())
    job = state.job(JOB)
    if job is not None and job.partials:
        envelope.aside = job.partials[-1].seal is not None
    settings, asked = choices(envelope, job is not None and job.running)
    if asked:
        memory.asked = settings
        every = {**settings, "preparation": state.preparation(), "features": features.transformer()}
        # A sealed test set is opened once, so each visitor needs their own.
        share = every if settings["test"] is None and data.X_test is None else None
        state.start_job(JOB, lambda job: compare(X=data, **every, progress=job.report), share)
        st.rerun()
    if job is None:
        st.info("Press **Compare** to score these methods, all columns and PCA on the same folds.")
    elif job.running:
        job_view.watch(job, partial(show_so_far, job))
    else:
        job_view.show_ending(job, "Stopped. Only the methods that had finished are shown.")
        if latest := job.result or (job.partials[-1] if job.partials else None):
            memory.shown, memory.shown_for = latest, memory.asked
        if memory.shown is not None:
            if settings != memory.shown_for:
                text.show_outdated()
            compare_result.show(memory.shown, envelope)


def choices(envelope: Envelope, running: bool) -> tuple[dict[str, Any], bool]:
    data = state.dataset()
    methods = st.multiselect(
        "Methods",
        CONTENDERS.suited_to(data.task),
        USUAL,
        format_func=lambda name: CONTENDERS[name].label,
        select_all=False,
        help="All columns and PCA are always included. PCA keeps the number of columns to choose "
        f"as components, or else {KEPT_VARIANCE:.0%} of the variance.",
        key=f"compare-methods-{data.task}",
        persist_state="session",
    )
    first, second, third, last = st.columns([3, 3, 3, 2], vertical_alignment="bottom")
    with first:
        learner = menus.method("Learner", LEARNERS, "compare-learner", ("knn",))
    with second:
        size = menus.optional_number(
            "Columns to choose", state.data_key("compare-size"), "Each decides", min_value=1
        )
    with third:
        scoring = menus.method("Metric", METRICS, "compare-metric")
    asked = last.button("Compare", type="primary", width="stretch", key="compare")
    test = None
    if data.X_test is None:
        fixed = envelope.aside is not None
        aside = st.toggle(
            f"Put {TEST_SHARE:.0%} of the rows aside as a test set"
            + (" (settled by the first comparison)" if fixed else ""),
            len(data.X) >= ROWS_TO_SPARE,
            help="Trying many methods and quoting the best is itself a selection. Rows put aside "
            "before the first comparison give the winner a fair score. Groups and copies stay "
            "together; with a time order, the latest rows are taken.",
            disabled=fixed or running,
            key=state.data_key("compare-aside"),
            persist_state="session",
        )
        test = TEST_SHARE if (envelope.aside if fixed else aside) else None
    shape = costs.shape().share_of_rows(1 - (test or 0))
    show_cost(
        partial(
            comparison_seconds,
            methods,
            shape,
            n_features=size or "auto",
            builder=features.inducer(),
        ),
        learner,
    )
    settings = {"methods": methods, "learner": learner, "n_features": size or "auto"}
    return settings | {"scoring": scoring, "test": test}, asked


def show_cost(seconds_with: Callable[[str], float], learner: str) -> None:
    """Where the learner is what makes it long, name a quick one."""
    quick = "lda" if state.dataset().task == "classification" else "linear"
    seconds, fewer = seconds_with(learner), seconds_with(quick)
    costs.show(seconds)
    if seconds > max(PATIENCE_SECONDS, 10 * fewer):
        st.caption(f"With **{LEARNERS[quick].label}** as the learner: {in_words(fewer)}.")


def show_so_far(job: jobs.Job[Comparison]) -> None:
    if job.partials:
        compare_result.show_table(job.partials[-1])


main()
