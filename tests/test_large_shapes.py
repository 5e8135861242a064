"""Tall, wide and sparse tables: the shortcuts for them change no result, and Stop is heard."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.metrics import roc_auc_score

import fselect_core as fs
from fselect_core import table
from fselect_core.progress import checkpoint, listening, report, stoppable
from fselect_core.selection import ranked


def words(rows=300, width=400, seed=0):
    """The first two are common and set the target; the others are rare."""
    rng = np.random.default_rng(seed)
    held = rng.random((rows, width)) < np.append([0.3, 0.3], np.full(width - 2, 0.006))
    y = (held[:, 0] | held[:, 1]) ^ (rng.random(rows) < 0.1)
    frame = pd.DataFrame.sparse.from_spmatrix(sparse.csc_array(held * 1.0))
    return frame.add_prefix("w"), y * 1


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_sparse_ranks_agree_with_scipy_for_ties_negatives_and_full_columns(layout):
    rng = np.random.default_rng(0)
    X = rng.integers(-3, 5, (60, 320)) * (rng.random((60, 320)) < np.linspace(0.2, 1, 320))
    X[:, 0], X[:, 1] = rng.integers(1, 4, 60), -rng.integers(1, 9, 60)
    y, names = rng.normal(size=60), [f"x{at}" for at in range(320)]
    stored = sparse.coo_array(X).asformat(layout)
    expected = [abs(stats.spearmanr(column, y)[0]) for column in X.T]
    np.testing.assert_allclose(fs.rank(stored, y, "spearman")[names], expected, atol=1e-10)
    areas = [0.5 + abs(roc_auc_score(y > 0, column) - 0.5) for column in X.T]
    np.testing.assert_allclose(fs.rank(stored, y > 0, "roc")[names], areas, atol=1e-10)


def test_a_frame_of_sparse_and_ordinary_columns_keeps_its_values():
    X = words(40, 6)[0].astype({"w1": pd.SparseDtype(int, 0)})
    X.insert(2, "age", np.arange(40.0))
    made = table.Table.of(X)
    np.testing.assert_array_equal(made.values, X.to_numpy(float))
    np.testing.assert_array_equal([made.column(at) for at in range(7)], made.values.T)


def test_remembered_orders_and_names_cannot_be_spoiled_by_a_caller():
    names = table.names_of(np.zeros((1, 9)))
    expected = table.shuffled_by_name(names).tolist()
    table.shuffled_by_name(names)[:] = 0
    table.names_of(np.zeros((1, 9)))[:] = "spoiled"
    assert table.shuffled_by_name(table.names_of(np.zeros((1, 9)))).tolist() == expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dense", [False, True])
def test_rare_values_are_not_taken_for_relevant(seed, dense):
    X, y = words(400, 300, seed)
    roles = fs.relevance(X.sparse.to_dense() if dense else X, y)
    assert list(roles.index[roles != "irrelevant"]) == ["w0", "w1"]


def test_words_are_not_all_made_dense(monkeypatch):
    X, y = words(3500, 2000)
    monkeypatch.setattr(table, "MOST_DENSE_CELLS", 6_000_000)
    assert fs.FeatureInducer("rank", 1).fit(X, y).sources_.popitem()[1] == ["w0", "w1"]
    monkeypatch.setattr(table, "MOST_DENSE_CELLS", 1_100_000)
    found = fs.compare(["rank:chi2"], X, y, n_features=2, cv=2)
    assert len(found.table) == 3
    assert found.table["size"]["All columns"] == 300
    assert sum("300 words" in note for note in found.notes) == 2


def test_a_learner_that_takes_sparse_columns_is_compared_on_all_of_them():
    X, y = words()
    found = fs.compare([], X, y, learner="logistic", n_features=2, cv=2)
    assert found.table["size"]["All columns"] == 400


def test_the_first_look_at_a_wide_table_heeds_keep_and_exclude():
    X = np.random.default_rng(0).normal(size=(150, 2300))
    y, seen = (X[:, 2200] + X[:, 7] > 0) * 1, []

    def first_only(progress):
        seen.append(progress.partial)
        return progress.partial is None

    with pytest.raises(fs.Cancelled):
        fs.analyze(X, y, keep=[2100], exclude=["x7"], progress=first_only)
    assert seen[-1].provisional
    for subset in seen[-1].evaluation.subsets:
        assert {"x2100", "x2200"} <= set(subset)
        assert "x7" not in subset


def test_knn_compares_sizes_on_a_sample_of_a_tall_table_and_says_so(monkeypatch):
    monkeypatch.setattr(ranked, "MOST_NEIGHBOUR_ROWS", 300)
    X = np.random.default_rng(0).normal(size=(900, 6))
    y = X[:, 1] + X[:, 4] > 0
    selector = fs.RankSelector("f_test").fit(X, y)
    assert set(selector.selected_) == {"x1", "x4"}
    assert selector.notes_ == ["Sizes were compared on a sample of 300 of the 900 rows."]
    np.testing.assert_allclose(np.sort(selector.scores_)[::-1], fs.rank(X, y, "f_test"))
    assert not fs.RankSelector("f_test", learner="lda").fit(X, y).notes_


@pytest.mark.parametrize("scorer", ["mutual_information", "information_gain", "spearman", "bns"])
def test_a_ranking_can_be_stopped_between_blocks_of_columns(scorer):
    X = np.random.default_rng(0).normal(size=(50, 20))
    with pytest.raises(fs.Cancelled):
        fs.rank(X, X[:, 0] > 0, scorer, progress=lambda _: False)


def test_a_checkpoint_repeats_the_last_fraction_but_not_its_partial_result():
    heard = []
    with stoppable(heard.append, "start") as progress:
        checkpoint()
        report(progress, "later", 0.4, "so far")
        checkpoint()
    checkpoint()
    assert [(each.stage, each.fraction, each.partial) for each in heard] == [
        ("start", 0.0, None),
        ("later", 0.4, "so far"),
        ("later", 0.4, None),
    ]
    with listening(lambda _: False, "", 0), stoppable(None, ""), pytest.raises(fs.Cancelled):
        checkpoint()


def test_a_picture_of_every_column_of_a_wide_table_is_refused():
    with pytest.raises(fs.InputError, match="not 3,000"):
        fs.boundary(np.zeros((10, 3000)), [0, 1] * 5)
