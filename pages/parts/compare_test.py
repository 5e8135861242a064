"""The Compare page's test set, which is opened once."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from fselect_core.cost import nested_seconds
from fselect_core.evaluation.comparison import BASELINES, Comparison, Verdict
from fselect_core.evaluation.procedure import final_step
from fselect_core.learners import LEARNERS
from fselect_core.plots import style
from pages.parts import costs, job_view, jobs, state, text

JOB = "compare-test"


@dataclass
class Envelope:
    """The test set's fate. It outlives a change of preparation, which would otherwise reseal it.

    `aside` is None until a first comparison has been seen, and fixed from then on.
    """

    aside: bool | None = None
    verdict: Verdict | None = None
    scored: str = ""


def show(comparison: Comparison, envelope: Envelope) -> None:
    job = state.job(JOB)
    running = job is not None and job.running
    if comparison.seal is None:
        st.info("No test set was put aside, and every row has now taken part in a comparison.")
    elif envelope.verdict is not None:
        _show_verdict(envelope.verdict, envelope.scored)
    elif job is not None and running:
        job_view.watch(job)
    else:
        if job is not None:
            job_view.show_ending(job)
        st.markdown(
            f"No comparison has seen these {text.count(len(comparison.seal.test), 'row')}. "
            "Settle on one method first: the test set opens **once**."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            method = st.selectbox("My final method", list(comparison.table.index), width=360)
            if st.button("Open the test set", type="primary"):
                state.start_job(JOB, partial(_open, comparison, method, envelope))
                st.rerun()
        selector = final_step(comparison.procedures[method].selector)
        costs.show(
            nested_seconds(selector, costs.shape(), state.inducer(), folds=1),
            "Other pages use these rows too: do not let what you saw there guide you.",
        )


def _open(comparison: Comparison, method: str, envelope: Envelope, job: jobs.Job[None]) -> None:
    learner = comparison.procedures[method].learner
    judge = f" ({LEARNERS[learner].label})" if learner else ""
    envelope.scored = f"{comparison.metric.label} of {method}{judge}"
    envelope.verdict = comparison.open_test(method, job.report)


def _show_verdict(verdict: Verdict, scored: str) -> None:
    low, high = map(style.number, verdict.interval)
    with st.container(key="verdict", border=True):
        st.metric(f"{scored} on the test set", style.number(verdict.score))
        st.markdown(
            f"95% interval {low} to {high}, on {text.count(verdict.rows, 'row')}. This is the "
            "score to quote. The test set is now used: it cannot judge another method."
        )
        if verdict.method not in BASELINES and verdict.selected:
            st.markdown(f"It chose {text.codes(verdict.selected, 30)}.")
            chosen = (list(map(str, verdict.selected)), f"Compare, {verdict.method}")
            st.button("Make these the current subset", on_click=state.set_subset, args=chosen)
