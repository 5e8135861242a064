"""Forman's metrics, and every scorer and learner on sparse columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

import fselect_core as fs
from fselect_core.scorers import SCORERS

# 50 positive and 950 negative rows, of which 20 and 30 hold the word.
WORKED = {
    "acc": -10,
    "acc2": 0.368421,
    "bns": 1.604731,
    "chi2": 135.734072,
    "dfreq": 50,
    "f1": 0.4,
    "information_gain": 0.045712,
    "oddn": 0.387368,
    "odds": 20.444444,
    "pow": 0.774008,
    "pr": 12.666667,
}


def stored(values):
    return pd.DataFrame.sparse.from_spmatrix(sparse.csc_array(values * 1.0)).add_prefix("w")


def words(classes=2, rows=120, width=320):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    values = rng.random((rows, width)) < 0.1
    values[:, 7] = rng.random(rows) < np.where(y == 1, 0.95, 0.03)
    values[:, 8], values[:, 9] = 0, 1
    return values * 1.0, y


@pytest.mark.parametrize("form", [stored, lambda values: pd.DataFrame(values).add_prefix("w")])
def test_the_worked_example_and_its_inverse(form):
    word, y = np.repeat([1, 0, 1, 0], [20, 30, 30, 920]), np.repeat([1, 0], [50, 950])
    X = form(np.column_stack([word, 1 - word]))
    table = fs.word_metrics(X, y)
    assert table.shape == (2, 12)
    for name, value in WORKED.items():
        expected = pytest.approx([value, 950 if name == "dfreq" else value], abs=1e-6)
        assert table[name].tolist() == expected
        assert fs.rank(X, y, name).sort_index().tolist() == expected


def test_a_word_without_false_positives():
    found = fs.word_metrics(stored(np.repeat([[1], [0]], [20, 980], 0)), np.arange(1000) < 50)
    assert found.iloc[0][["odds", "pr", "bns"]].tolist() == pytest.approx(
        [20 * 950 / 30, 0.4e8, 3.290527 - 0.253347]
    )


@pytest.mark.parametrize("classes", [3, 10])
def test_many_classes_are_each_set_against_the_rest(classes):
    values, y = words(classes)
    X = sparse.csr_array(values)
    each = [fs.word_metrics(X, y == label) for label in range(classes)]
    assert fs.word_metrics(X, y).to_numpy() == pytest.approx(np.max(each, axis=0))
    pd.testing.assert_frame_equal(fs.word_metrics(X, y, positive=2), each[2])


@pytest.mark.parametrize("name", [name for name, scorer in SCORERS.items() if scorer.sparse])
def test_storage_changes_no_score(name):
    values, y = words(3)
    beside = {"number": np.where(y == 2, np.nan, np.arange(120.0)), "level": list("ab") * 60}
    X = stored(values).assign(**beside)
    expected = fs.rank(pd.DataFrame(values).add_prefix("w").assign(**beside), y, name)
    pd.testing.assert_series_equal(fs.rank(X, y, name).sort_index(), expected.sort_index())


@pytest.mark.parametrize("name", ["mrmr", "relieff"])
def test_scorers_of_many_columns_at_once_screen_and_say_so(name):
    values, y = words()
    scores = fs.rank(sparse.csr_array(values), y, name)
    assert (scores.index[0], len(scores)) == ("x7", 320)
    assert "only the 300 words" in scores.attrs["notes"][-1]


@pytest.mark.parametrize("name", ["naive_bayes", "multinomial_bayes", "logistic"])
@pytest.mark.parametrize("classes", [2, 3])
def test_storage_changes_no_prediction(name, classes):
    values, y = words(classes, width=40)
    values[:, 0], values[:, 1] = np.sin(np.arange(120)) + y, np.arange(120) % 4
    found = []
    for X in (values, sparse.csr_array(values)):
        model = fs.make_learner(name)[-1].fit(X[:90], y[:90])
        found.append(model.predict_proba(X[90:] * 2))
    assert found[0] == pytest.approx(found[1], abs=1e-6)


def test_the_bayes_for_words_is_the_multinomial_one():
    values, y = words(3)
    counts = values * np.random.default_rng(1).integers(1, 5, values.shape)
    ours = fs.make_learner("multinomial_bayes", scoring="accuracy").fit(stored(counts), y)
    expected = MultinomialNB().fit(counts, y).predict_proba(counts)
    assert ours.predict_proba(stored(counts)) == pytest.approx(expected, abs=1e-6)


def test_a_table_too_large_to_fill_is_ranked_selected_and_scored():
    rng = np.random.default_rng(0)
    rows, width, y = 6000, 50_000, np.arange(6000) % 2
    places = np.repeat(np.arange(rows), 5), rng.integers(1, width, 5 * rows)
    places[1][::10] = 0  # in every even row
    X = sparse.csr_array((np.ones(5 * rows), places), (rows, width))
    selector = fs.RankSelector("bns", 5, learner="naive_bayes")
    assert sparse.issparse(selector.fit_transform(X, y))
    result = fs.evaluate(selector, X, y, cv=2)
    assert result.score == pytest.approx(1)
    assert result.all_features_score > 0.9
