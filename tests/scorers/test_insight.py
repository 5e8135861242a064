"""Directions, redundancy and disagreements."""

import numpy as np
import pandas as pd
import pytest

from fselect_core.problem import Problem
from fselect_core.scorers import insight, rank_columns


def test_directions_name_the_cause_and_the_effect():
    y = np.arange(100) / 7
    high = y > 7
    X = pd.DataFrame(
        {
            "up": y,
            "down": -y,
            "bowl": abs(np.arange(100) - 49.5),
            "gap": np.where(high, np.nan, 1),
            "town": np.where(high, "Oslo", np.tile(["Bern", "Rome"], 50)),
            "same": 1,
        }
    )
    assert insight.directions(Problem.of(X, y)).tolist() == [
        "higher → higher target",
        "higher → lower target",
        "no clear direction",
        "missing → higher target",
        "is Oslo → higher target",
        "constant",
    ]
    classes = insight.directions(Problem.of(X, np.where(high, "sold", "kept")))
    assert classes["down"] == "higher → more often kept"


def test_copies_overlap_and_relief_disputes_a_xor():
    X = np.random.default_rng(0).integers(2, size=(400, 12))
    y = X[:, 0] ^ X[:, 1]
    X[:, 2:8] = np.where(np.random.default_rng(1).random((400, 6)) < 0.2, y[:, None], X[:, 2:8])
    X[:, 11] = 1 - X[:, 10]
    problem = Problem.of(X, y)
    shared = insight.redundancy(problem, np.array([0, 10, 11]))
    assert shared.loc["x10", "x11"] == pytest.approx(1)
    assert shared.loc["x0", "x11"] < 0.05
    ranks = insight.places([rank_columns(problem, name) for name in ("f_test", "relieff")], 12)
    found = insight.disputes(ranks, 12, most=12)
    assert {each.column for each in found if each.admirer == "ReliefF"} == {"x0", "x1"}
