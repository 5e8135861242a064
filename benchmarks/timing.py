"""What the benchmarks share: one way to time, and one way to print."""

import time
from collections.abc import Callable
from typing import Any


def timed(work: Callable[[], Any], patience: float = 0.5, most: int = 20) -> tuple[float, Any]:
    """The quickest of the runs that fit in `patience` seconds (at least one), and its result."""
    runs: list[float] = []
    while len(runs) < most and sum(runs) < patience:
        start = time.perf_counter()
        result = work()
        runs.append(time.perf_counter() - start)
    return min(runs), result


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def ratio(value: float) -> str:
    return f"{value:.0f}×" if value >= 10 else f"{value:.1f}×"


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
