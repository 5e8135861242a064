"""Work on the examples, done once for all visitors. `state` decides what may come here."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

import streamlit as st

from pages.parts.jobs import Job

T = TypeVar("T")

# A result may hold a copy of its table, so the tables' cells are limited too.
MOST_RESULTS, MOST_CELLS = 256, 30_000_000
MOST_VALUES = 24


@dataclass
class _Entry:
    job: Job[Any]
    cells: int
    followers: set[object] = field(default_factory=set)

    @property
    def spoiled(self) -> bool:
        return self.job.stopped or self.job.error is not None


_LOCK = threading.RLock()
_ENTRIES: OrderedDict[str, _Entry] = OrderedDict()


class _Follower(Generic[T]):
    """One visitor's view of a shared job. The job stops only when its last follower does."""

    def __init__(self, entry: _Entry, own: Callable[[T], T] | None) -> None:
        self._entry, self._own, self._job = entry, own, entry.job
        self._result: T | None = None
        self._left = self.stopped = False
        self._partials: list[Any] = []
        self._token = object()
        entry.followers.add(self._token)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._job, name)

    @property
    def running(self) -> bool:
        return not self._left and self._job.running

    @property
    def lingering(self) -> bool:
        return not self._left and self._job.lingering

    @property
    def partials(self) -> list[Any]:
        return self._partials if self._left else self._job.partials

    @property
    def result(self) -> T | None:
        if self._result is None and not self._left and not self._job.running:
            self._take_result()
        return self._result

    def wait(self, seconds: float | None = None) -> None:
        if not self._left:
            self._job.wait(seconds)

    def stop(self) -> None:
        with _LOCK:
            if self.stopped or not self._job.running:
                return
            self.stopped = True
            self._entry.followers.remove(self._token)
            if self._entry.followers:
                self._partials, self._left = list(self._job.partials), True
                self._take_result()
            else:
                self._job.stop()

    def _take_result(self) -> None:
        result = self._job.result
        self._result = self._own(result) if self._own and result is not None else result


def follow(
    key: str, work: Callable[[Job[T]], T], cells: int, own: Callable[[T], T] | None = None
) -> Job[T]:
    """The job with this key, started if need be. Stopped and failed runs are never handed on."""
    with _LOCK:
        if key not in _ENTRIES or _ENTRIES[key].spoiled:
            _ENTRIES[key] = _Entry(Job(work), cells)
        _ENTRIES.move_to_end(key)
        follower = _Follower(_ENTRIES[key], own)
        while len(_ENTRIES) > MOST_RESULTS or (
            len(_ENTRIES) > 1 and sum(entry.cells for entry in _ENTRIES.values()) > MOST_CELLS
        ):
            _ENTRIES.popitem(last=False)
    return cast(Job[T], follower)


def value(key: str, make: Callable[[], T]) -> T:
    """What `make` gives, made by the first page that asks. Nobody may change it."""
    return cast(T, _value(key, make))


@st.cache_resource(max_entries=MOST_VALUES, show_spinner=False)
def _value(key: str, _make: Callable[[], Any]) -> Any:
    return _make()
