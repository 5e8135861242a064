"""What a row says when the pointer is on it."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.plots import style
from fselect_core.spaces import View
from fselect_core.spaces.axes import MISSING

UNLABELLED = "unlabelled"
_MOST_HOVER_COLUMNS = 8


def hover_texts(view: View, brief: bool = False) -> Any:
    """A text for each row. A grid would send it many times, so there it is one `brief` line."""
    if brief:
        return np.array(
            [", ".join(parts) for parts in zip(*_heads(view, "Row {}"), strict=True)], dtype=object
        )
    if not view.hover:
        on_axes = [name for name in view.columns if name in view.frame]
        others = view.frame.columns.difference(on_axes, sort=False)
        names = [*on_axes, *others[: max(0, _MOST_HOVER_COLUMNS - len(on_axes))]]
        columns = _heads(view, "<b>Row {}</b>")
        columns += [_lines(name, view.frame[name], MISSING) for name in names]
        view.hover[:] = map("<br>".join, zip(*columns, strict=True))
    return np.array(view.hover, dtype=object)


def _heads(view: View, numbered: str) -> list[list[str]]:
    """Each row's number, if the rows are counted, and its target."""
    truth = pd.Series(view.target.decoded(), dtype=object).reindex(range(len(view.frame)))
    heads = [_lines(view.target_name, truth, UNLABELLED)]
    if view.frame.index.dtype.kind in "iu":  # from 0, where a reader counts from 1
        heads.insert(0, list(map(numbered.format, view.frame.index + 1)))
    return heads


def _lines(name: object, column: "pd.Series[Any]", gap: str) -> list[str]:
    codes, values = pd.factorize(column)
    start = f"{style.label(name)}: "
    written = [f"{v:.6g}" if isinstance(v, float) else style.label(v) for v in values.tolist()]
    lines = [start + value for value in (*written, gap)]
    return [lines[code] for code in codes.tolist()]
