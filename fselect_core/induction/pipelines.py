"""Putting the transformers that build columns before a selector, so that folds refit them."""

from collections.abc import Hashable, Sequence
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fselect_core.induction.inducer import FeatureInducer


def steps_of(features: Any, exclude: Sequence[Hashable] = ()) -> list[tuple[str, Any]]:
    """The named steps of a transformer or `Pipeline`; none builds from a column in `exclude`."""
    if features is None:
        return []
    steps = features.steps if isinstance(features, Pipeline) else [("features", features)]
    return [(name, _barring(step, exclude)) for name, step in steps]


def followed_by(features: Any, selector: Any) -> Any:
    """One flat `Pipeline`, so that groups and time reach every step; or just the selector."""
    if features is None:
        return selector
    last = selector.steps if isinstance(selector, Pipeline) else [("select", selector)]
    exclude = getattr(last[-1][1], "exclude", None)
    return Pipeline([*steps_of(features, [] if exclude is None else exclude), *last])


def _barring(step: Any, exclude: Sequence[Hashable]) -> Any:
    if not isinstance(step, FeatureInducer) or not len(exclude):
        return step
    more = [exclude] if isinstance(exclude, str) else exclude
    return clone(step).set_params(exclude=[*step.barred, *more])
