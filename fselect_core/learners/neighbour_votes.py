"""The compiled search for nearest rows, for many subsets of the columns at once.

The subsets share most of their columns, which put a floor under each training row's distance in
all of them. Rows are visited in rings of rising floor, until none can be near. Eight subsets are
taken side by side, so nothing is sorted and little branches.
"""

from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Bools, Floats, Ints
from fselect_core.compiling import njit
from fselect_core.learners.vectors import (
    WIDTH,
    Vector,
    aligned,
    bits_below,
    every,
    greater,
    lesser,
    load,
    one_if_below,
    store,
)

_STACK = 8  # so many vectors of floors are passed over at once if their minima lie beyond a ring
_RANKS_AT_ONCE, _ROWS_AT_ONCE = 5, 4
_RINGS = (1 / 64, 1 / 8, 1 / 3, 1.0)  # shares of the way to the farthest neighbour yet
_MOST_GROWTH, _LEAST_RING = 8, 1e-5  # in few dimensions, even a small share holds many rows
_TIE, _TIE_AT_ZERO = 1e-9, 1e-26  # squared distances this close are equal
_FAR = 1e308  # beyond every row but the padding

_BITS = np.arange(2**WIDTH)[:, None] >> np.arange(WIDTH) & 1
_SET_BITS, _N_SET_BITS = np.argsort(-_BITS, kind="stable") * 1.0, _BITS.sum(axis=1)

_loop = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy", _nrt=False)
_inlined = njit(inline="always")
_index = np.uintp  # unsigned, or every access would check for a negative index


class _Room(NamedTuple):
    """Working arrays. From `own` on they hold vectors, with a place for each subset."""

    shared: Floats
    queries: Floats
    floors: Floats
    largest: Floats
    minima: Floats
    listed: Floats
    voters: Ints
    reached: Floats
    own: Floats
    x: Floats
    near: Floats
    rest: Floats
    top: Floats
    sums: Floats


@_inlined
def _squared_gap(train: Floats, at: int, x: float) -> Vector:
    gap = load(train, at) - every(x)
    return gap * gap


@_inlined
def _merged(floor: Vector, largest: Vector, term: Vector) -> tuple[Vector, Vector]:
    return floor + lesser(term, largest), greater(term, largest)


@_inlined
def _measure(room: _Room, n_kept: int, width: int) -> None:
    """The floors for four test rows: every term but the largest of the dropped blocks'.

    A distance is then a sum of positive parts: subtracting a huge term would lose the small ones.
    """
    p, q, r, s = room.queries[0], room.queries[1], room.queries[2], room.queries[3]
    for at in range(len(room.shared)):
        a = b = c = d = e = f = g = h = most_a = most_b = most_c = most_d = every(0.0)
        train, left = room.shared[at], width
        for j in range(n_kept):
            a, b = a + _squared_gap(train, j, p[j]), b + _squared_gap(train, j, q[j])
            c, d = c + _squared_gap(train, j, r[j]), d + _squared_gap(train, j, s[j])
        for j in range(_index(n_kept), _index(len(p))):
            e, f = e + _squared_gap(train, j, p[j]), f + _squared_gap(train, j, q[j])
            g, h = g + _squared_gap(train, j, r[j]), h + _squared_gap(train, j, s[j])
            left -= 1
            if not left:
                (a, most_a), (b, most_b) = _merged(a, most_a, e), _merged(b, most_b, f)
                (c, most_c), (d, most_d) = _merged(c, most_c, g), _merged(d, most_d, h)
                e = f = g = h = every(0.0)
                left = width
        for i, floor in enumerate((a, b, c, d)):
            store(room.floors[i], at, floor)
        if n_kept < len(p):
            for i, most in enumerate((most_a, most_b, most_c, most_d)):
                store(room.largest[i], at, most)


@_inlined
def _list_ring(room: _Room, floors: Floats, low: float, high: float, count: int) -> int:
    """Add the rows whose floor lies in [low, high) to the `count` that are listed."""
    end, lows, highs = count, every(low), every(high)
    for stack in range(len(room.minima)):
        if bits_below(load(room.minima, stack), highs):
            for at in range(stack * _STACK, (stack + 1) * _STACK):
                bits = bits_below(load(floors, at), highs) & ~bits_below(load(floors, at), lows)
                store(room.listed[_index(end) :], 0, load(_SET_BITS, bits) + every(at * WIDTH))
                end += _N_SET_BITS[_index(bits)]
    for index in range(count, end):
        room.reached[_index(index)] = low
    return end


