"""What sets some rows apart from the rest."""

from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Ints
from fselect_core.errors import InputError
from fselect_core.selection import rank
from fselect_core.spaces.axes import MISSING, is_amount


def contrast(X: pd.DataFrame, chosen: Ints, most: int = 8) -> pd.DataFrame:
    """The columns that say most about whether a row is among the `chosen` positions.

    It describes these rows, and is no test: rows picked by eye always differ in something.
    """
    inside = np.isin(np.arange(len(X)), chosen)
    if inside.all() or not inside.any():
        raise InputError("To compare rows with the rest, choose some of them but not all.")
    scores = rank(X, inside, scorer="mutual_information").head(most)
    described = [(name, *_sides(X[name], inside), score) for name, score in scores.items()]
    return pd.DataFrame(described, columns=["column", "chosen", "others", "information"])


def _sides(column: "pd.Series[Any]", inside: Any) -> list[str]:
    sides = column[inside], column[~inside]
    gaps = [side.isna().mean() for side in sides]
    if abs(gaps[0] - gaps[1]) > 0.5 or max(gaps) == 1:
        return [f"{share:.0%} {MISSING}" for share in gaps]
    if column.dtype.kind == "M":
        return [f"median {side.median():%Y-%m-%d}" for side in sides]
    if is_amount(column) and column.nunique() > 2:
        return [f"median {side.median():.5g}" for side in sides]
    shares = [side.value_counts(normalize=True) for side in sides]
    level = shares[0].sub(shares[1], fill_value=0).idxmax()
    return [f"{share.get(level, 0):.0%} {level}" for share in shares]
