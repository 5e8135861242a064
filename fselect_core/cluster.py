"""Spreading work over a Dask cluster through joblib, when one is set."""

import os
import threading
import warnings
import weakref
from collections.abc import Callable, Generator, Sequence
from functools import cache
from typing import Any

from joblib import Parallel, delayed, parallel_config

from fselect_core.errors import InputError

SETTING = "FSELECT_SCHEDULER"
_SECONDS_TO_CONNECT = 5
_here = threading.local()
_sent: dict[tuple[int, str], Any] = {}
_sending = threading.Lock()


def scheduler() -> str | None:
    """The cluster's address; None without one, and on its workers, which do their own work."""
    return None if getattr(_here, "is_worker", False) else os.environ.get(SETTING) or None


def connect(address: str) -> Any:
    if _client(address).status != "running":
        _client.cache_clear()
    return _client(address)


@cache
def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A scheduler is set, but Dask is not installed. "
            "Run `pip install dask[distributed]`, or leave the scheduler out."
        ) from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one there, correct the address, "
            f"or unset {SETTING} to work on this machine."
        ) from error


def _handle(client: Any, data: Any) -> Any:
    """The data on the cluster, sent once. As a task's result it outlives any worker."""
    key = id(data), client.id
    with _sending:
        if key not in _sent:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                _sent[key] = client.submit(_unchanged, data, pure=False)
            weakref.finalize(data, _sent.pop, key, None)
        return _sent[key]


def _unchanged(data: Any) -> Any:
    return data


def _as_worker(work: Callable[..., Any], data: Any, item: Any) -> Any:
    _here.is_worker = True
    # scikit-learn's own uses of joblib must not wait on the cluster from inside it.
    with parallel_config("threading", n_jobs=1):
        return work(data, item, None)


def results(
    address: str, work: Callable[..., Any], data: Any, items: Sequence[Any]
) -> Generator[Any, None, None]:
    """`work(data, item, None)` for each item, in order, as they arrive."""
    client = connect(address)
    if not client.scheduler_info()["workers"]:
        raise InputError(f"The Dask scheduler at {address} has no workers. Start one.")
    handle = _handle(client, data)
    with parallel_config("dask", client=client) as config:
        # With a single worker left, joblib would run the tasks here, where the data is a handle.
        config["backend"].effective_n_jobs = lambda _: max(len(items), 2)
        tasks = (delayed(_as_worker)(work, handle, item) for item in items)
        yield from Parallel(-1, batch_size=1, pre_dispatch="all", return_as="generator")(tasks)
