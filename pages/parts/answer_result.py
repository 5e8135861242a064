"""An answer on the page: the sentences first, then the evidence in tabs."""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd
import streamlit as st

from fselect_core.evaluation import Answer, wording
from fselect_core.plots import answer as plots
from pages.parts import answer_checks, answer_downloads, charts, state, text

PLOTS_ACROSS, MOST_PLOTS = 3, 6
KNOWN, NOT_KNOWN = "Yes, known beforehand", "No, go on without"


def adopt(answer: Answer) -> None:
    origin = "the provisional Answer" if answer.provisional else "the Answer"
    nothing = "" if answer.selected else ", which found nothing that beats chance"
    state.set_subset(map(str, answer.selected), origin + nothing)


def show_provisional(answer: Answer, outlook: str) -> None:
    """A first look, or the answer with a flagged column while the one without it is under way."""
    about = "The answer with every column."
    if answer.provisional:
        about = "A first look by a short linear search."
    with st.container(border=True, key="provisional"):
        st.markdown(f":orange-badge[Provisional] {about} {outlook}")
        _ask_about_flagged(answer, early=True)
        _say(answer, ("columns", "everyday"))


def _ask_about_flagged(answer: Answer, early: bool = False) -> None:
    if answer.flagged:
        question = replace(answer, without_flagged=None).sentences(text.code)["flag"]
        st.container(key="early-flag" if early else "flag").warning(f"**{question}**")


def _say(answer: Answer, topics: tuple[str, ...], size: str = "####") -> None:
    sentences = answer.sentences(text.code)
    st.markdown(f"{size} {sentences['headline']}", anchors=False)
    for topic in topics:
        if topic in sentences:
            st.markdown(sentences[topic])


def show_headline(answer: Answer) -> Answer:
    """Returns the answer to go on with: the visitor may prefer the one without a flagged column."""
    other = answer.without_flagged
    _ask_about_flagged(answer)
    if other is not None:
        them = "it" if len(answer.flagged) == 1 else "them"
        for slot, title, each in zip(
            st.columns(2, border=True), ("With", "Without"), (answer, other), strict=True
        ):
            with slot, st.container(key=f"{title.lower()}-flagged", gap="xsmall"):
                st.caption(f"{title} {them}")
                _say(each, ("columns", "everyday"), "#####")
        known = st.radio(
            f"Will {'it' if them == 'it' else 'they'} be known at the moment of predicting? "
            f"Until you say no, the rest of the page includes {them}.",
            [KNOWN, NOT_KNOWN],
            index=None,
            horizontal=True,
            key=state.data_key("answer-known"),
            persist_state="session",
        )
        answer = other if known == NOT_KNOWN else answer
    shown = answer_checks.with_list(answer)
    with st.container(key="answer", border=other is None, gap="xsmall"):
        if other is None:
            _say(shown, ("columns", "everyday"))
        sentences = shown.sentences(text.code)
        for topic in ("all_columns", "stability", "test", "compared"):
            if topic in sentences:
                st.markdown(sentences[topic])
    return answer


