"""Compare: several methods on the same folds, and a test set that is opened once."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fselect_core.evaluation.comparison import BASELINES, Comparison, Verdict, compare
from fselect_core.evaluation.contenders import CONTENDERS, KEPT_VARIANCE, USUAL
from fselect_core.learners import LEARNERS
from fselect_core.metrics import METRICS
from fselect_core.plots import comparison as plots
from fselect_core.plots import style
from pages.parts import charts, features, jobs, menus, state, text

JOB, TEST_JOB = "compare", "compare-test"
TEST_SHARE = 0.2
ROWS_TO_SPARE = 500


@dataclass
class Envelope:
    """The test set's fate. It outlives a change of preparation, which would otherwise reseal it.

    `aside` is None until a first comparison has been seen, and fixed from then on.
    """

    aside: bool | None = None
    verdict: Verdict | None = None
    scored: str = ""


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
        jobs.watch(job, partial(show_so_far, job))
    else:
        if job.error is not None:
            text.show_error(job.error)
        elif job.result is None:
            st.info("Stopped. Only the methods that had finished are shown.")
        if latest := job.result or (job.partials[-1] if job.partials else None):
            memory.shown, memory.shown_for = latest, memory.asked
        if memory.shown is not None:
            if settings != memory.shown_for:
                st.caption(":orange[The result below is for earlier settings.]")
            show(memory.shown, envelope)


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
    settings = {"methods": methods, "learner": learner, "n_features": size or "auto"}
    return settings | {"scoring": scoring, "test": test}, asked


def show_so_far(job: jobs.Job[Comparison]) -> None:
    if job.partials:
        show_table(job.partials[-1])


def show(comparison: Comparison, envelope: Envelope) -> None:
    with st.container(key="comparison"):
        st.markdown(f"#### {text.plain(comparison.summary())}", anchors=False)
    text.show_notes(comparison.notes)
    scores, differences, overlap, test = st.tabs(
        ["Scores", "Differences", "Overlap", "Test set"], key="compare-tab", on_change="rerun"
    )
    if scores.open:
        with scores:
            charts.show(plots.scores_plot(comparison), "scores")
            show_table(comparison)
            st.caption(
                f"Nested scores with 95% intervals, on the same {len(comparison.splits.folds)} "
                f"folds of {text.count(comparison.rows, 'row')}; in brackets, the median number of "
                "columns or components. The best of several scores is a little too good."
            )
    if differences.open:
        with differences:
            show_differences(comparison)
    if overlap.open:
        with overlap:
            show_overlap(comparison)
    if test.open:
        with test:
            show_test(comparison, envelope)


def show_table(comparison: Comparison) -> None:
    table, number = comparison.table, style.number
    against = ["behind" if behind else "within noise" for behind in table["behind"]]
    if comparison.differences["p"].isna().all():
        against = ["cannot tell"] * len(table)
    shown = pd.DataFrame(
        {
            comparison.metric.label: table["score"].map(number),
            "95% interval": table["low"].map(number) + " to " + table["high"].map(number),
            "Columns": table["size"],
            "Stability": table["stability"],
            "Seconds": table["seconds"],
            "Against the best": ["the best", *against[1:]],
        }
    )
    st.dataframe(
        shown.rename_axis("Method").reset_index(),
        hide_index=True,
        placeholder="",
        column_config=dict.fromkeys(
            ["Stability", "Seconds"], st.column_config.NumberColumn(format="%.2f")
        ),
    )


def show_differences(comparison: Comparison) -> None:
    pairs = comparison.differences
    titles = ["Higher", "Lower", "Difference", "p alone", "p, allowing for all pairs"]
    words = pairs["beyond_noise"].map({True: "more than noise", False: "could be noise"})
    words = words.mask(pairs["p"].isna(), "cannot tell")
    shown = pairs.assign(beyond_noise=words).set_axis([*titles, "Verdict"], axis=1)
    decimals = dict.fromkeys(titles[2:], st.column_config.NumberColumn(format="%.3f"))
    st.dataframe(shown, hide_index=True, placeholder="", column_config=decimals)
    st.caption(
        "A paired t-test on the folds' scores, corrected because folds share training rows "
        f"(Nadeau and Bengio), and for testing {text.count(len(pairs), 'pair')} (Holm). "
        "A difference that could be noise may still be real: the rows cannot show it."
    )


def show_overlap(comparison: Comparison) -> None:
    if comparison.frequencies.empty:
        st.info("No method chose any columns. Add a method to compare.")
        return
    if len(comparison.overlap) > 1:
        st.markdown("**Of the columns that either method chose, the share that both did**")
        charts.show(plots.overlap_plot(comparison), "overlap")
    st.markdown("**The columns chosen most, and the share of folds that chose them**")
    charts.show(plots.frequency_plot(comparison), "frequencies")


def show_test(comparison: Comparison, envelope: Envelope) -> None:
    job = state.job(TEST_JOB)
    running = job is not None and job.running
    if comparison.seal is None:
        st.info("No test set was put aside, and every row has now taken part in a comparison.")
    elif envelope.verdict is not None:
        show_verdict(envelope.verdict, envelope.scored)
    elif job is not None and running:
        jobs.watch(job, lambda: None)
    else:
        if job is not None and job.error is not None:
            text.show_error(job.error)
        st.markdown(
            f"No comparison has seen these {text.count(len(comparison.seal.test), 'row')}. "
            "Settle on one method first: the test set opens **once**."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            method = st.selectbox("My final method", list(comparison.table.index), width=360)
            if st.button("Open the test set", type="primary"):
                state.start_job(TEST_JOB, partial(open_test, comparison, method, envelope))
                st.rerun()
        st.caption("Other pages use these rows too: do not let what you saw there guide you.")


def open_test(comparison: Comparison, method: str, envelope: Envelope, job: jobs.Job[None]) -> None:
    learner = comparison.procedures[method].learner
    judge = f" ({LEARNERS[learner].label})" if learner else ""
    envelope.scored = f"{comparison.metric.label} of {method}{judge}"
    envelope.verdict = comparison.open_test(method, job.report)


def show_verdict(verdict: Verdict, scored: str) -> None:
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


main()
