"""What the Rank page shows of a finished ranking."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from fselect_core.export.spreadsheet import CSV_TYPE, to_csv
from fselect_core.learners import LEARNERS
from fselect_core.plots import ranking as plots
from fselect_core.plots import style
from fselect_core.scorers import insight
from pages.parts import charts, honest_score, state, text
from pages.parts.rank_run import Check, Outcome, memory

_MOST_PAIRED = 10
_ALIKE = 0.4
_MEANINGS = {
    "p": "How often a useless column would score this well.",
    "q": "The share of useless columns to expect among those with this q or less.",
}


def headline(outcome: Outcome) -> None:
    label, kept = outcome.rankings[0].scorer.label, outcome.kept
    verb = "gives weight to" if outcome.selector.weighted else "keeps"
    left, right = st.columns([3, 1], vertical_alignment="center")
    left.container(key="kept").markdown(
        f"**{label} {verb} {len(kept):,} of {text.count(len(outcome.table), 'column')}"
        + (f":** {text.codes(kept)}" if kept else ".**")
    )
    subset = state.subset()
    current = subset is not None and list(subset.columns) == kept
    right.button(
        "This is the current subset" if current else "Make it the current subset",
        type="primary",
        width="stretch",
        disabled=current or not kept,
        on_click=state.set_subset,
        args=(kept, f"Ranking by {label}"),
    )
    notes = [*outcome.selector.notes_, *(n for each in outcome.rankings for n in each.notes)]
    text.show_notes(notes)


def scores(outcome: Outcome) -> None:
    ranking, kept = outcome.rankings[0], len(outcome.kept)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("The best columns", anchor=False)
        charts.show(plots.score_bars(ranking, kept, outcome.table["direction"]), "rank-bars")
        if len(ranking.order) > plots.MOST_BARS:
            charts.show(plots.score_profile(ranking, kept), "rank-profile")
    with right:
        st.subheader("Do the scorers agree?", anchor=False)
        if len(outcome.rankings) == 1:
            st.caption("Add a scorer under **Compare with** to see its ranks beside these.")
            return
        ranks = insight.places(outcome.rankings, plots.MOST_BARS)
        charts.show(plots.rank_grid(ranks), "rank-grid")
        lines = [
            f"- {text.code(each.column)} is number {each.best:,} for {each.admirer}, "
            f"but {each.worst:,} for {each.doubter}."
            for each in insight.disputes(ranks, len(ranking.order))
        ]
        st.container(key="disputes").markdown("\n".join(lines) or "They broadly agree.")


def sizes(outcome: Outcome, found: Check) -> None:
    selector, result = outcome.selector, found.evaluation
    left, right = st.columns([3, 2], gap="large")
    with left:
        kept = 0 if selector.weighted else len(outcome.kept)
        charts.show(plots.size_plot(found.curve, result.metric.label, kept), "rank-sizes")
        st.caption(
            f"{LEARNERS[selector.learner].label}, cross-validated, with the ranking redone in each "
            "fold. This curve is used to choose the size, so its best points are optimistic."
        )
    with right, st.container(key="nested-score", border=True):
        honest_score.show(result, "ranking, with its cut,")
        everything = found.curve["inner_score"].iloc[-1]
        if found.curve.index[-1] < len(outcome.table):  # too many words for this learner
            everything = result.all_features_score
        st.markdown(
            f"All columns{', unweighted' * selector.weighted}: **{style.number(everything)}**. "
            f"Chance: **{style.number(result.chance_score)}**."
        )
        st.caption("If you try many settings and quote the best, this score is optimistic too.")
    text.show_notes([note for note in result.notes if note not in selector.notes_])


def overlap(outcome: Outcome) -> None:
    ranking = outcome.rankings[0]
    top = ranking.order[: min(_MOST_PAIRED, ranking.varies.sum())]
    if len(top) < 2:
        return
    steps = next((each.steps for each in outcome.rankings if each.steps is not None), None)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Do the best repeat each other?", anchor=False)
        shared = insight.redundancy(memory().problem, top)
        charts.show(plots.redundancy_grid(shared), "rank-redundancy")
        pairs = np.triu(shared, 1)
        a, b = (shared.index[int(at)] for at in np.unravel_index(pairs.argmax(), pairs.shape))
        st.caption(
            "The share of their information that two columns have in common; copies have 1."
            + f" {text.code(a)} and {text.code(b)} overlap most." * bool(pairs.max() >= _ALIKE)
        )
    if steps is not None:
        with right:
            st.subheader("mRMR, step by step", anchor=False)
            charts.show(plots.mrmr_plot(steps.iloc[: _MOST_PAIRED + 2]), "rank-mrmr")
            st.caption(
                "Each step takes the column with the highest gain: what it tells about the "
                "target, less what it shares on average with those before it."
            )


def table(outcome: Outcome) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Every column", anchor=False)
        file = partial(to_csv, outcome.table, index=True)
        st.download_button("Download the ranking", file, "ranking.csv", CSV_TYPE, on_click="ignore")
    formats: dict[str, Any] = {"column": st.column_config.TextColumn(pinned=True)}
    for name in outcome.table.select_dtypes(float).columns:
        meaning = _MEANINGS.get(name.rpartition(" ")[2])
        formats[name] = st.column_config.NumberColumn(format="%.3g", help=meaning)
    shown = [name for name in outcome.table.columns if not name.endswith(" rank")]
    st.dataframe(outcome.table[shown].reset_index(), hide_index=True, column_config=formats)
    tests = [each for each in outcome.rankings if each.p is not None]
    st.caption(
        "A direction is an association in these rows, not a cause. "
        + " ".join(f"**{name}:** {meaning}" for name, meaning in _MEANINGS.items() if tests)
    )
    data = state.dataset()
    if tests and (data.groups is not None or data.time is not None):
        st.caption(
            "p and q take the rows to be independent. With groups or time they are too small."
        )
