"""Ending the work, and freeing the memory, of visitors who have left.

Streamlit keeps a closed tab's session in case it reconnects, and past its time limit drops it only
when another visitor comes or goes. The times here are shares of that limit.
"""

import asyncio
import gc
import time
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import streamlit as st
from streamlit import runtime
from streamlit.runtime.fragment import FragmentStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from pages.parts import jobs

LOOK_EVERY, STOP_AFTER, FORGET_AFTER = 0.05, 0.2, 0.8


@dataclass
class _Visitor:
    memory: SessionState
    fragments: FragmentStorage
    seen: float = field(default_factory=time.monotonic)
    started: "WeakSet[jobs.Job[Any]]" = field(default_factory=WeakSet)

    def forget(self) -> None:
        """Streamlit's sending loop holds on to the last session that it served, even if closed."""
        self.memory.clear()
        self.memory._new_widget_state.widget_metadata.clear()  # callbacks, with all that they hold
        self.fragments.clear()


_VISITORS: dict[str, _Visitor] = {}


def arrive() -> _Visitor | None:
    """None outside a server."""
    if (context := get_script_run_ctx(suppress_warning=True)) is None:
        return None
    new = _Visitor(context.session_state._state, context.fragment_storage)
    return _VISITORS.setdefault(context.session_id, new)


def stop_on_leaving(job: jobs.Job[Any]) -> None:
    if visitor := arrive():
        visitor.started.add(job)


async def see_off() -> None:
    """Runs in the server's event loop, the only place from which a session may be closed."""
    limit = st.get_option("server.disconnectedSessionTTL")
    while True:
        await asyncio.sleep(max(LOOK_EVERY * limit, 0.05))
        if _close_sessions(limit):
            gc.collect()  # a session refers to itself, and an idle server would never collect it


def _close_sessions(limit: float) -> bool:
    now, closed = time.monotonic(), False
    for name, visitor in list(_VISITORS.items()):
        if runtime.get_instance().is_active_session(name):
            visitor.seen = now
            continue
        if now - visitor.seen >= STOP_AFTER * limit:
            for job in list(visitor.started):
                if job.running:
                    job.stop()
        if now - visitor.seen >= FORGET_AFTER * limit:
            runtime.get_instance().close_session(name)
            _VISITORS.pop(name).forget()
            closed = True
    return closed
