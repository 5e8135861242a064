"""scikit-learn selectors that join scorers, objectives and searches."""

from fselect_core.selection.base import Selector
from fselect_core.selection.search import SearchSelector

__all__ = ["SearchSelector", "Selector"]
