import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fselect_core as fs
from fselect_core.evaluation.contenders import CONTENDERS
from fselect_core.evaluation.differences import corrected_t, holm, overlap
from fselect_core.loading import EXAMPLES
from fselect_core.plots import comparison as plots

FOLDS = KFold(5, shuffle=True, random_state=0)


def planted(rows=150):
    """The columns that vary most together are not those that matter."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 7)), columns=list("abcdefg"))
    X.iloc[:, 2:] += 3 * random.normal(size=(rows, 1))
    return X, X["a"] + X["b"] + random.normal(0, 0.3, rows)


def test_scores_match_scikit_learn_and_evaluate():
    X, y = planted()
    own = fs.RankSelector("f_test", 2)
    found = fs.compare({"own": own}, X, y, learner="linear", n_features=1, cv=FOLDS)
    pca = make_pipeline(StandardScaler(), PCA(1), LinearRegression())
    for name, model in (("All columns", LinearRegression()), ("PCA", pca)):
        expected = cross_val_score(model, X, y, cv=FOLDS)
        np.testing.assert_allclose(found.evaluations[name].fold_scores, expected, atol=1e-4)
    alone = fs.evaluate(own, X, y, "linear", FOLDS)
    assert found.evaluations["own"].interval == alone.interval
    assert found.evaluations["own"].all_features_score == alone.all_features_score
    assert found.table["size"].to_dict() == {"own": 2, "All columns": 7, "PCA": 1}
    assert list(found.table.index[found.table["behind"]]) == ["PCA"]
    assert "over PCA is more than noise" in found.summary()


def test_the_statistics():
    gaps = np.array([0.02, 0.05, -0.01, 0.04, 0.03])
    plain = stats.ttest_1samp(gaps, 0).statistic
    assert corrected_t(gaps, 20, 80) == pytest.approx(2 * stats.t.sf(plain / 1.5, 4))
    assert corrected_t(np.zeros(5), 20, 80) == 1
    assert corrected_t(np.full(5, 1 / 20), 20, 80) > 0.05
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.005])), [0.06, 0.03, 0.06, 0.02])
    assert overlap({"x": ["ab", "ab"], "y": ["ab", "bc"]}).loc["x", "y"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_every_named_method_runs_on_mixed_columns(task):
    data = EXAMPLES["customers"].load()
    X = data.X[["contract", "monthly bill", "support calls"]].head(60)
    y = data.y.head(60) if task == "classification" else data.X["months as customer"].head(60) * 1.0
    names = CONTENDERS.suited_to(task)
    found = fs.compare(names, X, y, learner="linear", n_features=2, cv=fs.Resampling(folds=2))
    absent = [note for note in found.notes if "left out" in note]
    assert len(found.table) + len(absent) == len(names) + 2
    assert len(absent) <= 2, absent
    assert np.isfinite(found.table["score"]).all()
    assert len(plots.frequency_plot(found).data[0].z) == 3


def test_the_test_rows_reach_no_comparison_and_open_once():
    X, y = planted()
    found = fs.compare(["rank:f_test"], X, y, learner="linear", n_features=2, test=0.2)
    held = found.seal.test.frame.index
    spoiled = y.mask(y.index.isin(held), -y)
    other = fs.compare(["rank:f_test"], X, spoiled, learner="linear", n_features=2, test=0.2)
    assert found.table["score"].equals(other.table["score"])
    verdict = found.open_test("Rank: F-test")
    model = LinearRegression().fit(X.drop(held)[["a", "b"]], y.drop(held))
    assert verdict.score == pytest.approx(model.score(X.loc[held, ["a", "b"]], y[held]), abs=1e-4)
    assert (verdict.rows, found.rows) == (30, 120)
    assert found.open_test("Rank: F-test") is verdict
    with pytest.raises(fs.InputError, match="was opened for"):
        found.open_test("PCA")


def test_the_test_set_heeds_groups_time_and_copies():
    X, y = planted(100)

    def parts(X, y, **roles):
        seal = fs.compare([], X, y, learner="linear", test=0.2, **roles).seal
        return seal.train.frame.index, seal.test.frame.index

    train, test = parts(X, y, groups=X.index // 5)
    assert not set(train // 5) & set(test // 5)
    train, test = parts(X, y, time=-X.index)
    assert list(test) == list(range(20))
    train, test = parts(pd.concat([X, X]), pd.concat([y, y]))
    assert not set(train) & set(test)


def test_a_datasets_own_test_file_is_the_sealed_one():
    X, y = planted()
    table = X.assign(y=y)
    found = fs.compare([], fs.load(table[:100], "y", test=table[100:]), learner="linear")
    assert (found.rows, found.open_test("PCA").rows) == (100, 50)


def test_a_single_split_claims_no_difference():
    found = fs.compare(["lasso"], *planted(), n_features=2, cv="hold_out")
    assert "Too few folds" in found.summary()
    assert not found.differences["beyond_noise"].any()


def test_stopping_leaves_the_finished_methods():
    seen = []

    def progress(step):
        seen.extend([step.partial] if step.partial else [])
        return len(seen) < 2

    with pytest.raises(fs.Cancelled):
        fs.compare(["lasso"], *planted(), progress=progress)
    assert set(seen[-1].table.index) == {"All columns", "PCA"}


def test_bad_methods_are_named():
    X, y = planted()
    for methods, message in ((["luck"], "no method"), ({"PCA": "lasso"}, "baseline"), (X, "First")):
        with pytest.raises(fs.InputError, match=message):
            fs.compare(methods, X, y)
