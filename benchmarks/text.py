"""Word metrics beside scikit-learn's, and Forman's result on the Reuters stories."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2, mutual_info_classif

import fselect_core as fs
from benchmarks.timing import duration, header, ratio, row, timed

REUTERS = Path(__file__).resolve().parents[2] / "shared" / "data" / "reuters.csv.gz"
DOCUMENTS, WORDS, WORDS_IN_A_DOCUMENT = 20_000, 50_000, 150
PEER_SHARE = 0.01


def corpus() -> tuple[Any, Any]:
    """Words by Zipf's law, present or not, and a topic that one document in ten has."""
    rng = np.random.default_rng(0)
    chances = rng.permutation(1 / np.arange(1, WORDS + 1))
    words = rng.choice(WORDS, DOCUMENTS * WORDS_IN_A_DOCUMENT, p=chances / chances.sum())
    documents = np.repeat(np.arange(DOCUMENTS), WORDS_IN_A_DOCUMENT)
    X = sparse.csr_matrix((np.ones(len(words)), (documents, words)), (DOCUMENTS, WORDS))
    X.data[:] = 1
    return X, (rng.random(DOCUMENTS) < 0.1) * 1


def speed() -> None:
    X, y = corpus()
    print(f"{DOCUMENTS:,} documents × {WORDS:,} words, {X.nnz:,} cells filled\n")
    header("Task", "Ours", "scikit-learn", "Its time", "Its time over ours")
    ours, peer = timed(lambda: fs.word_metrics(X, y))[0], timed(lambda: chi2(X, y))[0]
    row("All twelve metrics", duration(ours), "one `chi2`", duration(peer), ratio(peer / ours))

    ours, gains = timed(lambda: fs.rank(X, y, "information_gain"))
    some = int(WORDS * PEER_SHARE)
    part = X[:, :some].tocsc()
    peer, nats = timed(lambda: mutual_info_classif(part, y, discrete_features=True))
    assert np.allclose(gains[[f"x{word}" for word in range(some)]], nats / np.log(2), atol=1e-9)
    name, peer = f"`mutual_info_classif`, from {PEER_SHARE:.0%} of the words", peer / PEER_SHARE
    row("Ranking by information gain", duration(ours), name, duration(peer), ratio(peer / ours))


def reuters() -> None:
    print("\nReuters, on its own test set: F1 of a linear SVM\n")
    header("Topic", "All words", "50 by information gain", "50 by BNS", "50 by document frequency")
    for topic, other in (("grain", "corn"), ("corn", "grain")):
        data = fs.load(REUTERS, target=topic, drop=[other], split="split")
        study = fs.word_study(
            data.X["text"],
            data.y,
            metrics=["information_gain", "bns", "dfreq"],
            sizes=[50],
            test=(data.X_test["text"], data.y_test),
        )
        row(topic, *(f"{score:.3f}" for score in (study.all_words, *study.scores.loc[50])))

    print()
    header("Task on Reuters", "Ours", "`CountVectorizer`")
    texts = data.X["text"]
    ours = timed(lambda: fs.WordFeatures().fit_table(texts))[0]
    peer = timed(lambda: CountVectorizer(binary=True, min_df=2).fit_transform(texts))[0]
    row("Texts to a sparse table", duration(ours), duration(peer))
    seconds, answer = timed(lambda: fs.analyze(data))
    row(f"`analyze` for {topic} (keeps {len(answer.selected)} words)", duration(seconds), "")


def run() -> None:
    speed()
    if REUTERS.exists():
        reuters()
    else:
        print(f"\nReuters was skipped: {REUTERS.name} is not there.")
