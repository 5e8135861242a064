"""Two new axes made from many columns. They build columns, and select none."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from fselect_core.arrays import Floats, Ints
from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.preparation import Preparation, Preparer
from fselect_core.preparation.discretise import quantile_classes
from fselect_core.problem import Problem
from fselect_core.progress import checkpoint
from fselect_core.spaces.sampling import MOST_ROWS_SHOWN, rows_of, sample_rows
from fselect_core.spaces.view import (
    MOST_UNLABELLED_SHOWN,
    View,
    as_frame,
    checked_target,
    view_of,
)
from fselect_core.splits import Resampling, make_splits
from fselect_core.targets import typed_target

PROJECTIONS = Catalogue(
    "projection",
    Method("pca", "PCA", "The directions in which the rows vary most.", BOTH_TASKS),
    Method("lda", "LDA", "The directions that best part the target's values.", BOTH_TASKS),
    Method("isomap", "Isomap", "Unrolls the data along paths between near rows.", BOTH_TASKS),
    Method(
        "tsne",
        "t-SNE",
        "Keeps near rows near; the sizes of clusters and the gaps between them mean little.",
        BOTH_TASKS,
    ),
)
MOST_MANIFOLD_ROWS = 1000
_MOST_CELLS = 7_000_000
_MANIFOLD_INPUTS = 50
_FEWEST_ROWS = 4


@dataclass(frozen=True)
class Projection:
    """`loadings` are the prepared columns' weights in each axis; `explained` is for PCA."""

    view: View
    loadings: pd.DataFrame | None
    explained: Floats | None
    notes: tuple[str, ...]


def project(
    X: Any,
    y: Any,
    method: str = "pca",
    unlabelled: pd.DataFrame | None = None,
    groups: Any = None,
    time: Any = None,
    preparation: Preparation | None = None,
) -> Projection:
    """LDA uses the target, so it is fitted on half of the rows and shows the other half."""
    label, X = PROJECTIONS.find(method).label, as_frame(X)
    target, linear = checked_target(X, y), method in ("pca", "lda")
    most = min(MOST_ROWS_SHOWN if linear else MOST_MANIFOLD_ROWS, _MOST_CELLS // X.shape[1])
    rows, notes = sample_rows(target, most), []
    if len(rows) < len(X):
        notes.append(f"Made from a sample of {len(rows):,} of the {len(X):,} rows.")
    train = shown = rows
    if method == "lda":
        roles = target.take(rows).decoded(), rows_of(groups, rows), rows_of(time, rows)
        problem = Problem.of(X.iloc[rows], *roles, target.task)
        halves = make_splits(problem, Resampling("hold_out", test_share=0.5)).folds[0]
        train, shown = rows[halves.train], rows[halves.test]
        notes.append(
            f"These axes use the target, so they were fitted on {len(train):,} rows and only "
            f"the {len(shown):,} held-out rows are drawn."
        )
    frame = labelled = X.iloc[shown]
    if unlabelled is not None and len(unlabelled):
        frame = pd.concat([frame, unlabelled[X.columns].iloc[:MOST_UNLABELLED_SHOWN]])
    checkpoint()
    preparer = Preparer(preparation)
    seen = preparer.fit_transform(labelled if shown is train else X.iloc[train], target.take(train))
    if len(seen) < _FEWEST_ROWS or np.count_nonzero(np.ptp(seen, axis=0)) < 2:
        raise InputError(
            f"{label} needs at least two columns that vary and {_FEWEST_ROWS} rows to fit on. "
            "Add columns or rows."
        )
    inputs = seen if shown is train and len(frame) == len(seen) else preparer.transform(frame)
    checkpoint()
    weights = explained = None
    names = [f"{label} axis {number}" for number in (1, 2)]
    if method == "pca":
        pca = PCA(min(10, *seen.shape), random_state=0).fit(seen)
        weights, explained = pca.components_[:2].T, pca.explained_variance_ratio_
        names = [f"{names[axis]} ({explained[axis]:.0%} of variance)" for axis in (0, 1)]
    elif method == "lda":
        labels = target.values[train]
        weights = _discriminants(seen, labels if target.n_classes else quantile_classes(labels))
        if weights.shape[1] < 2:
            weights = np.column_stack([weights, _widest_beside(seen, weights[:, 0])])
            names[1] = "Widest remaining direction"
    places = _unrolled(inputs, method) if weights is None else (inputs - seen.mean(0)) @ weights
    placed = pd.DataFrame(places, index=frame.index, columns=names)
    truth = typed_target(y, target.task).iloc[shown]
    view = view_of(placed.iloc[: len(shown)], truth, unlabelled=placed.iloc[len(shown) :])
    # All classes, even those absent from these rows, so that each keeps its colour.
    view = replace(view, target=target.take(shown), rows=shown)
    loadings = None
    if weights is not None:
        loadings = pd.DataFrame(weights, index=preparer.get_feature_names_out(), columns=names)
    return Projection(view, loadings, explained, tuple(notes))


def _discriminants(seen: Floats, labels: Ints) -> Floats:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    present = np.unique(labels)
    if not 1 < len(present) < len(labels):
        raise InputError("LDA needs two classes, and more rows than classes, to fit on. Add rows.")
    # A speck of noise keeps a column that parts the classes perfectly from being dropped.
    speck = np.random.default_rng(0).normal(size=seen.shape) * seen.std(axis=0) * 1e-6
    lda = LinearDiscriminantAnalysis().fit(seen + speck, labels)
    if not lda.scalings_.shape[1]:
        raise InputError("The classes have the same means, so LDA finds no axis. Try t-SNE.")
    return np.asarray(lda.scalings_[:, : min(2, len(present) - 1)])


def _widest_beside(seen: Floats, direction: Floats) -> Floats:
    unit = direction / np.linalg.norm(direction)
    rest = seen - np.outer(seen @ unit, unit)
    return np.asarray(PCA(1, random_state=0).fit(rest).components_[0])


def _unrolled(inputs: Floats, method: str) -> Floats:
    from sklearn.manifold import TSNE, Isomap

    if min(inputs.shape) > _MANIFOLD_INPUTS:
        inputs = PCA(_MANIFOLD_INPUTS, random_state=0).fit_transform(inputs)
    checkpoint()
    if method == "isomap":
        model = Isomap(n_neighbors=min(10, len(inputs) - 1), eigen_solver="dense")
    else:
        model = TSNE(perplexity=min(30, (len(inputs) - 1) / 3), max_iter=500, random_state=0)
    return np.asarray(model.fit_transform(inputs), dtype=float)
