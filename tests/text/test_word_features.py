"""From texts to sparse word columns."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import fselect_core as fs
from fselect_core.preparation.tokens import text_columns, words_of
from fselect_core.table import Table

TEXTS = ["the box office hit", "The office, the box", "a hit: the box office!", "no such thing"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Box-office &amp; TV_5", ["box", "office", "tv", "5"]),
        ("Café CAFE\u0301 Straße STRASSE İyi", ["café", "café", "strasse", "strasse", "iyi"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("Привет, МИР", ["привет", "мир"]),
        ("我爱北京。好 ok", ["我爱", "爱北", "北京", "好", "ok"]),
        ("ยินดี", ["ยิน", "นดี"]),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words


def test_ascii_is_split_as_any_other_text_is():
    text = "a".join(map(chr, range(128)))
    assert words_of(text + " é") == [*words_of(text), "é"]


def test_free_text_is_told_from_categories_and_names():
    frame = pd.DataFrame(
        {
            "review": TEXTS,
            "chinese": ["我爱北京天安门", "今天天气很好啊", "这个电影不好看", "他们去了图书馆"],
            "person": ["Ann Marie Lee", "Bo Jan Ek", "Cy De Witt", "Di Van Dam"],
            "level": ["not at all sure", "very much so"] * 2,
            "declared": pd.Categorical(TEXTS),
        }
    )
    assert text_columns(frame) == ["review", "chinese"]


@pytest.mark.parametrize(
    ("first", "space"), [(0x4E00, ""), (0x0915, " ")], ids=["Chinese", "Hindi"]
)
def test_loading_finds_text_without_spaces_or_capitals(first, space):
    codes = np.random.default_rng(0).integers(first, first + 20, (80, 4, 2))
    texts = [space.join("".join(map(chr, word)) for word in row) for row in codes]
    frame = pd.DataFrame({"body": texts, "y": [0, 1] * 40})
    assert fs.load(frame, target="y").kinds["body"] == "text"
    assert text_columns(frame) == ["body"]


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({}, CountVectorizer(binary=True, min_df=2)),
        ({"weighting": "count", "phrases": 3}, CountVectorizer(min_df=2, ngram_range=(1, 3))),
        ({"weighting": "tfidf", "min_rows": 1}, TfidfVectorizer()),
        ({"min_rows": 1, "max_share": 0.5}, CountVectorizer(binary=True, max_df=0.5)),
    ],
)
def test_values_are_scikit_learns(settings, peer):
    ours, new = fs.WordFeatures(**settings), ["box office box unseen", "", "thing"]
    expected = peer.set_params(token_pattern=r"\w+").fit_transform(TEXTS)
    found = ours.fit_transform(TEXTS)
    assert list(found) == [f"text: {word}" for word in peer.get_feature_names_out()]
    assert found.sparse.to_coo().toarray() == pytest.approx(expected.toarray())
    again = pickle.loads(pickle.dumps(ours)).transform(new)
    assert again.to_numpy() == pytest.approx(peer.transform(new).toarray())


def test_rates_limits_and_gaps():
    found = fs.WordFeatures(weighting="rate", max_words=3).fit_transform([*TEXTS, None])
    assert list(found) == ["text: box", "text: office", "text: the"]
    assert found["text: the"].tolist() == [25, 50, 20, 0, 0]


def test_other_columns_pass_through_and_the_direct_table_is_the_same():
    frame = pd.DataFrame(
        {
            "size": [1.5, np.nan, 0, 2],
            "review": TEXTS,
            "kind": pd.Categorical(["a", "b", None, "a"]),
            "day": pd.date_range("2020-01-01", periods=4),
            "review: box": [True, False] * 2,
        },
        index=[9, 3, 5, 1],
    )
    words = fs.WordFeatures()
    found = words.fit_transform(frame)
    pd.testing.assert_frame_equal(found.iloc[:, :4], frame.drop(columns="review"))
    assert list(found) == list(words.get_feature_names_out())
    assert words.sources_["review: box (word)"] == "review"
    direct = words.fit_table(frame)
    for table in (Table.of(found), Table.of(direct.to_frame(frame.index))):
        assert table.is_sparse
        np.testing.assert_array_equal(table.values, direct.values)
        np.testing.assert_array_equal(table.kinds, direct.kinds)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weighting": "idf"}, "no weighting called"),
        ({"phrases": 0}, "phrases must be"),
        ({"max_share": 50}, "max_share must be"),
        ({"min_rows": 9}, "No word is in at least 9"),
        ({"columns": ["body"]}, "'body', which is not a column"),
    ],
)
def test_refusals_say_why(settings, message):
    with pytest.raises(fs.InputError, match=message):
        fs.WordFeatures(**settings).fit(TEXTS)
