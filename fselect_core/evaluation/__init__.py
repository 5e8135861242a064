"""Honest estimates of what a selection is worth."""

from fselect_core.evaluation.nested import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
