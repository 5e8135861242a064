"""Estimates are compared with real times by `benchmarks/costs.py`; these are their properties."""

import math

import pandas as pd
import pytest

import fselect_core as fs
from benchmarks._tables import table_of
from fselect_core import cost
from fselect_core.cost import Shape
from fselect_core.evaluation.contenders import CONTENDERS
from fselect_core.evaluation.word_study import STUDY_LEARNERS
from fselect_core.induction import WAYS
from fselect_core.learners import LEARNERS
from fselect_core.selection.elimination_weights import WEIGHTED_LEARNERS
from fselect_core.selection.embedded_tree import TREES
from fselect_core.spaces import PROJECTIONS
from fselect_core.splits import Resampling

USUAL = Shape(1000, 20)


def every_estimate(shape):
    selectors = [fs.SearchSelector(name) for name in LEARNERS]
    selectors += [fs.EliminationSelector(name) for name in WEIGHTED_LEARNERS]
    selectors += [fs.TreeSelector(name) for name in TREES]
    yield from (cost.nested_seconds(each, shape) for each in selectors)
    yield from (cost.comparison_seconds([name], shape, "knn") for name in CONTENDERS)
    yield from (cost.building_seconds(fs.FeatureInducer(name), shape) for name in WAYS)
    yield from (cost.word_study_seconds(name, shape) for name in STUDY_LEARNERS)
    yield from (cost.projection_seconds(name, shape) for name in PROJECTIONS)
    yield from (cost.analysis_seconds(shape), cost.relevance_seconds(shape))


@pytest.mark.parametrize(
    "shape", [Shape(2, 1), Shape(5e6, 50, 0), Shape(100, 100_000, 20), Shape(500, 300, 2, 3.5, 80)]
)
def test_every_declared_method_has_an_estimate(shape):
    assert all(0 < seconds < math.inf for seconds in every_estimate(shape))


@pytest.mark.parametrize("larger", [Shape(10_000, 20), Shape(1000, 200), Shape(1000, 20, 10)])
def test_a_larger_table_never_costs_less(larger):
    pairs = zip(every_estimate(USUAL), every_estimate(larger), strict=True)
    assert all(small <= large for small, large in pairs)


def test_settings_that_multiply_the_work_multiply_the_estimate():
    def seconds(**settings):
        return cost.selection_seconds(fs.SearchSelector(**{"learner": "forest"} | settings), USUAL)

    assert seconds(cv=Resampling("repeated", 5, 10)) == pytest.approx(10 * seconds(), rel=0.05)
    assert seconds(cv=Resampling("leave_one_out")) > 100 * seconds()
    assert seconds(learner="lda") < seconds() / 10
    assert seconds(budget=5) < seconds(n_features=2) < seconds() < seconds(search="exhaustive")


def test_a_shape_counts_levels_classes_and_words():
    frame = pd.DataFrame({"kind": list("abcde") * 20, "size": range(100), "y": list("xyzx") * 25})
    frame["size"] = frame["size"] ** 0.5 % 1
    assert Shape.of(fs.load(frame, target="y")) == Shape(100, 2, 3, spread=3.0)
    assert Shape.of(fs.load(table_of("text"), target="target")) == Shape(3000, 300, 2, words=60)


def test_times_are_said_roughly():
    said = [cost.in_words(seconds) for seconds in (0.01, 5, 90, 1000, 1e9)]
    assert said == [
        "a second or two",
        "a few seconds",
        "a minute or two",
        "ten minutes to an hour",
        "days or more",
    ]
