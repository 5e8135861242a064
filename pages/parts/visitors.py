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

from pages.parts import jobs

LOOK_EVERY, STOP_AFTER, FORGET_AFTER = 0.05, 0.2, 0.8


@dataclass
class _Visitor:
    seen: float = field(default_factory=time.monotonic)
    started: "WeakSet[jobs.Job[Any]]" = field(default_factory=WeakSet)


_VISITORS: dict[str, _Visitor] = {}


def arrive() -> _Visitor:
    name = jobs.visitor()
    return _VISITORS.setdefault(name, _Visitor()) if name else _Visitor()


def stop_on_leaving(job: jobs.Job[Any]) -> None:
    arrive().started.add(job)


async def see_off() -> None:
    """Runs in the server's event loop, the only place from which a session may be closed."""
    limit = st.get_option("server.disconnectedSessionTTL")
    while True:
        await asyncio.sleep(max(LOOK_EVERY * limit, 0.05))
        if _close_sessions(limit):
            await asyncio.sleep(LOOK_EVERY * limit)  # a closed session's last events hold it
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
            del _VISITORS[name]
            closed = True
    return closed
