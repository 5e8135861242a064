"""The compiled solver of a logistic regression, and of all with a few columns more or fewer.

A model's parameters are log odds against the first class: for each of its columns in turn, one
for each plane. It takes quasi-Newton steps from a rough inverse Hessian, and a true one where
that fails. Rows are taken a stretch at a time, so that tall tables stay in the cache.
"""

import math
from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit

_CONVERGED = 1e-14  # in the Newton decrement, so whatever the columns' units
_MOST_STEPS, _MOST_CAREFUL_STEPS = 200, 1000
_STIFFENING = 1e-7  # of the diagonal: the least that keeps any inverse clear of its own rounding
_MOST_PARAMETERS_TO_REFRESH = 48
_STRETCH, _WHOLE_VECTORS = 512, 32
_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))

_FLAGS = {"fastmath": {"contract", "reassoc"}, "error_model": "numpy", "_nrt": False}
_entry = njit(nogil=True, cache=True, **_FLAGS)
_loop = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_FLAGS)


class Rows(NamedTuple):
    """`design` has a line for each column, after one of ones. Rows of no weight pad it."""

    design: Floats
    indicators: Floats
    weights: Floats
    penalty: Floats

    @classmethod
    def of(cls, X: Floats, y: Ints, weights: Floats, C: float) -> "Rows":
        """Penalised as scikit-learn's model is."""
        n_planes, n_columns = int(y.max()), X.shape[1] + 1
        lines = np.zeros((n_columns + n_planes + 1, len(y) + -len(y) % _WHOLE_VECTORS))
        filled = lines[:, : len(y)]
        filled[0], filled[1:n_columns], filled[-1] = 1, X.T, weights
        filled[n_columns:-1] = y == np.arange(1, n_planes + 1)[:, None]
        # Penalising every class's weights, written in differences from the first class.
        penalty = (np.eye(n_planes) - (1 / (n_planes + 1) if n_planes > 1 else 0)) / C
        return cls(lines[:n_columns], lines[n_columns:-1], lines[-1], penalty)


class Fit(NamedTuple):
    """Room for one model, of which only the start need be in use. `point` is its parameters."""

    columns: Ints
    point: Floats
    probabilities: Floats
    inverse: Floats
    vectors: Floats
    spare: Floats

    @classmethod
    def with_room(cls, rows: Rows, n_columns: int) -> "Fit":
        size = n_columns * len(rows.penalty)
        return cls(
            np.arange(n_columns),
            np.zeros(size),
            np.empty_like(rows.indicators),
            np.empty((size, size)),
            np.empty((4, size)),
            np.empty((2, _STRETCH)),
        )


@njit(inline="always")
def _exp(x: float) -> float:
    """To 13 digits. The C library's takes one number at a time, and would be most of the cost."""
    x = min(max(x, -700.0), 700.0)
    twos = np.rint(x * (1 / math.log(2)))
    rest, power = x - twos * math.log(2), 0.0
    for term in _TAYLOR:
        power = power * rest + term
    return power * np.int64((np.int64(np.int32(twos)) + 1023) << 52).view(np.float64)


@_loop
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@_loop
def _add_multiple(total: Floats, factor: float, values: Floats) -> None:
    for i in range(len(total)):
        total[i] += factor * values[i]


@_loop
def _combine(design: Floats, columns: Ints, factors: Floats, first: int, odds: Floats) -> None:
    """The weighted sum of the columns, for the rows from `first` on."""
    odds[:] = 0.0
    in_fours = len(columns) - len(columns) % 4
    for at in range(0, in_fours, 4):
        a, b, c, d = _four_lines(design, columns, at, first)
        fa, fb, fc, fd = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        for i in range(len(odds)):
            odds[i] += fa * a[i] + fb * b[i] + fc * c[i] + fd * d[i]
    for at in range(in_fours, len(columns)):
        _add_multiple(odds, factors[at], design[columns[at], first:])


@_loop
def _project(design: Floats, columns: Ints, values: Floats, first: int, totals: Floats) -> None:
    """Add each column's inner product with `values`, which start at the row `first`."""
    in_fours = len(columns) - len(columns) % 4
    for at in range(0, in_fours, 4):
        a, b, c, d = _four_lines(design, columns, at, first)
        ta = tb = tc = td = 0.0
        for i in range(len(values)):
            ta, tb = ta + values[i] * a[i], tb + values[i] * b[i]
            tc, td = tc + values[i] * c[i], td + values[i] * d[i]
        for offset, total in enumerate((ta, tb, tc, td)):
            totals[at + offset] += total
    for at in range(in_fours, len(columns)):
        totals[at] += _dot(values, design[columns[at], first:])


@njit(inline="always")
def _four_lines(design: Floats, columns: Ints, at: int, first: int) -> tuple[Floats, ...]:
    a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
    return design[a, first:], design[b, first:], design[c, first:], design[d, first:]


