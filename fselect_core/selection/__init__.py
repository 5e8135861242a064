"""scikit-learn selectors that join scorers, objectives and searches."""

from fselect_core.selection.base import Selector
from fselect_core.selection.elimination import EliminationSelector
from fselect_core.selection.embedded_lasso import LassoSelector
from fselect_core.selection.embedded_margin import separating_subsets
from fselect_core.selection.embedded_tree import TreeSelector
from fselect_core.selection.search import SearchSelector

__all__ = [
    "EliminationSelector",
    "LassoSelector",
    "SearchSelector",
    "Selector",
    "TreeSelector",
    "separating_subsets",
]
