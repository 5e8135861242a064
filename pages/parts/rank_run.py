"""The Rank page's background work, and what it remembers about the current data."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from fselect_core.evaluation import Evaluation, evaluate
from fselect_core.problem import Problem
from fselect_core.progress import share_of
from fselect_core.scorers import SCORERS, Ranking, Run, rank_columns
from fselect_core.scorers.insight import side_by_side
from fselect_core.selection import RankSelector
from pages.parts import features, jobs, state, text
from pages.parts.features import Features
from pages.parts.jobs import Job

T = TypeVar("T")

SECONDS_WORTH_WAITING = 0.6


@dataclass
class Memory:
    """Rankings by scorer, curves by scorer and learner, cuts by settings, and each job's task."""

    problem: Problem
    rankings: dict[str, Ranking] = field(default_factory=dict)
    curves: dict[tuple[str, str], pd.DataFrame] = field(default_factory=dict)
    cuts: dict[str, tuple[RankSelector, list[str]]] = field(default_factory=dict)
    asked: dict[str, Hashable] = field(default_factory=dict)


class Outcome(NamedTuple):
    """The first of `rankings` is the one that was cut."""

    selector: RankSelector
    rankings: list[Ranking]
    kept: list[str]
    table: pd.DataFrame


class Check(NamedTuple):
    curve: pd.DataFrame
    evaluation: Evaluation


def memory() -> Memory:
    data = features.dataset()
    return state.result(
        "rank", lambda: Memory(Problem.of(data.X, data.y, data.groups, data.time, data.task))
    )


def rank_and_cut(
    selector: RankSelector, others: list[str], known: Memory, job: Job[Outcome]
) -> Outcome:
    names, problem = [selector.scorer, *others], known.problem
    parts = len(names) + 1
    for index, name in enumerate(names):
        if name not in known.rankings:
            part = share_of(job.report, SCORERS[name].label, index / parts, (index + 1) / parts)
            known.rankings[name] = rank_columns(problem, name, Run(n_jobs=-1, progress=part))
    rankings = [known.rankings[name] for name in names]
    part = share_of(job.report, "Choosing how many columns", 1 - 1 / parts, 1)
    if (key := repr(selector.get_params())) not in known.cuts:
        top = selector.cut(problem, rankings[0], part)
        known.cuts[key] = selector, problem.table.names[top].tolist()
    selector, kept = known.cuts[key]
    if selector.curve_ is not None:
        known.curves[selector.scorer, selector.learner] = selector.curve_
    table = side_by_side(problem, rankings)
    table.insert(0, "kept", table.index.isin(kept))
    if selector.weighted:
        table.insert(1, "weight", selector.weights_[rankings[0].order])
    return Outcome(selector, rankings, kept, table)


def check(selector: RankSelector, columns: Features, known: Memory, job: Job[Check]) -> Check:
    """The curve of score against size, and the nested score of ranking and cutting together."""
    data, width = columns.raw, known.problem.table.shape[1]
    if (key := (selector.scorer, selector.learner)) not in known.curves:
        part = share_of(job.report, "Trying each size", 0, 0.3)
        known.curves[key] = selector.size_curve(known.problem, width, part).frame()
    part = share_of(job.report, "Scoring on held-out rows", 0.3, 1)
    whole = columns.before(selector)
    found = evaluate(whole, data.X, data.y, groups=data.groups, time=data.time, progress=part)
    return Check(known.curves[key], found)


def result_of(
    name: str, question: Hashable, work: Callable[[Job[T]], T], button: str, unasked: bool = True
) -> T | None:
    """The answer to `question` once a job has it; until then, show progress or offer `button`."""
    asked = memory().asked

    def start() -> None:
        asked[name] = question
        state.start_job(name, work, (question, features.transformer())).wait(SECONDS_WORTH_WAITING)

    if asked.get(name) != question:
        forget(name)
        if unasked:
            start()
    job: Job[Any] | None = state.job(name) if name in asked else None
    if job is not None and job.running:
        jobs.watch(job, lambda: None)
    elif job is not None and job.error is not None:
        text.show_error(job.error)
    elif job is None or job.result is None:
        st.button(button, on_click=start)
    else:
        return job.result  # type: ignore[no-any-return]
    return None


def forget(name: str) -> None:
    """Stop a job whose question is no longer being asked."""
    if memory().asked.pop(name, None) is not None and (job := state.job(name)):
        job.stop()
