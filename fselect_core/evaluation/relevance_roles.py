"""Strong, weak or irrelevant, after John, Kohavi and Pfleger."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.evaluation.relevance_estimate import estimate
from fselect_core.evaluation.relevance_exact import exact_findings
from fselect_core.problem import Problem
from fselect_core.progress import ProgressCallback
from fselect_core.table import shuffled_by_name

ROLES = {
    "strong": "No other columns can replace it.",
    "weak": "It says something about the target, but other columns say it too.",
    "irrelevant": "It says nothing about the target, alone or in company.",
}
_EXACT = "Exact: the table is a complete truth table."
_ESTIMATED = (
    "An estimate from a sample, against shuffled copies of the columns. "
    "Irrelevant means that these rows show no effect; more rows might."
)


@dataclass(frozen=True)
class Relevance:
    """`columns` has each column's role, stand_ins and partners, in the table's order.

    An estimate adds `evidence`, a z score that counts above `bar`.
    """

    columns: pd.DataFrame
    exact: bool
    notes: list[str]
    bar: float | None = None

    @property
    def roles(self) -> "pd.Series[str]":
        roles = self.columns["role"].rename("relevance" if self.exact else "estimated relevance")
        roles.attrs["exact"] = self.exact
        return roles


def relevance_report(
    X: Any,
    y: Any,
    groups: Any = None,
    time: Any = None,
    *,
    random_state: int = 0,
    n_jobs: int | None = -1,
    progress: ProgressCallback | None = None,
) -> Relevance:
    """Each column's role, a weak one's stand-ins, and the partners of one that needs company."""
    return relevance_of(Problem.of(X, y, groups, time), random_state, n_jobs, progress)


def relevance_of(
    problem: Problem,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: ProgressCallback | None = None,
) -> Relevance:
    """`relevance_report`, for data that has been checked already."""
    order = shuffled_by_name(problem.table.names, seed)
    problem, guess = problem.select(order), None
    names = problem.table.names
    if (findings := exact_findings(problem, progress)) is None:
        guess = estimate(problem, seed, n_jobs, progress)
        findings = guess.findings

    def named(columns: Any) -> tuple[Any, ...]:
        return tuple(sorted(names[list(columns)], key=str))

    rows = [(role, named(stand_ins), named(partners)) for role, stand_ins, partners in findings]
    frame = pd.DataFrame(rows, pd.Index(names.tolist()), ["role", "stand_ins", "partners"])
    if guess is None:
        return Relevance(frame.iloc[np.argsort(order)], True, [_EXACT])
    frame["evidence"] = guess.evidence
    return Relevance(frame.iloc[np.argsort(order)], False, [_ESTIMATED, *guess.notes], guess.bar)


def relevance(
    X: Any, y: Any, groups: Any = None, time: Any = None, **settings: Any
) -> "pd.Series[str]":
    """Each column's role. The Series is named "estimated relevance" unless it is exact.

    It takes the settings of `relevance_report`.
    """
    return relevance_report(X, y, groups, time, **settings).roles
