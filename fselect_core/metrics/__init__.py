"""Every prediction is scored here. Higher is always better."""

from fselect_core.metrics.catalogue import METRICS, Metric, find_metric, task_of_metric
from fselect_core.metrics.scoring import FoldScoring

__all__ = ["METRICS", "FoldScoring", "Metric", "find_metric", "task_of_metric"]
