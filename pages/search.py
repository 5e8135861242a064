"""The Search page: try subsets of the columns, and see how the search went."""

from functools import partial

import pandas as pd
import streamlit as st

from fselect_core.cost.estimates import is_open_ended
from fselect_core.plots.trace import trace_plot
from fselect_core.searches import SEARCHES
from fselect_core.searches.cost import TYPICAL_STEPS
from fselect_core.selection import SearchSelector
from pages.parts import (
    charts,
    costs,
    features,
    honest_score,
    job_view,
    jobs,
    search_result,
    search_settings,
    search_steps,
    state,
    text,
)
from pages.parts.search_run import Memory, Run, measure, search_then_score

JOB = "search"


def main() -> None:
    st.title("Search", anchor=False)
    memory = state.result(JOB, Memory)
    *slots, button = st.columns([3, 3, 3, 2], vertical_alignment="bottom")
    plain = search_settings.plain_choices(slots)
    summary = st.container()
    selector = search_settings.further_choices(plain)
    columns, seconds = features.current(selector.exclude), None
    with summary, text.input_errors_shown():
        subsets = selector.cost(features.table(selector.exclude))
        seconds = honest_score.likely_seconds(selector)
        costs.show(seconds, describe(selector, subsets))
    asked = button.button("Run search", type="primary", width="stretch", disabled=seconds is None)
    if seconds is not None and (asked or (state.job(JOB) is None and costs.is_small(seconds))):
        memory.measure_under_way = measure(selector)
        memory.replaces_subset = asked or state.subset() is None
        work = partial(search_then_score, selector, columns)
        share = selector, columns.transformer
        state.start_job(JOB, work, share, Run.from_the_start).wait(job_view.SECONDS_WORTH_WAITING)
    job = state.job(JOB)
    if job is None:
        st.info("Press **Run search** to look for the columns that matter.")
    elif job.running:
        job_view.watch(job, partial(show_steps_so_far, job, memory.measure_under_way))
    elif run := collect(job, memory):
        if repr(selector.get_params()) != repr(run.selector.get_params()):
            text.show_outdated()
        search_result.show(run)


def describe(selector: SearchSelector, cost: int) -> str:
    about = "" if selector.search == "exhaustive" else "about "
    subsets = text.count(cost, "subset") if cost < 10**12 else "over a million million subsets"
    unbounded = is_open_ended(selector) and costs.shape().columns > TYPICAL_STEPS
    until = f" in {TYPICAL_STEPS} steps" if unbounded else ""
    return (
        f"{SEARCHES[selector.search].explanation} It will score {about}**{subsets}**{until}, "
        f"and as many again in each of {honest_score.OUTER_FOLDS} folds for the honest score."
    )


def show_steps_so_far(job: jobs.Job[Run], measured: str) -> None:
    if steps := list(job.partials):
        with st.columns(search_result.CURVE_BESIDE_SCORE, gap="medium")[0]:
            charts.show(trace_plot(pd.DataFrame(steps), measured), "live-trace")


def collect(job: jobs.Job[Run], memory: Memory) -> Run | None:
    """Say how a finished job went, and return the run to show."""
    job_view.show_ending(job, "The search was stopped before it had a result.")
    if job.result is not None and job.result is not memory.shown:
        memory.shown = job.result
        if memory.replaces_subset:
            search_steps.adopt(job.result, job.result.selector.best_step_)
    return memory.shown


main()
