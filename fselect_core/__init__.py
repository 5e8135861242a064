"""Which columns of a table matter, and how well they really predict."""

from typing import TYPE_CHECKING

from fselect_core.importing import on_first_use

if TYPE_CHECKING:
    from fselect_core.errors import Cancelled as Cancelled
    from fselect_core.errors import InputError as InputError
    from fselect_core.evaluation import Answer as Answer
    from fselect_core.evaluation import Evaluation as Evaluation
    from fselect_core.evaluation import analyze as analyze
    from fselect_core.evaluation import evaluate as evaluate
    from fselect_core.evaluation import relevance as relevance
    from fselect_core.evaluation import relevance_report as relevance_report
    from fselect_core.evaluation.comparison import Comparison as Comparison
    from fselect_core.evaluation.comparison import compare as compare
    from fselect_core.evaluation.word_study import word_study as word_study
    from fselect_core.induction import FeatureInducer as FeatureInducer
    from fselect_core.learners import make_learner as make_learner
    from fselect_core.loading import Dataset as Dataset
    from fselect_core.loading import load as load
    from fselect_core.plots.boundary import boundary as boundary
    from fselect_core.plots.projection import projection as projection
    from fselect_core.plots.scatter import scatter as scatter
    from fselect_core.plots.scatter import scatter_matrix as scatter_matrix
    from fselect_core.preparation import Preparation as Preparation
    from fselect_core.preparation import WordFeatures as WordFeatures
    from fselect_core.progress import Progress as Progress
    from fselect_core.selection import AutoSelector as AutoSelector
    from fselect_core.selection import EliminationSelector as EliminationSelector
    from fselect_core.selection import LassoSelector as LassoSelector
    from fselect_core.selection import RankSelector as RankSelector
    from fselect_core.selection import SearchSelector as SearchSelector
    from fselect_core.selection import TreeSelector as TreeSelector
    from fselect_core.selection import rank as rank
    from fselect_core.selection import separating_subsets as separating_subsets
    from fselect_core.selection import word_metrics as word_metrics
    from fselect_core.spaces import best_views as best_views
    from fselect_core.splits import Resampling as Resampling

# Imported on first use, so that the command starts without waiting for scikit-learn.
_HOMES = {
    "Cancelled": "errors",
    "InputError": "errors",
    "Progress": "progress",
    "Resampling": "splits",
    "Dataset": "loading",
    "load": "loading",
    "Preparation": "preparation",
    "WordFeatures": "preparation",
    "make_learner": "learners",
    "FeatureInducer": "induction",
    "rank": "selection",
    "word_metrics": "selection",
    "RankSelector": "selection",
    "SearchSelector": "selection",
    "Evaluation": "evaluation",
    "evaluate": "evaluation",
    "Answer": "evaluation",
    "analyze": "evaluation",
    "word_study": "evaluation.word_study",
    "Comparison": "evaluation.comparison",
    "compare": "evaluation.comparison",
    "AutoSelector": "selection",
    "EliminationSelector": "selection",
    "LassoSelector": "selection",
    "TreeSelector": "selection",
    "separating_subsets": "selection",
    "best_views": "spaces",
    "scatter": "plots.scatter",
    "scatter_matrix": "plots.scatter",
    "projection": "plots.projection",
    "boundary": "plots.boundary",
    "relevance": "evaluation",
    "relevance_report": "evaluation",
}
__getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return sorted(_HOMES)
