"""The seconds that each small step takes. `python -m benchmarks.costs refit` measures them anew."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Floats
from fselect_core.cost.shape import Shape

FILE = Path(__file__).with_name("rates.json")
# Of the rows and of the columns. The first term is the fixed part, and 1.2 stands for n log n.
POWERS = np.array([(0, 0), (1, 0), (0, 1), (1, 0.5), (1, 1), (1.2, 0), (1.2, 1), (2, 0), (2, 1)])


class Rate(NamedTuple):
    """Seconds for each of `POWERS` with two classes, and how other targets change the total."""

    seconds: list[float]
    power_of_classes: float = 0.0
    times_for_regression: float = 1.0

    def __call__(self, shape: Shape) -> float:
        total = float(terms(shape) @ self.seconds)
        if not shape.classes:
            return total * self.times_for_regression
        return total * float((shape.classes / 2) ** self.power_of_classes)


def terms(shape: Shape) -> Floats:
    return np.asarray(np.prod(np.array([shape.rows, shape.columns]) ** POWERS, axis=1))


@cache
def rates() -> dict[str, Rate]:
    stored = json.loads(FILE.read_text(encoding="utf-8"))
    return {step: Rate(*values) for step, values in stored.items()}


def seconds(step: str, shape: Shape) -> float:
    return rates()[step](shape)
