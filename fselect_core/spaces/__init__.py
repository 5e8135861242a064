"""The geometry of a few columns: where rows lie, and what a learner predicts between them."""

from fselect_core.spaces.axes import Axis, axis_of
from fselect_core.spaces.boundaries import Boundary, Stage
from fselect_core.spaces.contrast import contrast
from fselect_core.spaces.controls import CONTROLS
from fselect_core.spaces.projections import PROJECTIONS, Projection, project
from fselect_core.spaces.ranking import BestViews, best_views
from fselect_core.spaces.regions import decision_regions
from fselect_core.spaces.sampling import sample_rows
from fselect_core.spaces.view import View, view_of

__all__ = [
    "CONTROLS",
    "PROJECTIONS",
    "Axis",
    "BestViews",
    "Boundary",
    "Projection",
    "Stage",
    "View",
    "axis_of",
    "best_views",
    "contrast",
    "decision_regions",
    "project",
    "sample_rows",
    "view_of",
]