@_inlined
def _insert(room: _Room, source: Floats, first: int, end: int, k: int) -> Vector:
    """Merge `source[first:end]` into the `top` smallest. Returns the k-th, widened by a tie."""
    top = room.top
    for rank in range(0, k, _RANKS_AT_ONCE):
        a, b, c = load(top, rank), load(top, rank + 1), load(top, rank + 2)
        d, e = load(top, rank + 3), load(top, rank + 4)
        for index in range(first, end):
            rest = load(source, index)
            a, rest = lesser(a, rest), greater(a, rest)
            b, rest = lesser(b, rest), greater(b, rest)
            c, rest = lesser(c, rest), greater(c, rest)
            d, rest = lesser(d, rest), greater(d, rest)
            e, rest = lesser(e, rest), greater(e, rest)
            if rank + _RANKS_AT_ONCE < k:
                store(room.rest, index, rest)
        for offset, value in enumerate((a, b, c, d, e)):
            store(top, rank + offset, value)
        source = room.rest
    return lesser(load(top, k - 1) * every(1 + _TIE) + every(_TIE_AT_ZERO), every(_FAR))


@_inlined
def _restart(room: _Room) -> None:
    for rank in range(len(room.top)):
        store(room.top, rank, every(np.inf))


@_inlined
def _greatest(room: _Room, vector: Vector) -> float:
    store(room.rest, 0, vector)
    most = 0.0
    for place in range(WIDTH):
        most = room.rest[0, place] if room.rest[0, place] > most else most
    return most


