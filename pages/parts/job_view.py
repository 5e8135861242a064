"""A job on the page: its progress with a Stop button, and how it ended."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pages.parts import jobs, text
from pages.parts.jobs import Job

POLL_SECONDS, BARE_POLL_SECONDS = 0.4, 0.25
SECONDS_WORTH_WAITING = 0.6


def stage(job: Job[Any]) -> str:
    """What the job is doing, or its place in the queue."""
    if job.stopped:
        return "Stopping"
    if place := job.place:
        return f"Waiting for a turn: number {place} in the queue. It will go on by itself."
    return job.progress.stage


@st.fragment(run_every=POLL_SECONDS)
def watch(job: Job[Any], show_so_far: Callable[[], None] = lambda: None) -> None:
    """Show progress, a Stop button and the work so far; redraw the page when the job ends."""
    if job.stopped:
        job.wait(jobs.SECONDS_TO_STOP)
    if not job.running:
        st.rerun()
    with jobs.PAGES.drawing(jobs.visitor()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(max(job.progress.fraction, 0.0), text.plain(stage(job)))
            st.button("Stop", key="stop", on_click=job.stop, disabled=job.stopped)
        show_so_far()


@st.fragment(run_every=BARE_POLL_SECONDS)
def wait_until(done: Callable[[], bool], meanwhile: str) -> None:
    if done():
        st.rerun()
    st.markdown(meanwhile)


@contextmanager
def pending_shown() -> Iterator[None]:
    try:
        yield
    except jobs.Pending as pending:
        job = pending.job
        wait_until(lambda: not job.running, text.plain(stage(job)))


def show_ending(job: Job[Any], if_stopped: str = "") -> None:
    """Why a job that is no longer running has no result, if it has none."""
    if job.error is not None:
        text.show_error(job.error)
    elif job.lingering:
        ending = "Stopped. The step under way ends in the background; you need not wait for it."
        wait_until(lambda: not job.lingering, ending)
    elif job.result is None and if_stopped:
        st.info(if_stopped)
