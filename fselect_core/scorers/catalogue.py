"""The named scorers."""

from typing import Any

from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, CLASSES_ONLY, Catalogue
from fselect_core.problem import Problem
from fselect_core.scorers import importance, information, relief, separation
from fselect_core.scorers.base import Scorer
from fselect_core.scorers.custom import custom_scorer

DEFAULT_SCORER = "mutual_information"

SCORERS = Catalogue(
    "scorer",
    Scorer(
        "mutual_information",
        "Mutual information",
        "How many bits the column tells about the target, beyond what chance would give.",
        BOTH_TASKS,
        information.mutual_information,
    ),
    Scorer(
        "f_test",
        "F-test",
        "The variation that goes with the target, against the variation that is left.",
        BOTH_TASKS,
        separation.f_test,
    ),
    Scorer(
        "pearson",
        "Pearson",
        "How closely the column and the target follow a straight line, up or down.",
        BOTH_TASKS,
        separation.pearson,
    ),
    Scorer(
        "spearman",
        "Spearman",
        "How steadily the target rises or falls with the column; outliers count little.",
        BOTH_TASKS,
        separation.spearman,
    ),
    Scorer(
        "roc",
        "ROC area",
        "How often the column puts two rows of different classes in the right order.",
        CLASSES_ONLY,
        separation.roc,
        floor=0.5,
    ),
    Scorer(
        "golub",
        "Golub",
        "The distance between the class means, over the sum of their standard deviations.",
        CLASSES_ONLY,
        separation.golub,
    ),
    Scorer(
        "fisher",
        "Fisher",
        "The variance between the classes, over the variance within them.",
        CLASSES_ONLY,
        separation.fisher,
    ),
    Scorer(
        "chi2",
        "Chi-squared",
        "How far the counts of values against classes are from independence.",
        BOTH_TASKS,
        information.chi_squared,
    ),
    Scorer(
        "information_gain",
        "Information gain",
        "The bits of doubt about the target that the column removes; it favours many levels.",
        BOTH_TASKS,
        information.information_gain,
    ),
    Scorer(
        "gain_ratio",
        "Gain ratio",
        "Information gain over the column's own entropy, so that many levels cost something.",
        BOTH_TASKS,
        information.gain_ratio,
    ),
    Scorer(
        "symmetrical_uncertainty",
        "Symmetrical uncertainty",
        "The share of their information that the column and the target have in common.",
        BOTH_TASKS,
        information.symmetrical_uncertainty,
    ),
    Scorer(
        "mrmr",
        "mRMR",
        "Takes in turn the column that tells most and repeats the chosen ones least.",
        BOTH_TASKS,
        information.mrmr,
    ),
    Scorer(
        "relieff",
        "ReliefF",
        "Whether the column differs between near rows of unlike target; it sees interactions.",
        BOTH_TASKS,
        relief.relieff,
        slow=True,
    ),
    Scorer(
        "relief",
        "Relief",
        "The original: each row against its one nearest row of either class.",
        CLASSES_ONLY,
        relief.relief,
        slow=True,
        two_classes=True,
    ),
    Scorer(
        "relieved",
        "RelieveD",
        "Relief without chance: every row, against all its equally near hits and misses.",
        CLASSES_ONLY,
        relief.relieved,
        slow=True,
    ),
    Scorer(
        "forest",
        "Forest importance",
        "The column's share of the work in a random forest; it favours many distinct values.",
        BOTH_TASKS,
        importance.forest,
        slow=True,
    ),
    Scorer(
        "permutation",
        "Permutation importance",
        "The held-out score that a forest loses when the column is shuffled.",
        BOTH_TASKS,
        importance.permutation,
        slow=True,
        in_units=True,
    ),
    Scorer(
        "variance",
        "Variance",
        "How much the column varies, in its own units; it never looks at the target.",
        BOTH_TASKS,
        separation.variance,
        in_units=True,
    ),
)


def find_scorer(scorer: Any, problem: Problem) -> Scorer:
    """A named scorer or a user's function, or an `InputError` that says why it cannot apply."""
    if callable(scorer):
        return custom_scorer(scorer)
    if not isinstance(scorer, str):
        raise InputError(f"scorer must be a name or a function of X and y, not {scorer!r}.")
    method = SCORERS.find(scorer)
    if objection := method.objection(problem):
        suited = [name for name, other in SCORERS.items() if not other.objection(problem)]
        raise InputError(f"{objection} Choose from: {', '.join(suited)}.")
    return method
