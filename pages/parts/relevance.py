"""Which columns are indispensable, which have stand-ins, and which say nothing."""

from functools import partial

import pandas as pd
import streamlit as st

from fselect_core.cost import relevance_seconds
from fselect_core.evaluation import Relevance, relevance_report
from fselect_core.evaluation.relevance_roles import ROLES
from fselect_core.loading import Dataset
from fselect_core.plots.embedded import evidence_plot
from pages.parts import charts, costs, job_view, jobs, state, text

JOB = "relevance"


def show() -> None:
    costs.show(
        relevance_seconds(costs.shape()),
        "A selection drops a column when another can do its job. Relevance tells those columns "
        "from the ones that say nothing at all.",
    )
    job = state.job(JOB)
    unanswered = job is None or (job.result is None and not job.running)
    button = st.empty()
    if unanswered and button.button("Judge every column", type="primary"):
        job = state.start_job(JOB, partial(_judge, state.dataset()), share=())
        button.empty()
        job.wait(job_view.SECONDS_WORTH_WAITING)
    if job is None:
        return
    if job.running:
        job_view.watch(job)
        return
    job_view.show_ending(job)
    if job.result is not None:
        _result(job.result)


def _judge(data: Dataset, job: jobs.Job[Relevance]) -> Relevance:
    return relevance_report(data.X, data.y, data.groups, data.time, progress=job.report)


def _result(report: Relevance) -> None:
    columns = report.columns
    if not report.exact:
        columns = columns.sort_values("evidence", ascending=False, kind="stable")
    names = {role: list(columns.index[columns["role"] == role]) for role in ROLES}
    st.markdown(text.plain(report.notes[0]))
    text.show_notes(report.notes[1:])
    for slot, (role, meaning) in zip(
        st.columns(len(ROLES), border=True), ROLES.items(), strict=True
    ):
        with slot, st.container(key=f"relevance-{role}", gap="xsmall"):
            st.markdown(f"**{role.capitalize()}: {text.count(len(names[role]), 'column')}**")
            st.caption(meaning)
            st.markdown(text.codes(names[role]))
    relevant = names["strong"] + names["weak"]
    with st.container(horizontal=True):
        for kind, members in (("strong", names["strong"]), ("strong and weak", relevant)):
            origin = f"Relevance: {kind}{'' if report.exact else ' (estimated)'}"
            st.button(
                f"Use the {kind} columns",
                on_click=state.set_subset,
                args=(members, origin),
                disabled=not members,
            )
    if not report.exact:
        charts.show(evidence_plot(report), "evidence")
    if relevant:
        st.dataframe(_table(columns.loc[relevant]), hide_index=True)


def _table(columns: pd.DataFrame) -> pd.DataFrame:
    def listed(field: str) -> list[str]:
        return [", ".join(map(str, names)) for names in columns[field]]

    return pd.DataFrame(
        {
            "Column": columns.index,
            "Role": columns["role"].to_numpy(),
            "Stand-ins": listed("stand_ins"),
            "Works only with": listed("partners"),
        }
    )
