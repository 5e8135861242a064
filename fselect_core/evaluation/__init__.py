"""Honest estimates of what a selection is worth."""

from fselect_core.evaluation.analysis import analyze
from fselect_core.evaluation.answer import Answer
from fselect_core.evaluation.nested import Evaluation, evaluate
from fselect_core.evaluation.relevance_roles import Relevance, relevance, relevance_report

__all__ = [
    "Answer",
    "Evaluation",
    "Relevance",
    "analyze",
    "evaluate",
    "relevance",
    "relevance_report",
]
