"""Learners fitted to the rows of one view, so that their pictures can be compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.learners.assembly import learner_for
from fselect_core.metrics import Metric, find_metric
from fselect_core.objectives.base import STAY
from fselect_core.objectives.resampled import Resampled
from fselect_core.predictions import Predictions
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.spaces.axes import is_amount
from fselect_core.spaces.controls import learner_with
from fselect_core.spaces.regions import Field
from fselect_core.spaces.sampling import rows_of
from fselect_core.spaces.view import View
from fselect_core.splits import Splits, make_splits

MOST_ROWS_FITTED = 2000
MOST_COLUMNS_SLICED = 500
FEWEST_ROWS_TO_HOLD_OUT = 10


class Stage:
    """What the learners of one comparison share: rows, columns, preparation and folds.

    They are fitted on the view's columns and on `others`; with others, a picture is a slice.
    `groups` and `time` have one value for each row of the whole table.
    """

    def __init__(
        self,
        view: View,
        others: Sequence[Any] = (),
        groups: Any = None,
        time: Any = None,
        preparation: Preparation | None = None,
    ) -> None:
        self.view, self.preparation = view, preparation
        self.others = [name for name in others if name not in view.columns]
        if len(others) > MOST_COLUMNS_SLICED:
            raise InputError(
                f"A slice can pass through at most {MOST_COLUMNS_SLICED} columns, not "
                f"{len(others):,}. Choose a subset first, or refit on the columns shown."
            )
        self.frame = view.frame[[*view.columns, *self.others]]
        self.X = self.frame.iloc[: len(view.target)]
        roles = rows_of(groups, view.rows), rows_of(time, view.rows)
        self.problem = Problem.of(self.X, view.target.decoded(), *roles, view.target.task)
        self.metric: Metric = find_metric(None, view.target.task)

    @cached_property
    def splits(self) -> Splits | None:
        """None when there are too few rows, groups or times to hold any out."""
        if len(self.problem) < FEWEST_ROWS_TO_HOLD_OUT:
            return None
        try:
            return make_splits(self.problem)
        except InputError:
            return None

    @cached_property
    def typical(self) -> dict[Any, Any]:
        """Where a slice holds each other column unless told: its median, or commonest value."""
        return {name: typical_value(self.X[name]) for name in self.others}

    def fit(self, learner: Any, **settings: Any) -> "Boundary":
        """`learner` is a name, whose model takes `settings`, or an unfitted estimator."""
        name = learner if isinstance(learner, str) else None
        if name is None:
            learner = learner_for(learner, self.problem, None, self.preparation, 0)
        else:
            learner = learner_with(name, self.problem.task, self.preparation, settings)
        model = clone(learner).fit(self.X, self.view.target.decoded())
        field = Field(model, self.view.axes, self.view.target)
        return Boundary(self, name, learner, field, field.predict_rows(self.frame)).held_at({})


def typical_value(column: "pd.Series[Any]") -> Any:
    known = column.dropna()
    if known.empty:
        return np.nan
    return float(known.median()) if is_amount(column) else known.mode().iloc[0]


@dataclass(frozen=True, eq=False)
class Boundary:
    """One fitted learner. `predicted` covers the view's rows, each with all its own values."""

    stage: Stage
    name: str | None
    learner: Any
    field: Field
    predicted: Floats

    def held_at(self, values: Mapping[Any, Any]) -> "Boundary":
        """The same model, sliced with some of the other columns at new values."""
        stage = self.stage
        if strange := [name for name in values if name not in stage.others]:
            raise InputError(f"{strange[0]!r} is not among the columns that the slice holds.")
        if not stage.others:
            return self
        held = {**stage.X.iloc[0].to_dict(), **stage.typical, **values}
        row = pd.DataFrame({name: [value] for name, value in held.items()})
        return replace(self, field=replace(self.field, held=row))

    @property
    def mistakes(self) -> Ints:
        """The training rows that are given a wrong class."""
        target = self.stage.view.target
        wrong = self.predicted[: len(target)] != target.values
        return np.flatnonzero(wrong & bool(target.n_classes))

    @property
    def verdicts(self) -> dict[Any, int]:
        """How many unlabelled rows go to each class, commonest first."""
        target = self.stage.view.target
        if not target.n_classes:
            return {}
        classes = target.classes[self.predicted[len(target) :].astype(int)]
        return dict(pd.Series(classes).value_counts().items())

    @property
    def training_score(self) -> float:
        target = self.stage.view.target
        predicted = self.predicted[: len(target)]
        if target.n_classes:
            votes = (predicted == np.arange(target.n_classes)[:, None]) * 1.0
            return float(self.stage.metric(target, Predictions(votes[None], "probability"))[0])
        return float(self.stage.metric(target, Predictions(predicted[None, None], "value"))[0])

    def held_out_score(self, on_pause: Callable[[], None] = lambda: None) -> float | None:
        """The same learner, cross-validated. `on_pause` may raise to stop between folds."""
        stage = self.stage
        if stage.splits is None:
            return None
        whole = [np.arange(stage.X.shape[1])]
        objective = Resampled(stage.problem, whole, self.learner, stage.metric, stage.splits)
        objective.on_pause = on_pause
        return float(objective(frozenset([0]), np.array([STAY])).scores[0])
