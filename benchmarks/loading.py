"""`load` beside `pandas.read_csv` on 100 MB files. Run `python -m benchmarks.loading`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import fselect_core as fs

REPEATS = 5


def numeric(rows: int, columns: int = 50) -> pd.DataFrame:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(6)).add_prefix("x")
    return frame.assign(target=random.integers(2, size=rows))


def mixed(rows: int) -> pd.DataFrame:
    """An identifier, a date, counts, measurements with gaps, and categories."""
    random = np.random.default_rng(0)
    measured = np.where(random.random((6, rows)) < 0.05, np.nan, random.normal(size=(6, rows)))
    return pd.DataFrame(
        {
            "customer": [f"C{number:08}" for number in random.permutation(rows)],
            "joined": np.datetime64("2015-01-01") + random.integers(3000, size=rows),
            **{f"count {at}": random.poisson(50, rows) for at in range(3)},
            **{f"amount {at}": column.round(4) for at, column in enumerate(measured)},
            "region": random.choice(["north", "south", "east", "west", ""], rows),
            "city": random.choice(["Zürich", "São Paulo", "Washington, DC", "Oslo"], rows),
            "product": random.choice([f"product {at}" for at in range(200)], rows),
            "member": random.choice(["yes", "no"], rows),
            "target": random.choice(["left", "stayed"], rows),
        }
    )


TABLES: dict[str, Callable[[int], pd.DataFrame]] = {
    "numeric": numeric,
    "mixed": mixed,
    "50,000 columns": partial(numeric, columns=50_000),
}


def write(make: Callable[[int], pd.DataFrame], megabytes: float, path: Path) -> tuple[int, int]:
    bytes_per_row = len(make(20).to_csv(index=False, header=False).encode()) / 20
    frame = make(max(20, round(megabytes * 1e6 / bytes_per_row)))
    frame.to_csv(path, index=False)
    return frame.shape


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(megabytes: float = 100) -> None:
    """Print the best of several alternating runs, both reading the same path."""
    print("| File | Rows × columns | MB | `pandas.read_csv` | `load` | Ratio (at most 2) |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, make in TABLES.items():
            rows, columns = write(make, megabytes, path)
            readers = partial(pd.read_csv, path), partial(fs.load, path, "target")
            theirs, ours = np.min([list(map(seconds, readers)) for _ in range(REPEATS)], axis=0)
            print(
                f"| {name} | {rows:,} × {columns:,} | {path.stat().st_size / 1e6:.0f} "
                f"| {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.2f} |"
            )


if __name__ == "__main__":
    run()
