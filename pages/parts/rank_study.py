"""The Rank page's study of a text column: which metric finds the best words, and why."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fselect_core.cost import word_study_seconds
from fselect_core.evaluation.word_study import (
    STUDY_LEARNERS,
    WordStudy,
    usual_positive,
    word_rates,
    word_study,
)
from fselect_core.learners import LEARNERS
from fselect_core.loading import Dataset
from fselect_core.plots import words as plots
from fselect_core.preparation import WordFeatures
from fselect_core.scorers import SCORERS
from fselect_core.scorers.forman import WORD_METRICS
from fselect_core.targets import Target
from pages.parts import charts, costs, rank_run, state, text, words
from pages.parts.jobs import Job

JOB = "rank-study"
MOST_UNASKED_SECONDS = 20
_KEPT_WORDS = (10, 20, 50, 100, 200, 500)
_HELD_OUT = {False: "Five folds", True: "The test set"}

Question = tuple[str, Any, str, bool]
"""The text column, the class to find, the learner, and whether to score on the test set."""


def applies() -> bool:
    return bool(words.columns()) and state.dataset().task == "classification"


def show() -> None:
    data = state.dataset()
    question, metric, kept = _choices(data)
    column, positive = question[:2]
    rates = state.result(
        f"word-rates-{column!r}-{positive!r}",
        lambda: word_rates(data.X[column], data.y, positive, words.chosen()),
    )
    st.caption(f"**{SCORERS[metric].label}.** {SCORERS[metric].explanation}")
    st.subheader("How many words are enough?", anchor=False)
    slot = st.container()
    _show_rates(data, rates, positive, metric, kept)
    with slot:
        known: dict[Question, WordStudy] = state.result("word-studies", dict)
        if question in known:
            rank_run.forget(JOB)
        work = partial(_study, data, words.chosen(), question, known)
        seconds = word_study_seconds(question[2], costs.shape())
        study = known.get(question) or rank_run.result_of(
            JOB, question, work, "Run the study", seconds, MOST_UNASKED_SECONDS
        )
        if study is not None:
            _show_study(study, metric, kept)


def _show_rates(data: Dataset, rates: pd.DataFrame, positive: Any, metric: str, kept: int) -> None:
    st.subheader("Which words does the metric prefer?", anchor=False)
    left, right = st.columns([3, 2], gap="large")
    pos = int((data.y == positive).sum())
    with left:
        charts.show(plots.rates_plot(rates, metric, kept, pos, len(data.y) - pos), "word-rates")
    with right:
        best = rates.sort_values(metric, ascending=False, kind="stable").iloc[:kept]
        marks = best["tpr"] >= best["fpr"]
        sides = (("Signs of the class", best[marks]), ("Signs against it", best[~marks]))
        with st.container(key="best-words"):
            for title, part in sides:
                st.markdown(f"**{title}:** {text.codes(part.index.tolist(), 20) or 'none'}")
        st.caption(
            f"Each dot is a word, placed by its share of the {pos:,} texts where "
            f"{text.code(data.target)} is {text.code(positive)} and of the other "
            f"{len(data.y) - pos:,}. Words on the diagonal tell nothing. Along a contour the "
            "metric is the same. The axes are stretched near zero, where most words lie."
        )


def _choices(data: Dataset) -> tuple[Question, str, int]:
    classes, texts = Target.of(data.y, data.task), words.columns()
    labels, tested = classes.classes.tolist(), data.X_test is not None
    slots = iter(st.columns([4, 2, 4, 2] + [3] * (tested + (len(texts) > 1))))

    def pick(label: str, name: str, options: Any, **more: Any) -> Any:
        key = state.data_key(f"study-{name}")
        return next(slots).selectbox(label, options, key=key, persist_state="session", **more)

    metric = pick("Metric", "metric", WORD_METRICS, format_func=lambda name: SCORERS[name].label)
    kept = pick("Words to keep", "kept", _KEPT_WORDS, index=_KEPT_WORDS.index(50))
    learner = pick("Learner", "learner", STUDY_LEARNERS, format_func=lambda n: LEARNERS[n].label)
    positive = pick("Class to find", "class", labels, index=labels.index(usual_positive(classes)))
    column = pick("Text", "column", texts) if len(texts) > 1 else texts[0]
    on_test = tested and pick(
        "Held out",
        "test",
        list(_HELD_OUT),
        format_func=_HELD_OUT.get,
        help="A test set that helps you to choose a metric is no longer a fair test of it.",
    )
    return (column, positive, learner, on_test), metric, kept


def _study(
    data: Dataset,
    reader: WordFeatures | None,
    question: Question,
    known: dict[Question, WordStudy],
    job: Job[WordStudy],
) -> WordStudy:
    column, positive, learner, on_test = question
    known[question] = word_study(
        data.X[column],
        data.y,
        learner,
        positive=positive,
        words=reader,
        groups=data.groups,
        time=data.time,
        test=(data.X_test[column], data.y_test) if on_test and data.X_test is not None else None,
        progress=job.report,
    )
    return known[question]


def _show_study(study: WordStudy, metric: str, kept: int) -> None:
    size = max((size for size in study.scores.index if size <= kept), default=study.scores.index[0])
    st.container(key="study-result").markdown(
        f"The best **{size:,}** words give an F-measure of **{study.scores.loc[size, metric]:.2f}**"
        f"; all {study.vocabulary:,} give **{study.all_words:.2f}**."
    )
    charts.show(plots.study_plot(study, metric), "word-study")
    st.caption(
        "After Forman (2003). The vocabulary and the ranking come from the training rows alone. "
        "If you pick the highest of these points, it is optimistic. "
        + text.plain(" ".join(study.notes))
    )
    with st.expander("The numbers"):
        labels = [SCORERS[name].label for name in study.scores.columns]
        table: pd.DataFrame = study.scores.T.set_axis(labels).rename(columns="{} words".format)
        st.dataframe(table.round(3))
