"""A comparison on the page: scores, differences and overlap."""

import pandas as pd
import streamlit as st

from fselect_core.evaluation.comparison import Comparison
from fselect_core.plots import comparison as plots
from fselect_core.plots import style
from pages.parts import charts, compare_test, text
from pages.parts.compare_test import Envelope


def show(comparison: Comparison, envelope: Envelope) -> None:
    with st.container(key="comparison"):
        st.markdown(f"#### {text.plain(comparison.summary())}", anchors=False)
    text.show_notes(comparison.notes)
    scores, differences, overlap, test = st.tabs(
        ["Scores", "Differences", "Overlap", "Test set"], key="compare-tab", on_change="rerun"
    )
    if scores.open:
        with scores:
            charts.show(plots.scores_plot(comparison), "scores")
            show_table(comparison)
            st.caption(
                f"Nested scores with 95% intervals, on the same {len(comparison.splits.folds)} "
                f"folds of {text.count(comparison.rows, 'row')}; in brackets, the median number of "
                "columns or components. The best of several scores is a little too good."
            )
    if differences.open:
        with differences:
            show_differences(comparison)
    if overlap.open:
        with overlap:
            show_overlap(comparison)
    if test.open:
        with test:
            compare_test.show(comparison, envelope)


def show_table(comparison: Comparison) -> None:
    table, number = comparison.table, style.number
    against = ["behind" if behind else "within noise" for behind in table["behind"]]
    if comparison.differences["p"].isna().all():
        against = ["cannot tell"] * len(table)
    shown = pd.DataFrame(
        {
            comparison.metric.label: table["score"].map(number),
            "95% interval": table["low"].map(number) + " to " + table["high"].map(number),
            "Columns": table["size"],
            "Stability": table["stability"],
            "Seconds": table["seconds"],
            "Against the best": ["the best", *against[1:]],
        }
    )
    st.dataframe(
        shown.rename_axis("Method").reset_index(),
        hide_index=True,
        placeholder="",
        column_config=dict.fromkeys(
            ["Stability", "Seconds"], st.column_config.NumberColumn(format="%.2f")
        ),
    )


def show_differences(comparison: Comparison) -> None:
    pairs = comparison.differences
    titles = ["Higher", "Lower", "Difference", "p alone", "p, allowing for all pairs"]
    words = pairs["beyond_noise"].map({True: "more than noise", False: "could be noise"})
    words = words.mask(pairs["p"].isna(), "cannot tell")
    shown = pairs.assign(beyond_noise=words).set_axis([*titles, "Verdict"], axis=1)
    decimals = dict.fromkeys(titles[2:], st.column_config.NumberColumn(format="%.3f"))
    st.dataframe(shown, hide_index=True, placeholder="", column_config=decimals)
    st.caption(
        "A paired t-test on the folds' scores, corrected because folds share training rows "
        f"(Nadeau and Bengio), and for testing {text.count(len(pairs), 'pair')} (Holm). "
        "A difference that could be noise may still be real: the rows cannot show it."
    )


def show_overlap(comparison: Comparison) -> None:
    if comparison.frequencies.empty:
        st.info("No method chose any columns. Add a method to compare.")
        return
    if len(comparison.overlap) > 1:
        st.markdown("**Of the columns that either method chose, the share that both did**")
        charts.show(plots.overlap_plot(comparison), "overlap")
    st.markdown("**The columns chosen most, and the share of folds that chose them**")
    charts.show(plots.frequency_plot(comparison), "frequencies")
