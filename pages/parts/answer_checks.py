"""Further runs on request: the visitor's own list, the leaky score and the shuffled control."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from fselect_core.cost import analysis_seconds
from fselect_core.evaluation import Answer, Evaluation, wording
from fselect_core.export.settings import not_in_use, typed_names
from fselect_core.progress import ProgressCallback
from pages.parts import answer_settings, costs, features, job_view, state, text, words

JOB = "answer-check"
_TYPICAL_LIST = 10


@dataclass
class Checks:
    """Results for one answer, by what was asked. One check runs at a time."""

    answer: Answer | None = None
    results: dict[Hashable, Any] = field(default_factory=dict)
    asked: Hashable = None


def likely_seconds() -> float:
    """Of the whole analysis."""
    return analysis_seconds(costs.shape(), features.inducer())


def _checks(answer: Answer) -> Checks:
    checks = state.result(JOB, Checks)
    if checks.answer is not answer:
        if job := state.job(JOB):
            job.stop()
        checks.answer, checks.results, checks.asked = answer, {}, None
        if answer.compared is not None:
            checks.results[frozenset(answer.compared.subsets[0])] = answer.compared
    return checks


def _start(checks: Checks, name: Hashable, work: Callable[[ProgressCallback], Any]) -> None:
    results, checks.asked = checks.results, name
    state.start_job(JOB, lambda job: results.update({name: work(job.report)}))


def _result(checks: Checks, name: Hashable) -> Any:
    """The result if there is one; otherwise show how its run is going."""
    job = state.job(JOB)
    running = job is not None and job.running
    if name not in checks.results and job is not None and checks.asked == name:
        if running:
            job_view.watch(job)
        else:
            job_view.show_ending(job)
    return checks.results.get(name)


def _own_list() -> frozenset[str]:
    return frozenset(answer_settings.options().get("compare", ()))


def with_list(answer: Answer) -> Answer:
    """The answer with the score of the list that is now typed, if that is known."""
    return replace(answer, compared=_checks(answer).results.get(_own_list()))


def show_list(answer: Answer) -> None:
    checks, names = _checks(answer), answer_settings.options().get("compare", [])
    with st.form("own-list", border=False):
        typed = st.text_area(
            "Your columns",
            "\n".join(names),
            placeholder="Type or paste names, divided by commas or on separate lines",
        )
        asked = st.form_submit_button("Score my list")
        short = costs.shape().at_most(columns=len(names) or _TYPICAL_LIST)
        costs.show(analysis_seconds(short, features.inducer()))
    if asked:
        data = state.dataset()
        names = typed_names(typed, data.X.columns, not_in_use(data), words.columns())
        answer_settings.change("compare", names)
        if names and _own_list() not in checks.results:
            _start(checks, _own_list(), lambda progress: answer.score_list(names, -1, progress))
        st.rerun()
    if (theirs := _result(checks, _own_list())) is None:
        return
    lists = (("Your list", names, theirs), ("The answer", answer.selected, answer.evaluation))
    for slot, (title, columns, result) in zip(st.columns(2, border=True), lists, strict=True):
        slot.metric(f"{title}: {text.count(len(columns), 'column')}", wording.with_interval(result))
        slot.markdown(text.codes(columns, 30))
    st.caption("Both are scored on the same folds, with the learner chosen inside each fold.")


def show(answer: Answer) -> None:
    checks, result = _checks(answer), answer.evaluation
    honest, chance = (wording.score_text(s, result) for s in (result.score, result.chance_score))
    left, right = st.columns(2, border=True)
    with left, st.container(key="leaky"):
        st.markdown("**What if the selection had seen the test rows?**")
        st.caption(
            "Choosing columns on all rows and cross-validating afterwards is a common mistake. "
            "It flatters most where there are many columns and few rows."
        )
        if "leaky" not in checks.results and st.button("Show the leaky score"):
            _start(checks, "leaky", lambda _: answer.leaky_score())
            st.rerun()
        if (leaky := _result(checks, "leaky")) is not None:
            st.metric("Leaky score (do not quote)", wording.score_text(leaky, result))
            st.markdown(f"The honest score is {honest}.")
    with right, st.container(key="shuffled"):
        st.markdown("**What if there were nothing to find?**")
        costs.show(
            likely_seconds(),
            "The whole analysis runs again with the target shuffled among the rows. "
            "An honest method then scores about chance.",
        )
        if "shuffled" not in checks.results and st.button("Run the shuffled control"):
            _start(checks, "shuffled", lambda progress: answer.shuffled_control(-1, progress))
            st.rerun()
        control: Evaluation | None = _result(checks, "shuffled")
        if control is not None:
            st.metric("With the target shuffled", wording.with_interval(control))
            beats = control.interval[0] > control.chance_score
            verdict = (
                "This is above it: be wary." if beats else "This does not beat it, as it should be."
            )
            st.markdown(f"Chance is {chance}. {verdict}")
