"""What holds for every scorer."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import f_classif

import fselect_core as fs
from fselect_core.problem import Problem
from fselect_core.scorers import SCORERS, rank_columns

QUICK = {"forest": {"trees": 10}, "permutation": {"learner": "tree", "cv": 3, "repeats": 2}}
BLIND = ("dfreq", "rand")  # they never look at the target
CASES = [
    pytest.param(name, classes, id=f"{name}-{classes}")
    for name, scorer in SCORERS.items()
    for classes in (0, 2, 4)
    if name not in BLIND
    if (classes or "regression" in scorer.tasks) and not (scorer.two_classes and classes > 2)
]


def mixed(classes, rows=160, seed=0):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=rows)
    X = pd.DataFrame(
        {
            "constant": 0.1,
            "empty": np.nan,
            "same": "a",
            "signal": np.where(rng.random(rows) < 0.05, np.nan, hidden + rng.normal(0, 0.2, rows)),
            "noise": rng.normal(size=rows),
            "level": rng.choice(["a", "b", "c", None], rows),
            "bit": rng.random(rows) < 0.5,
            "day": np.datetime64("2020-01-01") + rng.integers(900, size=rows),
        }
    )
    return X, pd.qcut(hidden, classes, labels=False) if classes else hidden


def rank(X, y, name, **settings):
    return fs.rank(X, y, name, **QUICK.get(name, {}), **settings)


@pytest.mark.parametrize(("name", "classes"), CASES)
def test_the_signal_wins_constants_are_last_and_arrangement_changes_nothing(name, classes):
    X, y = mixed(classes)
    before, scores = X.copy(), rank(X, y, name)
    pd.testing.assert_frame_equal(X, before)
    assert scores.index[0] == ("day" if name == "variance" else "signal")
    assert set(scores.index[-3:]) == {"constant", "empty", "same"}
    assert (scores.iloc[-3:] == 0).all()
    assert scores.iloc[:-3].is_monotonic_decreasing

    rows = np.random.default_rng(1).permutation(len(y))
    other = X.assign(level=X["level"].map({"a": "z", "b": "k", "c": "b"})).iloc[rows, ::-1]
    pd.testing.assert_series_equal(rank(other, y[rows], name, n_jobs=1), scores, atol=1e-9)


@pytest.mark.parametrize(("name", "classes"), [case for case in CASES if "var" not in case.id])
def test_a_gap_or_a_level_can_be_the_signal(name, classes):
    X, y = mixed(classes)
    high = y > np.median(y)
    if name in ("pr", "pow", "acc") and classes > 2:
        high = y == 0  # these punish a sign that one class shares with another
    for telling in (np.where(high, np.nan, 1.0), np.where(high, "m", X["level"].fillna("z"))):
        assert (
            rank(X[["noise", "bit"]].round().assign(telling=telling), y, name).index[0] == "telling"
        )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", SCORERS)
def test_odd_tables_give_finite_scores(name):
    X, y = mixed(2, rows=30)
    base = X["noise"].to_numpy()
    odd = pd.DataFrame({"copy": y, "huge": base * 1e100, "tiny": base * 1e-200, "one": np.nan})
    odd.loc[0, "one"] = 3.0
    identifiers = pd.DataFrame({"id": [f"r{row}" for row in range(30)]})
    for table in (odd, odd[["one"]], X[["constant"]], identifiers):
        assert np.isfinite(rank(table, y, name)).all()
    assert name in ("variance", *BLIND) or rank(odd, y, name).index[0] == "copy"
    if name != "permutation":
        assert np.isfinite(rank(np.array([[1.0], [2.0]]), ["a", "b"], name)).all()


@pytest.mark.parametrize("name", ["mutual_information", "f_test", "relieff"])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_levels_alone_do_not_win(name, classes):
    X, y = mixed(classes, rows=400)
    rng = np.random.default_rng(3)
    table = pd.DataFrame(
        {
            "modest": X["signal"] + rng.normal(size=400),
            "id": [f"row {row}" for row in range(400)],
            "many": rng.integers(100, size=400).astype(str),
            "noise": X["noise"],
        }
    )
    assert fs.rank(table, y, name).index[0] == "modest"


@pytest.mark.parametrize("name", ["f_test", "pearson", "spearman", "roc", "chi2"])
def test_p_is_honest_on_noise_with_gaps_and_levels(name):
    rng = np.random.default_rng(0)
    numbers = np.where(rng.random((200, 300)) < 0.2, np.nan, rng.normal(size=(200, 300)))
    levels = pd.DataFrame(rng.choice(list("abcd"), (200, 300)))
    for X in (numbers, levels):
        assert (rank_columns(Problem.of(X, rng.integers(3, size=200)), name).p < 0.05).mean() < 0.09


def test_rare_levels_do_not_lead_mrmr_or_cfs(shared_data):
    data = fs.load(shared_data / "titanic.csv", target="Survived")
    assert fs.rank(data.X, data.y, "mrmr").index[0] == "Sex"
    cfs = fs.SearchSelector(search="best_first", objective="cfs").fit(data.X, data.y)
    assert cfs.selected_[0] == "Sex"


def test_a_sampled_relief_says_so_and_ignores_the_order_of_rows():
    X, y = mixed(2)
    scores = fs.rank(X, y, "relieff", visits=40, pool=100)
    assert "40 of the 160 rows" in scores.attrs["notes"][0]
    pd.testing.assert_series_equal(
        fs.rank(X[::-1], y[::-1], "relieff", visits=40, pool=100), scores
    )


def test_ties_ignore_the_place_of_a_column():
    X, y = mixed(2)
    copies = pd.DataFrame(dict.fromkeys("abcdef", X["noise"]))
    for name in ("f_test", "mrmr", "relieff"):
        assert list(fs.rank(copies, y, name).index) == list(
            fs.rank(copies.iloc[:, ::-1], y, name).index
        )


@pytest.mark.parametrize(
    ("scorer", "classes", "settings", "message"),
    [
        ("roc", 0, {}, "compares classes, and this target is a number"),
        ("relief", 4, {}, "needs two classes; this target has 4"),
        ("f-test", 2, {}, "no scorer called"),
        ("f_test", 2, {"bins": 3}, "no setting 'bins'"),
        ("relieff", 2, {"neighbours": 0}, "neighbours must be"),
        (lambda X, y: [1.0], 2, {}, "one number for each of the 8 columns"),
    ],
)
def test_refusals_say_why(scorer, classes, settings, message):
    with pytest.raises(fs.InputError, match=message):
        fs.rank(*mixed(classes), scorer, **settings)


@pytest.mark.filterwarnings("ignore")
def test_own_functions():
    X, y = mixed(2)
    found = rank_columns(Problem.of(X, y), f_classif).frame()
    assert found.index[0] == "signal"
    assert found.loc["noise", "p"] == pytest.approx(f_classif(X[["noise"]], y)[1][0])
    assert fs.rank(X, y, lambda X, y: X.nunique().sort_values()).index[0] == "noise"


@pytest.mark.parametrize("name", ["relieff", "mrmr", "forest", "permutation"])
def test_long_work_can_be_stopped(name):
    with pytest.raises(fs.Cancelled):
        rank(*mixed(2), name, progress=lambda _: False)
