"""Generators over subsets. They know nothing of data, learners or folds."""

from fselect_core.searches.catalogue import SEARCHES, Search
from fselect_core.searches.judge import Batch, Candidate, Judge
from fselect_core.searches.space import Space
from fselect_core.searches.stopping import Stopping

__all__ = ["SEARCHES", "Batch", "Candidate", "Judge", "Search", "Space", "Stopping"]
