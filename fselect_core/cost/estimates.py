"""Each job as a count of the small steps that `rates` has timed."""

from collections.abc import Iterable
from dataclasses import replace
from math import log
from typing import Any

import numpy as np
from sklearn.base import clone

from fselect_core.cost.rates import rates, seconds
from fselect_core.cost.shape import Shape
from fselect_core.evaluation.analysis import MOST_NESTED_ROWS
from fselect_core.evaluation.contenders import CONTENDERS
from fselect_core.evaluation.recipe import Recipe
from fselect_core.evaluation.word_study import SIZES
from fselect_core.induction import FeatureInducer, inducer, proposals
from fselect_core.scorers import SCORERS, relief
from fselect_core.scorers.forman import WORD_METRICS
from fselect_core.searches import SEARCHES
from fselect_core.selection import (
    AutoSelector,
    EliminationSelector,
    LassoSelector,
    RankSelector,
    SearchSelector,
    TreeSelector,
    auto,
    ranked,
    search,
)
from fselect_core.selection.sizes import size_grid
from fselect_core.selection.workbench import MOST_SCREENED
from fselect_core.spaces.projections import MOST_MANIFOLD_ROWS
from fselect_core.spaces.sampling import MOST_ROWS_SHOWN
from fselect_core.splits import Resampling

FOLDS, TRAINING_SHARE = 5, 0.8
_TYPICAL_SIZE = 10
_RELEVANCE_ROWS, _RELEVANCE_CELLS = 3_000, 5_000_000
_USUAL_STEP = 0.1
_ROWS_SAMPLED = {"forest": 50_000, "permutation": 10_000, "relieved": relief.POOL}
_FOREST_ROWS = 25_000
_PASSES_TO_SET_UP = 5


def analysis_seconds(shape: Shape, builder: FeatureInducer | None = None) -> float:
    """`analyze`. A column that gives the target away doubles it."""
    used = shape.at_most(MOST_NESTED_ROWS)
    folds = _folds(Recipe().outer_folds(int(used.rows)), used)
    each = selection_seconds(AutoSelector(), used) + building_seconds(builder, used)
    models = _curve("extra_trees", used.at_most(auto.MOST_ROWS, 50)) / 2 + _fit(
        "extra_trees", used.at_most(_FOREST_ROWS, MOST_SCREENED)
    )
    return (folds + 1) * each + folds * models


def nested_seconds(
    selector: Any, shape: Shape, builder: FeatureInducer | None = None, folds: int = FOLDS
) -> float:
    """`evaluate`: the selection in each fold, and a model on the chosen columns and on all."""
    train, learner = shape.share_of_rows(TRAINING_SHARE), _learner(selector, shape)
    chosen = shape.at_most(columns=_TYPICAL_SIZE)
    models = _fit(learner, shape) + _fit(learner, chosen) + 2 * seconds("prepare", shape.encoded)
    return folds * (building_seconds(builder, train) + selection_seconds(selector, train) + models)


def comparison_seconds(
    methods: Iterable[str],
    shape: Shape,
    learner: str,
    n_features: Any = "auto",
    builder: FeatureInducer | None = None,
) -> float:
    """`compare`, with its two baselines."""
    folds = _folds(Recipe().outer_folds(int(shape.rows)), shape)
    selectors = [CONTENDERS[name].build(learner=learner, n_features=n_features) for name in methods]
    return sum(nested_seconds(each, shape, builder, folds) for each in [*selectors, *[learner] * 2])


def building_seconds(builder: FeatureInducer | None, shape: Shape) -> float:
    """Making the columns once: counting any words, and building features if asked."""
    total = seconds("words", replace(shape, columns=shape.words)) if shape.words else 0.0
    if builder is None or builder.method is None:
        return total
    used = shape.at_most(inducer.MOST_ROWS, proposals.MOST_AMOUNTS)
    total += seconds(f"build:{builder.method}", used.encoded)
    if builder.method == "forward" and builder.learner is not None:
        total += builder.max_features * _TYPICAL_SIZE * _subset(builder.learner, used) / 2
    return total


def ranking_seconds(scorer: str, shape: Shape) -> float:
    if scorer in ("relieff", "relief"):  # the work is visits times pool, where it was rows squared
        pairs = min(shape.rows, relief.VISITS) * min(shape.rows, relief.POOL)
        shape = shape.at_most(pairs**0.5)
    step = "bns" if SCORERS[scorer].for_words else scorer
    return seconds(f"rank:{step}", shape.at_most(_ROWS_SAMPLED.get(scorer)))


def size_curve_seconds(selector: RankSelector, shape: Shape) -> float:
    if selector.learner == "knn":
        shape = shape.at_most(ranked.MOST_NEIGHBOUR_ROWS)
    ranking = ranking_seconds(selector.scorer, shape.share_of_rows(TRAINING_SHARE))
    return FOLDS * (ranking + _curve(selector.learner, shape))


def relevance_seconds(shape: Shape) -> float:
    rows = min(_RELEVANCE_ROWS, max(_RELEVANCE_CELLS / shape.columns, 300))
    return seconds("relevance", shape.at_most(rows).encoded)


def projection_seconds(method: str, shape: Shape) -> float:
    most = MOST_ROWS_SHOWN if method in ("pca", "lda") else MOST_MANIFOLD_ROWS
    return seconds(f"project:{method}", shape.at_most(most).encoded)


