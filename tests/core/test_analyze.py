import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import fselect_core as fs
from fselect_core.evaluation.giveaways import giveaways
from fselect_core.problem import Problem
from fselect_core.sampling import sample_rows
from fselect_core.targets import Target

CV = KFold(3, shuffle=True, random_state=0)


def noise(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("n"), rng


@pytest.fixture(scope="module")
def wine():
    X, y = load_wine(return_X_y=True, as_frame=True)
    y = y.map(dict(enumerate(["barolo", "grignolino", "barbera"]))).rename("grape")
    seen = []
    answer = fs.analyze(X, y, cv=CV, compare=["ash"], progress=seen.append)
    return X, y, answer, seen


@parametrize_with_checks([fs.AutoSelector(max_features=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("load", "task", "stock"),
    [
        (load_digits, "classification", ExtraTreesClassifier(50, random_state=0)),
        (load_diabetes, "regression", ExtraTreesRegressor(50, random_state=0)),
    ],
)
def test_extra_trees_predict_as_well_as_scikit_learns(load, task, stock):
    X, y = load(return_X_y=True)
    ours = cross_val_score(fs.make_learner("extra_trees", task, n_estimators=50), X, y, cv=CV)
    assert ours.mean() > cross_val_score(stock, X, y, cv=CV).mean() - 0.015


@pytest.mark.parametrize(
    ("load", "task", "stock"),
    [
        (load_wine, "classification", GradientBoostingClassifier(random_state=0)),
        (load_diabetes, "regression", GradientBoostingRegressor(random_state=0)),
    ],
)
def test_boosting_predicts_as_well_as_scikit_learns(load, task, stock):
    X, y = load(return_X_y=True)
    ours = cross_val_score(fs.make_learner("boosting", task), X, y, cv=CV)
    assert ours.mean() > cross_val_score(stock, X, y, cv=CV).mean() - 0.015


def test_the_headline_is_the_nested_score_of_the_whole_recipe(wine):
    X, y, answer, _ = wine
    scores = []
    for train, test in CV.split(X):
        selector = fs.AutoSelector().fit(X.iloc[train], y.iloc[train])
        model = fs.make_learner(selector.learner_).fit(X.iloc[train][selector.selected_], y[train])
        right = pd.Series(model.predict(X.iloc[test]) == y[test].to_numpy())
        scores.append(right.groupby(y[test].to_numpy()).mean().mean())
    np.testing.assert_allclose(answer.evaluation.fold_scores, scores)
    assert answer.evaluation.score > 0.9
    assert list(answer.columns.index[: len(answer.selected)]) == answer.selected
    assert f"These {len(answer.selected)} of 13 columns predict grape" in str(answer)


def test_the_pipeline_needs_only_the_selected_columns(wine):
    X, y, answer, _ = wine
    pipeline = pickle.loads(pickle.dumps(answer.pipeline))
    assert (pipeline.predict(X) == y).mean() > 0.95
    np.testing.assert_array_equal(pipeline.predict(X[answer.selected]), pipeline.predict(X))
    with pytest.raises(fs.InputError, match="lack the column"):
        pipeline.predict(X.drop(columns=answer.selected[0]))


def test_a_provisional_answer_comes_first_and_the_work_can_stop(wine):
    X, y, answer, seen = wine
    (first,) = [now.partial for now in seen if now.partial]
    assert first.provisional
    assert first.evaluation.score > 0.85
    assert not answer.provisional
    with pytest.raises(fs.Cancelled):
        fs.analyze(X, y, progress=lambda now: now.fraction < 0.1)


def test_controls_and_a_typed_list(wine):
    _, _, answer, _ = wine
    assert answer.compared.subsets == [["ash"]] * 3
    assert answer.compared.score < 0.65
    assert answer.shuffled_control().interval[0] < 1 / 3
    assert answer.leaky_score() > 0.9
    assert answer.curve.score[1] < answer.curve.score[6]


def test_neither_column_order_nor_cores_matter(wine):
    X, y, answer, _ = wine
    again = fs.analyze(X[X.columns[::-1]], y, cv=CV, n_jobs=1)
    assert (again.selected, again.evaluation.score) == (answer.selected, answer.evaluation.score)


def test_at_most_must_keep_and_never_use(wine):
    X, y, *_ = wine
    answer = fs.analyze(X, y, cv=CV, max_features=2, keep=["ash"], exclude=["flavanoids"])
    for subset in [answer.selected, *answer.evaluation.subsets]:
        assert len(subset) == 2
        assert "ash" in subset
        assert "flavanoids" not in subset
    assert answer.columns.role["flavanoids"] == "never used"
    assert "useful, but beyond the limit" in set(answer.columns.role)


@pytest.mark.parametrize("numeric", [False, True])
def test_noise_gets_no_columns(numeric):
    X, rng = noise(60, 300)
    answer = fs.analyze(X, rng.normal(size=60) if numeric else np.arange(60) % 2, cv=CV)
    assert answer.selected == []
    assert not answer.columns.selected.any()
    assert "no evidence" in str(answer)
    assert len(set(answer.pipeline.predict(X))) == 1


@pytest.mark.parametrize("bits", [False, True])
def test_an_xor_pair_among_50_noise_columns(bits):
    X, _ = noise(500, 52)
    answer = fs.analyze((X > 0) * 1 if bits else X, (X.n7 > 0) ^ (X.n31 > 0), cv=CV)
    assert set(answer.selected) == {"n7", "n31"}
    assert answer.columns.role["n7"] == "useful only with n31"
    assert answer.columns.role["n0"] == "no sign of use"


def test_three_columns_behind_a_rare_class():
    X, rng = noise(5000, 30)
    risk = X.n1 + X.n2 - X.n3 + rng.normal(size=5000)
    assert set(fs.AutoSelector().fit(X, risk > risk.quantile(0.97)).selected_) == {"n1", "n2", "n3"}


@pytest.mark.parametrize("curved", [False, True])
def test_one_of_each_set_of_duplicates_with_the_others_as_stand_ins(curved):
    X, rng = noise(400, 8)
    X = X.assign(copy0=X.n0, scaled0=3 - 2 * X.n0, copy1=X.n1 + 0.01 * rng.normal(size=400))
    answer = fs.analyze(X, (X.n0**2 if curved else X.n0) + X.n1 > 0.5, cv=CV)
    assert len(answer.selected) == 2
    for copies in ({"n0", "copy0", "scaled0"}, {"n1", "copy1"}):
        (chosen,) = copies & set(answer.selected)
        assert set(answer.columns.related[chosen]) == copies - {chosen}
        assert all(answer.columns.role[c] == f"replaceable by {chosen}" for c in copies - {chosen})


def test_a_total_is_named_as_the_sum_of_its_parts():
    X, rng = noise(300, 6)
    X["total"] = X.n0 + X.n1
    answer = fs.analyze(X, X.total + X.n2 + 0.3 * rng.normal(size=300), cv=CV)
    assert set(answer.selected) == {"total", "n2"}
    assert set(answer.columns.related["total"]) == {"n0", "n1"}
    assert answer.columns.role["total"].startswith("the sum of")
    assert answer.columns.role["n2"] == "needed"
    assert "typically 0.2" in str(answer)


def test_a_giveaway_is_questioned_and_answered_without():
    X, rng = noise(200, 4)
    y = X.n0 + 0.5 * rng.normal(size=200) > 0
    X, heard = X.assign(refund=np.where(y, rng.random(200), np.nan)), []
    answer = fs.analyze(X, y, cv=CV, progress=heard.append)
    first = next(step.partial for step in heard if step.partial)
    assert first.provisional
    assert first.flagged == answer.flagged == ["refund"]
    assert answer.columns.flag["refund"]
    assert "was this known beforehand?" in str(answer)
    assert answer.without_flagged.selected[0] == "n0"
    assert answer.without_flagged.evaluation.all_features_score < 0.93


@pytest.mark.parametrize("rows", [40, 600])
def test_recodings_of_the_target_are_giveaways(rows):
    X, rng = noise(rows, 5)
    y = np.arange(rows) % 3
    coded = X.assign(word=np.array(list("cab"))[y], blurred=y + 0.02 * rng.normal(size=rows))
    assert set(giveaways(Problem.of(coded, y))) == {5, 6}
    price = np.exp(X.pop("n4"))
    coded = X.assign(log=np.log(price), band=pd.qcut(price, 4, labels=list("dbca")).astype(str))
    assert set(giveaways(Problem.of(coded, price))) == {4, 5}


def test_a_merely_excellent_column_is_no_giveaway(shared_data):
    golub = fs.load(shared_data / "golub.csv.gz", "cancer")
    papers = fs.load(shared_data / "federalist.csv", "author", unknown="disputed")
    vote = fs.load(shared_data / "vote.csv", "class")
    tables = [(d.X, d.y) for d in (golub, papers, vote)] + [(golub.X[:38], golub.y[:38])]
    for X, y in [*tables, load_iris(return_X_y=True)]:
        assert not len(giveaways(Problem.of(X, y)))


def test_groups_and_time_reach_every_fold():
    X, rng = noise(240, 3)
    patient = np.repeat(np.arange(40), 6)
    X["fingerprint"] = rng.permutation(40)[patient] + 0.01 * X.n0
    assert fs.analyze(X, patient % 2, cv=3, groups=patient).selected == []
    timed = fs.analyze(X, X.n1 + 0.1 * X.n2, cv=3, time=np.arange(240))
    assert timed.selected[0] == "n1"
    assert timed.held_out.index.min() == 60


def test_a_dataset_brings_its_notes_and_test_set():
    frame = load_iris(as_frame=True).frame.assign(part=np.tile(["train", "train", "test"], 50))
    data = fs.load(frame, "target", split="part")
    answer = fs.analyze(data, cv=CV)
    assert answer.rows == 100
    assert answer.evaluation.test_score > 0.85
    assert set(data.notes) <= set(answer.notes)


def test_a_balanced_sample_keeps_the_rare_classes_whole():
    target = Target.of(np.repeat([0, 1, 2], [9000, 900, 100]))
    assert target.take(sample_rows(target, 1000, True, 0)).counts().tolist() == [450, 450, 100]
    assert target.take(sample_rows(target, 1000, False, 0)).counts().tolist() == [900, 90, 10]


def test_the_selector_lives_in_a_pipeline():
    X, y = load_iris(return_X_y=True)
    pipeline = make_pipeline(fs.AutoSelector(), fs.make_learner("lda"))
    assert cross_val_score(pipeline, X, y, cv=CV).mean() > 0.9
