"""Public tables, against the facts that their README states."""

import numpy as np
import pandas as pd
import pytest

from fselect_core import load
from fselect_core.loading import read_table

TIDY = {
    **{
        f"{name}_{part}.csv": ("class", [])
        for name in ("corral", "parity5+5", "mofn-3-7-10", "monks1", "monks2", "monks3")
        for part in ("train", "test")
    },
    **{f"{name}.csv": ("class", []) for name in ("sonar", "colon", "crx", "vote")},
    "madelon.csv.gz": ("class", []),
    "ionosphere.csv": ("class", ["a02"]),
    "spambase.csv": ("spam", []),
    "golub.csv.gz": ("cancer", []),
    "adult.csv.gz": ("income", []),
    "titanic.csv": ("Survived", ["PassengerId", "Name", "Ticket"]),
    "penguins.csv": ("species", []),
    "ames.csv": ("SalePrice", ["Order", "PID"]),
    "auto_mpg.csv": ("mpg", ["car_name"]),
    "federalist.csv": ("author", []),
    "peterson_barney.csv": ("vowel", []),
    "reuters.csv.gz": ("grain", ["split"]),
}


@pytest.mark.parametrize("file", TIDY)
def test_tidy_tables_agree_with_pandas(shared_data, file):
    target, left_out = TIDY[file]
    gaps = ["", "?"] if file == "ames.csv" else ["", "?", "NA"]
    expected = pd.read_csv(shared_data / file, keep_default_na=False, na_values=gaps)
    data = load(shared_data / file, target)
    assert list(data.left_out) == left_out
    assert data.y.tolist() == expected[target].tolist()
    assert (data.task == "regression") == (target in ("SalePrice", "mpg"))
    expected = expected.drop(columns=[target, *left_out])
    assert data.X.isna().equals(expected.isna())
    numbers = expected.select_dtypes("number").drop(columns="MS SubClass", errors="ignore")
    np.testing.assert_array_equal(data.X.select_dtypes("number"), numbers)
    for name in data.X.select_dtypes("category"):
        assert data.X[name].nunique() == expected[name].nunique()


AS_SAVED = {
    "azodyn.csv": ((188, 20), {(0, "Rdt"): 45.19, (0, "Variété"): "L", (0, "NG/m²"): 10505}),
    "diagnosis.data": ((120, 8), {(0, "column 1"): 35.5, (119, "column 1"): 41.5}),
    "API_SP.POP.TOTL_DS2_en_csv_v2.csv": ((264, 61), {(0, "1960"): 54208, (263, "2015"): 15602751}),
    "Algerian_forest_fires_dataset_UPDATE.csv": (
        (244, 14),
        {(0, "FFMC"): 65.7, (0, "Classes"): "not fire"},
    ),
    "Consumo_cerveja.csv": (
        (365, 7),
        {(0, "Temperatura Media (C)"): 27.3, (0, "Consumo de cerveja (litros)"): 25461},
    ),
    "gdp_per_capita.csv": ((189, 7), {(1, "2015"): 3995.383, (0, "2015"): 599.994}),
    "world-data-2023.csv": (
        (195, 35),
        {(0, "GDP"): 19101353833, (0, "Agricultural Land( %)"): 58.1},
    ),
    "brain_size.csv": ((40, 8), {(0, "Height"): 64.5, (0, "Weight"): 118}),
    "Advertising.csv": ((200, 5), {(0, "TV"): 230.1, (0, "Sales"): 22.1}),
    "breast-cancer-wisconsin.data": ((699, 11), {(0, "column 1"): 1000025, (0, "column 2"): 5}),
    "auto-mpg.data": (
        (398, 9),
        {(0, "weight"): 3504, (0, "car_name"): "chevrolet chevelle malibu"},
    ),
    "ENB2012_data.xlsx": ((768, 10), {(0, "X2"): 514.5, (0, "Y1"): 15.55}),
    "heart_disease.tab": ((303, 14), {(0, "age"): 63, (0, "thal"): "fixed defect"}),
    "cpu.with.vendor.arff": ((209, 8), {(0, "vendor"): "adviser", (0, "class"): 199}),
    "Corel5k-test-sparse.arff": (
        (500, 873),
        {(0, "Cluster23"): 1, (0, "Cluster1"): 0, (0, "sky"): 1},
    ),
}


@pytest.mark.parametrize("file", AS_SAVED)
def test_files_as_published(shared_data, file):
    shape, cells = AS_SAVED[file]
    frame = read_table(shared_data / "as_saved" / file).frame
    assert frame.shape == shape
    assert {place: frame.loc[place] for place in cells} == cells


@pytest.mark.parametrize(
    ("file", "target", "task", "gaps", "left_out"),
    [
        ("brain_size.csv", "FSIQ", "regression", 3, ["column 1"]),
        ("Advertising.csv", "Sales", "regression", 0, ["column 1"]),
        ("breast-cancer-wisconsin.data", None, "classification", 16, ["column 1"]),
        ("heart_disease.tab", None, "classification", 6, []),
        ("cpu.with.vendor.arff", None, "regression", 0, []),
        ("Algerian_forest_fires_dataset_UPDATE.csv", None, "classification", 0, ["year"]),
    ],
)
def test_roles_in_published_files(shared_data, file, target, task, gaps, left_out):
    data = load(shared_data / "as_saved" / file, target)
    assert (data.task, data.X.isna().sum().sum(), list(data.left_out)) == (task, gaps, left_out)


def test_supplied_test_sets_and_unknown_classes(shared_data):
    monks = load(shared_data / "monks1_train.csv", test=shared_data / "monks1_test.csv")
    reuters = load(shared_data / "reuters.csv.gz", "grain", drop="corn", split="split")
    papers = load(shared_data / "federalist.csv", "author", unknown="disputed")
    assert (len(monks.X), len(monks.X_test)) == (124, 432)
    assert (len(reuters.X), len(reuters.X_test), reuters.X.text.dtype) == (1554, 604, "str")
    assert (len(papers.X), len(papers.unlabelled)) == (106, 12)
