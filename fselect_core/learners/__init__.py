"""Each named learner as a plain scikit-learn estimator."""

from fselect_core.learners.assembly import (
    learner_for,
    make_learner,
    parts_of,
    takes_sparse,
    task_for,
)
from fselect_core.learners.catalogue import LEARNERS, Learner

__all__ = [
    "LEARNERS",
    "Learner",
    "learner_for",
    "make_learner",
    "parts_of",
    "takes_sparse",
    "task_for",
]
