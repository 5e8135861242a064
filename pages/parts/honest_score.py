"""Selecting on all rows, repeating that in outer folds, and showing the score that results."""

from dataclasses import replace
from typing import Any

import streamlit as st
from sklearn.base import clone

from fselect_core.cost import nested_seconds, selection_seconds
from fselect_core.errors import InputError
from fselect_core.evaluation import Evaluation, evaluate
from fselect_core.loading import Dataset
from fselect_core.plots import style
from fselect_core.progress import Progress, ProgressCallback, share_of
from fselect_core.selection import Selector
from pages.parts import costs, features, text
from pages.parts.features import Features
from pages.parts.jobs import Job

OUTER_FOLDS = 5
_FIRST_SHARE = 1 / (1 + OUTER_FOLDS)


def likely_seconds(settings: Selector) -> float:
    """Of `select` and `repeat` together."""
    shape = costs.shape()
    nested = nested_seconds(settings, shape, features.inducer(), OUTER_FOLDS)
    return selection_seconds(settings, shape) + nested


def select(settings: Selector, columns: Features, job: Job[Any]) -> Any:
    def tell(progress: Progress) -> bool:
        return job.report(replace(progress, fraction=progress.fraction * _FIRST_SHARE))

    data = columns.raw
    return clone(settings).fit(columns.built.X, data.y, data.groups, data.time, progress=tell)


def repeat(settings: Selector, columns: Features, job: Job[Any], what: str) -> Evaluation:
    part = share_of(job.report, f"Repeating the {what} for an honest score", _FIRST_SHARE, 1)
    return evaluated(columns.before(settings), columns.raw, part)


def evaluated(
    selector: Any, data: Dataset, progress: ProgressCallback | None, **options: Any
) -> Evaluation:
    """With the data's groups, time and test rows."""
    test = None if data.X_test is None else (data.X_test, data.y_test)
    options |= {"cv": OUTER_FOLDS, "groups": data.groups, "time": data.time, "test": test}
    try:
        return evaluate(selector, data.X, data.y, **options, progress=progress)
    except InputError as error:  # it may speak of one fold's rows, and be untrue of the table
        raise InputError(
            f"The honest score repeats the work on parts of the rows, and there it failed. {error}"
        ) from None


def show_chosen(did: str, selector: Selector, key: str) -> None:
    st.container(key=key).markdown(
        f"**{did} {len(selector.selected_):,} of "
        f"{text.count(selector.n_features_in_, 'column')}:** {text.codes(selector.selected_)}"
    )


def how(what: str) -> str:
    return (
        f"The whole {what} was repeated {OUTER_FOLDS} times, each time without a part of the rows, "
        "and scored on that part. A score that was used to choose is optimistic, because it is "
        "the best of many tries on the same rows."
    )


def show(evaluation: Evaluation, what: str, more: str = "") -> None:
    low, high = map(style.number, evaluation.interval)
    st.metric("Honest score (nested)", style.number(evaluation.score), help=how(what))
    st.caption(f"{evaluation.metric.label} on held-out rows; 95% interval {low} to {high}. {more}")
    if evaluation.interval[0] <= evaluation.chance_score:
        st.warning("This is not clearly better than chance.")


def show_absent(more: str = "") -> None:
    st.markdown("**No honest score**")
    st.caption(f"It needs a finished run. {more}")


def show_notes(selector: Any, evaluation: Evaluation | None) -> None:
    text.show_notes([*selector.notes_, *(evaluation.notes if evaluation else [])])
