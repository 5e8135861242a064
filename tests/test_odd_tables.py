"""Whatever the table, every method gives a finite result or an `InputError`."""

from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pytest

import fselect_core as fs
from fselect_core.evaluation.contenders import CONTENDERS
from fselect_core.induction import WAYS
from fselect_core.learners import LEARNERS
from fselect_core.loading import read_table
from fselect_core.loading.summary import summarise
from fselect_core.metrics import METRICS
from fselect_core.objectives import OBJECTIVES
from fselect_core.preparation import choices
from fselect_core.preparation.vocabulary import WEIGHTINGS
from fselect_core.scorers import SCORERS
from fselect_core.searches import SEARCHES
from fselect_core.selection import SIZE_RULES
from fselect_core.selection.elimination_weights import WEIGHTED_LEARNERS
from fselect_core.selection.embedded_tree import TREES
from fselect_core.spaces import CONTROLS, PROJECTIONS
from fselect_core.splits import RESAMPLINGS
from tests.odd_tables import HOSTILE, KINDS, odd_table

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
PREPARATIONS = {
    "encoding": choices.ENCODINGS,
    "impute": choices.IMPUTATIONS,
    "scale": choices.SCALINGS,
    "discretise": choices.DISCRETISATIONS,
    "log": [True],
}
SELECTORS = {
    **{f"learner {name}": fs.SearchSelector(name, n_features=1, cv=2) for name in LEARNERS},
    **{f"search {name}": fs.SearchSelector("linear", name, cv=2) for name in SEARCHES},
    **{f"objective {name}": fs.SearchSelector("linear", objective=name) for name in OBJECTIVES},
    **{f"metric {name}": fs.SearchSelector("linear", cv=2, scoring=name) for name in METRICS},
    **{f"cv {name}": fs.SearchSelector("linear", n_features=1, cv=name) for name in RESAMPLINGS},
    **{f"scorer {name}": fs.RankSelector(name, 1) for name in SCORERS},
    **{f"size {name}": fs.RankSelector(n_features=name) for name in SIZE_RULES},
    **{f"elimination {name}": fs.EliminationSelector(name, cv=2) for name in WEIGHTED_LEARNERS},
    **{f"tree {name}": fs.TreeSelector(name) for name in TREES},
    **{
        f"{setting} {name}": fs.SearchSelector(cv=2, preparation=fs.Preparation(**{setting: name}))
        for setting, names in PREPARATIONS.items()
        for name in names
    },
    "weights": fs.RankSelector(weighted=True),
    "lasso": fs.LassoSelector(),
}


def assert_finite(result):
    scores = [result.score, *result.interval, result.all_features_score, result.chance_score]
    assert np.isfinite(scores).all()


def results_among(checks):
    """How many of the named checks got a result. Every other must raise an `InputError`."""
    faults, results = {}, 0
    for name, check in checks.items():
        try:
            with suppress(fs.InputError):
                check()
                results += 1
        except Exception as error:
            faults[name] = repr(error)[:90]
    assert not faults
    return results


@pytest.fixture(params=[False, True], ids=["classes", "amounts"])
def numeric(request):
    return request.param


@pytest.mark.parametrize("kind", KINDS)
def test_every_selector(kind, numeric):
    X, y = odd_table(kind, numeric)

    def check(selector):
        assert_finite(fs.evaluate(selector, X, y, cv=2))

    scored = results_among({name: partial(check, each) for name, each in SELECTORS.items()})
    assert scored > len(SELECTORS) / 3 or kind == "lone target"


@pytest.mark.parametrize("kind", KINDS)
def test_the_other_entry_points(kind, numeric):
    X, y = odd_table(kind, numeric)
    halves = fs.Resampling(folds=2)

    def analyze():
        answer = fs.analyze(X, y, cv=halves, progress=lambda _: None)
        assert_finite(answer.evaluation)
        assert "nan" not in str(answer).split()
        assert len(answer.pipeline.predict(X)) == len(X)
        assert answer._repr_html_()

    def rank(scorer):
        assert not fs.rank(X, y, scorer).isna().any()

    def judge():
        assert len(fs.relevance(X, y)) == X.shape[1]

    def build(way):
        assert len(fs.FeatureInducer(way, max_features=2).fit_transform(X, y)) == len(X)

    def compare():
        # The other contenders are the searches, scorers and objectives of `SELECTORS`.
        names = ["search:forward", *(name for name in CONTENDERS if ":" not in name)]
        assert np.isfinite(fs.compare(names, X, y, cv=halves).table.score).all()

    always = {"analyze": analyze, "relevance": judge, "compare": compare}
    always |= {f"build {way}": partial(build, way) for way in WAYS}
    assert results_among(always) == len(always) or kind not in ("hostile names", "one column")
    assert results_among({name: partial(rank, name) for name in SCORERS})


@pytest.mark.parametrize("kind", KINDS)
def test_every_picture(kind, numeric):
    X, y = odd_table(kind, numeric)
    pair = X.iloc[:, :2]
    pictures = {
        **{f"boundary {name}": partial(fs.boundary, pair, y, name) for name in CONTROLS},
        **{f"projection {name}": partial(fs.projection, X, y, name) for name in PROJECTIONS},
        "scatter": partial(fs.scatter, pair, y),
        "matrix": partial(fs.scatter_matrix, X, y),
        "best views": partial(fs.best_views, X, y),
        "separating subsets": partial(fs.separating_subsets, X, y, 1),
        "word metrics": partial(fs.word_metrics, X, y),
    }
    assert results_among(pictures) > len(pictures) / 2 or kind != "hostile names"


@pytest.mark.parametrize(
    "texts",
    [[""] * 14, [None] * 14, ["same"] * 14, ["!?"] * 13 + ["word"], HOSTILE * 2],
    ids=["empty", "gaps", "constant", "one word", "hostile"],
)
def test_every_weighting_of_words(texts):
    y = np.arange(len(texts)) % 2

    def weigh(weighting):
        words = fs.WordFeatures(["text"], weighting, 2).fit_transform(pd.DataFrame({"text": texts}))
        assert np.isfinite(words.to_numpy(float)).all()

    checks = {name: partial(weigh, name) for name in WEIGHTINGS}
    checks["study"] = partial(fs.word_study, texts, y, cv=2, sizes=(2,))
    assert results_among(checks) == len(checks) or texts != HOSTILE * 2


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_a_target_of_absurd_size_is_refused(size):
    X, y = odd_table("hostile names", numeric=True)
    with pytest.raises(fs.InputError, match="Change its units"):
        fs.evaluate(fs.SearchSelector("linear"), X, y * size)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_a_columns_summary_does_not_depend_on_its_units(size):
    X, y = odd_table("one column", numeric=True)
    table = read_table(X.assign(b=X.a * size, y=y))
    relation = summarise(table, fs.load(table, "y")).relation
    assert relation.b == pytest.approx(relation.a)


def test_the_largest_floats_are_read_as_gaps():
    X, y = odd_table("one column", numeric=True)
    X.loc[:1, "a"] = np.finfo(float).min, np.finfo(float).max
    assert fs.load(X.assign(y=y), "y").X.a.isna().sum() == 2


def test_a_date_past_2262_is_a_date():
    X, y = odd_table("far dates", numeric=True)
    assert_finite(fs.evaluate(fs.SearchSelector("linear"), X, y))
    assert fs.boundary(X, y > 0, "knn").data
