"""Words inside the folds: selectors, the study, `analyze` and its exports."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import fselect_core as fs
from fselect_core import export
from fselect_core.problem import Problem
from fselect_core.splits import make_splits


def reviews(rows=300, vocabulary=400):
    rng = np.random.default_rng(0)
    liked = rng.random(rows) < 0.5
    filler = rng.integers(vocabulary, size=(rows, 12))
    texts = [
        " ".join([*(f"w{word}" for word in own), *["superbe"] * int(good)])
        for own, good in zip(filler, liked ^ (rng.random(rows) < 0.05), strict=True)
    ]
    X = pd.DataFrame({"review": texts, "price": rng.normal(size=rows)})
    return X.assign(shop=rng.choice(["a", "b"], rows)), pd.Series(liked * 1, name="liked")


@pytest.mark.parametrize(
    "selector",
    [
        fs.RankSelector("bns", 3),
        fs.RankSelector("information_gain", max_features=4, learner="perceptron", cv=2),
        fs.SearchSelector("naive_bayes", n_features=2, keep=["price"]),
        fs.EliminationSelector("svm", 2),
        fs.LassoSelector(n_features=2),
        fs.TreeSelector(max_depth=1),
    ],
    ids=lambda selector: type(selector).__name__,
)
def test_words_go_before_any_selector(selector):
    X, y = reviews(vocabulary=700)
    pipeline = make_pipeline(fs.WordFeatures(), selector)
    result = fs.evaluate(pipeline, X, y, cv=2)
    assert result.score > 0.85
    assert all("review: superbe" in subset for subset in result.subsets)
    whole = make_pipeline(fs.WordFeatures(), selector, fs.make_learner("svm")).fit(X, y)
    assert whole.score(X.iloc[:50], y[:50]) > 0.85


def test_noise_scores_chance_and_a_dense_learner_says_what_it_saw():
    X, y = reviews(vocabulary=500)
    pipeline = make_pipeline(fs.WordFeatures(), fs.RankSelector("chi2", 30, learner="lda"))
    result = fs.evaluate(pipeline, X, np.random.default_rng(1).permutation(y), leaky=True)
    assert result.score < 0.58 < result.leaky_score
    assert any("needs a dense table" in note for note in result.notes)


def test_copies_of_a_text_stay_in_one_fold():
    X, y = reviews(100)
    texts, y = pd.concat([X[["review"]]] * 3, ignore_index=True), np.tile(y, 3)
    for table in (texts.iloc[:190], fs.WordFeatures().fit_transform(texts)):
        for train, test in make_splits(Problem.of(table, y[: len(table)]), 5, 0).folds:
            assert not set(train % 100) & set(test % 100)


def test_an_answer_in_words_predicts_and_is_repeated_by_its_script(tmp_path, monkeypatch, capsys):
    X, y = reviews(vocabulary=30)
    X.assign(liked=y).to_csv(path := tmp_path / "reviews.csv", index=False)
    data = fs.load(path, target="liked")
    words = fs.WordFeatures(weighting="count")
    answer = fs.analyze(data, cv=2, words=words, exclude=["review: w3"], n_jobs=1)
    assert answer.selected[0] == "review: superbe"
    assert answer.columns.loc["review: w3", "role"] == "never used"
    assert any("could use 'price' and 'shop'" in note for note in answer.notes)
    new = X.head(2).assign(review=["SUPERBE, vraiment", "bof"])
    assert answer.pipeline.predict(new).tolist() == [1, 0]
    assert answer.score_list(["review: w1"], 1).score < 0.62

    (script := tmp_path / "repeat.py").write_text(export.to_script(answer, data), "utf-8")
    monkeypatch.setattr(sys, "argv", ["repeat.py", str(path)])
    runpy.run_path(str(script))
    assert "The same as when saved." in capsys.readouterr().out


def test_a_bare_list_of_texts_will_do():
    X, y = reviews(vocabulary=30)
    texts, pipeline = (
        X["review"].tolist(),
        make_pipeline(fs.WordFeatures(), fs.RankSelector("bns", 1)),
    )
    result = fs.evaluate(pipeline, texts[:200], y[:200], "svm", test=(texts[200:], y[200:]))
    assert result.subsets[0] == ["text: superbe"]
    assert result.test_score > 0.85


def test_a_whole_text_can_be_excluded_but_not_kept():
    X, y = reviews(vocabulary=30)
    without = make_pipeline(fs.WordFeatures(), fs.SearchSelector("lda", exclude=["review"]))
    assert {name for own in fs.evaluate(without, X, y).subsets for name in own} <= {"price", "shop"}
    with pytest.raises(fs.InputError, match="used word by word"):
        fs.analyze(X, y, keep=["review"], n_jobs=1)


@pytest.mark.parametrize("topic", ["grain", "corn"])
def test_fifty_good_words_match_the_whole_vocabulary_on_reuters(shared_data, topic):
    data = fs.load(shared_data / "reuters.csv.gz", target=topic, split="split")
    texts, test = data.X["text"], (data.X_test["text"], data.y_test)
    study = fs.word_study(texts, data.y, sizes=[50], test=test)
    scores = study.scores.loc[50]
    assert min(scores["information_gain"], scores["bns"]) >= study.all_words > 0.6
    assert scores["dfreq"] < study.all_words - 0.3

    svm = fs.make_learner("svm", scoring="f1")
    by_hand = make_pipeline(fs.WordFeatures(), fs.RankSelector("bns", 50), svm).fit(texts, data.y)
    assert f1_score(test[1], by_hand.predict(test[0])) == pytest.approx(scores["bns"])
