"""One score for each subset of the columns."""

from fselect_core.objectives.base import STAY, Objective, Scores, Subset, moved
from fselect_core.objectives.catalogue import OBJECTIVES
from fselect_core.objectives.resampled import Resampled

__all__ = ["OBJECTIVES", "STAY", "Objective", "Resampled", "Scores", "Subset", "moved"]
