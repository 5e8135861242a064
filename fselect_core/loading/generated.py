"""Tables made from their definitions, so that the right answer is known."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fselect_core.loading.concepts import TARGET

BIT = (False, True)
PARITY_BITS = (2, 3, 4, 6, 8)
_MONK_LEVELS = {"a1": 3, "a2": 3, "a3": 2, "a4": 3, "a5": 4, "a6": 2}


def truth_table(levels: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """Every combination of the columns' levels, once."""
    product = pd.MultiIndex.from_product(list(levels.values()), names=list(levels))
    return product.to_frame(index=False)


def bits(count: int) -> pd.DataFrame:
    return truth_table({f"bit {number}": BIT for number in range(1, count + 1)})


def labelled(frame: pd.DataFrame, holds: Any) -> pd.DataFrame:
    return frame.assign(**{TARGET: np.where(holds, "yes", "no")})


def corral() -> pd.DataFrame:
    inputs = dict.fromkeys(("A0", "A1", "B0", "B1", "Irrelevant"), BIT)
    frame = truth_table({**inputs, "Decoy": (False, False, False, True)})  # whether it lies
    holds = frame["A0"] & frame["A1"] | frame["B0"] & frame["B1"]
    return labelled(frame.assign(Decoy=frame["Decoy"] ^ holds), holds)


def parity() -> pd.DataFrame:
    frame = bits(10)
    return labelled(frame, frame[[f"bit {n}" for n in PARITY_BITS]].sum(axis=1) % 2)


def m_of_n() -> pd.DataFrame:
    frame = bits(10)
    return labelled(frame, frame.iloc[:, 2:9].sum(axis=1) >= 3)


def monk(problem: int) -> pd.DataFrame:
    frame = truth_table({name: range(1, count + 1) for name, count in _MONK_LEVELS.items()})
    a1, a2, _, a4, a5, _ = frame.to_numpy().T
    rules = {
        1: (a1 == a2) | (a5 == 1),
        2: (frame == 1).sum(axis=1) == 2,
        3: (a5 == 3) & (a4 == 1) | (a5 != 4) & (a2 != 3),
    }
    return labelled(frame.astype("category"), rules[problem])


def pure_noise(columns: int = 5000, rows: int = 50) -> pd.DataFrame:
    """Fewer columns are the first of more."""
    values = np.random.default_rng(0).normal(size=(columns, rows)).T.round(3)
    names = [f"noise {number}" for number in range(1, columns + 1)]
    return labelled(pd.DataFrame(values, columns=names), np.arange(rows) % 2)


def swiss_roll(rows: int = 500) -> pd.DataFrame:
    random = np.random.default_rng(0)
    # The root spreads rows evenly along the sheet, whose outer turns are longer.
    turn = np.pi * np.sqrt(random.uniform(1.5**2, 4.2**2, rows))
    places = {"x": turn * np.cos(turn), "y": turn * np.sin(turn), "z": random.uniform(0, 14, rows)}
    return pd.DataFrame({**places, "place along the roll": turn}).round(3)


def customers(rows: int = 600) -> pd.DataFrame:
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
