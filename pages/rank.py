"""The Rank page: score every column, compare the scorers, and choose where to cut."""

from functools import partial

import streamlit as st

from fselect_core.learners import LEARNERS
from fselect_core.scorers import SCORERS
from fselect_core.selection import RankSelector
from pages.parts import features, rank_run, rank_settings, rank_study, rank_views, text, words

RANKING, CHECK = "rank-ranking", "rank-check"
MOST_UNASKED_CELLS = 600_000
MOST_UNASKED_ROWS = 5_000


def main() -> None:
    st.space(6)  # the toolbar would cover the top of this row
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Rank", anchor=False)
        words.options()
    if not rank_study.applies():
        with text.input_errors_shown():
            ranking()
        return
    views = {"Compare the word metrics": rank_study.show, "Rank and keep columns": ranking}
    tabs = st.tabs(list(views), key="rank-view", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, text.input_errors_shown():
                view()


def ranking() -> None:
    columns, known = features.current(), rank_run.memory()
    selector, others = rank_settings.choices(known.problem)
    question = repr(selector.get_params())
    if known.asked.get(CHECK) != question:
        rank_run.forget(CHECK)
    work = partial(rank_run.rank_and_cut, selector, others, known)
    outcome = rank_run.result_of(RANKING, (question, *others), work, "Rank again")
    if outcome is None:
        return
    rank_views.headline(outcome)
    rank_views.scores(outcome)
    st.subheader("How many columns are enough?", anchor=False)
    slot = st.container()
    rank_views.overlap(outcome)
    rank_views.table(outcome)
    with slot:
        scoring = partial(rank_run.check, outcome.selector, columns, known)
        button = "Score it on held-out rows"
        if found := rank_run.result_of(CHECK, question, scoring, button, is_quick(selector)):
            rank_views.sizes(outcome, found)


def is_quick(selector: RankSelector) -> bool:
    X = features.dataset().X
    small = X.size <= MOST_UNASKED_CELLS and len(X) <= MOST_UNASKED_ROWS
    return small and LEARNERS[selector.learner].fast and not SCORERS[selector.scorer].slow


main()
