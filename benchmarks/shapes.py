"""The main calls on shapes that nobody tuned for, through Python and the command.

A ratio is the peer's time over ours, where the peer takes that table as it is. For text, the calls
that need columns get the sparse matrix of its words.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from sklearn import feature_selection as skfs
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import fselect_core as fs
from benchmarks._tables import SHAPES
from benchmarks.timing import duration, header, ratio, row, timed
from fselect_core import export

KEPT = 3


@dataclass
class Sample:
    """`X` is `frame`, or the words of its text."""

    path: Path
    frame: pd.DataFrame
    X: Any
    y: Any
    answer: Any = None

    @classmethod
    def of(cls, frame: pd.DataFrame, y: Any, path: Path) -> "Sample":
        frame.join(y).to_csv(path, index=False)
        words = fs.WordFeatures().fit_table(frame).cells if "text" in frame else None
        return cls(path, frame, frame if words is None else words, y)

    @property
    def is_text(self) -> bool:
        return self.X is not self.frame

    @property
    def is_plain(self) -> bool:
        return self.is_text or not self.frame.isna().any(axis=None)

    @property
    def test(self) -> Any:
        return skfs.f_regression if self.y.dtype == float else skfs.f_classif

    @property
    def linear(self) -> Any:
        return Ridge() if self.y.dtype == float else RidgeClassifier()


class Call(NamedTuple):
    name: str
    ours: Callable[[Sample], Any]
    peer: Callable[[Sample], Any] | None = None
    suits: Callable[[Sample], bool] = lambda _: True
    peer_suits: Callable[[Sample], bool] = lambda sample: sample.is_plain


def command(*arguments: Any) -> None:
    program = [sys.executable, "-m", "fselect_core.cli", *map(str, arguments)]
    subprocess.run(program, check=True, capture_output=True)


def analyze(sample: Sample) -> None:
    sample.answer = fs.analyze(sample.frame, sample.y)


def fitted(selector: Any) -> Callable[[Sample], Any]:
    return lambda s: selector.fit(s.X, s.y)


def best_by_f(s: Sample) -> Any:
    return cross_val_score(make_pipeline(skfs.SelectKBest(s.test, k=KEPT), s.linear), s.X, s.y)


def is_table(sample: Sample) -> bool:
    return not sample.is_text


SELECTIONS = [
    Call(
        "`load` (`read_csv`)",
        lambda s: fs.load(s.path, "target"),
        lambda s: pd.read_csv(s.path),
        peer_suits=lambda _: True,
    ),
    Call(
        "`WordFeatures` (`CountVectorizer`)",
        lambda s: fs.WordFeatures().fit_table(s.frame),
        lambda s: CountVectorizer(binary=True, min_df=2).fit_transform(s.frame["text"]),
        lambda s: s.is_text,
    ),
    Call(
        "`rank`, F-test (scikit-learn)",
        lambda s: fs.rank(s.X, s.y, "f_test"),
        lambda s: s.test(s.X, s.y),
    ),
    Call("`rank`, mutual information", lambda s: fs.rank(s.X, s.y)),
    Call("`rank`, ReliefF", lambda s: fs.rank(s.X, s.y, "relieff")),
    Call("`RankSelector`", fitted(fs.RankSelector())),
    Call("`SearchSelector`, linear, to 3", fitted(fs.SearchSelector("linear", n_features=KEPT))),
    Call("`EliminationSelector`, linear, to 3", fitted(fs.EliminationSelector("linear", KEPT))),
    Call("`LassoSelector`, to 3", fitted(fs.LassoSelector(n_features=KEPT))),
    Call("`AutoSelector`", fitted(fs.AutoSelector())),
    Call("`FeatureInducer`", lambda s: fs.FeatureInducer().fit(s.frame, s.y)),
    Call("`relevance`", lambda s: fs.relevance(s.X, s.y)),
    Call(
        "`evaluate`, top 3 by F (`cross_val_score`)",
        lambda s: fs.evaluate(fs.RankSelector("f_test", KEPT), s.X, s.y, "linear"),
        best_by_f,
    ),
    Call(
        "`compare`, two rankings",
        lambda s: fs.compare(
            ["rank:f_test", "rank:chi2"], s.X, s.y, learner="linear", n_features=KEPT
        ),
    ),
    Call("`best_views`", lambda s: fs.best_views(s.X, s.y), suits=is_table),
    Call("`projection`", lambda s: fs.projection(s.X, s.y), suits=is_table),
]
ANSWERS = [
    Call("`analyze`", analyze),
    Call("`export.to_html`", lambda s: export.to_html(s.answer)),
    Call("`fselect-lab analyze`", lambda s: command("analyze", s.path, "--target", "target")),
]


def cell(call: Call, sample: Sample) -> str:
    if not call.suits(sample):
        return ""
    ours = timed(partial(call.ours, sample), 0.2)[0]
    if call.peer is None or not call.peer_suits(sample):
        return duration(ours)
    return f"{duration(ours)} ({ratio(timed(partial(call.peer, sample), 0.2)[0] / ours)})"


def run(*shapes: str) -> None:
    """On the named `shapes`, or on all."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        samples = {
            name: Sample.of(*SHAPES[name](), Path(folder, f"{place}.csv"))
            for place, name in enumerate(shapes or SHAPES)
        }
        warming = Sample.of(*SHAPES["tiny"](), Path(folder, "warming.csv"))
        for call in [*SELECTIONS, *ANSWERS[:2]]:
            if call.suits(warming):
                call.ours(warming)
        sizes = ("{:,} × {:,}".format(*sample.X.shape) for sample in samples.values())
        header("Call (peer)", *map("{}: {}".format, samples, sizes))
        for call in [*SELECTIONS, *ANSWERS]:
            row(call.name, *(cell(call, sample) for sample in samples.values()))
    print(f"\n`fselect-lab --help` takes {duration(timed(partial(command, '--help'))[0])}.")
