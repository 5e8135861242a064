"""A finished search: its curve, its honest score, its steps and a picture of its columns."""

import pandas as pd
import streamlit as st

from fselect_core.learners import LEARNERS, make_learner
from fselect_core.plots.scatter import scatter
from fselect_core.plots.score import score_plot
from fselect_core.plots.trace import trace_plot
from pages.parts import charts, features, honest_score, search_steps, text
from pages.parts.search_run import Run, measure, title, uses_learner

REPLAY_SECONDS = 1.0
CURVE_BESIDE_SCORE = (3, 2)


def show(run: Run) -> None:
    selector, playing = run.selector, run.cursor.playing
    verb = "was stopped. Its best so far has" if selector.stopped_ else "chose"
    honest_score.show_chosen(f"{title(selector)} {verb}", selector, "chosen")
    st.fragment(_curve_and_steps, run_every=REPLAY_SECONDS if playing else None)(run, playing)
    _picture(run)
    with st.expander("The chosen columns and all steps, to copy"):
        st.code(", ".join(map(str, selector.selected_)), language=None, wrap_lines=True)
        st.dataframe(_steps_table(run), hide_index=True)


def _curve_and_steps(run: Run, timer_is_on: bool) -> None:
    selector, cursor = run.selector, run.cursor
    if timer_is_on:
        cursor.tick()
    if cursor.playing != timer_is_on:
        st.rerun()  # only a run of the whole page can start or stop the timer
    left, right = st.columns(CURVE_BESIDE_SCORE, gap="medium")
    with left:
        figure = trace_plot(selector.trace_, measure(selector), selector.best_step_, cursor.step)
        charts.show(figure, "trace")
    with right, st.container(key="nested-score", border=True, gap="xsmall"):
        _honest_score(run)
    honest_score.show_notes(selector, run.evaluation)
    search_steps.show(run)


def _honest_score(run: Run) -> None:
    selector, evaluation = run.selector, run.evaluation
    if evaluation is None:
        honest_score.show_absent("The curve's scores are optimistic: do not quote them.")
        return
    honest_score.show(evaluation, "search")
    own = selector.trace_["score"].iloc[selector.best_step_] if uses_learner(selector) else None
    charts.show(score_plot(evaluation, own), "score")
    if selector.keep or isinstance(selector.start, list) or selector.exclude:
        st.caption("If you picked columns by looking at these rows, this score is optimistic too.")


@st.fragment
def _picture(run: Run) -> None:
    selector, data = run.selector, features.current(run.selector.exclude).built
    count = min(2, len(selector.selected_))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("The best columns" if count > 1 else "The chosen column", anchor=False)
        if len(selector.selected_) > 2:
            count = st.segmented_control(
                "View",
                [2, 3],
                default=2,
                required=True,
                format_func=lambda dimensions: f"{dimensions}D",
                label_visibility="collapsed",
                key="search-view",
                persist_state="session",
            )
    with text.input_errors_shown():
        if count not in run.pictures:
            learner = make_learner(
                selector.learner, data.task, selector.scoring, selector.preparation
            )
            with st.spinner("Drawing"):
                run.pictures[count] = scatter(data.X[selector.selected_[:count]], data.y, learner)
        charts.show(run.pictures[count], "picture")
        refitted = (
            f"Also drawn: what the learner ({LEARNERS[selector.learner].label}) predicts "
            f"when refitted on {'this column' if count == 1 else 'these two columns'} alone."
        )
        about = "Drag to turn the view." if count == 3 else refitted
        st.caption(" ".join([about, *run.pictures[count].layout.meta["notes"]]))


def _steps_table(run: Run) -> pd.DataFrame:
    trace = run.selector.trace_
    moves = {
        verb.capitalize(): [", ".join(map(str, names)) for names in trace[verb]]
        for verb in ("added", "dropped")
    }
    return pd.DataFrame(
        {
            "Step": trace.index + 1,
            **moves,
            "Columns": trace["size"],
            f"{measure(run.selector)} (optimistic)": trace["score"],
            "SD over folds": trace["spread"],
            "Subsets scored": trace["evaluations"],
        }
    )
