"""Building features: all pairs of many yes/no columns, and tables whose answer is known."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_circles
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import fselect_core as fs
from benchmarks.timing import duration, header, ratio, row, timed

ROWS = 10_000


def xor_table(rows: int, columns: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A tenth of the labels are flipped, so that building cannot stop at a perfect rule."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((rows, columns)) < 0.5).add_prefix("b")
    return X, (X["b3"] ^ X["b17"]).to_numpy() ^ (random.random(rows) < 0.1)


def peak_megabytes(work) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def all_pairs() -> None:
    header("Yes/no columns", "Method", "Time", "Peak allocation", "Built", "Time against ours")
    for columns in (100, 500):
        X, y = xor_table(ROWS, columns)
        size = f"{ROWS:,} × {columns}"
        for method in ("gain", "rank"):
            fit = partial(fs.FeatureInducer(method).fit, X, y)
            ours, fitted = timed(fit)
            names = ", ".join(fitted.formulas_)
            row(size, f"`{method}`", duration(ours), peak_megabytes(fit), names, "")
        if columns == 100:  # at 500 columns its products alone would take 10 GB
            products = PolynomialFeatures(interaction_only=True, include_bias=False)
            peer = make_pipeline(products, SelectKBest(k=1))
            fit = partial(peer.fit, X.astype(np.float32), y)
            theirs, peak = timed(fit)[0], peak_megabytes(fit)
            name, label = peer.get_feature_names_out()[0], "`PolynomialFeatures`, `SelectKBest`"
            row(size, label, duration(theirs), peak, name, ratio(theirs / ours))


def known_answers() -> None:
    header("Table", "Held-out accuracy before", "After", "Time", "Built")
    bits, noisy = xor_table(1000, 52)
    tables = {
        "XOR among 50 noise bits": (bits, bits["b3"] ^ bits["b17"]),
        "Two circles": make_circles(1000, noise=0.1, factor=0.5, random_state=0),
        "Noise": (bits, np.random.default_rng(1).permutation(noisy)),
    }
    for name, (X, y) in tables.items():
        before = fs.make_learner("logistic").fit(X[:500], y[:500])
        after = make_pipeline(fs.FeatureInducer(), fs.make_learner("logistic"))
        seconds = timed(partial(after.fit, X[:500], y[:500]))[0]
        scores = (f"{model.score(X[500:], y[500:]):.3f}" for model in (before, after))
        row(name, *scores, duration(seconds), ", ".join(after[0].formulas_) or "nothing")


def run() -> None:
    all_pairs()
    print()
    known_answers()


if __name__ == "__main__":
    run()
