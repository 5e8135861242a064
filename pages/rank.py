"""The Rank page: score every column, compare the scorers, and choose where to cut."""

from functools import partial

import streamlit as st

from pages.parts import features, rank_run, rank_settings, rank_study, rank_views, text, words

RANKING, CHECK = "rank-ranking", "rank-check"
# The page is empty without a ranking, so that starts unasked even if it is not quick.
MOST_SECONDS_TO_RANK_UNASKED = 40


def main() -> None:
    with text.title_row("Rank"):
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
    seconds = rank_run.rank_seconds(selector, others)
    outcome = rank_run.result_of(
        RANKING,
        (question, *others),
        work,
        "Rank the columns",
        seconds,
        MOST_SECONDS_TO_RANK_UNASKED,
    )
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
        if found := rank_run.result_of(
            CHECK, question, scoring, button, rank_run.check_seconds(selector)
        ):
            rank_views.sizes(outcome, found)


main()
