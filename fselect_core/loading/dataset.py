"""A table with its roles settled: what every analysis starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fselect_core.methods import Task


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Usable columns and a target. `X`, `y`, `groups` and `time` hold labelled training rows.

    Row labels count the table's data rows from zero, so any row can be traced to the file.
    `load(source, **options)` gives the same Dataset again, once the second files named in
    `companions` (`test`, `labels`) are passed as well. `kinds` covers every column of the
    file, `left_out` says why one is not in `X`, and `reading` how the file was read.
    """

    X: pd.DataFrame
    y: "pd.Series[Any]"
    task: Task
    target: str
    name: str
    digest: str
    unlabelled: pd.DataFrame
    groups: "pd.Series[Any] | None" = None
    time: "pd.Series[Any] | None" = None
    X_test: pd.DataFrame | None = None
    y_test: "pd.Series[Any] | None" = None
    notes: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    companions: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        rows, columns = self.X.shape
        return f"<Dataset {self.name!r}: {rows} x {columns}, {self.task} of {self.target!r}>"