def word_study_seconds(learner: str, shape: Shape) -> float:
    """A model for each metric and size sees few of a text's words, so its table is narrow."""
    narrow = replace(shape, columns=max(shape.words / _TYPICAL_SIZE, 1), classes=2, spread=1.0)
    models = len(WORD_METRICS) * len(SIZES) * _fit(learner, narrow)
    return FOLDS * (building_seconds(None, shape) + models)


def selection_seconds(selector: Any, shape: Shape) -> float:
    """One `fit` of a selector with named methods. Anything else is taken to keep all columns."""
    match selector:
        case AutoSelector():
            return seconds("auto", shape.at_most(auto.MOST_ROWS, MOST_SCREENED).encoded)
        case SearchSelector():
            return _search(selector, shape)
        case RankSelector():
            tries_sizes = selector.n_features in ("auto", "one_se") and not (
                selector.weighted or selector.threshold is not None
            )
            rankings = _TYPICAL_SIZE if selector.n_features == "gap" else 1
            curve = size_curve_seconds(selector, shape) if tries_sizes else 0.0
            return rankings * ranking_seconds(selector.scorer, shape) + curve
        case EliminationSelector():
            return _elimination(selector, shape)
        case LassoSelector():
            runs = 1 if isinstance(selector.n_features, str) else 1 / (1 + FOLDS)
            return runs * seconds("lasso", shape.encoded)
        case TreeSelector():
            if selector.max_depth == "auto":
                return seconds(f"tree:{selector.tree}", shape.encoded)
            return _fit(selector.tree, shape)
    return 0.0


def is_open_ended(selector: SearchSelector) -> bool:
    """Whether the search adds columns until they stop helping, which nobody can foresee."""
    adds = selector.search != "exhaustive" and not SEARCHES[selector.search].starts_full
    return adds and selector.n_features == "auto" and not (selector.max_features or selector.budget)


def _search(selector: SearchSelector, shape: Shape) -> float:
    bundled = sum(len(bundle) - 1 for bundle in selector.bundles or ())
    fixed = len(selector.keep or ()) + len(selector.exclude or ())
    free = clone(selector).set_params(keep=None, exclude=None, bundles=None)
    if is_open_ended(selector):  # more rows show smaller gains, so the search goes on for longer
        free.set_params(n_features=int(np.clip(0.6 * shape.rows**0.5, _TYPICAL_SIZE, 40)))
    subsets = free.cost(np.zeros((1, max(int(shape.columns) - bundled - fixed, 1))))
    if selector.search == "exhaustive":  # a longer one is refused, or cut short
        subsets = min(subsets, selector.budget or search.MOST_SUBSETS)
    goal = free.n_features if isinstance(free.n_features, int) else None
    size = min(goal or selector.max_features or _TYPICAL_SIZE, shape.columns) / 2
    if SEARCHES[selector.search].starts_full or selector.start == "all":
        size = shape.columns * 2 / 3
    typical = shape.at_most(columns=max(size, 1))
    if selector.objective == "learner":
        each = _subset(selector.learner, typical) * _folds(selector.cv, shape) / FOLDS
    else:
        each = seconds(f"subset:{selector.objective}", typical)
    preparing = FOLDS * _PASSES_TO_SET_UP * seconds("prepare", shape.encoded)
    return preparing + selection_seconds(selector.start, shape) + int(subsets) * each


def _elimination(selector: EliminationSelector, shape: Shape) -> float:
    """The rounds' widths add up to 1 / step tables for a share, and to a triangle for a count."""
    step = selector.step
    tables = 1 / step if step < 1 else shape.columns / step / 2
    # Closer rounds start from nearer answers, so each is cheaper.
    rounds = tables * _USUAL_STEP
    once = (
        seconds(f"eliminate:{selector.learner}", shape.encoded) * rounds / (1 + log(1 + rounds) / 2)
    )
    if not isinstance(selector.n_features, str):
        return once
    return once + FOLDS * (once * TRAINING_SHARE + _curve(selector.learner, shape))


def _curve(learner: str, shape: Shape) -> float:
    return sum(_fit(learner, shape.at_most(columns=size)) for size in size_grid(int(shape.columns)))


def _fit(learner: str, shape: Shape) -> float:
    """On four fifths of the rows, with predictions for the rest."""
    return seconds(f"fit:{learner}", shape.encoded)


def _subset(learner: str, shape: Shape) -> float:
    if f"subset:{learner}" in rates():
        # A batch evaluator pays for each level of the category that it tries.
        return shape.spread * seconds(f"subset:{learner}", shape.encoded)
    return FOLDS * _fit(learner, shape)


def _learner(selector: Any, shape: Shape) -> str:
    """A learner's name stands for that learner on all columns."""
    if isinstance(selector, AutoSelector):
        return "extra_trees"
    name = selector if isinstance(selector, str) else getattr(selector, "learner", None)
    return str(name or ("logistic" if shape.classes else "linear"))


def _folds(cv: Any, shape: Shape) -> int:
    if not isinstance(cv, Resampling):
        return int(cv)
    by_method = {"kfold": cv.folds, "repeated": cv.folds * cv.rounds, "bootstrap": cv.rounds}
    return by_method.get(cv.method, 1 if cv.method == "hold_out" else int(shape.rows))
