"""The SVM's and the tree's evaluators must equal refitting, whatever the table."""

import numpy as np
import pandas as pd
import pytest

import fselect_core as fs
from tests.core.test_fast_path import assert_equals_refitting, awkward_table, folds

METRICS = {0: ["r2"] * 2, 2: ["balanced_accuracy", "roc_auc"], 4: ["accuracy", "balanced_accuracy"]}

pytestmark = [
    pytest.mark.parametrize("learner", ["svm", "tree"]),
    pytest.mark.parametrize("classes", [0, 2, 4]),
    pytest.mark.parametrize("search", ["forward", "backward"]),
]


def task(classes):
    return "classification" if classes else "regression"


@pytest.mark.parametrize("seed", range(2))
def test_awkward_columns(learner, classes, search, seed):
    X, y = awkward_table(seed, classes)
    size, scoring = 7 if search == "forward" else 3, METRICS[classes][seed]
    selector = fs.SearchSelector(learner, search, size, folds(classes, seed), scoring).fit(X, y)
    assert_equals_refitting(selector, X, y, task(classes), [seed, 3, 6], each=1)


def test_more_columns_than_rows(learner, classes, search):
    rng = np.random.default_rng(classes)
    X = pd.DataFrame(rng.normal(size=(18, 24))).add_prefix("c")
    y = np.arange(18) % classes if classes else rng.normal(size=18)
    size = 16 if search == "forward" else 6
    selector = fs.SearchSelector(learner, search, size, folds(classes, 0)).fit(X, y)
    assert_equals_refitting(selector, X, y, task(classes), [1, 10, 13, 15], each=1)