@_loop
def _to_probabilities(odds: Floats, first: int, top: Floats, total: Floats) -> None:
    """In place, for as many rows from `first` on as the two working arrays hold."""
    if len(odds) == 1:
        line = odds[0, first:]
        for i in range(len(top)):
            line[i] = 1 / (1 + _exp(-line[i]))
        return
    top[:] = 0.0
    for plane in range(len(odds)):
        line = odds[plane, first:]
        for i in range(len(top)):
            top[i] = max(top[i], line[i])
    for i in range(len(top)):
        total[i] = _exp(-top[i])
    for plane in range(len(odds)):
        line = odds[plane, first:]
        for i in range(len(top)):
            line[i] = _exp(line[i] - top[i])
        _add_multiple(total, 1.0, line)
    for plane in range(len(odds)):
        line = odds[plane, first:]
        for i in range(len(top)):
            line[i] /= total[i]


@_loop
def _gradient(
    rows: Rows, columns: Ints, point: Floats, slope: Floats, probabilities: Floats, spare: Floats
) -> None:
    """Fill `slope`, and each row's `probabilities`. `spare` is two lines of `_STRETCH`."""
    n_planes, n_rows = rows.indicators.shape
    slope[:] = 0.0
    for first in range(0, n_rows, _STRETCH):
        count = min(_STRETCH, n_rows - first)
        errors, weights = spare[0, :count], rows.weights[first:]
        for plane in range(n_planes):
            odds = probabilities[plane, first : first + count]
            _combine(rows.design, columns, point[plane::n_planes], first, odds)
        _to_probabilities(probabilities, first, errors, spare[1, :count])
        for plane in range(n_planes):
            given, actual = probabilities[plane, first:], rows.indicators[plane, first:]
            for i in range(count):
                errors[i] = (given[i] - actual[i]) * weights[i]
            _project(rows.design, columns, errors, first, slope[plane::n_planes])
    for at in range(n_planes, len(slope), n_planes):
        for plane in range(n_planes):
            slope[at + plane] += _dot(rows.penalty[plane], point[at:])


@_loop
def _curvature(
    rows: Rows, columns: Ints, known: int, probabilities: Floats, hessian: Floats, spare: Floats
) -> None:
    """Fill the Hessian up to its diagonal, for all but the first `known` columns."""
    n_planes, n_rows = rows.indicators.shape
    for at in range(known, len(columns)):
        hessian[at * n_planes : (at + 1) * n_planes, : (at + 1) * n_planes] = 0.0
    for first in range(0, n_rows, _STRETCH):
        count = min(_STRETCH, n_rows - first)
        weighted, weights = spare[0, :count], rows.weights[first:]
        for a in range(n_planes):
            for b in range(a + 1):
                one, other = probabilities[a, first:], probabilities[b, first:]
                for at in range(known, len(columns)):
                    line = rows.design[columns[at], first:]
                    for i in range(count):
                        weighted[i] = one[i] * ((a == b) - other[i]) * weights[i] * line[i]
                    totals = hessian[at * n_planes + a, b::n_planes]
                    _project(rows.design, columns[: at + 1], weighted, first, totals)
    for at in range(known, len(columns)):
        own = at * n_planes
        for a in range(n_planes):
            for b in range(a + 1):
                # The intercept's tiny share is for when every probability is 0 or 1.
                hessian[own + a, own + b] += rows.penalty[a, b] if at else 1e-12 * (a == b)
                for earlier in range(0, own + 1, n_planes):
                    hessian[own + b, earlier + a] = hessian[own + a, earlier + b]


@_loop
def _times(inverse: Floats, vector: Floats, product: Floats) -> None:
    for i in range(len(vector)):
        product[i] = _dot(vector, inverse[i])


@_entry
def _invert(
    rows: Rows, fit: Fit, known: int, n_columns: int, probabilities: Floats, stiffening: float
) -> None:
    """Border the inverse Hessian of the first `known` columns, one parameter at a time."""
    inverse, mapped, n_planes = fit.inverse, fit.vectors[3], len(rows.penalty)
    _curvature(rows, fit.columns[:n_columns], known, probabilities, inverse, fit.spare)
    for new in range(known * n_planes, n_columns * n_planes):
        _times(inverse, inverse[new, :new], mapped)
        own = inverse[new, new] * (1 + stiffening)
        rate = 1 / max(own - _dot(inverse[new, :new], mapped), 1e-14 * own)  # against rounding
        for i in range(new):
            _add_multiple(inverse[i, :new], rate * mapped[i], mapped)
            inverse[i, new] = inverse[new, i] = -rate * mapped[i]
        inverse[new, new] = rate


@_loop
def _drop(fit: Fit, place: int, n_columns: int, n_planes: int) -> None:
    """Zero a column as is best were the loss quadratic, and give its place to the last one."""
    inverse, point = fit.inverse, fit.point
    for plane in range(n_planes - 1, -1, -1):
        gone, last = place * n_planes + plane, (n_columns - 1) * n_planes + plane
        line = inverse[gone]
        _add_multiple(point[: last + 1], -point[gone] / line[gone], line)
        for i in range(last + 1):
            if i != gone:
                _add_multiple(inverse[i, : last + 1], -line[i] / line[gone], line)
                inverse[i, gone] = inverse[i, last]
        for i in range(last):
            line[i] = inverse[last, i]
        point[gone] = point[last]
    fit.columns[place] = fit.columns[n_columns - 1]


