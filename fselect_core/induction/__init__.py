"""New columns from old: formulas, and the ways to choose among them."""

from fselect_core.induction.formulas import OPERATIONS, Formula
from fselect_core.induction.inducer import WAYS, FeatureInducer
from fselect_core.induction.pipelines import followed_by, steps_of

__all__ = ["OPERATIONS", "WAYS", "FeatureInducer", "Formula", "followed_by", "steps_of"]
