"""Means and spreads against the target, for columns of any kind.

A column is seen through *views*: its values with gaps at the mean, a yes/no view of its gaps,
and for a category a yes/no view of each level. The yes/no views are never built, only counted.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.problem import Problem
from fselect_core.scorers.base import column_blocks, level_codes
from fselect_core.sparsity import Sparse, holding

_TILE = 1 << 15
_FEW_CLASSES = 3
_SAFE_SQUARES = 1e-200, 1e200
NO_SPREAD = 1e-12
"""A variance below this share of the whole is rounding error."""
VALUES = -1


class Moments(NamedTuple):
    """Of views scaled to mean 0 and variance 1; `spreads` are their deviations before that.

    For classes, `means` and, if asked for, `variances` have a row for each class that is present.
    For a numeric target, the one row of `means` is the correlation with it. `shares` is the share
    of rows that a level holds, and 0 for other views. `codes` are from `level_codes`, or `VALUES`.
    """

    means: Floats
    variances: Floats
    spreads: Floats
    shares: Floats
    owners: Ints
    codes: Ints


def class_sizes(problem: Problem) -> Ints:
    counts = problem.target.counts()
    return counts[counts > 0]


def moments(
    problem: Problem, ranked: bool = False, every_level: bool = False, within: bool = False
) -> Moments:
    """With `ranked`, of the ranks. Levels that say nothing new are left out, or `every_level`.

    The variances `within` each class cost as much as all the rest, so they are zero unless asked.
    """
    table, target = problem.table, problem.target
    if target.n_classes:
        present = np.flatnonzero(target.counts())
        averaging = (target.values == present[:, None]) / class_sizes(problem)[:, None]
    else:
        y = target.values[:, None]
        y = centred(mid_ranks(y) if ranked else y)[0].T
        y -= y.mean()  # again, as columns that are not centred would magnify what is left
        averaging = y / (y.std() * len(target))
    parts = list(_number_views(problem, averaging, ranked, within))
    for column in np.flatnonzero(table.is_category):
        codes = level_codes(table.column(column))
        counts = np.bincount(codes)
        levels = np.flatnonzero(counts)
        if not every_level:  # the second of two repeats the first; one row proves nothing
            levels = levels[-1:] if len(levels) == 2 else levels[counts[levels] > 1]
        means = np.array([np.bincount(codes, row)[levels] for row in averaging], dtype=float)
        shares, owners = counts[levels] / len(codes), np.full(len(levels), column)
        views = _yes_no(problem, means, shares, owners, ranked)
        parts.append(views._replace(shares=shares, codes=levels))
    if len(parts) == 1:
        return parts[0]
    return Moments(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))


def _number_views(
    problem: Problem, averaging: Floats, ranked: bool, within: bool
) -> Iterator[Moments]:
    table, left = problem.table, ~problem.table.is_category
    if table.is_sparse or not ranked:  # the table as it stands serves the usual column
        cells = _ranks_beside_zero(table.cells) if ranked else table.cells
        views, sound = _views_of(problem, averaging, cells, np.arange(len(left)), within)
        if (sound & left).all():
            yield views
            return
        yield Moments(*(part[..., sound & left] for part in views))  # type: ignore[arg-type]
        left &= ~sound
    for columns, block in column_blocks(table.cells, np.flatnonzero(left)):
        values, gappy = centred(mid_ranks(block) if ranked else block)
        yield _views_of(problem, averaging, values, columns, within)[0]
        if len(gappy):
            gaps = np.isnan(block[:, gappy]) * 1.0
            yield _yes_no(problem, averaging @ gaps, gaps.mean(axis=0), columns[gappy], ranked)


def _views_of(
    problem: Problem, averaging: Floats, values: Floats, owners: Ints, within: bool
) -> tuple[Moments, Bools]:
    """Also says which can be trusted: those without gaps, far-off means or extreme sizes."""
    with np.errstate(all="ignore"):
        means = _weighted(averaging, values)
        variances: Floats = np.zeros_like(means)
        if problem.target.n_classes:
            shares = class_sizes(problem) / len(problem)
            if within:
                squares = _weighted_squares(averaging, values)
                variances = squares - means**2
            mean: Floats = shares @ means
            square: Floats = shares @ squares if within else mean_squares(values)
            means = means - mean
        else:
            mean, square = column_means(values), mean_squares(values)
        whole = square - mean**2
        divisor = np.where(whole > 0, whole, 1.0)
        variances, means, spreads = variances / divisor, means / np.sqrt(divisor), np.sqrt(whole)
    variances[variances < NO_SPREAD] = 0.0
    codes = np.full(len(owners), VALUES)
    views = Moments(means, variances, spreads, np.zeros(len(owners)), owners, codes)
    return views, is_sound(whole, square)


def column_means(values: Any) -> Floats:
    return np.asarray(np.full(values.shape[0], 1 / values.shape[0]) @ values)


def mean_squares(values: Any) -> Floats:
    if not isinstance(values, np.ndarray):
        return column_means(values.power(2))
    return np.asarray(np.einsum("ij,ij->j", values, values) / len(values))


def _weighted(weights: Floats, values: Any) -> Floats:
    """`weights @ values`. For a matrix, BLAS first copies `values`; for a vector it does not."""
    few = len(weights) <= _FEW_CLASSES
    return np.array([row @ values for row in weights]) if few else weights @ values


def _weighted_squares(weights: Floats, values: Any) -> Floats:
    """`weights @ values**2`, a cacheful at a time."""
    if not isinstance(values, np.ndarray):
        return _weighted(weights, values.power(2))
    sums = np.zeros((len(weights), values.shape[1]))
    height = len(values) if values.flags.f_contiguous else max(_TILE // values.shape[1], 32)
    height = min(height, _TILE // 8)
    width = _TILE // height
    for top, left in product(range(0, len(values), height), range(0, values.shape[1], width)):
        rows, columns = slice(top, top + height), slice(left, left + width)
        sums[:, columns] += weights[:, rows] @ np.square(values[rows, columns])
    return sums


def is_sound(variance: Floats, mean_square: Floats) -> Bools:
    """Whether a variance taken from the mean square has kept its digits."""
    low, high = _SAFE_SQUARES
    return np.asarray((variance > low) & (mean_square < high) & (variance > mean_square / 100))


def _yes_no(problem: Problem, means: Floats, shares: Floats, owners: Ints, ranked: bool) -> Moments:
    spreads = np.sqrt(shares * (1 - shares))
    variances = np.zeros_like(means)
    if problem.target.n_classes:
        variances, means = means * (1 - means) / spreads**2, means - shares
        variances[variances < NO_SPREAD] = 0.0
    step = len(problem) / 2 if ranked else 1.0  # between the mid-ranks of no and yes
    zeros = np.zeros_like(owners)
    return Moments(means / spreads, variances, spreads * step, zeros * 0.0, owners, zeros)


def centred(block: Floats) -> tuple[Floats, Ints]:
    """A centred copy with zeros for gaps, and which columns have gaps.

    Columns whose squares would overflow or vanish are rescaled.
    """
    with np.errstate(all="ignore"):
        values = block - column_means(block)
        squares = np.einsum("ij,ij->j", values, values)
    odd = np.flatnonzero(~((squares > _SAFE_SQUARES[0]) & (squares < _SAFE_SQUARES[1])))
    if not len(odd):
        return values, odd
    gaps = np.isnan(block[:, odd])
    part = np.nan_to_num(block[:, odd] / 2 - np.fmax.reduce(block[:, odd]) / 2)
    reach = -part.min(axis=0)
    safe = (reach > 1e-90) & (reach < 1e90) | (reach == 0)
    part /= np.where(safe, 0.5, reach)
    part -= part.sum(axis=0) / np.maximum((~gaps).sum(axis=0), 1)
    part[gaps] = 0.0
    values[:, odd] = part
    return values, odd[gaps.any(axis=0)]


def mid_ranks(block: Floats) -> Floats:
    """Ranks down each column, equal values sharing theirs. Gaps stay gaps."""
    from fselect_core.scorers.counting import share_ranks

    columns = np.array(block.T, order="C")
    gaps = np.isnan(columns)
    columns[gaps] = np.inf  # NaN would put NumPy on its slow sort
    ranks = share_ranks(columns, np.argsort(columns))
    ranks[gaps] = np.nan
    return np.asarray(ranks.T)


def _ranks_beside_zero(cells: Sparse) -> Sparse:
    """`mid_ranks` less the rank of zero, so that they stay sparse. A gap spoils its column."""
    cells = cells.tocsc()
    stored = np.diff(cells.indptr)
    owners = np.repeat(np.arange(len(stored)), stored)
    order = np.lexsort((cells.data, owners))
    values = cells.data[order]
    starts = np.flatnonzero((np.diff(owners, prepend=-1) != 0) | (values != np.roll(values, 1)))
    equal = np.diff(starts, append=len(values))
    places = np.repeat(starts + equal / 2, equal)
    zero_at = cells.indptr[:-1] + np.bincount(owners, values < 0, len(stored))
    half_the_zeros = (cells.shape[0] - stored) / 2
    ranks = np.empty(len(values))
    ranks[order] = places - zero_at[owners] + np.sign(values) * half_the_zeros[owners]
    return holding(cells, ranks)
