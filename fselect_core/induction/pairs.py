"""Scoring every pair of parts, a tile at a time, and keeping only the best few.

A pair's score is the largest squared correlation, times the rows, between any of its
combinations and a set of signals. It needs only sums over rows, so no candidate is ever built.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from fselect_core.arrays import Bools, Floats
from fselect_core.induction.model import standardised

TILE = 128
FEWEST_ROWS = 3
Pairs = list[tuple[int, int]]
_Tile = Callable[[slice, slice], Iterable[Floats]]


def pack(tests: Iterable[Bools]) -> Any:
    """64 rows to a word."""
    packed = np.array([np.packbits(test) for test in tests])
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


def best_logical_pairs(
    bits: Any, signal_sets: Sequence[Floats], most: int, pause: Callable[[], None]
) -> Pairs:
    """For each set of signals, the `most` pairs of packed tests with the best and, or or xor."""
    n_rows = signal_sets[0].shape[1]
    signals = np.vstack(signal_sets).astype(np.float32)
    ends = np.cumsum([len(each) for each in signal_sets])[:-1]
    counts = np.bitwise_count(bits).sum(axis=1, dtype=np.float32)

    def unpacked(tests: slice) -> Floats:
        return np.unpackbits(bits[tests].view(np.uint8), axis=1, count=n_rows).astype(np.float32)

    def tile(down: slice, across: slice) -> Iterator[Floats]:
        overlap = np.array([np.bitwise_count(row & bits[across]).sum(axis=1) for row in bits[down]])
        sizes = _combinations(counts[down, None], counts[across], overlap.astype(np.float32))
        usable = (sizes >= FEWEST_ROWS) & (sizes <= n_rows - FEWEST_ROWS)
        variances = np.where(usable, sizes * (1 - sizes / n_rows), np.inf)
        a, b = unpacked(down), unpacked(across)
        for own in np.split(signals, ends):
            sums = (_combinations((a @ s)[:, None], b @ s, (a * s) @ b.T) for s in own)
            yield (sum(each**2 for each in sums) / variances).max(axis=0)

    return _best(len(bits), tile, most, pause)


def _combinations(a: Any, b: Any, both: Any) -> Any:
    """Sums over the rows where: a and b, a and not b, b and not a, a or b, a xor b."""
    return np.array([both, a - both, b - both, a + b - both, a + b - 2 * both])


def best_arithmetic_pairs(
    values: Floats, signal_sets: Sequence[Floats], most: int, pause: Callable[[], None]
) -> Pairs:
    """The same for products, ratios, differences and sums of squares of the rows of `values`."""
    n_rows = values.shape[1]

    def views(amounts: slice) -> tuple[Floats, ...]:
        own: Any = values[amounts]
        with np.errstate(all="ignore"):
            inverse = 1 / np.where((own <= 0).any(axis=1)[:, None], 1, own)
            return tuple(standardised(v).astype(np.float32) for v in (own, inverse, own**2))

    tiles = {start: views(slice(start, start + TILE)) for start in range(0, len(values), TILE)}

    def product(a: Floats, b: Floats) -> Iterator[Floats]:
        variances = np.maximum(a**2 @ (b**2).T - (a @ b.T) ** 2 / n_rows, 1e-3 * n_rows)
        for own in signal_sets:
            yield sum(((a * s) @ b.T) ** 2 for s in own.astype(np.float32)) / variances

    def added(a: Floats, b: Floats) -> Iterator[Floats]:
        variances = np.maximum(2 * (n_rows + a @ b.T), 1e-3 * n_rows)
        for own in signal_sets:
            yield sum(((a @ s)[:, None] + b @ s) ** 2 for s in own.astype(np.float32)) / variances

    def tile(down: slice, across: slice) -> Iterator[Floats]:
        (a, over_a, a2), (b, over_b, b2) = tiles[down.start], tiles[across.start]
        forms = product(a, b), product(a, over_b), product(over_a, b), added(a, -b), added(a2, b2)
        return (np.max(scores, axis=0) for scores in zip(*forms, strict=True))

    return _best(len(values), tile, most, pause)


def _best(count: int, tile: _Tile, most: int, pause: Callable[[], None]) -> Pairs:
    kept: dict[int, Floats] = {}  # for each set of signals: rows of score, first, second
    for top in range(0, count, TILE):
        for left in range(top, count, TILE):
            pause()
            for index, scores in enumerate(tile(slice(top, top + TILE), slice(left, left + TILE))):
                earlier = kept.get(index, np.empty((0, 3)))
                bar = earlier[-1, 0] if len(earlier) == most else 0
                i, j = np.nonzero(np.triu(scores > bar, top - left + 1))
                both = np.vstack([earlier, np.column_stack([scores[i, j], i + top, j + left])])
                kept[index] = both[np.argsort(-both[:, 0].round(2), kind="stable")[:most]]
    return list(dict.fromkeys((int(i), int(j)) for best in kept.values() for _, i, j in best))
