"""Spreading work over cores and machines. Results never depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext
from contextvars import copy_context
from functools import cached_property
from threading import Lock, current_thread, main_thread
from typing import Any, TypeVar

from joblib import effective_n_jobs, parallel_config
from joblib.parallel import LokyBackend, get_active_backend
from sklearn.utils.parallel import Parallel, delayed  # they pass on settings and warning filters
from threadpoolctl import ThreadpoolController

from fselect_core import cluster
from fselect_core.progress import ProgressCallback, Tally, listening

Item = TypeVar("Item")
Result = TypeVar("Result")


class _OneBlasThread:
    """While ours fill the cores, BLAS's threads would only spin on them.

    The limit is the whole process's, so the first to enter sets it and the last to leave lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0

    @cached_property
    def _libraries(self) -> Any:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._libraries.limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_ONE_BLAS_THREAD = _OneBlasThread()


def map_in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> list[Result]:
    """For work that releases the GIL. joblib's polling would add 10 ms to every call."""
    items = list(items)
    workers = 1 if n_jobs == 1 else min(effective_n_jobs(n_jobs), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    waiting, results = deque(enumerate(items)), {}

    def take_turns() -> None:
        try:
            while True:
                try:
                    index, item = waiting.popleft()
                except IndexError:
                    return
                results[index] = work(item)
        finally:
            waiting.clear()  # after an error, nobody starts more

    # The caller works too: woken for each result, it would keep taking the GIL from the others.
    with _ONE_BLAS_THREAD, ThreadPoolExecutor(workers - 1) as pool:
        # They get its context, so that their checkpoints hear of a Stop.
        others = [pool.submit(copy_context().run, take_turns) for _ in range(workers - 1)]
        take_turns()
    for other in others:
        other.result()
    return [results[index] for index in range(len(items))]


def uses_processes(n_jobs: int | None) -> bool:
    """Whether the caller has asked for them, as with `joblib.parallel_config("loky")`."""
    backend, _ = get_active_backend(prefer="threads")
    return not getattr(backend, "uses_threads", False) and effective_n_jobs(n_jobs) > 1


class _ProcessRent:
    """Processes take seconds to start, so they start once going without has cost as much."""

    seconds_to_start, least_batch_seconds = 2.0, 0.15
    spent = 0.0

    def backend_for(self, seconds: float) -> AbstractContextManager[Any]:
        """For a batch that would take so long in one thread. A server's threads start none."""
        backend, _ = get_active_backend()
        allowed = current_thread() is main_thread() and isinstance(backend, LokyBackend)
        if allowed and seconds > self.least_batch_seconds:
            self.spent += seconds
            if self.spent > self.seconds_to_start:
                return parallel_config("loky")  # type: ignore[no-any-return]
        return nullcontext()


PROCESSES = _ProcessRent()


def spread(
    work: Callable[[Any, Item, ProgressCallback | None], Result],
    data: Any,
    items: Iterable[Item],
    n_jobs: int | None,
    tally: Tally,
) -> list[Result]:
    """`work(data, item, progress)` for each item: on a cluster, in processes or else in threads.

    `work` and the items are sent with every task, so the large things belong in `data`.
    """
    items = list(items)

    def finished(index: int, result: Result) -> Result:
        tally.finish(index)
        return result

    if address := cluster.scheduler():
        with closing(cluster.results(address, work, data, items)) as arriving:
            return [finished(index, result) for index, result in enumerate(arriving)]
    if uses_processes(n_jobs):
        pool = Parallel(n_jobs, batch_size=1, return_as="generator")
        with closing(pool(delayed(work)(data, item, None) for item in items)) as arriving:
            return [finished(index, result) for index, result in enumerate(arriving)]

    def run(index: int) -> Result:
        with listening(tally.part(index), "", 0.0):
            return finished(index, work(data, items[index], tally.part(index)))

    return map_in_threads(run, range(len(items)), n_jobs)
