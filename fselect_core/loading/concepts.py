"""Toy problems in two columns whose right answer is known.

Each class is a set of anchor points, and a row is a random anchor plus Gaussian noise. That
gives the density of every class everywhere, and with it the best possible boundary.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from fselect_core.arrays import Floats
from fselect_core.errors import InputError
from fselect_core.loading.dataset import Dataset
from fselect_core.loading.load import load
from fselect_core.methods import CLASSES_ONLY, Catalogue, Method

COLUMNS = ("x", "y")
TARGET = "class"
CLASS_NAMES = "ABCDEF"


@dataclass(frozen=True, eq=False)
class Concept(Method):
    """`spreads` are the classes' standard deviations around their `anchors`, at noise 1."""

    anchors: tuple[Floats, ...]
    spreads: tuple[float, ...]

    def frame(
        self, rows: int = 300, noise: float = 1.0, noise_columns: int = 0, seed: int = 0
    ) -> pd.DataFrame:
        """Equally many rows of each class. More noise columns leave the others as they were."""
        if rows < len(self.anchors) or noise <= 0:
            raise InputError(f"{self.label} needs a row for each class, and noise above 0.")
        random = np.random.default_rng(seed)
        codes, points = np.arange(rows) % len(self.anchors), np.empty((rows, 2))
        for code, (anchors, spread) in enumerate(zip(self.anchors, self.spreads, strict=True)):
            count = np.count_nonzero(codes == code)
            turns = np.resize(random.permutation(len(anchors)), count)
            points[codes == code] = random.normal(anchors[turns], spread * noise)
        frame = pd.DataFrame(points.round(4), columns=list(COLUMNS))
        frame[TARGET] = np.array(list(CLASS_NAMES))[codes]
        return with_noise_columns(frame, noise_columns, seed)

    def load(
        self, rows: int = 300, noise: float = 1.0, noise_columns: int = 0, seed: int = 0
    ) -> Dataset:
        return replace(load(self.frame(rows, noise, noise_columns, seed), TARGET), name=self.label)

    def truth(self, points: Floats, noise: float = 1.0) -> Floats:
        """Each class's log density at the points, one column each. The highest is the concept."""
        densities = []
        for anchors, spread in zip(self.anchors, self.spreads, strict=True):
            variance = (spread * noise) ** 2
            exponents = -cdist(points, anchors, "sqeuclidean") / (2 * variance)
            densities.append(logsumexp(exponents, axis=1) - np.log(len(anchors) * variance))
        return np.column_stack(densities)


def with_noise_columns(frame: pd.DataFrame, count: int, seed: int = 0) -> pd.DataFrame:
    """The table with `count` standard normal columns before its last, the target."""
    noise = {
        f"noise {number}": np.random.default_rng([seed, number]).normal(size=len(frame)).round(4)
        for number in range(1, count + 1)
    }
    parts = [frame.iloc[:, :-1], pd.DataFrame(noise, index=frame.index), frame.iloc[:, -1:]]
    return pd.concat(parts, axis=1)


def _arc(start: float, end: float, radius: float | Floats) -> Floats:
    angles = np.pi * np.linspace(start, end, 60, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _concept(name: str, label: str, about: str, *classes: tuple[object, float]) -> Concept:
    anchors = tuple(np.array(points, dtype=float) for points, _ in classes)
    return Concept(name, label, about, CLASSES_ONLY, anchors, tuple(s for _, s in classes))


_ARM = _arc(0.5, 3.5, np.linspace(0.3, 2.1, 60))

CONCEPTS = Catalogue(
    "concept",
    _concept(
        "moons",
        "Moons",
        "Two half circles that hook into each other.",
        (_arc(0, 1, 1), 0.2),
        (_arc(1, 2, 1) + np.array([1, 0.5]), 0.2),
    ),
    _concept(
        "blobs",
        "Blobs",
        "Three round clouds, which straight lines part well.",
        ([[-1, -0.6]], 0.45),
        ([[1, -0.4]], 0.45),
        ([[-0.1, 1.1]], 0.45),
    ),
    _concept(
        "circles",
        "Circles",
        "One ring inside another: no straight line helps.",
        (_arc(0, 2, 1), 0.14),
        (_arc(0, 2, 0.45), 0.14),
    ),
    _concept(
        "xor",
        "XOR",
        "Opposite corners share a class, so neither column says anything alone.",
        ([[-1, -1], [1, 1]], 0.45),
        ([[-1, 1], [1, -1]], 0.45),
    ),
    _concept("spirals", "Spirals", "Two arms wound round each other.", (_ARM, 0.12), (-_ARM, 0.12)),
    _concept(
        "overlap",
        "Two overlapping sets",
        "A tight cloud partly inside a wide one: even the best boundary makes mistakes.",
        ([[-0.5, 0]], 1.0),
        ([[0.7, 0.3]], 0.5),
    ),
)
