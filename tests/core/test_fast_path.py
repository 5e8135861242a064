"""The batch evaluators must equal refitting, whatever the table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

import fselect_core as fs
from fselect_core.learners import LEARNERS

FAST = [name for name, learner in LEARNERS.items() if learner.fast]
CASES = [(name, classes) for name in FAST for classes in (2, 4)] + [("knn", 0), ("linear", 0)]
CASES += [(name, classes) for name in ("svm", "tree") for classes in (0, 2, 4)]
METRICS = {
    0: ["r2", "neg_mean_absolute_error", "neg_median_absolute_error"],
    2: ["balanced_accuracy", "roc_auc", "neg_log_loss", "f1", "average_precision"],
    4: ["accuracy", "f1_macro", "neg_log_loss", "balanced_accuracy", "matthews_corrcoef"],
}


def awkward_table(seed, classes, rows=60):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=rows)
    y = signal + rng.normal(size=rows)
    if classes:
        y = np.searchsorted(np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1] ** 1.3), y)
    other = rng.normal(size=rows)
    X = pd.DataFrame(
        {
            "signal": signal,
            "copy": signal,
            "other": other * 1e6 + 1e7,
            "sum": signal + other,
            "constant": 0.1,
            "gappy constant": np.where(rng.random(rows) < 0.2, np.nan, 0.1),
            "gappy": np.where(rng.random(rows) < 0.3, np.nan, signal**2 * 1e-6),
            "coarse": np.round(signal + rng.normal(size=rows)),
            "flag": rng.random(rows) < 0.4,
            "colour": ["once", *rng.choice(["red", "green", "blue", None], rows - 1)],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
        }
    )
    if seed % 2:
        X["separates"] = y * 1.0
    return X, y


def assert_equals_refitting(selector, X, y, task, steps, each=3):
    scoring = selector.scoring or {"classification": "balanced_accuracy", "regression": "r2"}[task]
    learner = fs.make_learner(selector.learner, task, scoring, selector.preparation)

    def refitted(subset):
        return cross_val_score(
            learner, X[list(subset)], y, cv=selector.cv, scoring=scoring, error_score="raise"
        )

    for step in steps:
        row = selector.trace_.iloc[step]
        np.testing.assert_allclose(row.fold_scores, refitted(row.subset), rtol=1e-5, atol=1e-6)
        others = selector.candidates(step).query("not chosen")
        for other in others.sample(min(each, len(others)), random_state=step).itertuples():
            assert other.score == pytest.approx(refitted(other.subset).mean(), rel=1e-5, abs=1e-6)


def folds(classes, seed):
    return (StratifiedKFold if classes else KFold)(3, shuffle=True, random_state=seed)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("search", ["forward", "backward"])
@pytest.mark.parametrize(("learner", "classes"), CASES)
def test_awkward_columns(learner, classes, search, seed):
    X, y = awkward_table(seed, classes)
    scoring = METRICS[classes][seed % len(METRICS[classes])]
    if learner == "svm" and scoring == "neg_log_loss":  # it gives no probabilities
        scoring = "accuracy"
    size = 7 if search == "forward" else 3
    selector = fs.SearchSelector(learner, search, size, folds(classes, seed), scoring).fit(X, y)
    task = "classification" if classes else "regression"
    assert_equals_refitting(selector, X, y, task, [seed % 2, 3, 6], each=1)


@pytest.mark.parametrize("search", ["forward", "backward"])
@pytest.mark.parametrize(("learner", "classes"), CASES)
def test_more_columns_than_rows(learner, classes, search):
    rng = np.random.default_rng(classes)
    X = pd.DataFrame(rng.normal(size=(18, 24))).add_prefix("c")
    y = np.arange(18) % classes if classes else rng.normal(size=18)
    size = 16 if search == "forward" else 6
    selector = fs.SearchSelector(learner, search, size, folds(classes, 0)).fit(X, y)
    task = "classification" if classes else "regression"
    assert_equals_refitting(selector, X, y, task, [1, 10, 13, 15], each=1)


@pytest.mark.parametrize("learner", FAST)
def test_a_truth_table_is_all_ties(learner):
    X = pd.DataFrame((np.arange(64)[:, None] >> np.arange(6)) % 2).add_prefix("bit")
    y = X.bit0 ^ (X.bit1 & X.bit2)
    selector = fs.SearchSelector(learner, "backward", 1, folds(2, 0), "accuracy").fit(X, y)
    assert_equals_refitting(selector, X, y, "classification", range(6), each=1)


@pytest.mark.parametrize("learner", [*FAST, "tree"])
def test_repeated_training_rows_and_a_class_that_a_fold_never_sees(learner):
    X, y = awkward_table(0, 4)
    rng = np.random.default_rng(0)
    cv = [(rng.choice(np.flatnonzero(y != unseen), 50), np.arange(60)) for unseen in (0, 2)]
    selector = fs.SearchSelector(learner, "forward", 3, cv).fit(X, y)
    assert_equals_refitting(selector, X, y, "classification", range(3), each=1)


@pytest.mark.parametrize(
    "choices",
    [
        {"scale": "none"},
        {"scale": "whiten"},
        {"scale": "unit_norm"},
        {"impute": "model"},
        {"scale": "unit_range", "log": True, "impute": "median", "missing_indicator": False},
        {"discretise": "mdl"},
        {"discretise": "equal_frequency", "encoding": "ordinal"},
    ],
    ids=str,
)
def test_every_preparation_stays_exact(choices):
    X, y = awkward_table(2, 2)
    X, preparation = X[["signal", "other", "gappy", "colour"]], fs.Preparation(**choices)
    selector = fs.SearchSelector("knn", "backward", 1, folds(2, 0), preparation=preparation)
    assert_equals_refitting(selector.fit(X, y), X, y, "classification", range(4), each=2)


@pytest.mark.parametrize("learner", ["perceptron", "rbf_svm"])
def test_other_learners_are_refitted(learner):
    X, y = awkward_table(2, 2)
    selector = fs.SearchSelector(learner, "forward", 3, folds(2, 0), "roc_auc").fit(X, y)
    assert_equals_refitting(selector, X, y, "classification", range(3), each=1)
