"""The Space page's projections: all columns and the current subset, side by side."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fselect_core.cost import in_words, projection_seconds
from fselect_core.plots.projection import loadings_plot, variance_plot
from fselect_core.plots.scatter import view_plot
from fselect_core.spaces import PROJECTIONS, Projection, project
from pages.parts import charts, costs, features, job_view, jobs, space_columns, state, text

SECONDS_WORTH_WAITING = 1.0


def show() -> None:
    data, subset = features.dataset(), state.subset()
    method = st.segmented_control(
        "Projection",
        list(PROJECTIONS),
        default="pca",
        required=True,
        format_func=lambda name: PROJECTIONS[name].label,
        key="space-projection",
        persist_state="session",
    )
    st.markdown(
        f"{PROJECTIONS[method].explanation} **These are new axes, not selected columns:** "
        "each one mixes all the columns that it is given."
    )
    left, right = st.columns(2, gap="large")
    alone = subset is None or len(subset.columns) < 2
    with left:
        st.subheader(f"All {text.count(data.X.shape[1], 'column')}", anchor=False)
        _side("all", method, list(data.X.columns), right if alone else left)
    if subset is None or alone:
        left.info("Select two or more columns with any method to see them projected beside this.")
        return
    with right:
        st.subheader(f"The {len(subset.columns):,} selected", anchor=False)
        _side("subset", method, subset.columns, right)
        if method == "lda":
            st.caption("If the subset was chosen on these rows, this side still flatters it.")


def _side(side: str, method: str, columns: Sequence[str], details: DeltaGenerator) -> None:
    data, preparation = features.dataset(), state.preparation()
    name = f"projection-{method}-{space_columns.digest(columns)}"

    def work(_: jobs.Job[Projection]) -> Projection:
        roles = data.unlabelled, data.groups, data.time, preparation
        return project(data.X[list(columns)], data.y, method, *roles)

    if (job := state.job(name)) is None:
        job = state.start_job(name, work, (list(columns), features.transformer()))
        job.wait(SECONDS_WORTH_WAITING)
    if job.running:
        likely = in_words(projection_seconds(method, costs.shape().at_most(columns=len(columns))))
        meanwhile = f"Working out {PROJECTIONS[method].label}… Likely time: **{likely}**."
        job_view.wait_until(lambda: not job.running, meanwhile)
    elif job.error is not None:
        text.show_error(job.error)
    elif made := job.result:
        charts.show(view_plot(made.view, 420), f"projection-{side}")
        text.show_notes(made.notes)
        if method == "lda":
            features.warn_if_built(columns)
        with details:
            if made.loadings is not None:
                charts.show(loadings_plot(made.loadings), f"loadings-{side}")
            if made.explained is not None:
                charts.show(variance_plot(made.explained), f"variance-{side}")
