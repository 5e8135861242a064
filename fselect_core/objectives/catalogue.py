"""The ways to score a subset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fselect_core.arrays import Ints
from fselect_core.methods import BOTH_TASKS, CLASSES_ONLY, Catalogue, Method
from fselect_core.objectives.base import Objective
from fselect_core.objectives.filters import Consistency, CorrelationMerit
from fselect_core.objectives.margin import HardMargin
from fselect_core.problem import Problem


@dataclass(frozen=True)
class ObjectiveMethod(Method):
    """`build` makes an objective that needs no learner; it is None for the one that does.

    `reaches_ceiling` says that an exhaustive search can expect to end early, on a perfect score.
    """

    build: Callable[[Problem, Sequence[Ints]], Objective] | None = None
    reaches_ceiling: bool = False


OBJECTIVES = Catalogue(
    "objective",
    ObjectiveMethod(
        "learner",
        "The learner's score",
        "Train the learner on each subset and score it on held-out rows.",
        BOTH_TASKS,
    ),
    ObjectiveMethod(
        "cfs",
        "CFS merit",
        "No learner: favours columns that go with the target but not with each other.",
        BOTH_TASKS,
        CorrelationMerit,
    ),
    ObjectiveMethod(
        "consistency",
        "Consistency",
        "No learner: rows that agree on the subset should agree in class. Exhaustive, it is FOCUS.",
        BOTH_TASKS,
        Consistency,
        reaches_ceiling=True,
    ),
    ObjectiveMethod(
        "hard_margin",
        "Hard margin",
        "The width of the straight gap between the classes; 0 if no plane separates them.",
        CLASSES_ONLY,
        HardMargin,
    ),
)