@_inlined
def _first_reach(room: _Room, floors: Floats, k: int) -> float:
    """A floor with k rows or more below it: an eighth of k in each place of a vector."""
    for stack in range(len(room.minima)):
        least = every(np.inf)
        for at in range(stack * _STACK, (stack + 1) * _STACK):
            least = lesser(least, load(floors, at))
        store(room.minima, stack, least)
    _restart(room)
    return float(_greatest(room, _insert(room, room.minima, 0, len(room.minima), -(-k // WIDTH))))


@_inlined
def _sift(
    room: _Room, i: int, own: Floats, adding: bool, rows: Floats, bounds: Vector, count: int
) -> int:
    """Add to the `count` of `near` the distances of the rows that are within any bound."""
    width, x = len(room.x) // WIDTH, load(room.x, 0) if len(room.x) else every(0.0)
    for index in range(len(rows)):
        j = int(rows[index])
        term = every(0.0)
        if width == 1:
            term = (load(own, j) - x) * (load(own, j) - x)
        elif width:
            for slot in range(width):
                gap = load(own, j * width + slot) - load(room.x, slot)
                term = term + gap * gap
        if not adding:
            term = every(room.largest[i, _index(j)]) - term
        distances = every(room.floors[i, _index(j)]) + term
        store(room.near, count, distances)
        room.voters[_index(count)] = j
        count += bits_below(distances, bounds) != 0
    return count


@_inlined
def _vote(room: _Room, count: int, k: int, bounds: Vector, planes: Ints, votes: Floats) -> None:
    """Sum by plane the votes from nearer than the k-th distance, and those from that distance.

    The first two vectors of `rest` count the rows of each kind.
    """
    sums, nearest = room.sums, load(room.top, k - 1) * every(1 - _TIE) - every(_TIE_AT_ZERO)
    n_nearer = n_level = every(0.0)
    for line in range(len(sums)):
        store(sums, line, every(0.0))
    for index in range(count):
        distances, j = load(room.near, index), _index(room.voters[index])
        nearer = one_if_below(distances, nearest)
        level = one_if_below(distances, bounds) - nearer
        n_nearer, n_level = n_nearer + nearer, n_level + level
        line, vote = 2 * planes[j], every(votes[j])
        store(sums, line, load(sums, line) + nearer * vote)
        store(sums, line + 1, load(sums, line + 1) + level * vote)
    store(room.rest, 0, n_nearer)
    store(room.rest, 1, n_level)


@_inlined
def _share_out(room: _Room, k: int, totals: Floats, row: int, tied: Bools) -> None:
    sums = room.sums
    for m in range(len(totals)):
        share, rivals = (k - room.rest[0, m]) / max(room.rest[1, m], 1.0), 0
        for plane in range(totals.shape[1]):
            totals[m, plane, row] = sums[2 * plane, m] + share * sums[2 * plane + 1, m]
            rivals += sums[2 * plane + 1, m] != 0
        tied[m] |= (share < 1) & ((rivals > 1) | (totals.shape[1] == 1))


@_inlined
def _gather(row: Floats, blocks: Ints, first: int, vectors: Floats) -> None:
    """A row's values in the eight blocks from `first` on. The last block fills what is left."""
    for slot in range(blocks.shape[1]):
        for m in range(WIDTH):
            vectors[slot * WIDTH + m] = row[_index(blocks[min(first + m, len(blocks) - 1), slot])]


@_loop
def _tally(
    room: _Room,
    train: Floats,
    test: Floats,
    shared: Ints,
    blocks: Ints,
    adding: bool,
    k: int,
    planes: Ints,
    votes: Floats,
    found: tuple[Floats, Floats, Bools],
    first_row: int,
) -> None:
    (n_blocks, width), (totals, reaches, tied) = blocks.shape, found
    room.shared[len(train) // WIDTH :] = 0.0
    for j in range(len(train)):
        for slot, column in enumerate(shared):
            room.shared[j // WIDTH, slot * WIDTH + j % WIDTH] = train[j, _index(column)]
        for group in range(len(room.own)):
            _gather(train[j], blocks, group * WIDTH, room.own[group, j * width * WIDTH :])
    for row in range(len(test)):
        i = row % _ROWS_AT_ONCE
        if i == 0:
            for ahead in range(_ROWS_AT_ONCE):
                for slot, column in enumerate(shared):
                    room.queries[ahead, slot] = test[min(row + ahead, len(test) - 1), column]
            _measure(room, len(shared) - (0 if adding else blocks.size), width)
        floors = room.floors[i]
        for j in range(len(votes), len(floors)):
            floors[_index(j)] = np.inf
        covered, n_rings = _first_reach(room, floors, k), 0
        n_listed = _list_ring(room, floors, -1.0, covered, 0)
        for first in range(0, n_blocks, WIDTH):
            _gather(test[row], blocks, first, room.x)
            _restart(room)
            bounds, visited, count = every(_FAR), 0, 0
            while bits_below(
                every(room.reached[visited] if visited < n_listed else covered), bounds
            ):
                if visited == n_listed:
                    bound = _greatest(room, bounds)
                    far = bound - (bound - covered) * (1 - _RINGS[min(n_rings, len(_RINGS) - 1)])
                    reach = min(far, _MOST_GROWTH * covered + _LEAST_RING * bound)
                    n_listed = _list_ring(room, floors, covered, reach, n_listed)
                    covered, n_rings = reach, n_rings + (reach == far)
                rows = room.listed[visited : min(n_listed, visited + visited // 2 + 16)]
                before, own = count, room.own[first // WIDTH]
                count = _sift(room, i, own, adding, rows, bounds, count)
                bounds, visited = _insert(room, room.near, before, count, k), visited + len(rows)
            reaches[first_row + row] = max(reaches[first_row + row], _greatest(room, bounds))
            _vote(room, count, k, bounds, planes, votes)
            _share_out(room, k, totals[first : first + WIDTH], first_row + row, tied[first:])


@njit(nogil=True, cache=True)
def tally(
    train: Floats,
    test: Floats,
    shared: Ints,
    blocks: Ints,
    adding: bool,
    k: int,
    planes: Ints,
    votes: Floats,
    found: tuple[Floats, Floats, Bools],
    first_row: int,
) -> None:
    """Fill in what is `found` for the test rows, which are numbered from `first_row`.

    A model has the `shared` columns, with its block added or dropped. Those to drop come last.
    Found are: the sum of the neighbours' `votes` by block, plane and row; by row, the largest
    squared distance to one; by block, whether rows that may vote differently shared a last place.
    """
    n = len(train) + -len(train) % (_STACK * WIDTH)
    width, n_groups = blocks.shape[1], -(-len(blocks) // WIDTH)
    room = _Room(
        shared=aligned(n // WIDTH, len(shared) * WIDTH),
        queries=np.empty((_ROWS_AT_ONCE, len(shared))),
        floors=aligned(_ROWS_AT_ONCE, n),
        largest=aligned(_ROWS_AT_ONCE, n),
        minima=aligned(n // (_STACK * WIDTH), WIDTH),
        listed=np.empty(n + WIDTH),
        voters=np.empty(n + 1, np.intp),
        reached=np.empty(n),
        own=aligned(n_groups, n * width * WIDTH),
        x=aligned(1, width * WIDTH)[0],
        near=aligned(n + 1, WIDTH),
        rest=aligned(n + 1, WIDTH),
        top=aligned(k + _RANKS_AT_ONCE, WIDTH),
        sums=aligned(2 * found[0].shape[1], WIDTH),
    )
    _tally(room, train, test, shared, blocks, adding, k, planes, votes, found, first_row)
