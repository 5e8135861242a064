"""A fitted tree's questions, put back into the user's own names and units."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.learners import parts_of
from fselect_core.learners.id3 import ID3
from fselect_core.preparation import Preparer
from fselect_core.preparation.steps import DATE_PARTS, date_parts
from fselect_core.table import CATEGORY, DATE, ORDERED, Table

_MOST_LEVELS_NAMED = 3
_GAP = "missing"
_TWO_DATES = np.array([0.0, 11_000.25])  # they differ in every part

Question = tuple[str, list[str]]
"""What is asked about, and the answer that leads to each child."""


@dataclass(frozen=True)
class Node:
    """`value` holds the class shares, or one number. Nothing here is escaped."""

    rows: int
    value: Floats
    children: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class ReadableTree:
    """`classes` is None for regression."""

    size: int
    classes: Any
    node: Callable[[int], Node]
    question: Callable[[int], Question]


def read_tree(fitted: Any) -> ReadableTree:
    """From one of our trees or scikit-learn's, bare or at the end of a pipeline."""
    model = fitted[-1] if isinstance(fitted, Pipeline) else fitted
    if not hasattr(model, "tree_"):
        raise InputError(f"{type(model).__name__} is not a fitted tree. Fit 'tree' or 'id3' first.")
    tree = model.tree_
    if isinstance(model, ID3):
        return ReadableTree(
            tree.node_count,
            model.classes_,
            lambda at: Node(int(tree.counts[at].sum()), tree.shares[at], list(tree.children(at))),
            lambda at: _id3_question(model, at),
        )

    def node(at: int) -> Node:
        children = [int(tree.children_left[at]), int(tree.children_right[at])]
        return Node(int(tree.n_node_samples[at]), tree.value[at, 0], children * (children[0] >= 0))

    def question(at: int) -> Question:
        column, threshold = tree.feature[at], tree.threshold[at]
        if (preparer := parts_of(fitted)[0]) is not None:
            return _prepared_question(preparer, column, threshold)
        names = getattr(model, "feature_names_in_", None)
        if isinstance(fitted, Pipeline) and len(fitted) > 1:
            names = fitted[:-1].get_feature_names_out()
        return f"x{column}" if names is None else str(names[column]), _sides(threshold)

    return ReadableTree(tree.node_count, getattr(model, "classes_", None), node, question)


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{round(value, 12):z.5g}"


def _sides(threshold: float, write: Callable[[float], str] = _number) -> list[str]:
    return ["known", _GAP] if np.isinf(threshold) else [f"{s} {write(threshold)}" for s in "≤>"]


def _date(days: float) -> str:
    moment = pd.Timestamp(round(days * 86_400), unit="s")
    return moment.strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")


def _own_sides(schema: Table, column: int, threshold: float) -> list[str]:
    if schema.kinds[column] == ORDERED:
        levels = schema.levels[column]
        return _sides(threshold, lambda code: str(levels[int(np.clip(code, 0, len(levels) - 1))]))
    return _sides(threshold, _date if schema.kinds[column] == DATE else _number)


def _id3_question(model: ID3, at: int) -> Question:
    tree, schema = model.tree_, model.schema_
    column = tree.feature[at]
    is_category = schema.is_category[column]
    answers = (
        schema.levels[column] if is_category else _own_sides(schema, column, tree.threshold[at])
    )
    branches = tree.branch[tree.children(at)]
    return str(schema.names[column]), [
        _GAP if np.isinf(branch) else str(answers[int(branch)]) for branch in branches
    ]


def _prepared_question(preparer: Preparer, column: int, threshold: float) -> Question:
    """Asks the preparer what it makes of trial values, so that no step needs an inverse."""
    schema, owner = preparer.schema_, preparer.owners_[column]
    name, suffix = str(schema.names[owner]), preparer.suffixes_[column]
    kind, choices = schema.kinds[owner], preparer.preparation

    def prepared(values: Floats) -> Floats:
        trials = np.zeros((len(values), len(schema.names)))
        trials[:, owner] = values
        return preparer.apply(replace(schema, cells=trials))[:, column]

    if suffix == " missing":
        return name, ["known", _GAP]
    mixed = choices is not None and choices.scale in ("unit_norm", "whiten")
    if mixed and "=" not in suffix:
        return f"{name}{suffix} (rescaled)", _sides(threshold)
    if kind == CATEGORY:
        levels = [str(level) for level in schema.levels[owner]]
        return name, _listed(levels, prepared(np.arange(len(levels)) * 1.0) > threshold)
    if kind == DATE and suffix.strip() in DATE_PARTS:
        parts = date_parts(_TWO_DATES)[:, DATE_PARTS.index(suffix.strip())]
        line = np.polyfit(prepared(_TWO_DATES), parts, 1)
        return f"{name}{suffix}", _sides(float(np.polyval(line, threshold)))
    if kind == DATE:
        return f"{name}{suffix}", ["no", "yes"] if "=" in suffix else _sides(threshold)
    if "=" in suffix:
        plain = (schema.kinds != CATEGORY) & (schema.kinds != DATE)
        cuts = preparer.steps_["bins"].cuts[np.count_nonzero(plain[:owner])]
        spans = [f"{_number(low)} to {_number(high)}" for low, high in pairwise(cuts)]
        spans = [f"under {_number(cuts[0])}", *spans, f"from {_number(cuts[-1])}"]
        if not choices or not choices.log:
            return name, _listed(spans, prepared(np.append(cuts[0] - 1, cuts)) > threshold)
        return f"{name}{suffix}", ["no", "yes"]
    return name, _own_sides(schema, owner, _crossing(prepared, threshold))


def _crossing(rising: Callable[[Floats], Floats], threshold: float) -> float:
    """Where a rising function passes the threshold, at any order of magnitude."""
    low, high = -200.0, 200.0
    for _ in range(9):
        trials = np.linspace(low, high, 129)
        place = int(np.clip(np.count_nonzero(rising(np.sinh(trials)) <= threshold), 1, 128))
        low, high = trials[place - 1], trials[place]
    return float(np.sinh(low))


def _listed(levels: list[str], goes_right: Any) -> list[str]:
    sides = [[levels[i] for i in np.flatnonzero(goes_right == side)] for side in (False, True)]
    fewer = min(sides, key=len)
    if not fewer:
        return ["known" if side else "other" for side in sides]

    def listing(side: list[str]) -> str:
        more = len(side) - _MOST_LEVELS_NAMED
        return ", ".join(side[:_MOST_LEVELS_NAMED]) + (f" and {more} more" if more > 0 else "")

    return [listing(s) if len(s) <= len(fewer) else f"not {listing(fewer)}" for s in sides]
