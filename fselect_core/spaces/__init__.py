"""The geometry of a few columns: where rows lie, and what a learner predicts between them."""

from fselect_core.spaces.axes import Axis, axis_of
from fselect_core.spaces.regions import decision_regions
from fselect_core.spaces.sampling import sample_rows

__all__ = ["Axis", "axis_of", "decision_regions", "sample_rows"]