@_loop
def _learn_curvature(inverse: Floats, step: Floats, change: Floats, mixed: Floats) -> None:
    """The BFGS update, after subtracting `step` took `change` off the slope."""
    along = _dot(step, change)
    if along > 0:
        _times(inverse, change, mixed)
        stretch = (1 + _dot(change, mixed) / along) / 2
        for i in range(len(step)):
            mixed[i] = (step[i] * stretch - mixed[i]) / along
        for i in range(len(step)):
            for j in range(len(step)):
                inverse[i, j] += step[i] * mixed[j] + mixed[i] * step[j]


@_loop
def _descend(rows: Rows, fit: Fit, n_columns: int, has_inverse: bool, careful: bool) -> bool:
    """Whether `fit.point` reached the optimum. `careful` steps are slower, and never overshoot."""
    size, stiffening = n_columns * len(rows.penalty), _STIFFENING * careful
    columns, point = fit.columns[:n_columns], fit.point[:size]
    slope, step, change = fit.vectors[0, :size], fit.vectors[1, :size], fit.vectors[2, :size]
    _gradient(rows, columns, point, slope, fit.probabilities, fit.spare)
    decrement = previous = np.inf
    for count in range(_MOST_CAREFUL_STEPS if careful else _MOST_STEPS):
        if has_inverse:
            _times(fit.inverse, slope, step)
            decrement = _dot(slope, step)
        slow = decrement > 0.02 * previous and decrement > 1e-4
        if not has_inverse or (slow and (size <= _MOST_PARAMETERS_TO_REFRESH or count % 12 == 11)):
            _invert(rows, fit, np.intp(0), n_columns, fit.probabilities, stiffening)
            _times(fit.inverse, slope, step)
            decrement, has_inverse = _dot(slope, step), True
        if not 0 <= decrement < np.inf:  # rounding has spoilt the inverse
            return False
        _add_multiple(point, -1.0, step)
        if decrement <= _CONVERGED:
            return True
        for i in range(size):
            change[i] = slope[i]
        for _ in range(60):  # cut back a step that overshoots
            _gradient(rows, columns, point, slope, fit.probabilities, fit.spare)
            uphill = -_dot(slope, step)
            if uphill <= (0.0 if careful else 0.2 if decrement > 1 else 0.9) * decrement:
                break
            shrink = min(max(decrement / (decrement + uphill), 0.1), 0.8)
            _add_multiple(point, 1 - shrink, step)
            for i in range(size):
                step[i] *= shrink
            decrement *= shrink
        _add_multiple(change, -1.0, slope)
        _learn_curvature(fit.inverse, step, change, fit.vectors[3])
        previous = decrement
    return False


@_entry
def _minimise(rows: Rows, fit: Fit, n_columns: int, has_inverse: bool) -> None:
    """Huge values can leave a Hessian all but singular, and quick steps then go astray."""
    if not _descend(rows, fit, n_columns, has_inverse, np.bool_(False)):
        fit.point[:] = 0.0
        _descend(rows, fit, n_columns, np.bool_(False), np.bool_(True))


def solve(rows: Rows, fit: Fit, n_columns: int) -> None:
    """Solve for the first of `fit.columns` from `fit.point`, and take the curvature there."""
    _minimise(rows, fit, n_columns, False)
    _invert(rows, fit, 0, n_columns, fit.probabilities, 0.0)


@_entry
def solve_neighbours(
    rows: Rows,
    base: Fit,
    n_base: int,
    blocks: Ints,
    adding: bool,
    fit: Fit,
    test: Floats,
    odds: Floats,
) -> None:
    """For each block added to or dropped from a solved base, fill in the `test` rows' `odds`."""
    n_planes = len(rows.penalty)
    for model in range(len(blocks)):
        fit.point[:], n_columns = 0.0, n_base
        for i in range(n_base * n_planes):
            fit.columns[i // n_planes], fit.point[i] = base.columns[i // n_planes], base.point[i]
            for j in range(n_base * n_planes):
                fit.inverse[i, j] = base.inverse[i, j]
        for column in blocks[model]:
            if adding:
                fit.columns[n_columns] = column
            else:
                place = 0
                while fit.columns[place] != column:
                    place += 1
                _drop(fit, place, n_columns, n_planes)
            n_columns += 1 if adding else -1
        if n_columns > n_base:
            _invert(rows, fit, n_base, n_columns, base.probabilities, 0.0)
        _minimise(rows, fit, n_columns, np.bool_(True))
        for plane in range(n_planes):
            factors = fit.point[plane::n_planes]
            _combine(test, fit.columns[:n_columns], factors, np.intp(0), odds[model, plane])
