"""Long work in a thread, so that the page stays alive and the work can be stopped.

A job starts in the quick lane. If it is still at work after `QUICK_SECONDS`, it moves to the heavy
lane, so that nothing short ever waits behind something long. It waits inside `report`.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, Generic, TypeVar

from streamlit.runtime.scriptrunner import get_script_run_ctx

from fselect_core.errors import Cancelled, InputError
from fselect_core.progress import Progress, listening
from pages.parts import turns

T = TypeVar("T")

QUICK_SECONDS = 2.0
# A library's fit cannot be interrupted, so a page waits no longer than this for a stopped job.
SECONDS_TO_STOP = 0.3
MOST_JOBS, MOST_JOBS_EACH = 200, 40
QUICK = turns.Lane(seats=3, turn_seconds=QUICK_SECONDS)
HEAVY = turns.Lane(seats=1, turn_seconds=5.0)
PAGES = turns.Pages()

_LOG = logging.getLogger(__name__)
_LOCK = threading.RLock()
_UNFINISHED: "set[Job[Any]]" = set()


def visitor() -> str | None:
    """Whose page this thread is drawing."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


class Job(Generic[T]):
    """Runs `work(job)` in its turn. The work passes `job.report` to the core as `progress`.

    `result` is what the work returned. Work in several stages may set it earlier, and that
    value outlives a stop or a failure in a later stage. A job that is waiting counts as `running`.
    """

    def __init__(self, work: Callable[["Job[T]"], T], owner: Hashable = None) -> None:
        self.result: T | None = None
        self.error: InputError | None = None
        self.progress = Progress("Starting", 0.0)
        self.partials: list[Any] = []
        self.owner = owner or visitor()
        self._stop, self._ended = threading.Event(), threading.Event()
        self._lane, self._began = QUICK, 0.0
        self._awaited_until = math.inf
        with _LOCK:
            own = sum(job.owner == self.owner for job in _UNFINISHED)
            if len(_UNFINISHED) >= MOST_JOBS or own >= MOST_JOBS_EACH:
                self.error = InputError(
                    "The server's queue is full, so this was not started. Your data is still "
                    "loaded. Wait a minute, then run it again or change a setting."
                )
                self._ended.set()
                return
            _UNFINISHED.add(self)
            QUICK.join(self.owner, self)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended.is_set() and time.monotonic() < self._awaited_until

    @property
    def lingering(self) -> bool:
        """Stopped, but still inside one long step."""
        return not self.running and not self._ended.is_set()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    @property
    def place(self) -> int | None:
        """Its place in the queue, from 1; None unless it is waiting."""
        return self._lane.place(self.owner) if self.running and not self.stopped else None

    def stop(self) -> None:
        with _LOCK:
            self._stop.set()
            self._awaited_until = min(self._awaited_until, time.monotonic() + SECONDS_TO_STOP)
            self._lane.leave(self.owner, self)

    def wait(self, seconds: float | None = None) -> None:
        self._ended.wait(seconds)

    def report(self, progress: Progress) -> bool:
        self.progress = progress
        if progress.partial is not None:
            self.partials.append(progress.partial)
        if time.monotonic() - self._began >= QUICK_SECONDS:
            self._await_heavy_turn()
        return not self.stopped

    def _carry_on(self, _: Progress) -> bool:
        return self.report(replace(self.progress, partial=None))

    def _await_heavy_turn(self) -> None:
        with _LOCK:
            if self.stopped or not self.running:
                return
            if self._lane is QUICK:
                QUICK.leave(self.owner, self)
                self._lane = HEAVY
                HEAVY.join(self.owner, self)
        HEAVY.await_turn(self.owner, self)
        PAGES.give_way(self.owner)

    def _run(self, work: Callable[["Job[T]"], T]) -> None:
        try:
            QUICK.await_turn(self.owner, self)
            self._began = time.monotonic()
            if not self.stopped:
                with listening(self._carry_on, "", 0.0):
                    self.result = work(self)
        except Cancelled:
            pass
        except InputError as error:
            self.error = error
        except Exception:
            _LOG.exception("A background job failed")
            self.error = InputError(
                "This run failed unexpectedly. Your data is still loaded: try other settings. "
                "The details are in the terminal that started the dashboard."
            )
        finally:
            with _LOCK:
                self._lane.leave(self.owner, self)
                _UNFINISHED.remove(self)
                self._ended.set()


class Pending(Exception):  # noqa: N818
    """The rest of the page needs this job's result. The page is drawn again when it is there."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job


def stop_all() -> None:
    with _LOCK:
        for job in list(_UNFINISHED):
            job.stop()
