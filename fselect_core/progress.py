"""Reporting on long work, and stopping it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from fselect_core.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """Where the work stands. `partial` is the result so far, when there is a new one."""

    stage: str
    fraction: float
    partial: Any = None


ProgressCallback = Callable[[Progress], bool | None]
"""Called often, perhaps from worker threads. Return `False` to stop the work."""


def report(
    callback: ProgressCallback | None, stage: str, fraction: float, partial: Any = None
) -> None:
    """Tell the callback, and raise `Cancelled` if it says to stop."""
    if callback is not None and callback(Progress(stage, min(fraction, 1.0), partial)) is False:
        raise Cancelled(stage)


_listener: ContextVar[Callable[[], None]] = ContextVar("listener", default=lambda: None)


@contextmanager
def listening(callback: ProgressCallback | None, stage: str, fraction: float) -> Iterator[None]:
    """Let loops that take no callback, such as a model's, be stopped at their `checkpoint`.

    Without a callback, whoever was listening still is.
    """
    listener = _listener.get() if callback is None else lambda: report(callback, stage, fraction)
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stoppable(callback: ProgressCallback | None, stage: str) -> Iterator[ProgressCallback | None]:
    """`listening`, for work that also reports. A checkpoint repeats the fraction last reported
    through the callback that this yields.
    """
    if callback is None:
        yield None
        return
    latest = Progress(stage, 0.0)

    def relay(progress: Progress) -> bool | None:
        nonlocal latest
        latest = progress
        return callback(progress)

    with listening(lambda _: callback(replace(latest, partial=None)), stage, 0.0):
        yield relay


def checkpoint() -> None:
    _listener.get()()


def share_of(
    callback: ProgressCallback | None, stage: str, start: float, end: float
) -> ProgressCallback | None:
    """A callback for a part of the work, which spans `start` to `end` of the whole."""
    if callback is None:
        return None
    return lambda part: callback(
        replace(part, stage=stage, fraction=start + part.fraction * (end - start), partial=None)
    )


class Tally:
    """One rising fraction for equal parts of the work that may run side by side."""

    def __init__(self, callback: ProgressCallback | None, stage: str, parts: int) -> None:
        self._callback, self._stage, self._done = callback, stage, [0.0] * parts

    def _reach(self, index: int, fraction: float) -> Progress:
        self._done[index] = max(self._done[index], fraction)
        return Progress(self._stage, sum(self._done) / len(self._done))

    def part(self, index: int) -> ProgressCallback | None:
        if (callback := self._callback) is None:
            return None
        return lambda part: callback(self._reach(index, part.fraction))

    def finish(self, index: int) -> None:
        report(self._callback, self._stage, self._reach(index, 1.0).fraction)
