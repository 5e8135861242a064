"""scikit-learn selectors that join scorers, objectives and searches."""

from fselect_core.selection.auto import AutoSelector
from fselect_core.selection.base import Selector
from fselect_core.selection.elimination import EliminationSelector
from fselect_core.selection.embedded_lasso import LassoSelector
from fselect_core.selection.embedded_margin import separating_subsets
from fselect_core.selection.embedded_tree import TreeSelector
from fselect_core.selection.ranked import SIZE_RULES, RankSelector, rank, word_metrics
from fselect_core.selection.search import SearchSelector

__all__ = [
    "SIZE_RULES",
    "AutoSelector",
    "EliminationSelector",
    "LassoSelector",
    "RankSelector",
    "SearchSelector",
    "Selector",
    "TreeSelector",
    "rank",
    "separating_subsets",
    "word_metrics",
]
