"""Answer: which columns matter and how well they predict, with no method to choose."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from fselect_core.evaluation import Answer, analyze
from fselect_core.loading import Dataset
from pages.parts import (
    answer_checks,
    answer_result,
    answer_settings,
    costs,
    features,
    job_view,
    jobs,
    state,
    text,
    words,
)

JOB = "answer"
SECONDS_FOR_A_FIRST_LOOK = 1.0


@dataclass
class Memory:
    """`offered` is the last answer seen, and `subset` the subset that a new one may replace."""

    options: dict[str, Any] | None = None
    finished: Answer | None = None
    offered: Answer | None = None
    subset: state.Subset | None = None

    def forget_run(self) -> None:
        self.options = None


def main() -> None:
    with text.title_row("Answer"):
        st.page_link("pages/data.py", label="Use another table or target →")
        with st.popover("Adjust"):
            options = answer_settings.choices()
        words.options()
        with st.popover("Open saved settings"):
            answer_settings.opener()
    answer_settings.show_messages()
    answer_settings.ask_about_other_columns()
    memory = state.result(JOB, Memory)
    # The typed list is scored without starting again.
    deciding = {name: value for name, value in options.items() if name != "compare"}
    job = state.job(JOB)
    if job is None or deciding != memory.options:
        memory.options, memory.subset = deciding, state.subset()
        job = start(options)
    if job.running:
        offer(first_look(job), memory)
        costs.show(answer_checks.likely_seconds(), of="the full answer")
        job_view.watch(job, partial(show_so_far, job, memory))
    else:
        show_ended(job, memory)


def start(options: dict[str, Any]) -> jobs.Job[Answer]:
    options = {**options, "preparation": state.preparation(), "features": features.inducer()}
    options["words"] = words.chosen()
    job = state.start_job(JOB, partial(work, state.dataset(), options), share=options)
    give_up = time.monotonic() + SECONDS_FOR_A_FIRST_LOOK
    while job.running and not job.partials and time.monotonic() < give_up:
        job.wait(0.02)
    return job


def work(data: Dataset, options: dict[str, Any], job: jobs.Job[Answer]) -> Answer:
    return analyze(data, **options, progress=job.report)


def first_look(job: jobs.Job[Answer]) -> Answer | None:
    return job.partials[-1] if job.partials else None


def show_so_far(job: jobs.Job[Answer], memory: Memory) -> None:
    if (answer := first_look(job)) is None:
        st.caption("Taking a first look…")
    elif answer is not memory.offered:
        st.rerun()  # so that the sidebar gets its subset
    else:
        answer_result.show_provisional(answer, "The full answer will replace it.")


def show_ended(job: jobs.Job[Answer], memory: Memory) -> None:
    if job.result is not None:
        memory.finished = job.result
    elif job.error is not None:
        text.show_error(job.error)
        if memory.finished is not None:
            text.show_outdated()
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Stopped before the full answer.", width="content")
            st.button("Start again", type="primary", on_click=memory.forget_run)
        if (answer := first_look(job)) is not None:
            offer(answer, memory)
            answer_result.show_provisional(answer, "Do not quote it.")
            answer_result.show_details(answer)
        return
    if memory.finished is not None:
        answer = answer_result.show_headline(memory.finished)
        offer(answer, memory)
        answer_result.show_details(answer)


def offer(answer: Answer | None, memory: Memory) -> None:
    """A new answer becomes the current subset, unless the visitor chose one in the meantime."""
    if answer is None or answer is memory.offered:
        return
    memory.offered = answer
    if state.subset() is memory.subset:
        answer_result.adopt(answer)
        memory.subset = state.subset()


main()
