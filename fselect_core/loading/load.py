"""One entry for every kind of file."""

import hashlib
import io
from pathlib import Path
from typing import Any

import pandas as pd

from fselect_core.errors import InputError
from fselect_core.loading.dataset import Dataset
from fselect_core.targets import Target, task_of


def load(source: Any, target: str | None = None, *, drop: Any = ()) -> Dataset:
    """Read a clean CSV or a DataFrame."""
    if isinstance(source, pd.DataFrame):
        frame, name = source.replace("", None), "table"
    else:
        name = Path(source).name if isinstance(source, str | Path) else "table"
        source = io.BytesIO(source) if isinstance(source, bytes) else source
        try:
            frame = pd.read_csv(source, na_values="?")
        except ValueError as error:
            raise InputError(f"The file is not a table: {error}") from None
    target = target or str(frame.columns[-1])
    if target not in frame:
        raise InputError(f"There is no column called {target!r}. Choose another target.")
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))
    X, y = frame.drop(columns=[target, *drop]), frame[target]
    X = X[[c for c in X if 1 < X[c].nunique() < len(X) + (X[c].dtype.kind == "f")]]
    known, task = y.notna(), task_of(y)
    y = y[known].astype("category" if task == "classification" else float)
    Target.of(y).require_variety()
    digest = hashlib.sha256(f"{target}{drop}{frame.to_csv()}".encode()).hexdigest()
    return Dataset(X[known], y, task, target, name, digest, X[~known])
