"""Taking turns at the processor: between visitors, and between their jobs and their pages."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

# Long work pauses this long at most for other visitors' pages, then works at least this long.
PAUSE_SECONDS, WORK_SECONDS = 0.3, 0.06


class Lane:
    """`seats` visitors work at once. While others wait, a turn ends after `turn_seconds`.

    A seat belongs to a visitor and not to a job, so starting more jobs wins no more turns, and a
    visitor who is alone never waits.
    """

    def __init__(self, seats: int, turn_seconds: float) -> None:
        self.seats, self.turn_seconds = seats, turn_seconds
        self._seated_since: dict[Hashable, float] = {}
        self._line: list[Hashable] = []
        self._jobs: dict[Hashable, set[Hashable]] = {}
        self._changed = threading.Condition()

    def join(self, visitor: Hashable, job: Hashable) -> None:
        with self._changed:
            if visitor not in self._jobs:
                self._line.append(visitor)
            self._jobs.setdefault(visitor, set()).add(job)
            self._fill_seats()

    def leave(self, visitor: Hashable, job: Hashable) -> None:
        with self._changed:
            jobs = self._jobs.get(visitor, set())
            if jobs == {job}:
                del self._jobs[visitor]
                if self._seated_since.pop(visitor, None) is None:
                    self._line.remove(visitor)
                self._fill_seats()
            jobs.discard(job)
            self._changed.notify_all()

    def await_turn(self, visitor: Hashable, job: Hashable) -> None:
        """Return once the visitor has a seat, or the job has left this lane."""
        with self._changed:
            since = self._seated_since.get(visitor)
            if self._line and since is not None and time.monotonic() - since >= self.turn_seconds:
                del self._seated_since[visitor]
                self._line.append(visitor)
                self._fill_seats()
            self._changed.wait_for(
                lambda: visitor in self._seated_since or job not in self._jobs.get(visitor, ())
            )

    def place(self, visitor: Hashable) -> int | None:
        """1 for the visitor who is next; None for one who is not waiting."""
        with self._changed:
            return self._line.index(visitor) + 1 if visitor in self._line else None

    def _fill_seats(self) -> None:
        while self._line and len(self._seated_since) < self.seats:
            self._seated_since[self._line.pop(0)] = time.monotonic()
            self._changed.notify_all()


class Pages:
    """The pages being drawn. They share Python's one lock with the jobs, and go first."""

    def __init__(self) -> None:
        self._visitors: list[Hashable] = []
        self._resumed = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def drawing(self, visitor: Hashable) -> Iterator[None]:
        with self._changed:
            self._visitors.append(visitor)
        try:
            yield
        finally:
            with self._changed:
                self._visitors.remove(visitor)
                self._changed.notify_all()

    def give_way(self, visitor: Hashable) -> None:
        """Pause for other visitors' pages. One's own may be waiting for this very job."""

        def clear() -> bool:
            return set(self._visitors) <= {visitor}

        with self._changed:
            if not clear() and time.monotonic() - self._resumed >= WORK_SECONDS:
                self._changed.wait_for(clear, PAUSE_SECONDS)
                self._resumed = time.monotonic()
