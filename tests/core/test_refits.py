"""Estimators that are refitted keep their own scores, however the work is shared out."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from joblib import parallel_config
from joblib.externals.loky import get_reusable_executor
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.linear_model import Perceptron
from sklearn.model_selection import FixedThresholdClassifier, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC
from sklearn.tree import ExtraTreeClassifier

import fselect_core as fs
from fselect_core.objectives import refit_sharing
from fselect_core.parallel import PROCESSES, spread
from fselect_core.progress import Tally

CV = KFold(3, shuffle=True, random_state=0)
MODELS = [
    (SVC(), load_breast_cancer, "accuracy"),
    (SVC(gamma="auto", class_weight="balanced"), load_breast_cancer, "roc_auc"),
    (make_pipeline(StandardScaler(), SVC(C=10, gamma=2.0)), load_wine, "accuracy"),
    (SVC(C=0.3), load_wine, "f1_macro"),
    (SVC(kernel="poly"), load_wine, "accuracy"),
    (SVR(C=30), load_diabetes, "r2"),
    (TransformedTargetRegressor(SVR(), transformer=StandardScaler()), load_diabetes, "r2"),
    (ExtraTreeClassifier(random_state=np.random.RandomState(0)), load_wine, "accuracy"),
    (Perceptron(), load_breast_cancer, "accuracy"),
    (FixedThresholdClassifier(LinearSVC(), threshold=0.6), load_breast_cancer, "accuracy"),
]


@pytest.mark.parametrize(("model", "load", "scoring"), MODELS, ids=lambda x: str(x)[:20])
def test_scores_equal_cross_val_score(model, load, scoring):
    X, y = load(return_X_y=True)
    X = np.column_stack([X[:, :3], X[:, 3] > np.median(X[:, 3])])
    selector = fs.SearchSelector(model, "forward", 3, CV, scoring, n_jobs=2).fit(X, y)
    for step in range(3):
        for row in selector.candidates(step).itertuples():
            columns = [int(name[1:]) for name in row.subset]
            expected = cross_val_score(model, X[:, columns], y, cv=CV, scoring=scoring).mean()
            assert row.score == pytest.approx(expected, abs=1e-7)


def scores(**settings):
    X, y = load_breast_cancer(return_X_y=True)
    selector = fs.SearchSelector(SVC(), "backward", 3, CV, **settings).fit(X[:, :5], y)
    return [selector.candidates(step).score.tolist() for step in range(3)]


@pytest.mark.parametrize("n_jobs", [2, 4, 7])
def test_threads_change_nothing(n_jobs, monkeypatch):
    monkeypatch.setattr(refit_sharing, "_SECONDS_MOSTLY_IN_PYTHON", 0.0)
    assert scores(n_jobs=n_jobs) == scores(n_jobs=1)


def test_long_refits_go_to_processes_unless_watched_or_told_otherwise(monkeypatch):
    monkeypatch.setattr(PROCESSES, "seconds_to_start", 0.0)
    monkeypatch.setattr(PROCESSES, "least_batch_seconds", 0.0)
    sent = []
    monkeypatch.setattr(refit_sharing, "spread", lambda *task: sent.append(1) or spread(*task))
    X, y = load_wine(return_X_y=True)

    def search(n_jobs=2, **more):
        sent.clear()
        selector = fs.SearchSelector("perceptron", n_features=2, n_jobs=n_jobs).fit(X, y, **more)
        return list(selector.trace_.fold_scores), bool(sent)

    alone, _ = search(1)
    try:
        assert search() == (alone, True)
    finally:
        get_reusable_executor(reuse=True).shutdown()
    assert search(progress=lambda _: None) == (alone, False)
    with parallel_config("threading"):
        assert search() == (alone, False)
    with ThreadPoolExecutor(1) as server:
        assert server.submit(search).result() == (alone, False)


def test_processes_can_be_asked_for_and_change_nothing():
    def processes():
        return set(spread(lambda *_: os.getpid(), None, range(4), 2, Tally(None, "", 4)))

    assert processes() == {os.getpid()}
    try:
        with parallel_config("loky"):
            assert os.getpid() not in processes()
            apart = scores(n_jobs=2)
    finally:
        get_reusable_executor(reuse=True).shutdown()
    assert apart == scores(n_jobs=1)
