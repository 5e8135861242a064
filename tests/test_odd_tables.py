"""Whatever the table, every method gives a finite result or an `InputError`."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import fselect_core as fs
from fselect_core.learners import LEARNERS
from fselect_core.metrics import METRICS
from fselect_core.objectives import OBJECTIVES
from fselect_core.scorers import SCORERS
from fselect_core.searches import SEARCHES
from fselect_core.splits import RESAMPLINGS

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
HOSTILE = ["![x](http://localhost/x)", "=1+1", "<b>%{x}</b>", "", "a\nb", "__class__", "名前"]


def odd_table(kind, numeric):
    rng = np.random.default_rng(len(kind))
    rows = 6 if kind == "two rows a class" else 24
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))
    y = X.a.to_numpy() + rng.normal(size=rows) if numeric else np.arange(rows) % 3
    tables = {
        "one column": X[["a"]],
        "two rows a class": X,
        "all gaps": X * np.nan,
        "constant": X.assign(a=1.0, b="same", c=True),
        "nearly empty": X.mask(rng.random(X.shape) < 0.9).assign(d=[*["x"], *[None] * (rows - 1)]),
        "magnitudes": (X * [1e300, 1e-300, 1]).assign(d=[1e250, np.inf, *range(rows - 2)]),
        "hostile names": pd.DataFrame(rng.normal(size=(rows, 7)), columns=HOSTILE),
    }
    return tables[kind], y


KINDS = [
    *("one column", "two rows a class", "all gaps", "constant"),
    *("nearly empty", "magnitudes", "hostile names"),
]
SELECTORS = {
    **{f"learner {n}": fs.SearchSelector(n, n_features=1, cv=2) for n in LEARNERS if n != "forest"},
    **{f"search {name}": fs.SearchSelector("linear", name, cv=2) for name in SEARCHES},
    **{f"objective {name}": fs.SearchSelector("linear", objective=name) for name in OBJECTIVES},
    **{f"metric {name}": fs.SearchSelector("linear", cv=2, scoring=name) for name in METRICS},
    **{f"cv {name}": fs.SearchSelector("linear", n_features=1, cv=name) for name in RESAMPLINGS},
    **{f"scorer {n}": fs.RankSelector(n, 1) for n in SCORERS if n not in ("forest", "permutation")},
    "ranked size": fs.RankSelector(),
    "elimination": fs.EliminationSelector(),
    "lasso": fs.LassoSelector(),
    "tree": fs.TreeSelector(),
}


def assert_finite(result):
    scores = [result.score, *result.interval, result.all_features_score, result.chance_score]
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_selector(kind, numeric):
    X, y = odd_table(kind, numeric)
    faults, scored = {}, 0
    for name, selector in SELECTORS.items():
        try:
            with suppress(fs.InputError):
                assert_finite(fs.evaluate(selector, X, y, cv=2))
                scored += 1
        except Exception as error:
            faults[name] = repr(error)[:90]
    assert not faults
    assert scored > len(SELECTORS) / 3


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_the_other_entry_points(kind, numeric):
    X, y = odd_table(kind, numeric)
    refusals = [] if kind in ("hostile names", "one column") else [fs.InputError]
    with suppress(*refusals):
        answer = fs.analyze(X, y, cv=fs.Resampling(folds=2), progress=lambda _: None)
        assert_finite(answer.evaluation)
        assert "nan" not in str(answer).split()
        assert len(answer.pipeline.predict(X)) == len(X)
        assert answer._repr_html_()
    with suppress(*refusals):
        assert np.isfinite(fs.rank(X, y, "forest")).all()
    with suppress(*refusals):
        assert len(fs.relevance(X, y)) == X.shape[1]
    with suppress(*refusals):
        assert len(fs.FeatureInducer().fit_transform(X, y)) == len(X)
    with suppress(*refusals):
        assert np.isfinite(
            fs.compare(["search:forward"], X, y, cv=fs.Resampling(folds=2)).table.score
        ).all()


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_a_target_of_absurd_size_is_refused(size):
    X, y = odd_table("hostile names", numeric=True)
    with pytest.raises(fs.InputError, match="Change its units"):
        fs.evaluate(fs.SearchSelector("linear"), X, y * size)
