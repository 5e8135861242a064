"""`analyze` on large tables, each in a fresh process: time, memory, and how soon Stop is heard."""

import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import psutil

import fselect_core as fs
from benchmarks.timing import duration, header, row

SHAPES = {  # rows, columns, classes (0 for a number)
    "1,000,000 × 50": (1_000_000, 50, 2),
    "200 × 50,000": (200, 50_000, 2),
    "200,000 × 50, numeric target": (200_000, 50, 0),
    "5,000 × 50, 20 classes": (5000, 50, 20),
}


def measure(rows: int, columns: int, classes: int) -> tuple[float, float, float, str]:
    """Three of the columns carry the target."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, columns)), copy=False).add_prefix("x")
    y = X.x0 + X.x1 + X.x2 * np.sign(X.x2) ** (rows > 1000) + 0.3 * rng.normal(size=rows)
    y = pd.qcut(y, classes, labels=False) if classes else y
    fs.AutoSelector().fit(X.iloc[:100, :5], y[:100] > y.median())  # compiles
    process, peak, calls, done = psutil.Process(), [0], [time.perf_counter()], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            peak[0] = max(peak[0], process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        answer = fs.analyze(X, y, progress=lambda _: calls.append(time.perf_counter()))
    finally:
        done.set()
    calls.append(time.perf_counter())
    found = ", ".join(sorted(map(str, answer.selected))[:6])
    return calls[-1] - calls[0], peak[0] / 1e9, float(np.diff(sorted(calls)).max()), found


def run() -> None:
    header("Table", "Time", "Peak memory", "Longest wait for Stop", "Selected (x0, x1, x2 planted)")
    for name, shape in SHAPES.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, gigabytes, pause, found = pool.submit(measure, *shape).result()
        row(name, duration(seconds), f"{gigabytes:.1f} GB", duration(pause), found)
