"""The named scorers."""

from functools import partial
from typing import Any

from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, CLASSES_ONLY, Catalogue
from fselect_core.problem import Problem
from fselect_core.scorers import forman, importance, information, relief, separation
from fselect_core.scorers.base import Scorer
from fselect_core.scorers.custom import custom_scorer

DEFAULT_SCORER = "mutual_information"


def _for_words(name: str, label: str, explanation: str) -> Scorer:
    compute = partial(forman.by_formula, name) if name in forman.FORMULAS else forman.at_random
    return Scorer(name, label, explanation, CLASSES_ONLY, compute, sparse=True, for_words=True)


SCORERS = Catalogue(
    "scorer",
    Scorer(
        "mutual_information",
        "Mutual information",
        "How many bits the column tells about the target, beyond what chance would give.",
        BOTH_TASKS,
        information.mutual_information,
        sparse=True,
    ),
    Scorer(
        "f_test",
        "F-test",
        "The variation that goes with the target, against the variation that is left.",
        BOTH_TASKS,
        separation.f_test,
        sparse=True,
    ),
    Scorer(
        "pearson",
        "Pearson",
        "How closely the column and the target follow a straight line, up or down.",
        BOTH_TASKS,
        separation.pearson,
        sparse=True,
    ),
    Scorer(
        "spearman",
        "Spearman",
        "How steadily the target rises or falls with the column; outliers count little.",
        BOTH_TASKS,
        separation.spearman,
        sparse=True,
    ),
    Scorer(
        "roc",
        "ROC area",
        "How often the column puts two rows of different classes in the right order.",
        CLASSES_ONLY,
        separation.roc,
        sparse=True,
        floor=0.5,
    ),
    Scorer(
        "golub",
        "Golub",
        "The distance between the class means, over the sum of their standard deviations.",
        CLASSES_ONLY,
        separation.golub,
        sparse=True,
    ),
    Scorer(
        "fisher",
        "Fisher",
        "The variance between the classes, over the variance within them.",
        CLASSES_ONLY,
        separation.fisher,
        sparse=True,
    ),
    Scorer(
        "chi2",
        "Chi-squared",
        "How far the counts of values against classes are from independence.",
        BOTH_TASKS,
        information.chi_squared,
        sparse=True,
    ),
    Scorer(
        "information_gain",
        "Information gain",
        "The bits of doubt about the target that the column removes; it favours many levels.",
        BOTH_TASKS,
        information.information_gain,
        sparse=True,
    ),
    Scorer(
        "gain_ratio",
        "Gain ratio",
        "Information gain over the column's own entropy, so that many levels cost something.",
        BOTH_TASKS,
        information.gain_ratio,
        sparse=True,
    ),
    Scorer(
        "symmetrical_uncertainty",
        "Symmetrical uncertainty",
        "The share of their information that the column and the target have in common.",
        BOTH_TASKS,
        information.symmetrical_uncertainty,
        sparse=True,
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
        sparse=True,
        in_units=True,
    ),
    _for_words(
        "bns",
        "Bi-normal separation",
        "The gap between a word's true and false positive rates, in standard deviations.",
    ),
    _for_words(
        "odds", "Odds ratio", "The odds of the word in positive rows, over its odds in the others."
    ),
    _for_words("oddn", "Odds numerator", "The true positive rate times the true negative rate."),
    _for_words(
        "pr",
        "Probability ratio",
        "The true positive rate over the false positive rate; it favours rare words.",
    ),
    _for_words(
        "f1", "F1 of the word", "The F-measure of calling every row that holds the word positive."
    ),
    _for_words(
        "pow",
        "Power",
        "The true negative rate less the false negative rate, each to the fifth power.",
    ),
    _for_words(
        "acc",
        "Accuracy of the word",
        "Positive rows that hold the word, less the other rows that do.",
    ),
    _for_words(
        "acc2",
        "Balanced accuracy of the word",
        "The difference between the true and false positive rates.",
    ),
    _for_words(
        "dfreq", "Document frequency", "How many rows hold the word; it never looks at the target."
    ),
    _for_words("rand", "Random", "A random number: the baseline that any metric should beat."),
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
