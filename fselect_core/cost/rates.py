"""The seconds that each small step takes. `python -m benchmarks.costs refit` measures them anew."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Floats
from fselect_core.cost.shape import Shape

FILE = Path(__file__).with_name("rates.json")
# Of the rows and of the columns. The first term is the fixed part.
POWERS = np.array([(0, 0), (1, 0), (0, 1), (1, 0.5), (1, 1), (1.5, 0), (1.5, 1), (2, 0), (2, 1)])


class Rate(NamedTuple):
    """Seconds for each of `POWERS` with two classes, and how other targets change the total."""

    seconds: list[float]
    power_of_classes: float = 0.0
    times_for_regression: float = 1.0

    def __call__(self, shape: Shape) -> float:
        fixed, *growing = terms(shape) * self.seconds
        target = (shape.classes / 2) ** self.power_of_classes if shape.classes else None
        return float((fixed + sum(growing)) * (target or self.times_for_regression))


def terms(shape: Shape) -> Floats:
    return np.asarray(np.prod(np.array([shape.rows, shape.columns]) ** POWERS, axis=1))


@cache
def rates() -> dict[str, Rate]:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    return {step: Rate(*values) for step, values in stored.items()}


def seconds(step: str, shape: Shape) -> float:
    return rates()[step](shape)
