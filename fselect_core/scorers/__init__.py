"""One score for each column."""

from fselect_core.scorers.base import Run, Scored, Scorer
from fselect_core.scorers.catalogue import DEFAULT_SCORER, SCORERS, find_scorer
from fselect_core.scorers.ranking import Ranking, rank_columns
from fselect_core.scorers.relief import relief_weights

__all__ = [
    "DEFAULT_SCORER",
    "SCORERS",
    "Ranking",
    "Run",
    "Scored",
    "Scorer",
    "find_scorer",
    "rank_columns",
    "relief_weights",
]
