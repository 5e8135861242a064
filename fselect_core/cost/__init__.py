"""How long work is likely to take, from the table's shape alone, in seconds of one core.

`rates` knows the price of each small step, and `estimates` counts the steps of each job.
"""

from fselect_core.cost.estimates import (
    analysis_seconds,
    building_seconds,
    comparison_seconds,
    nested_seconds,
    projection_seconds,
    ranking_seconds,
    relevance_seconds,
    selection_seconds,
    size_curve_seconds,
    word_study_seconds,
)
from fselect_core.cost.phrases import in_words
from fselect_core.cost.shape import Shape

__all__ = [
    "Shape",
    "analysis_seconds",
    "building_seconds",
    "comparison_seconds",
    "in_words",
    "nested_seconds",
    "projection_seconds",
    "ranking_seconds",
    "relevance_seconds",
    "selection_seconds",
    "size_curve_seconds",
    "word_study_seconds",
]
