"""New columns from old: formulas, and the ways to choose among them."""

from fselect_core.induction.formulas import OPERATIONS, Formula
from fselect_core.induction.inducer import WAYS, FeatureInducer

__all__ = ["OPERATIONS", "WAYS", "FeatureInducer", "Formula"]
