import numpy as np
import pandas as pd
import pytest

import fselect_core as fs

DOSE = "dose'''\"\"\"); import os; os._exit(7) # {{ 7*7 }} \\"
COLOUR = "</script><script>alert(1)</script>, größe"
TARGET = "=1+1 <img src=x onerror=alert(2)>"


@pytest.fixture(scope="session")
def names():
    return DOSE, COLOUR, TARGET


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    """Saved the German way, with awkward names. Its last four rows have no target."""
    random, rows = np.random.default_rng(0), 124
    dose, colour = random.normal(size=rows).round(3), random.choice(["Red", "Blue"], rows)
    ill = dose + 2 * (colour == "Red") + random.normal(0, 0.3, rows) > 1
    table = pd.DataFrame(
        {
            "patient id": [f"P{row}" for row in range(rows)],
            DOSE: dose,
            COLOUR: colour,
            "noise": random.normal(size=rows).round(3),
            "spare": random.normal(size=rows).round(3),
            TARGET: [*np.where(ill, "ill", "well")[:-4], *[None] * 4],
        }
    )
    path = tmp_path_factory.mktemp("tables") / "it's a trial.csv"
    table.to_csv(path, sep=";", decimal=",", index=False)
    return path


@pytest.fixture(scope="session")
def data(file):
    return fs.load(file, TARGET, kinds={COLOUR: "category"})


@pytest.fixture(scope="session")
def answer(data):
    return fs.analyze(
        data,
        cv=fs.Resampling(folds=3),
        max_features=2,
        keep=[DOSE],
        exclude=["spare"],
        compare=["noise"],
        preparation=fs.Preparation(impute="median"),
        random_state=3,
    )
