"""The compiled Newton steps of a linear SVM with the squared hinge (Keerthi and DeCoste).

They minimise half the squared weights plus, for each row, its cost times the squared distance
from its score to a range. That is quadratic for as long as the same rows lie outside theirs.
"""

import numpy as np

from fselect_core.arrays import Floats, Ints
from fselect_core.compiling import njit

_MOST_STEPS = 500
_ROWS_AT_ONCE = 2048
_CONVERGED = 1e-17  # what a step would gain, as a share of the objective
_STIFFENING = 1 + 1e-14  # of the diagonal, which copied columns of huge values would swamp
_ANY_ORDER = {"reassoc", "nsz", "contract"}


@njit(nogil=True, cache=True, error_model="numpy", fastmath=_ANY_ORDER)
def descend(
    design: Floats, wide: bool, mix: Floats, low: Floats, high: Floats, costs: Floats
) -> None:
    """Take `mix` to the optimum, in place. The rows' scores are `mix @ design`.

    `design` holds the columns and `mix` their weights or, if `wide`, it is the rows' Gram
    matrix and the weights are that mix of the rows.
    """
    size, n_rows = design.shape
    pulls, curvature = np.empty(n_rows), np.zeros(n_rows)
    hessian = np.zeros((0, 0) if wide else (size, size))
    changed, scores = np.empty(n_rows, np.intp), mix @ design
    for _ in range(_MOST_STEPS):
        objective, n_changed = (mix @ (scores if wide else mix)) / 2, 0
        for row in range(n_rows):
            miss = scores[row] - min(max(scores[row], low[row]), high[row])
            pulls[row] = 2 * costs[row] * miss
            objective += costs[row] * miss * miss
        for row in range(n_rows):
            changed[n_changed] = row
            n_changed += (pulls[row] != 0) != (curvature[row] != 0)
        rows = changed[:n_changed]
        gained = np.empty(n_changed)
        for at, row in enumerate(rows):
            gained[at] = -curvature[row] if curvature[row] else 2 * costs[row]
            curvature[row] += gained[at]

        if wide:
            step = _step_by_rows(design, curvature, mix, pulls)
        else:
            for first in range(0, n_changed, _ROWS_AT_ONCE):
                part = slice(first, first + _ROWS_AT_ONCE)
                _add_rows(hessian, design, rows[part], gained[part])
            step = _step_by_columns(hessian, design, mix, pulls)
        shift = step @ design
        drift = shift if wide else step
        along, bend = mix @ drift, step @ drift
        gain = along + pulls @ shift
        if not gain > 0:
            return
        last = gain <= _CONVERGED * objective
        length = 1.0 if last else _length(scores, shift, low, high, costs, along, bend, gain)
        for at in range(size):
            mix[at] -= length * step[at]
        for row in range(n_rows):
            scores[row] -= length * shift[row]
        if last:
            return


@njit(nogil=True, cache=True)
def _add_rows(hessian: Floats, design: Floats, rows: Ints, gained: Floats) -> None:
    """Only the rows that crossed their margin change the Hessian."""
    size = len(design)
    plain, weighted = np.empty((size, len(rows))), np.empty((size, len(rows)))
    for column in range(size):
        for at in range(len(rows)):
            plain[column, at] = design[column, np.uintp(rows[at])]
            weighted[column, at] = plain[column, at] * gained[at]
    added = plain @ weighted.T
    for a in range(size):
        for b in range(size):
            hessian[a, b] += added[a, b]


@njit(nogil=True, cache=True)
def _step_by_columns(hessian: Floats, design: Floats, mix: Floats, pulls: Floats) -> Floats:
    system, slope = hessian.copy(), design @ pulls
    for column in range(len(mix)):
        system[column, column] = abs(system[column, column]) * _STIFFENING + 1
        slope[column] += mix[column]
    step: Floats = _solved(system, slope)
    return step


@njit(nogil=True, cache=True)
def _step_by_rows(gram: Floats, curvature: Floats, mix: Floats, pulls: Floats) -> Floats:
    """Rows within their range leave the mix, and the others share out what they did."""
    step, rows = mix.copy(), np.nonzero(curvature)[0]
    for row in rows:
        step[row] = 0
    system, sides = np.empty((len(rows), len(rows))), np.empty(len(rows))
    for a, row in enumerate(rows):
        for b, other in enumerate(rows):
            system[a, b] = gram[row, other]
        system[a, a] = system[a, a] * _STIFFENING + 1 / curvature[row]
        sides[a] = (mix[row] + pulls[row]) / curvature[row] - gram[row] @ step
    for a, value in enumerate(_solved(system, sides)):
        step[rows[a]] = value
    return step


@njit(nogil=True, cache=True, error_model="numpy", fastmath=_ANY_ORDER)
def _solved(system: Floats, sides: Floats) -> Floats:
    """By Cholesky's method, in place. LAPACK's takes seconds to compile, and fails on rounding."""
    for a in range(len(sides)):
        for b in range(a + 1):
            rest = system[a, b]
            for k in range(b):
                rest -= system[a, k] * system[b, k]
            if b < a:
                system[a, b] = rest / system[b, b]
            else:
                system[a, a] = np.sqrt(max(rest, (_STIFFENING - 1) * system[a, a]))
        for k in range(a):
            sides[a] -= system[a, k] * sides[k]
        sides[a] /= system[a, a]
    for a in range(len(sides) - 1, -1, -1):
        sides[a] /= system[a, a]
        for k in range(a):
            sides[k] -= system[a, k] * sides[a]
    return sides


@njit(nogil=True, cache=True, error_model="numpy", fastmath=_ANY_ORDER)
def _length(
    scores: Floats,
    shift: Floats,
    low: Floats,
    high: Floats,
    costs: Floats,
    along: float,
    bend: float,
    gain: float,
) -> float:
    """How much of the step to take: about where the objective stops falling."""
    short, long, length = 0.0, np.inf, 1.0
    for _ in range(60):
        fall, curve = along - length * bend, bend
        for row in range(len(scores)):
            score = scores[row] - length * shift[row]
            miss, force = score - min(max(score, low[row]), high[row]), 2 * costs[row] * shift[row]
            fall += force * miss
            curve += force * shift[row] * (miss != 0)
        if abs(fall) <= 0.01 * gain:
            break
        short, long = (length, long) if fall > 0 else (short, length)
        length += fall / curve
        if not short < length < long:
            length = min((short + long) / 2, 2 * short + 1)
    return length
