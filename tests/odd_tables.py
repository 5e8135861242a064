"""Seeded tables that nobody designed for, shared by the tests of the core and of the pages."""

import numpy as np
import pandas as pd

HOSTILE = ["![x](http://localhost/x)", "=1+1", "<b>%{x}</b>", "", "a\nb", "__class__", "名前"]
KINDS = [
    *("one column", "two rows a class", "all gaps", "constant"),
    *("nearly empty", "magnitudes", "hostile names", "hostile cells", "lone target", "far dates"),
]


def odd_table(kind, numeric):
    """Columns and a target, which is an amount if `numeric` and otherwise one of three classes."""
    rng = np.random.default_rng(len(kind))
    rows = 6 if kind == "two rows a class" else 24
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))
    y = X.a.to_numpy() + rng.normal(size=rows) if numeric else np.arange(rows) % 3
    days = np.datetime64("2020-01-01", "s") + np.arange(rows) * np.timedelta64(9, "D")
    days[0] = "9999-12-31"  # how databases write "no end"
    tables = {
        "one column": X[["a"]],
        "two rows a class": X,
        "all gaps": X * np.nan,
        "constant": X.assign(a=1.0, b="same", c=True),
        "nearly empty": X.mask(rng.random(X.shape) < 0.9).assign(d=[*["x"], *[None] * (rows - 1)]),
        "magnitudes": (X * [1e300, 1e-300, 1]).assign(d=[1e250, np.inf, *range(rows - 2)]),
        "hostile names": pd.DataFrame(rng.normal(size=(rows, 7)), columns=HOSTILE),
        "hostile cells": pd.DataFrame({name: rng.choice(HOSTILE, rows) for name in "ab"}),
        "lone target": X,
        "far dates": pd.DataFrame({"day": days, "a": X.a, "b": X.b}),
    }
    if kind == "lone target":  # so that some training folds have a single value
        y = np.r_[7.5, np.full(rows - 1, 0.5)] if numeric else np.r_[1, np.zeros(rows - 1, int)]
    if kind == "hostile cells" and not numeric:
        y = np.array(HOSTILE)[y]
    return tables[kind], y
