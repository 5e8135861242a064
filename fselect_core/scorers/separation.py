"""Scorers built on means and spreads. A column scores as its best view, except in the F-test."""

import numpy as np
from scipy.special import fdtrc, ndtr, stdtr

from fselect_core.arrays import Floats
from fselect_core.problem import Problem
from fselect_core.scorers.base import (
    Run,
    Scored,
    best_by_column,
    column_blocks,
    least_p_by_column,
    level_codes,
)
from fselect_core.scorers.moments import (
    NO_SPREAD,
    Moments,
    class_sizes,
    column_means,
    is_sound,
    mean_squares,
    moments,
)


def variance(problem: Problem, run: Run) -> Scored:
    """A category gets half its Gini impurity, which for two levels is the variance of 0 and 1."""
    table = problem.table
    with np.errstate(over="ignore", invalid="ignore"):
        means, squares = column_means(table.cells), mean_squares(table.cells)
        scores = squares - means**2
        doubtful = np.flatnonzero(~is_sound(scores, squares) & ~table.is_category)
        for columns, block in column_blocks(table.cells, doubtful):
            scores[columns] = np.nanvar(block, axis=0)
    for column in np.flatnonzero(table.is_category):
        shares = np.bincount(level_codes(table.column(column))) / len(table)
        scores[column] = (1 - shares @ shares) / 2
    return Scored(scores)


def pearson(problem: Problem, run: Run) -> Scored:
    return _correlation(problem, moments(problem))


def spearman(problem: Problem, run: Run) -> Scored:
    return _correlation(problem, moments(problem, ranked=True))


def _correlation(problem: Problem, views: Moments) -> Scored:
    best, freedom = np.abs(correlations(problem, views)).max(axis=0), max(len(problem) - 2, 1)
    t = best * np.sqrt(freedom / np.maximum(1 - best**2, NO_SPREAD))
    return _by_column(problem, views, best, 2 * stdtr(freedom, -t) * _contrasts(problem))


def correlations(problem: Problem, views: Moments) -> Floats:
    """With a numeric target, or in one row for each class with being of that class."""
    if not problem.target.n_classes:
        return np.clip(views.means, -1, 1)
    sizes = class_sizes(problem)[:, None]
    return np.asarray(np.clip(views.means * np.sqrt(sizes / (len(problem) - sizes)), -1, 1))


def _contrasts(problem: Problem) -> int:
    classes = len(class_sizes(problem)) if problem.target.n_classes else 1
    return classes if classes > 2 else 1


def roc(problem: Problem, run: Run) -> Scored:
    """The p is that of Mann and Whitney's test, in its normal approximation."""
    views, others = moments(problem, ranked=True), len(problem) - class_sizes(problem)[:, None]
    areas = 0.5 + np.abs(views.means * views.spreads / others).max(axis=0)
    z = np.abs(correlations(problem, views)).max(axis=0) * np.sqrt(len(problem) - 1)
    found = _by_column(problem, views, areas, 2 * ndtr(-z) * _contrasts(problem))
    return Scored(np.maximum(found.scores, 0.5), found.p)


def golub(problem: Problem, run: Run) -> Scored:
    views, shares = moments(problem, within=True), class_sizes(problem)[:, None] / len(problem)
    rest_means = -views.means * shares / (1 - shares)
    squares = shares * (views.variances + views.means**2)
    rest_variances = (squares.sum(axis=0) - squares) / (1 - shares) - rest_means**2
    rest_variances[rest_variances < NO_SPREAD] = 0.0
    noise = np.maximum(np.sqrt(views.variances) + np.sqrt(rest_variances), np.sqrt(NO_SPREAD))
    return _by_column(problem, views, (np.abs(views.means - rest_means) / noise).max(axis=0))


def fisher(problem: Problem, run: Run) -> Scored:
    views = moments(problem)
    return _by_column(problem, views, _odds(_explained(problem, views)))


def f_test(problem: Problem, run: Run) -> Scored:
    """A category is tested on all its levels at once; against classes, by Pillai's trace."""
    table, views = problem.table, moments(problem, every_level=True)
    is_level, categories = views.shares > 0, np.flatnonzero(table.is_category)
    explained = _explained(problem, views)
    traces = np.bincount(views.owners, explained * (1 - views.shares), table.shape[1])[categories]
    levels = np.bincount(views.owners, minlength=table.shape[1])[categories]

    owners = np.concatenate([views.owners[~is_level], categories])
    explained = np.concatenate([explained[~is_level], traces])
    own = np.concatenate([np.ones(np.count_nonzero(~is_level)), levels - 1])
    targets = len(class_sizes(problem)) - 1 if problem.target.n_classes else 1
    least = np.minimum(own, targets)
    above, below = own * targets, least * (len(problem) - 1 - own - targets + least)
    f = _odds(explained / least) * below / above
    p = fdtrc(above, np.maximum(below, 1), f)
    width = table.shape[1]
    return Scored(best_by_column(f, owners, width), least_p_by_column(p, owners, width))


def _explained(problem: Problem, views: Moments) -> Floats:
    """The share of each view's variance that the target accounts for."""
    if not problem.target.n_classes:
        return np.asarray(views.means[0] ** 2)
    return np.asarray(class_sizes(problem) / len(problem) @ views.means**2)


def _odds(share: Floats) -> Floats:
    return np.asarray(share / np.maximum(1 - share, NO_SPREAD))


def _by_column(problem: Problem, views: Moments, scores: Floats, p: Floats | None = None) -> Scored:
    width = problem.table.shape[1]
    least = None if p is None else least_p_by_column(p, views.owners, width)
    return Scored(best_by_column(scores, views.owners, width), least)
