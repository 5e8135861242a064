"""What many models predict for the same rows. Learners and fast evaluators decide ties here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fselect_core.arrays import Floats, Ints

Form = Literal["value", "log_odds", "probability"]

DECIMALS = 7
"""Class scores that agree to this many decimals are equal; the first such class wins."""


@dataclass(frozen=True)
class Predictions:
    """`values` has the shape (models, planes, rows).

    A plane is the predicted number, one class's probability, or one class's log odds against
    the first class. `chosen` holds the labels of models that pick their own, and `nodes` the
    sizes of trees.
    """

    values: Floats
    form: Form
    chosen: Ints | None = None
    nodes: Floats | None = None

    @property
    def numbers(self) -> Floats:
        return self.values[:, 0]

    @property
    def is_two_class_odds(self) -> bool:
        return self.form == "log_odds" and self.values.shape[1] == 1

    @cached_property
    def labels(self) -> Ints:
        if self.chosen is not None:
            return self.chosen
        if self.is_two_class_odds:
            return (self.numbers > 0.5 * 10.0**-DECIMALS).view(np.int8)
        scores = self.class_scores
        best, labels = scores[:, 0], np.zeros(scores[:, 0].shape, dtype=np.intp)
        for plane in range(1, scores.shape[1]):  # argmax along a short axis is far slower
            labels[scores[:, plane] > best] = plane
            best = np.maximum(best, scores[:, plane])
        return labels

    @cached_property
    def class_scores(self) -> Floats:
        """One plane for every class. Our own log odds are rounded, so that equal rows tie."""
        if self.form != "log_odds":
            return self.values
        every = np.concatenate([np.zeros_like(self.values[:, :1]), self.values], axis=1)
        return every if self.chosen is not None else np.round(every, DECIMALS)

    @cached_property
    def probabilities(self) -> Floats:
        if self.form == "probability":
            return self.class_scores
        odds = np.exp(self.class_scores - self.class_scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def among(self, seen: Ints, n_classes: int) -> "Predictions":
        """The same, for models that were trained on only the `seen` classes of `n_classes`."""
        if len(seen) == n_classes:
            return self
        values = np.zeros((len(self.values), n_classes, self.values.shape[2]))
        values[:, seen] = self.probabilities
        return Predictions(values, "probability", seen[self.labels], self.nodes)

    def take(self, rows: Ints | slice) -> "Predictions":
        chosen = None if self.chosen is None else self.chosen[:, rows]
        return replace(self, values=self.values[:, :, rows], chosen=chosen)

    def of_models(self, models: Ints) -> "Predictions":
        chosen, nodes = (None if x is None else x[models] for x in (self.chosen, self.nodes))
        return Predictions(self.values[models], self.form, chosen, nodes)  # type: ignore[arg-type]


def join_rows(parts: Sequence[Predictions]) -> Predictions:
    """The sizes of trees are averaged."""
    sizes = [part.nodes for part in parts if part.nodes is not None]
    return replace(_join(parts, -1), nodes=np.mean(sizes, axis=0)) if sizes else _join(parts, -1)


def join_models(parts: Sequence[Predictions]) -> Predictions:
    joined = _join(parts, 0)
    if all(part.nodes is None for part in parts):
        return joined
    sizes = [np.ones(len(part.values)) if part.nodes is None else part.nodes for part in parts]
    return replace(joined, nodes=np.concatenate(sizes))


def _join(parts: Sequence[Predictions], axis: int) -> Predictions:
    if len(parts) == 1:
        return parts[0]
    alike = all(part.form == parts[0].form for part in parts)
    values = np.concatenate([part.values if alike else part.probabilities for part in parts], axis)
    chosen = None
    if any(part.chosen is not None for part in parts):
        chosen = np.concatenate([part.labels for part in parts], axis)
    return Predictions(values, parts[0].form if alike else "probability", chosen)
