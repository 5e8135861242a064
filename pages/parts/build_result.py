"""A finished build: the features, the honest score before and after, and the boundaries."""

import numpy as np
import pandas as pd
import streamlit as st

from fselect_core.learners import LEARNERS, make_learner
from fselect_core.plots import style
from fselect_core.plots.induction import boundary_plots, change_plot
from pages.parts import charts, features, honest_score, state, text
from pages.parts.build_run import JOB, Run

PICTURE_PIXELS = 440
LARGE_FORMULAS = "<style>.st-key-built td code { font-size: 1.05rem }</style>"


def show(run: Run) -> None:
    st.html(LARGE_FORMULAS)
    left, right = st.columns((3, 2), gap="medium")
    with left, st.container(key="built"):
        _features(run)
        _use(run)
        text.show_notes(run.scores[1].notes if run.scores else [])
    with right, st.container(key="build-score", border=True, gap="xsmall"):
        _scores(run)
    if run.fitted.formulas_:
        _boundaries(run)


def _features(run: Run) -> None:
    fitted = run.fitted
    if not fitted.formulas_:
        st.markdown("#### Nothing was built", anchors=False)
        st.markdown(
            "Compose a feature above."
            if fitted.method is None
            else "No combination of these columns adds more than luck would. To see building at "
            "work, choose **Circles** or **XOR** at the top of the page."
        )
        return
    st.markdown(f"#### Built {text.count(len(fitted.formulas_), 'feature')}", anchors=False)
    gains = ["your own" if np.isnan(gain) else f"{gain:,.0f}" for gain in fitted.gains_.values()]
    table = {"Feature": [text.code(name) for name in fitted.formulas_], "Gain": gains}
    st.table(pd.DataFrame(table), border="horizontal", hide_index=True)
    st.caption(
        "Gain: how far the feature raised a linear model's log-likelihood on these rows, "
        "beyond the columns already there. It was used to choose, so it is no estimate."
    )


def _use(run: Run) -> None:
    inducer, in_use = run.question.inducer, features.inducer()
    if run.question.data.digest != state.dataset().digest:
        st.caption("This is a demonstration. The other pages keep your own data.")
        return
    same = in_use is not None and in_use.get_params() == inducer.get_params()
    with st.container(horizontal=True, vertical_alignment="center"):
        if run.fitted.formulas_ and not same:
            st.button("Use these on every page", on_click=features.use, args=(inducer, [JOB]))
        if in_use is not None:
            which = "These are" if same else "Features from other settings are"
            st.markdown(f":green[**{which} in use on every page.**]", width="content")
            st.button("Stop using them", on_click=features.use, args=(None, [JOB]))


def _scores(run: Run) -> None:
    if run.scores is None:
        honest_score.show_absent()
        return
    before, after = run.scores
    st.markdown("**Honest score (nested)**", help=honest_score.how("building"))
    for slot, title, result in zip(st.columns(2), ("Before", "After"), run.scores, strict=True):
        slot.metric(title, style.number(result.score))
    charts.show(change_plot(before, after), "change")
    said = [f"{LEARNERS[run.question.learner].label} on held-out rows, with 95% intervals."]
    if run.fitted.formulas_ and after.score <= before.score:
        st.warning("These features did not help on held-out rows.")
    if before.test_score is not None and after.test_score is not None:
        scores = map(style.number, (before.test_score, after.test_score))
        said.append("On the test rows: {} before, {} after.".format(*scores))
    if run.fitted.formulas:
        said.append("If you composed a feature by looking at these rows, “after” is optimistic.")
    st.caption(" ".join(said))


@st.fragment
def _boundaries(run: Run) -> None:
    data, _, learner, preparation, _ = run.question
    formulas = list(run.fitted.formulas_.values())
    drawable = [name for name in data.X.columns if data.kinds.get(name) != "text"]
    sources = [name for each in formulas for name in each.sources if name in drawable]
    if not sources:
        return
    names = list(dict.fromkeys([*sources, *drawable]))
    title, *slots = st.columns([2, 1, 1], vertical_alignment="bottom")
    what = "boundary" if data.task == "classification" else "predictions"
    title.subheader(f"The {what}, before and after", anchor=False)
    chosen = [
        slot.selectbox(label, names, place)
        for place, (slot, label) in enumerate(zip(slots, ("Across", "Up"), strict=True))
        if place < len(names)
    ]
    columns = tuple(dict.fromkeys(chosen))
    with text.input_errors_shown():
        if columns not in run.pictures:
            model = make_learner(learner, data.task, preparation=preparation)
            with st.spinner("Drawing"):
                run.pictures[columns] = boundary_plots(
                    data.X[list(columns)], data.y, model, formulas
                )
        before, after, used = run.pictures[columns]
        added = f"with {text.codes(used, 3)}" if used else "no feature is made of these alone"
        titles = st.columns(2, gap="medium")
        titles[0].markdown("**Before:** the columns as they are")
        titles[1].markdown(f"**After:** {added}")
        pictures = {"before": before, "after": after}
        for slot, (key, figure) in zip(st.columns(2, gap="medium"), pictures.items(), strict=True):
            with slot:
                charts.show(figure.update_layout(height=PICTURE_PIXELS), key)
        about = f"{LEARNERS[learner].label}, refitted on the rows and columns shown."
        st.caption(" ".join([about, *before.layout.meta["notes"]]))
