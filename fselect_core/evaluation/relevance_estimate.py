"""Relevance in a sample: each column against shuffled copies, then against its own absence."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from fselect_core.arrays import Floats, Ints
from fselect_core.evaluation.relevance_company import Company
from fselect_core.evaluation.relevance_exact import Finding
from fselect_core.evaluation.relevance_trials import FEWEST_GROUPS, Trials
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback, listening, report, share_of, stoppable
from fselect_core.splits import make_splits

_FALSE_ALARM = 0.05  # for the whole table, not for each column; three trials share it
_MISSED = stats.norm.isf(0.025)
_MOST_ROWS = 3_000
_MOST_CELLS = 5_000_000
_MOST_LEFT_OUT = 25
_SECOND_CHANCES = 2
_FOLDS = 4


class Estimate(NamedTuple):
    """`evidence` is a z score for each column; above `bar` it counts."""

    findings: list[Finding]
    evidence: Floats
    bar: float
    notes: list[str]


def estimate(
    problem: Problem, seed: int, n_jobs: int | None, progress: ProgressCallback | None
) -> Estimate:
    rng, (all_rows, width) = np.random.default_rng(seed), problem.table.shape
    problem = _sampled(problem, int(np.clip(_MOST_CELLS // width, 300, _MOST_ROWS)), rng)
    splits = make_splits(problem, _FOLDS, seed)
    problem = problem.dense()  # the copies are shuffled in place
    notes = list(splits.notes)
    if len(problem) < all_rows:
        notes.append(f"The estimate uses a sample of {len(problem):,} of the {all_rows:,} rows.")
    if problem.groups is not None and len(np.unique(problem.groups)) < FEWEST_GROUPS:
        notes.append("With so few groups, only differences within a group count as evidence.")
    stage = "Comparing columns with shuffled copies"
    with stoppable(share_of(progress, stage, 0, 0.45), stage) as part:
        trials = Trials(_with_shuffled_copies(problem, rng), splits, seed, n_jobs)
        evidence, of_copies = np.split(trials.help_given(part), [width])
    bar = max(float(stats.norm.isf(_FALSE_ALARM / 3 / width)), float(of_copies.max()))
    ranked = np.argsort(-evidence, kind="stable")
    # A small effect can hide behind large ones, and shows only once they are accounted for.
    if len(clear := ranked[evidence[ranked] > bar][:_MOST_LEFT_OUT]):
        with listening(progress, stage, 0.45):
            evidence = np.maximum(evidence, trials.help_beside(clear)[:width])
        ranked = np.argsort(-evidence, kind="stable")
    found = ranked[evidence[ranked] > bar]
    tried = ranked[: min(len(found) + _SECOND_CHANCES, _MOST_LEFT_OUT)]
    harm = np.zeros(width)
    harm[tried] = trials.harm_without(
        tried, share_of(progress, "Leaving each column out", 0.45, 0.9)
    )
    evidence = np.maximum(evidence, harm)
    if len(found) > _MOST_LEFT_OUT:
        notes.append(
            f"Only the {_MOST_LEFT_OUT} clearest columns were tried for being indispensable."
        )

    company = Company(problem, np.flatnonzero(evidence > bar))
    members = company.members[np.argsort(-evidence[company.members], kind="stable")]
    findings = [Finding("irrelevant")] * width
    for done, column in enumerate(members.tolist()):
        report(progress, "Looking for stand-ins", 0.9 + 0.1 * done / len(members))
        stand_ins, replaced = company.stand_ins(column)
        partners = company.partners(column, members)
        # A column that matters and is unrelated to the others cannot be replaced by them.
        if replaced or (stand_ins and harm[column] < _MISSED):
            findings[column] = Finding("weak", stand_ins, partners)
        else:
            findings[column] = Finding("strong", (), partners)
    return Estimate(findings, evidence, bar, notes)


def _sampled(problem: Problem, most: int, rng: np.random.Generator) -> Problem:
    """At most that many rows. A rare class keeps all of its own."""
    if len(problem) <= most:
        return problem
    places = rng.random(len(problem))
    if problem.target.n_classes:
        places *= problem.target.counts()[problem.target.values]
    return problem.take(np.sort(np.argsort(places)[:most]))


def _with_shuffled_copies(problem: Problem, rng: np.random.Generator) -> Problem:
    table, width = problem.table, problem.table.shape[1]
    sources = np.resize(rng.permutation(width), int(np.clip(width // 2, 5, 50)))
    both = table.select(np.append(np.arange(width), sources))
    for column in both.values.T[width:]:
        places, donors = _shuffle(problem, rng)
        column[places] = column[donors]
    return replace(problem, table=replace(both, named=False), frame=None)


def _shuffle(problem: Problem, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Groups move whole and time is only shifted, so a copy is as lumpy as its original."""
    rows, groups, time = len(problem), problem.groups, problem.time
    groups = np.zeros(rows, dtype=np.intp) if groups is None else groups
    places = np.lexsort((np.arange(rows) if time is None else time, groups))
    moved = rng.permutation(groups.max() + 1)[groups]
    if time is None:
        return places, np.lexsort((rng.random(rows), moved))
    return places, np.roll(np.lexsort((time, moved)), rng.integers(rows // 4, 3 * rows // 4 + 1))
