"""The Build page: new features from old columns, and what they are worth."""

from functools import partial

import streamlit as st

from fselect_core.induction import WAYS, FeatureInducer
from fselect_core.learners import LEARNERS
from fselect_core.loading import Dataset
from fselect_core.loading.concepts import CONCEPTS
from pages.parts import build_compose, build_result, costs, job_view, state, text, words
from pages.parts.build_run import JOB, Memory, Question, build_then_score, likely_seconds

OWN = "Your data"
DEMONSTRATIONS = {CONCEPTS[name].label: CONCEPTS[name] for name in ("circles", "xor")}
BY_HAND = "by hand"
FIRST_LEARNERS = ("logistic", "linear")
FAMILIES = {
    "logic": "Logic: and, or, xor, not",
    "arithmetic": "Arithmetic: powers, products, ratios, differences, logs",
    "phrases": "Phrases, and words that go together",
}
SECONDS_WORTH_WAITING = 1.0


def main() -> None:
    with text.title_row("Build"):
        data = choose_data()
    memory = state.result(JOB, Memory)
    *slots, button = st.columns([3, 3, 2, 2], vertical_alignment="bottom")
    question = ask(data, slots)
    pressed = button.button("Build features", type="primary", width="stretch")
    if pressed or (question.key != memory.asked and costs.is_small(likely_seconds(question))):
        memory.asked = question.key
        work = partial(build_then_score, question)
        state.start_job(JOB, work, share=question.key).wait(SECONDS_WORTH_WAITING)
    job = state.job(JOB)
    if job is not None and job.running:
        job_view.watch(job)
        return
    if job is not None and memory.asked == question.key:
        job_view.show_ending(job, "The run was stopped before it had built anything.")
    if job is not None and job.result is not None:
        memory.shown = job.result
    if memory.shown is None or memory.shown.question.data.digest != data.digest:
        st.info("Press **Build features** to look for combinations of columns that predict.")
        return
    if memory.shown.question.key != question.key:
        text.show_outdated()
    build_result.show(memory.shown)


def choose_data() -> Dataset:
    source = st.segmented_control(
        "Data",
        [OWN, *DEMONSTRATIONS],
        default=OWN,
        required=True,
        label_visibility="collapsed",
        key="build-source",
        persist_state="session",
    )
    if source == OWN:
        return state.dataset()
    return state.result(f"build-{source}", DEMONSTRATIONS[source].load)


def ask(data: Dataset, slots: list[st.delta_generator.DeltaGenerator]) -> Question:
    way = slots[0].selectbox(
        "Choose features by",
        [*WAYS, BY_HAND],
        format_func=lambda name: WAYS[name].label if name in WAYS else "Hand only",
        key="build-way",
        persist_state="session",
    )
    names = LEARNERS.suited_to(data.task)
    learner = slots[1].selectbox(
        "Learner",
        names,
        index=next(names.index(name) for name in FIRST_LEARNERS if name in names),
        format_func=lambda name: LEARNERS[name].label,
        help="It is scored before and after. Forward chaining also chooses with it.",
        key=f"build-learner-{data.task}",
        persist_state="session",
    )
    most = slots[2].number_input(
        "At most", 1, 50, 10, disabled=way == BY_HAND, key="build-most", persist_state="session"
    )
    summary = st.container()
    with st.expander("Compose a feature by hand, or limit what is tried"):
        own = build_compose.own_formulas(data)
        families = st.pills(
            "What to try",
            list(FAMILIES),
            selection_mode="multi",
            default=list(FAMILIES),
            format_func=FAMILIES.__getitem__,
            disabled=way == BY_HAND,
            key="build-families",
            persist_state="session",
        )
    inducer = FeatureInducer(None, formulas=[each.to_json() for each in own] or None)
    if way in WAYS:
        tried = tuple(name for name in FAMILIES if name in families)
        inducer.set_params(method=way, max_features=most, families=tried)
    if way == "forward":
        inducer.set_params(learner=learner, preparation=state.preparation())
    reader = words.chosen() if data is state.dataset() else None
    question = Question(data, inducer, learner, state.preparation(), reader)
    with summary:
        about = WAYS[way].explanation if way in WAYS else "Only the features that you compose."
        costs.show(likely_seconds(question), about)
    return question


main()
