"""Long work in a thread, so that the page stays alive and the work can be stopped."""

import logging
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

import streamlit as st

from fselect_core.errors import Cancelled, InputError
from fselect_core.progress import Progress
from pages.parts import text

T = TypeVar("T")

POLL_SECONDS = 0.4
_LOG = logging.getLogger(__name__)
_ALL: "WeakSet[Job[Any]]" = WeakSet()


class Job(Generic[T]):
    """Runs `work(job)` at once. The work passes `job.report` to the core as `progress`.

    `result` is what the work returned. Work in several stages may set it earlier, and that
    value outlives a stop or a failure in a later stage.
    """

    def __init__(self, work: Callable[["Job[T]"], T]) -> None:
        self.result: T | None = None
        self.error: InputError | None = None
        self.progress = Progress("Starting", 0.0)
        self.partials: list[Any] = []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        _ALL.add(self)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def report(self, progress: Progress) -> bool:
        self.progress = progress
        if progress.partial is not None:
            self.partials.append(progress.partial)
        return not self.stopped

    def _run(self, work: Callable[["Job[T]"], T]) -> None:
        try:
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


def stop_all() -> None:
    for job in list(_ALL):
        job.stop()


@st.fragment(run_every=POLL_SECONDS)
def watch(job: Job[Any], show_so_far: Callable[[], None]) -> None:
    """Show progress, a Stop button and the work so far; redraw the page when the job ends."""
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        stage = "Stopping" if job.stopped else job.progress.stage
        st.progress(max(job.progress.fraction, 0.0), text.plain(stage))
        st.button("Stop", key="stop", on_click=job.stop, disabled=job.stopped)
    show_so_far()
