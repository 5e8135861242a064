"""What a fitted model predicts in every cell of one or two axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.arrays import Floats
from fselect_core.spaces.axes import Axis
from fselect_core.targets import Target


def decision_regions(model: Any, axes: Sequence[Axis], target: Target) -> Floats:
    """Predictions with one dimension per axis: class codes or numbers, and NaN in blank cells.

    `model` was fitted on just these axes' raw columns, so the regions are its own, in the
    user's units, whatever it does inside to scale, encode or fill them.
    """
    shape = [len(axis.values) for axis in axes]
    cells = list(zip(axes, np.indices(shape).reshape(len(axes), -1), strict=True))
    grid = pd.DataFrame({axis.values.name: axis.values.array.take(cell) for axis, cell in cells})
    predicted = model.predict(grid)
    if target.n_classes:
        predicted = pd.Index(target.classes).get_indexer(predicted)
    blank = np.any([axis.blank[cell] for axis, cell in cells], axis=0)
    return np.where(blank, np.nan, predicted).reshape(shape)
