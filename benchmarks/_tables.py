"""Made-up tables of the shapes that the dashboard is timed on."""

import numpy as np
import pandas as pd


def made_up(rows, columns, classes=2):
    """The first five columns matter, two of them only together. No classes means regression."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, columns)).round(3)).add_prefix("c")
    amount = X.c0 + X.c1 + X.c2 / 2 + X.c3 * X.c4 + rng.normal(size=rows) / 2
    y = pd.qcut(amount, classes, labels=False).map("k{}".format) if classes else amount.round(3)
    return X, y.rename("target")


def mixed(rows=5000, columns=30):
    X, y = made_up(rows, columns)
    for name in X.columns[1::3]:
        X[name] = pd.qcut(X[name], 8, labels=list("abcdefgh")).astype(object)
    return X.mask(np.random.default_rng(1).random(X.shape) < 0.1), y


def texts(rows=3000, words=60, vocabulary=20_000):
    """Words by Zipf's law. A few are commoner in one class."""
    rng = np.random.default_rng(0)
    letters = rng.choice(list("abcdefghijklmnopqrstuvwxyz"), (vocabulary, 6))
    known, shares = np.array(list(map("".join, letters))), 1 / np.arange(1, vocabulary + 1)
    drawn = rng.choice(vocabulary, (rows, words), p=shares / shares.sum())
    marked = rng.random(rows) < 0.3
    drawn[marked, :2] = rng.integers(200, 210, (marked.sum(), 2))
    y = pd.Series(np.where(marked, "yes", "no"), name="target")
    return pd.DataFrame({"text": list(map(" ".join, known[drawn]))}), y


SHAPES = {
    "tiny": lambda: made_up(30, 5),
    "tall": lambda: made_up(200_000, 50),
    "wide": lambda: made_up(100, 20_000),
    "mixed, with gaps": mixed,
    "20 classes": lambda: made_up(2000, 30, 20),
    "regression": lambda: made_up(2000, 30, 0),
    "text": texts,
}


def table_of(shape):
    X, y = SHAPES[shape]()
    return X.join(y)
