"""The searches. Each yields the subsets it moves to; the caller decides when to stop."""

import heapq
from collections.abc import Iterator
from itertools import count

import numpy as np

from fselect_core.arrays import Ints
from fselect_core.objectives import Subset
from fselect_core.searches.judge import Batch, Candidate, Judge
from fselect_core.searches.space import Space

Walk = Iterator[Candidate]


def _opening(start: Subset, judge: Judge) -> list[Candidate]:
    """The start is a step of its own, unless it is empty."""
    return [first] if start and (first := judge.alone(start)) else []


def sequential(start: Subset, space: Space, judge: Judge, forward: bool, floating: bool) -> Walk:
    """Take the best move in one direction, even downhill.

    When floating, then step back for as long as that beats the best subset seen of that size.
    """
    onward, back = space.additions, space.removals
    if not forward:
        onward, back = back, onward
    opening = _opening(start, judge)
    records = {first.size: first.merit for first in opening}
    yield from opening
    subset = start
    while batch := judge(subset, onward(subset)):
        step = batch.best()
        (just_moved,) = subset ^ step.subset
        while True:
            subset = step.subset
            records[step.size] = max(step.merit, records.get(step.size, -np.inf))
            yield step
            # Fewer than three moves from the start, every step back has been tried already.
            at_an_end = start in (space.locked, space.everything)
            if not floating or (at_an_end and len(subset ^ start) < 3):
                break
            moves = back(subset, bounded=False)
            retreat = judge(subset, moves[moves != just_moved])
            if not retreat or (step := retreat.best()).merit <= records.get(step.size, np.inf):
                break


def stepwise(start: Subset, space: Space, judge: Judge) -> Walk:
    """Add or delete one column, for as long as that is better, or as good with fewer columns."""
    opening = _opening(start, judge)
    yield from opening
    subset, current = start, next(iter(opening), None)
    while batch := judge(subset, space.neighbours(subset)):
        step = batch.best()
        if current and current.size <= space.most and step.rank[:2] >= current.rank[:2]:
            return
        subset, current = step.subset, step
        yield step


def best_first(start: Subset, space: Space, judge: Judge) -> Walk:
    """Expand the best subset not yet expanded, with Kohavi and John's compound operators."""
    yield from _opening(start, judge)
    seen, queue, arrival = {start}, [], count()  # type: ignore[var-annotated]

    def enqueue(candidate: Candidate) -> None:
        seen.add(candidate.subset)
        excess = max(candidate.size - space.most, 0)
        heapq.heappush(queue, (excess, candidate.rank, next(arrival), candidate))

    subset = start
    while True:
        moves = [move for move in space.neighbours(subset).tolist() if subset ^ {move} not in seen]
        if batch := judge(subset, np.array(moves, dtype=np.intp)):
            for index in batch.ranked():
                enqueue(batch.candidate(index))
            for compound in _compounds(batch, space, judge, seen):
                enqueue(compound)
        if not queue:
            return
        step = heapq.heappop(queue)[-1]
        subset = step.subset
        yield step


def _compounds(batch: Batch, space: Space, judge: Judge, seen: set[Subset]) -> Walk:
    """The best two moves together, then the best three, until the score falls."""
    last = batch.best()
    for move in batch.moves[batch.ranked()[1:]].tolist():
        subset = last.subset ^ {move}
        if not subset or subset in seen or space.size(subset) > max(space.most, last.size):
            return
        if not (compound := judge.alone(subset)):
            return
        yield compound
        if compound.merit < last.merit:
            return
        last = compound


def exhaustive(start: Subset, space: Space, judge: Judge) -> Walk:
    """Try every subset by rising size, and yield the best of each size.

    Without a goal it ends on a perfect score, which no larger subset can beat.
    """
    yield from _opening(space.locked, judge)
    free = np.array(sorted(space.everything - space.locked), dtype=np.intp)
    fixed = space.size(space.locked)
    for room in range(1, space.most - fixed + 1):
        batches = (judge(*family) for family in _families(space.locked, free, space.widths, room))
        bests = [batch.best() for batch in _until_spent(batches)]
        if bests:
            yield (best := min(bests, key=lambda candidate: candidate.rank))
            if space.goal is None and judge.is_perfect(best):
                return


def _until_spent(batches: Iterator[Batch | None]) -> Iterator[Batch]:
    return iter(lambda: next(batches, None), None)


def _families(base: Subset, free: Ints, widths: Ints, room: int) -> Iterator[tuple[Subset, Ints]]:
    """Every way to add `room` columns, as bases with the last units that complete them."""
    if len(last := free[widths[free] == room]):
        yield base, last
    for place in np.flatnonzero(widths[free] < room).tolist():
        unit, rest = int(free[place]), free[place + 1 :]
        if widths[rest].sum() >= room - widths[unit]:
            yield from _families(base | {unit}, rest, widths, room - int(widths[unit]))
