"""Whether `analyze` claims signals in noise, and whether its interval holds on fresh rows."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import balanced_accuracy_score, r2_score

import fselect_core as fs
from benchmarks.timing import header, row

FRESH_ROWS = 10_000
NOISE = {  # rows, columns, and the share of the rarer class, or None for a numeric target
    "40 × 10": (40, 10, 0.5),
    "50 × 2,000": (50, 2000, 0.5),
    "300 × 20": (300, 20, 0.5),
    "400 × 10, 5% class": (400, 10, 0.05),
    "100 × 30, numeric": (100, 30, None),
}
KINDS = ("two classes", "rare class", "near perfect", "four classes", "regression")


def claims_signal(rows: int, columns: int, share: float | None, seed: int) -> bool:
    rng = np.random.default_rng([rows, seed])
    y = rng.normal(size=rows) if share is None else np.arange(rows) < share * rows
    X = rng.normal(size=(rows, columns))
    return bool(fs.analyze(X, y, random_state=seed, n_jobs=1).selected)


def trial(kind: str, seed: int) -> tuple[str, bool, float, float]:
    """One generated problem: whether the interval covers, the estimate's excess, and the width."""
    rng = np.random.default_rng([KINDS.index(kind), seed])
    rows = int(rng.choice([300, 400, 600] if kind == "rare class" else [60, 150, 300, 300]))
    X = rng.normal(size=(rows + FRESH_ROWS, rng.integers(4, 13)))
    signal = X[:, :3] @ rng.normal(size=3) + rng.choice([0, 1.5]) * X[:, 0] * X[:, 1]
    signal, noise = signal / signal.std(), rng.uniform(0.2, 1.2)
    if kind == "near perfect":
        X[:, 0] += np.sign(signal) * rng.uniform(1.7, 3.2)
        noise = 0
    y = signal + noise * rng.normal(size=len(X))
    if kind != "regression":
        shares = {"rare class": [rng.uniform(0.9, 0.96)], "four classes": [0.2, 0.5, 0.8]}
        y = np.searchsorted(np.quantile(y, shares[kind]) if kind in shares else [0], y)
    answer = fs.analyze(X[:rows], y[:rows], random_state=seed, n_jobs=1)
    metric = r2_score if kind == "regression" else balanced_accuracy_score
    fresh, (low, high) = (
        metric(y[rows:], answer.pipeline.predict(X[rows:])),
        answer.evaluation.interval,
    )
    return kind, low <= fresh <= high, answer.evaluation.score - fresh, high - low


def run(problems: int = 500, noise_runs: int = 20, n_jobs: int = -1) -> None:
    with Parallel(n_jobs) as parallel:
        header("Pure noise", "Runs", "Claimed a signal")
        for name, shape in NOISE.items():
            claims = parallel(delayed(claims_signal)(*shape, seed) for seed in range(noise_runs))
            row(name, noise_runs, sum(claims))
        seeds = range(problems // len(KINDS))
        trials = parallel(delayed(trial)(kind, seed) for kind in KINDS for seed in seeds)
    results = pd.DataFrame(trials, columns=["kind", "covered", "excess", "width"])
    print()
    header("Problems", "Runs", "95% interval covers", "Estimate less fresh score", "Median width")
    for name, part in [*results.groupby("kind", sort=False), ("all", results)]:
        figures = f"{part.covered.mean():.0%}", f"{part.excess.mean():+.3f}"
        row(name, len(part), *figures, f"{part.width.median():.2f}")