def show_details(answer: Answer) -> None:
    views = {
        "Columns": _columns,
        "How many": _curve,
        "Stability": _stability,
        "Mistakes": _mistakes,
        "Your own list": answer_checks.show_list,
        "Checks": answer_checks.show,
        "Take it away": answer_downloads.show,
    }
    if answer.provisional:
        views = {name: views[name] for name in ("Columns", "Stability", "Mistakes")}
    tabs = st.tabs(list(views), key=f"answer-tab-{len(views)}", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, text.input_errors_shown():
                view(answer)
    if answer.notes:
        with st.expander(f"{text.count(len(answer.notes), 'note')} on the data and the folds"):
            text.show_notes(answer.notes[:200])


def _columns(answer: Answer) -> None:
    columns = answer.columns
    table = pd.DataFrame(
        {
            "Column": columns.index.map(str),
            "Selected": columns["selected"].to_numpy(),
            "Folds that chose it": columns["frequency"].to_numpy() * 100,
            "Lost without it": columns["loss"].mask(columns["loss"].abs() < 5e-4, 0).to_numpy(),
            "Role": (columns["flag"] + "; " + columns["role"]).str.removeprefix("; ").to_numpy(),
        }
    )
    share = st.column_config.ProgressColumn(format="%.0f%%", max_value=100, width=140)
    large = columns["loss"].abs().max() >= 100
    st.dataframe(
        table.iloc[:, :3] if answer.provisional else table,
        hide_index=True,
        placeholder="",
        height=38 + 35 * min(len(table), max(6, min(len(answer.selected) + 2, 10))),
        column_config={
            "Folds that chose it": share,
            "Lost without it": st.column_config.NumberColumn(
                format="%.0f" if large else "%.3f", width=110
            ),
            "Column": st.column_config.TextColumn(width=210),
            "Selected": st.column_config.CheckboxColumn(width=72),
            "Role": st.column_config.TextColumn(width=410),
        },
    )
    if not answer.provisional:
        st.caption(plots.captions(answer)["columns"])
    current = state.subset()
    if answer.selected and (current is None or list(current.columns) != answer.selected):
        st.button("Make the answer the current subset", on_click=adopt, args=(answer,))
    first = answer.selected[:MOST_PLOTS]
    cards = st.container()
    others = st.multiselect(
        "Plot further columns",
        [name for name in columns.index if name not in first],
        placeholder="Choose any column",
        select_all=False,
        max_selections=MOST_PLOTS,
        filter_mode="contains",
        key=state.data_key("answer-plotted"),
    )
    with cards:
        _cards(answer, [*first, *others])


def _cards(answer: Answer, names: list[Hashable]) -> None:
    for place, name in enumerate(names):
        if place % PLOTS_ACROSS == 0:
            slots = st.columns(PLOTS_ACROSS)
        with slots[place % PLOTS_ACROSS].container(border=True, gap="xxsmall", height="stretch"):
            st.markdown(f"**{text.plain(str(name))}**")
            charts.show(plots.column_plot(answer, name), f"column-{place}")
            role = str(answer.columns.at[name, "role"])
            st.caption(text.plain(role[:1].upper() + role[1:]))


def _curve(answer: Answer) -> None:
    chart = st.container()
    st.caption(plots.captions(answer)["curve"])
    final = answer.study.final
    picked = st.pills(
        "Pick a size by eye",
        [size for size in answer.curve.index.tolist() if size >= len(answer.recipe.keep)],
        format_func=str,
        key=state.data_key("answer-size"),
    )
    with chart:
        charts.show(plots.curve_plot(answer, picked), "curve")
    if picked is not None:
        names = final.schema.names[final.selector.order_[:picked]].tolist()
        score = wording.score_text(answer.curve["score"][picked], answer.evaluation)
        with st.container(border=True, key="exploratory"):
            st.markdown(
                f":orange-badge[Exploratory] With {text.count(picked, 'column')} the curve reads "
                f"{score}. You picked this size after seeing the scores, so quote the headline "
                f"instead. The columns would be {text.codes(names, 30)}."
            )
            origin = "the Answer's curve, picked by eye (exploratory)"
            st.button(
                "Make these the current subset", on_click=state.set_subset, args=(names, origin)
            )


def _stability(answer: Answer) -> None:
    charts.show(plots.stability_plot(answer), "folds")
    st.caption(f"{plots.captions(answer)['folds']} The answer's columns are in bold.")


def _mistakes(answer: Answer) -> None:
    narrow = answer.task == "classification" and answer.study.problem.target.n_classes <= 5
    with st.container(width=600 if narrow else "stretch"):
        charts.show(plots.mistakes_plot(answer), "mistakes")
    st.caption(plots.captions(answer)["mistakes"])
