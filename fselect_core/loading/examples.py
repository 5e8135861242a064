"""Tables to try without a file of one's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.loading.dataset import Dataset
from fselect_core.loading.load import load


@dataclass(frozen=True)
class Example:
    name: str
    label: str
    description: str
    credit: str
    target: str
    frame: Callable[[], pd.DataFrame]

    def load(self, target: str | None = None, **options: Any) -> Dataset:
        """The example as a Dataset. It takes the options of `load`."""
        return replace(load(self.frame(), target or self.target, **options), name=self.label)


def _bundled(name: str, target: str, **settings: Any) -> pd.DataFrame:
    from sklearn import datasets  # slow to import, and files do not need it

    bunch = getattr(datasets, f"load_{name}")(**settings)
    frame = pd.DataFrame(bunch.data, columns=list(bunch.feature_names))
    if "target_names" in bunch:
        frame[target] = pd.Categorical.from_codes(bunch.target, bunch.target_names.tolist())
    else:
        frame[target] = bunch.target
    return frame


def _customers(rows: int = 600) -> pd.DataFrame:
    random = np.random.default_rng(0)
    contract = random.choice(["monthly", "one year", "two years"], rows, p=[0.5, 0.3, 0.2])
    months = random.integers(1, 72, rows)
    bill = random.normal(65, 20, rows).clip(15).round(2)
    calls = random.poisson(1.5, rows)
    urge = 2.2 * (contract == "monthly") - 0.05 * months + 0.04 * bill + 0.8 * calls - 3.8
    left = urge + random.logistic(0, 0.6, rows) > 0
    return pd.DataFrame(
        {
            "customer id": [f"C{number:04}" for number in range(1, rows + 1)],
            "age": np.where(random.random(rows) < 0.1, np.nan, random.integers(18, 80, rows)),
            "region": random.choice(["north", "south", "east", "west"], rows),
            "contract": contract,
            "months as customer": months,
            "monthly bill": np.where(random.random(rows) < 0.05, np.nan, bill),
            "support calls": calls,
            "paperless": random.choice(["yes", "no"], rows),
            "payment": random.choice(
                ["card", "transfer", "cash", ""], rows, p=[0.5, 0.3, 0.1, 0.1]
            ),
            "data used (GB)": random.lognormal(2, 0.8, rows).round(1),
            "outcome": np.where(left, "left", "stayed"),
        }
    )


EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "wine",
            "Wine",
            "178 Italian wines from three grape varieties, with 13 chemical measurements.",
            "Forina and others; UCI Machine Learning Repository, as bundled with scikit-learn",
            "cultivar",
            partial(_bundled, "wine", "cultivar"),
        ),
        Example(
            "iris",
            "Iris",
            "150 flowers of three species, with the length and width of petals and sepals.",
            "Fisher 1936, as bundled with scikit-learn",
            "species",
            partial(_bundled, "iris", "species"),
        ),
        Example(
            "breast_cancer",
            "Breast cancer",
            "569 tumours, benign or malignant, with 30 measurements of their cell nuclei.",
            "Wolberg, Street and Mangasarian; UCI Machine Learning Repository, "
            "as bundled with scikit-learn",
            "diagnosis",
            partial(_bundled, "breast_cancer", "diagnosis"),
        ),
        Example(
            "diabetes",
            "Diabetes",
            "442 patients with ten measurements, and how far the disease had gone a year later.",
            "Efron, Hastie, Johnstone and Tibshirani 2004, as bundled with scikit-learn",
            "progression",
            partial(_bundled, "diabetes", "progression", scaled=False),
        ),
        Example(
            "customers",
            "Customers (made up)",
            "600 made-up customers, with categories and gaps. Who leaves depends only on the "
            "contract, the months as customer, the monthly bill and the support calls.",
            "Generated from a fixed seed",
            "outcome",
            _customers,
        ),
    )
}
