"""The Rank page's background work, and what it remembers about the current data."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from fselect_core.cost import nested_seconds, ranking_seconds, selection_seconds, size_curve_seconds
from fselect_core.evaluation import Evaluation
from fselect_core.problem import Problem
from fselect_core.progress import share_of
from fselect_core.scorers import SCORERS, Ranking, Run, rank_columns
from fselect_core.scorers.insight import side_by_side
from fselect_core.selection import RankSelector
from pages.parts import costs, features, honest_score, job_view, state
from pages.parts.features import Features
from pages.parts.jobs import Job

T = TypeVar("T")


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
    width = known.problem.table.shape[1]
    if (key := (selector.scorer, selector.learner)) not in known.curves:
        part = share_of(job.report, "Trying each size", 0, 0.3)
        known.curves[key] = selector.size_curve(known.problem, width, part).frame()
    part = share_of(job.report, "Scoring on held-out rows", 0.3, 1)
    return Check(
        known.curves[key], honest_score.evaluated(columns.before(selector), columns.raw, part)
    )


def rank_seconds(selector: RankSelector, others: list[str]) -> float:
    shape = costs.shape()
    return selection_seconds(selector, shape) + sum(ranking_seconds(name, shape) for name in others)


def check_seconds(selector: RankSelector) -> float:
    shape = costs.shape()
    return size_curve_seconds(selector, shape) + nested_seconds(selector, shape, features.inducer())


def result_of(
    name: str,
    question: Hashable,
    work: Callable[[Job[T]], T],
    button: str,
    seconds: float,
    most_unasked: float = costs.MOST_UNASKED_SECONDS,
) -> T | None:
    """The answer to `question` once a job has it; until then, show progress or offer `button`."""
    asked = memory().asked

    def start() -> None:
        asked[name] = question
        share = question, features.transformer()
        state.start_job(name, work, share).wait(job_view.SECONDS_WORTH_WAITING)

    if asked.get(name) != question:
        forget(name)
        if seconds <= most_unasked:
            start()
    job: Job[T] | None = state.job(name) if name in asked else None
    if job is not None and not job.running and job.result is not None:
        return job.result
    if job is not None and job.error is not None:
        job_view.show_ending(job)
        return None
    costs.show(seconds)
    if job is not None and job.running:
        job_view.watch(job)
    else:
        st.button(button, type="primary", on_click=start)
    return None


def forget(name: str) -> None:
    """Stop a job whose question is no longer being asked."""
    if memory().asked.pop(name, None) is not None and (job := state.job(name)):
        job.stop()
